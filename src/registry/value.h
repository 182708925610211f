#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/array.h"

namespace numlane {

// A JS value on its way into or out of an operator.
struct Value {
  enum class Kind : std::uint8_t {
    Missing,  // undefined
    None,     // null
    Bool,
    Number,
    String,
    Array,  // also a bigint, a Complex or a regular list of numbers: see Literal
    List,
    Slice,  // three items
    // Results only:
    Scalar,      // the element of a 0-d array
    OperandRef,  // the very object that was passed as this array, if one was
    Record,      // a plain object
  };

  // NOLINTBEGIN(google-explicit-constructor): operators return these types directly.
  Value();
  Value(bool truth);
  Value(double value);
  Value(std::int64_t value) : Value(static_cast<double>(value)) {}
  Value(int value) : Value(static_cast<double>(value)) {}
  Value(std::string string);
  Value(std::string_view string) : Value(std::string(string)) {}
  Value(const char* string) : Value(std::string(string)) {}
  Value(DType dtype) : Value(getName(dtype)) {}
  Value(const Array& value);

  Value(const Dims& dims);
  Value(std::vector<Value> list);
  Value(std::vector<Array> arrays);
  // NOLINTEND(google-explicit-constructor)
  Value(const Value& other);
  Value(Value&& other) noexcept(false);  // NOLINT(performance-noexcept-move-constructor)
  Value& operator=(const Value& other);
  ~Value();

  static Value none();
  // `fields` is a literal of names separated by spaces, one for each item.
  static Value record(const char* fields, std::vector<Value> items);
  static Value namedTuple(const char* fields, std::vector<Value> items);

  [[nodiscard]] bool isAbsent() const { return kind == Kind::Missing || kind == Kind::None; }

  Kind kind = Kind::Missing;
  double number = 0;  // also a Bool
  std::optional<Array> array;
  std::string text;  // also the binary digits of a HugeScalar
  std::vector<Value> items;
  const char* fields = nullptr;
};

// For results that NumPy gives as a scalar when they have no axes.
Value scalarIfZeroDim(const Array& array);
// For `out` and the like: an unchanged argument returns as the same object. Any other array is new.
Value makeOperandRef(const Array& array);

// For error messages: "a list", "0.5", "an array of float32".
std::string toText(const Value& value);

}  // namespace numlane
