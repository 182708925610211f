#include "registry/integers.h"

#include <bit>
#include <cmath>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"

namespace numlane {
namespace {

[[noreturn]] void throwNotInteger(const Array& array, std::int64_t flatIndex, double value,
                                  std::string_view name, ErrorKind kind) {
  Dims index = array.shape();
  for (int axis = array.ndim() - 1; axis >= 0; flatIndex /= array.shape(axis--))
    index[axis] = flatIndex % array.shape(axis);
  const std::string location =
      index.empty() ? "" : " at index " + (index.size() == 1 ? toText(index[0]) : toText(index));
  fail(kind, "{} must hold {}, but has {}{}; round it, or truncate it with astype('int64')", name,
       std::isfinite(value) && std::trunc(value) == value ? "64-bit integers" : "whole numbers",
       value, location);
}

BigInteger makeBigInteger(bool isNegative, std::uint64_t magnitude) {
  BigInteger integer{isNegative, {}};
  for (auto bit = static_cast<int>(std::bit_width(magnitude)); bit-- > 0;)
    integer.bits.push_back((magnitude >> bit & 1U) != 0 ? '1' : '0');
  return integer;
}

}  // namespace

Array convertWholeFloats(const Array& array, std::string_view name, ErrorKind kind) {
  if (!isFloat(array.dtype())) return array;
  const InferenceScope keepsValues(array.isSpec());
  if (!array.isSpec() && !isWhole(array)) {
    const Array values = convert(array.view(), DType::Float64, Order::C);
    const auto* items = values.data<double>();
    for (std::size_t i = 0, count = values.size(); i < count; ++i) {
      if (std::trunc(items[i]) != items[i] || !(std::abs(items[i]) < 0x1p63)) [[unlikely]]
        throwNotInteger(array, static_cast<std::int64_t>(i), items[i], name, kind);
    }
  }
  return copyAs(array.view(), DType::Int64);
}

std::int64_t BigInteger::modulo(std::int64_t modulus) const {
  std::int64_t remainder = 0;
  for (const char bit : bits) {
    remainder = 2 * remainder + (bit - '0');
    if (remainder >= modulus) remainder -= modulus;
  }
  return isNegative && remainder != 0 ? modulus - remainder : remainder;
}

BigInteger readBigInteger(const Argument& argument) {
  const std::int64_t saturated = argument.integer();
  const bool isNegative = saturated < 0;
  if (std::abs(saturated) < kHugeInteger) return makeBigInteger(isNegative, std::abs(saturated));
  const Array& scalar = argument.array();
  if (scalar.literal == Literal::HugeScalar) return {isNegative, argument.value.text};
  if (isInteger(scalar.dtype())) {
    const auto bits = firstAs<std::uint64_t>(scalar);
    return makeBigInteger(isNegative, isNegative ? -bits : bits);
  }
  constexpr int kMantissaBits = 53;
  int exponent = 0;
  const double fraction = std::frexp(std::abs(firstAs<double>(scalar)), &exponent);
  BigInteger integer =
      makeBigInteger(isNegative, static_cast<std::uint64_t>(std::ldexp(fraction, kMantissaBits)));
  integer.bits.append(exponent - kMantissaBits, '0');
  return integer;
}

std::vector<BigInteger> readBigIntegers(const Argument& argument) {
  std::vector<BigInteger> integers;
  if (argument.is(Value::Kind::List)) {
    for (Value& item : argument.value.items)
      integers.push_back(readBigInteger({item, argument.name}));
    return integers;
  }
  if (!argument.is(Value::Kind::Array) || argument.array().ndim() == 0)
    return {readBigInteger(argument)};
  const std::vector<std::int64_t> saturated = argument.integers();
  for (std::int64_t i = 0; i < std::ssize(saturated); ++i) {
    Value item(pickAxis(argument.array(), 0, i));
    integers.push_back(readBigInteger({item, argument.name}));
  }
  return integers;
}

}  // namespace numlane
