#include "registry/argument.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "registry/integers.h"
#include "registry/lists.h"

namespace numlane {
namespace {

using Kind = Value::Kind;

std::int64_t saturate(double whole) {
  constexpr auto kLimit = static_cast<double>(kHugeInteger);
  return static_cast<std::int64_t>(std::clamp(whole, -kLimit, kLimit));
}

bool isHuge(std::int64_t integer) { return std::abs(integer) >= kHugeInteger; }

bool isWholeNumber(double number) { return std::isfinite(number) && std::trunc(number) == number; }

template <class List>
List readIntegers(const Argument& argument) {
  constexpr const char* kNeeded = "an integer or a list of integers";
  if (argument.is(Kind::Number)) return {argument.integer()};
  if (!argument.is(Kind::Array) && !argument.is(Kind::List)) argument.throwTypeError(kNeeded);
  List list;
  const auto isNumber = [](const Value& item) { return item.kind == Kind::Number; };
  if (argument.is(Kind::List) && std::ranges::all_of(argument.value.items, isNumber)) {
    for (Value& item : argument.value.items)
      list.push_back(Argument{item, argument.name}.integer());
    return list;
  }
  const InferenceScope needsValues(false);
  const Array& array = argument.array();
  if (array.literal == Literal::WholeList && array.ndim() == 1) {  // a shape, as usually written
    for (const double number :
         std::span(array.data<double>(), static_cast<std::size_t>(array.shape(0))))
      list.push_back(static_cast<std::int64_t>(number));
    return list;
  }
  if (array.ndim() > 1 || !contains(kReals, array.dtype())) argument.throwTypeError(kNeeded);
  const Array numbers = convert(array, DType::Float64, Order::C);
  const Array exact = convert(array, DType::Int64, Order::C);
  for (std::int64_t i = 0; i < array.size(); ++i) {
    const double number = numbers.data<double>()[i];
    if (!isWholeNumber(number)) convertWholeFloats(array, argument.name);  // throws
    list.push_back(isHuge(saturate(number)) ? saturate(number) : exact.data<std::int64_t>()[i]);
  }
  return list;
}

}  // namespace

void Argument::throwTypeError(const char* needed) const {
  fail(ErrorKind::Type, "{} must be {}, but got {}", name, needed, value);
}

const Array& Argument::convertToArray(std::optional<DType> dtype) const {
  if (is(Kind::Number)) {
    value.array.emplace(numberLiteral(value.number));
  } else if (is(Kind::Bool)) {
    value.array.emplace(scalarOf(value.number != 0)).literal = Literal::Scalar;
  } else if (is(Kind::List)) {
    value.array.emplace(stackList(*this, dtype));
  } else {
    throwTypeError("an array, a list or a number");
  }
  value.kind = Kind::Array;
  return *value.array;
}

const Array& Argument::destination() const {
  if (!is(Kind::Array) || value.array->literal != Literal::None)
    throwTypeError("an NDArray or a typed array");
  value.array->requireWriteable();
  if (InferenceScope::active() && !value.array->isSpec()) {
    fail(ErrorKind::Type, "what is written to {} depends on values, and a spec has none", name);
  }
  return *value.array;
}

std::vector<Array> Argument::arrays() const {
  std::vector<Array> list;
  if (is(Kind::List)) {
    list.reserve(value.items.size());
    replaceNullsBesideNumbers(value.items);
    for (Value& item : value.items) list.push_back(Argument{item, name}.array());
    return list;
  }
  if (!is(Kind::Array) || array().ndim() == 0) throwTypeError("a list of arrays");
  const Array& whole = array();
  list.reserve(static_cast<std::size_t>(whole.shape(0)));
  for (std::int64_t i = 0; i < whole.shape(0); ++i) {
    Array& part = list.emplace_back(pickAxis(whole, 0, i));
    if (whole.literal != Literal::None) classifyLiteral(part);
  }
  return list;
}

Array Argument::integerArray(bool allowBool) const {
  const Array& given = array();
  if (isComplex(given.dtype()) || (!allowBool && given.dtype() == DType::Bool))
    throwTypeError("an array of integers");
  if (given.literal == Literal::HugeScalar) requireFit(given, DType::Int64);
  return convertWholeFloats(given, name);
}

std::int64_t Argument::integer() const {
  if (is(Kind::Number) && isWholeNumber(value.number)) return saturate(value.number);
  if (!is(Kind::Array) || array().ndim() != 0 || !contains(kReals, array().dtype()))
    throwTypeError("an integer");
  const auto approximate = firstAs<double>(array());
  if (std::trunc(approximate) != approximate ||
      (std::isinf(approximate) && array().literal != Literal::HugeScalar))
    convertWholeFloats(array(), name);  // throws
  const std::int64_t bounded = saturate(approximate);
  return isHuge(bounded) ? bounded : firstAs<std::int64_t>(array());
}

std::vector<std::int64_t> Argument::integers() const {
  return readIntegers<std::vector<std::int64_t>>(*this);
}
Dims Argument::dims() const { return readIntegers<Dims>(*this); }

double Argument::real() const {
  if (is(Kind::Number)) return value.number;
  if (!is(Kind::Array) || array().ndim() != 0 || isComplex(array().dtype()))
    throwTypeError("a number");
  return firstAs<double>(array());
}

bool Argument::boolean() const {
  if (!is(Kind::Bool) && !is(Kind::Number)) throwTypeError("true or false");
  return value.number != 0;
}

std::string_view Argument::string() const {
  if (!is(Kind::String)) throwTypeError("a string");
  return value.text;
}

DType Argument::dtype() const {
  if (!is(Kind::String)) throwTypeError("a dtype such as 'float64'");
  return parseDType(value.text);
}

}  // namespace numlane
