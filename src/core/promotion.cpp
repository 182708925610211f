#include "core/promotion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"

namespace numlane {
namespace {

DType getDefaultDType(Category category) {
  constexpr std::array kDefaults{DType::Bool, DType::Int64, DType::Float64, DType::Complex128};
  return kDefaults[static_cast<std::size_t>(category)];
}

DType promoteScalars(Arrays scalars, WholeNumbers reading) {
  // A bigint keeps a whole number beside it exact.
  const bool exact =
      reading == WholeNumbers::AsIntegers ||
      (reading != WholeNumbers::AsFloats &&
       std::ranges::any_of(scalars, [](const Array* s) { return isInteger(s->dtype()); }));
  Category category = Category::Bool;
  bool needsUnsigned = false;
  for (const Array* scalar : scalars) {
    const DType dtype =
        exact || !isWhole(*scalar) ? dtypePreferringIntegers(*scalar) : scalar->dtype();
    category = std::max(category, getCategory(dtype));
    needsUnsigned |= dtype == DType::UInt64;
  }
  return category == Category::Integer && needsUnsigned ? DType::UInt64 : getDefaultDType(category);
}

template <class T>
std::span<const T> getItems(const Array& literal) {
  return {literal.data<T>(), static_cast<std::size_t>(literal.size())};
}

template <class T>
std::optional<std::string> findOutOfRangeInteger(const Array& array, DType dtype) {
  const std::uint64_t highest =
      ~std::uint64_t{0} >> (64 - 8 * itemSize(dtype) + (isSigned(dtype) ? 1 : 0));
  const std::int64_t lowest = isSigned(dtype) ? -static_cast<std::int64_t>(highest) - 1 : 0;
  for (const T value : getItems<T>(array)) {
    if (std::cmp_less(value, lowest) || std::cmp_greater(value, highest)) return toText(value);
  }
  return std::nullopt;
}

std::optional<std::string> findOutOfRangeFloat(const Array& array, DType dtype) {
  const auto half = static_cast<double>(std::uint64_t{1} << (8 * itemSize(dtype) - 1));
  const double lowest = isSigned(dtype) ? -half : 0;
  const double upperBound = lowest + 2 * half;
  // A bigint just below int64's range rounds into it.
  const bool isHuge = array.literal == Literal::HugeScalar;
  for (const double value : getItems<double>(array)) {
    if (isHuge || !(std::trunc(value) >= lowest && value < upperBound)) return toText(value);
  }
  return std::nullopt;
}

// The first value of a literal that an integer dtype cannot hold, as text.
std::optional<std::string> findOutOfRange(const Array& array, DType dtype) {
  switch (array.dtype()) {
    case DType::Float64: return findOutOfRangeFloat(array, dtype);
    case DType::Int64: return findOutOfRangeInteger<std::int64_t>(array, dtype);
    case DType::UInt64: return findOutOfRangeInteger<std::uint64_t>(array, dtype);
    default: return std::nullopt;
  }
}

}  // namespace

DType resultType(Arrays operands, WholeNumbers reading) {
  DTypeSet candidates = kAllDTypes;
  bool anyStrong = false;
  for (const Array* operand : operands) {
    if (isWeak(*operand)) continue;
    candidates &= safeTargets(strongDType(*operand, reading));
    anyStrong = true;
  }
  if (!anyStrong) return promoteScalars(operands, reading);

  const DType strong = getFirstDType(candidates);
  const bool wholeIsFloat =
      reading == WholeNumbers::AsFloats ||
      (reading == WholeNumbers::AsFloatsExceptBesideInt64 && strong != DType::Int64);
  Category weak = Category::Bool;
  for (const Array* operand : operands) {
    if (!isWeak(*operand)) continue;
    const bool isFloatHere = wholeIsFloat && isWhole(*operand);
    weak = std::max(weak,
                    isFloatHere ? Category::Float : getCategory(dtypePreferringIntegers(*operand)));
  }
  if (weak <= getCategory(strong)) return strong;
  return isFloat(strong) ? promote(strong, DType::Complex64) : getDefaultDType(weak);
}

void requireFit(const Array& array, DType dtype) {
  if (array.literal == Literal::None || array.isSpec() || dtype == DType::Bool) return;
  if (isComplex(array.dtype()) && !isComplex(dtype)) {
    fail(ErrorKind::Type, "a complex number cannot be converted to {}", dtype);
  }
  if (!isInteger(dtype)) return;
  const std::optional<std::string> outOfRange = findOutOfRange(array, dtype);
  if (!outOfRange) return;
  fail(*outOfRange == "NaN" ? ErrorKind::Value : ErrorKind::Overflow, "{} does not fit in {}{}",
       *outOfRange, dtype,
       array.literal == Literal::WholeScalar
           ? "; a whole number is read as an int here, so widen the array with astype"
           : "");
}

bool fits(const Array& literal, DType integerDType) {
  return !findOutOfRange(literal, integerDType);
}

}  // namespace numlane
