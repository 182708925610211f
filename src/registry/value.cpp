#include "registry/value.h"

#include "core/error.h"

namespace numlane {

Value::Value() = default;
Value::Value(bool truth) : kind(Kind::Bool), number(truth ? 1 : 0) {}
Value::Value(double value) : kind(Kind::Number), number(value) {}
Value::Value(std::string string) : kind(Kind::String), text(std::move(string)) {}
Value::Value(const Array& value) : kind(Kind::Array), array(value) {}
Value::Value(const Dims& dims) : kind(Kind::List), items(dims.begin(), dims.end()) {}
Value::Value(std::vector<Value> list) : kind(Kind::List), items(std::move(list)) {}
Value::Value(std::vector<Array> arrays)
    : kind(Kind::List),
      items(std::make_move_iterator(arrays.begin()), std::make_move_iterator(arrays.end())) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept(false) =
    default;  // NOLINT(performance-noexcept-move-constructor)
Value& Value::operator=(const Value& other) = default;
Value::~Value() = default;

Value Value::none() {
  Value value;
  value.kind = Kind::None;
  return value;
}

Value Value::namedTuple(const char* fields, std::vector<Value> items) {
  Value value(std::move(items));
  value.fields = fields;
  return value;
}

Value Value::record(const char* fields, std::vector<Value> items) {
  Value value = namedTuple(fields, std::move(items));
  value.kind = Kind::Record;
  return value;
}

Value scalarIfZeroDim(const Array& array) {
  Value value(array);
  if (value.array->ndim() == 0) value.kind = Value::Kind::Scalar;
  return value;
}

Value makeOperandRef(const Array& array) {
  Value value(array);
  value.kind = Value::Kind::OperandRef;
  return value;
}

std::string toText(const Value& value) {
  switch (value.kind) {
    case Value::Kind::Missing: return "undefined";
    case Value::Kind::None: return "null";
    case Value::Kind::Bool: return value.number != 0 ? "true" : "false";
    case Value::Kind::Number: return toText(value.number);
    case Value::Kind::String: return formatText("the string '{}'", {value.text});
    case Value::Kind::Slice: return "a slice";
    case Value::Kind::Array: break;
    default: return "a list";
  }
  const Array& array = *value.array;
  if (array.literal == Literal::Bytes) return "raw bytes, which np.frombuffer reads";
  const char* noun = array.literal == Literal::None ? "an array"
                     : array.ndim() == 0            ? "a scalar"
                                                    : "a list";
  return formatText("{} of {} with shape {}", {noun, toText(array.dtype()), toText(array.shape())});
}

}  // namespace numlane
