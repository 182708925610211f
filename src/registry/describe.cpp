#include "registry/describe.h"

namespace numlane {
namespace {

// The fields are those of Description in js/src/call/description.ts.
Value describeOperator(const Operator& op) {
  std::vector<Value> parameters;
  for (const Parameter& p : op.parameters()) {
    parameters.push_back(
        Value::record("name type default required variadic keywordOnly otherKeywords isOutput",
                      {p.name, p.type, p.defaultText, p.required, p.variadic, p.keywordOnly,
                       p.otherKeywords, p.isOutput}));
  }
  const OperatorMetadata& metadata = op.metadata();
  std::vector<Value> dtypes;
  for (DTypeSet rest = metadata.dtypes; rest != 0; rest &= rest - 1)
    dtypes.emplace_back(getFirstDType(rest));
  return Value::record(
      "name doc parameters dtypes returns method aliases role script isImplementedInJs inputCount "
      "outputCount isPure advancesState fusesOperands isElementwise address",
      {op.name(), metadata.doc, std::move(parameters), std::move(dtypes), op.resultType(),
       metadata.method, metadata.aliases, static_cast<int>(metadata.role), metadata.script,
       op.isImplementedInJs(), int{metadata.inputCount}, int{metadata.outputCount}, metadata.isPure,
       metadata.advancesState, metadata.fusesOperands, metadata.planElementwise != nullptr,
       static_cast<double>(reinterpret_cast<std::uintptr_t>(&op))});
}

// The operator `index` steps along the registry from the one at `address`, or null past its end.
Value describe(std::int64_t address, std::int64_t index) {
  const auto* op = std::bit_cast<const Operator*>(static_cast<std::uintptr_t>(address));
  for (; op != nullptr && index > 0; --index) op = op->next();
  return op == nullptr ? Value::none() : describeOperator(*op);
}

}  // namespace

const Operator kDescribe{"_describe(address, index)",
                         describe,
                         {.doc = "Describes an operator.", .role = Role::Internal}};

}  // namespace numlane
