#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/casting.h"
#include "registry/value.h"

namespace numlane {

// What was passed for a parameter. An operator that accepts several kinds of value takes one of
// these; the others take typed parameters, which Reader fills in through the same methods.
struct Argument {
  Value& value;
  std::string_view name;

  // Throws the TypeError "<name> must be <needed>, but got <value>".
  [[noreturn]] void throwTypeError(const char* needed) const;

  [[nodiscard]] bool isAbsent() const { return value.isAbsent(); }
  [[nodiscard]] bool is(Value::Kind kind) const { return value.kind == kind; }

  // Stacks a list of arrays as `dtype`, if one is given, so that nothing is rounded on the way.
  [[nodiscard]] const Array& array(std::optional<DType> dtype = std::nullopt) const {
    if (is(Value::Kind::Array) && value.array->literal != Literal::Bytes) return *value.array;
    return convertToArray(dtype);
  }
  // An NDArray or a typed array that may be written.
  [[nodiscard]] const Array& destination() const;
  // A list of arrays, or the subarrays along the first axis of one array.
  [[nodiscard]] std::vector<Array> arrays() const;
  // An array of an integer dtype, or of bool where allowed. Whole floats become int64.
  [[nodiscard]] Array integerArray(bool allowBool = false) const;
  [[nodiscard]] std::int64_t integer() const;
  // One integer or a 1-d sequence of them.
  [[nodiscard]] std::vector<std::int64_t> integers() const;
  [[nodiscard]] Dims dims() const;
  [[nodiscard]] double real() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] DType dtype() const;

 private:
  [[nodiscard]] const Array& convertToArray(std::optional<DType> dtype) const;
};

// Integer arguments saturate here: far beyond any valid size or index, yet safe to add to one.
inline constexpr std::int64_t kHugeInteger = std::int64_t{1} << 62;

// A parameter that the operator writes to.
struct Destination {
  const Array& array;
};

// Reader<T> makes a parameter of C++ type T from an Argument, and names its TypeScript type.
template <class T>
struct Reader;

#define NUMLANE_READER(Type, typeScript, expression)                            \
  template <>                                                                   \
  struct Reader<Type> {                                                         \
    static constexpr const char* kType = typeScript;                            \
    static decltype(auto) read(const Argument& argument) { return expression; } \
  }

NUMLANE_READER(Argument, "ArrayInput", Argument(argument));
NUMLANE_READER(Array, "ArrayInput", argument.array());
NUMLANE_READER(Destination, "ArrayOutput", Destination{argument.destination()});
NUMLANE_READER(std::vector<Array>, "ArraySequence", argument.arrays());
NUMLANE_READER(std::int64_t, "Integer", argument.integer());
NUMLANE_READER(std::vector<std::int64_t>, "Integers", argument.integers());
NUMLANE_READER(Dims, "Integers", argument.dims());
NUMLANE_READER(double, "number", argument.real());
NUMLANE_READER(bool, "boolean", argument.boolean());
NUMLANE_READER(std::string_view, "string", argument.string());
NUMLANE_READER(DType, "DTypeInput", argument.dtype());
NUMLANE_READER(Order, "Order", parseOrder(argument.string()));
NUMLANE_READER(Casting, "Casting", parseCasting(argument.string()));

// Empty for null and undefined.
template <class T>
struct Reader<std::optional<T>> {
  static constexpr const char* kType = Reader<T>::kType;
  static std::optional<T> read(const Argument& argument) {
    if (argument.isAbsent()) return std::nullopt;
    return Reader<T>::read(argument);
  }
};

// An optional array, without copying its description: null for null and undefined.
NUMLANE_READER(const Array*, "ArrayInput", argument.isAbsent() ? nullptr : &argument.array());

}  // namespace numlane
