#pragma once

#include <map>
#include <string>
#include <vector>

#include "registry/operator.h"

namespace numlane::testing {

// Throws std::out_of_range if no operator has that name.
inline const Operator& getOperator(const std::string& name) {
  static const auto kOperators = [] {
    std::map<std::string, const Operator*> operators;
    for (const Operator* op = Operator::first(); op != nullptr; op = op->next())
      operators.emplace(op->name(), op);
    return operators;
  }();
  return *kOperators.at(name);
}

inline Value callOperator(const Operator& op, const std::vector<Value>& values) {
  Arguments arguments;
  for (const Value& value : values) arguments.append() = value;
  return op(arguments);
}

// Passes each value to the parameter of that name, which must exist.
inline Value callOperator(const std::string& name, const std::map<std::string, Value>& keywords) {
  const Operator& op = getOperator(name);
  std::vector<Value> values(op.parameters().size());
  for (const auto& [keyword, value] : keywords) {
    const auto parameter = std::ranges::find(op.parameters(), keyword, &Parameter::name);
    values.at(parameter - op.parameters().begin()) = value;
  }
  return callOperator(op, values);
}

}  // namespace numlane::testing
