#include "registry/operator.h"

namespace numlane {

constinit const Operator* Operator::first_ = nullptr;

Argument Arguments::get(const Operator& op, std::size_t index) {
  const Parameter& parameter = op.parameters()[index];
  Value& value = values_[index];
  // As in NumPy, an order of None is the default one.
  if (value.kind == Value::Kind::Missing ||
      (value.kind == Value::Kind::None && parameter.type == "Order")) {
    if (parameter.required) fail(ErrorKind::Type, "the argument '{}' is missing", parameter.name);
    used_ = std::max(used_, index + 1);
    value.kind = parameter.defaultValue.kind;
    value.number = parameter.defaultValue.number;
    if (value.kind == Value::Kind::String) value.text = parameter.defaultValue.text;
  }
  return {value, parameter.name};
}

void Arguments::clear() {
  for (Value& value : std::span(values_).first(std::exchange(used_, 0))) {
    value.kind = Value::Kind::Missing;
    value.array.reset();
    if (value.text.capacity() >= sizeof(std::string)) std::string().swap(value.text);
    if (value.items.capacity() > kKeptItems) std::vector<Value>().swap(value.items);
    else value.items.clear();
  }
}

void Arguments::freeCachedLists() {
  for (Value& value : values_) std::vector<Value>().swap(value.items);
}

Operator::Operator(const char* signature, Invoke invoke, const void* userData,
                   const OperatorMetadata& metadata, std::span<const char* const> types) noexcept
    : next_(std::exchange(first_, this)),
      signature_(signature),
      invoke_(invoke),
      userData_(userData),
      metadata_(metadata),
      types_(types) {}

Operator::Operator(const char* name, const char* signature, Invoke invoke, const void* userData,
                   const OperatorMetadata& metadata) noexcept
    : Operator(signature, invoke, userData, metadata) {
  prefix_ = name;
}

std::string Operator::name() const {
  const std::string_view signature = signature_;
  return std::string(prefix_).append(signature.substr(0, signature.find('(')));
}

const char* Operator::resultType() const {
  return metadata_.returns != nullptr ? metadata_.returns : types_[0];
}

void Operator::parse() const {
  std::string_view list = signature_;
  list.remove_prefix(list.find('(') + 1);
  list.remove_suffix(1);
  std::vector<Parameter> parsed = parseParameters(list);
  // The build describes every operator, so this fails there and never for a user.
  if ((parsed.size() > Arguments::kCapacity && !isImplementedInJs()) ||
      (!types_.empty() && parsed.size() + 1 != types_.size())) {
    fail(ErrorKind::Type, "the signature {} does not match its function", signature_);
  }
  for (std::size_t i = 0; i < parsed.size(); ++i) {
    if (parsed[i].type.empty()) parsed[i].type = types_[i + 1];
    constexpr std::array<std::string_view, 3> kOutputTypes{"ArrayOutput", "UfuncOutput",
                                                           "UfuncOutputs"};
    parsed[i].isOutput = std::ranges::contains(kOutputTypes, parsed[i].type) ||
                         (i == 0 && metadata_.mayWriteFirstArgument);
  }
  parameters_ = std::move(parsed);
}

}  // namespace numlane
