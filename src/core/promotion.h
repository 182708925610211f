#pragma once

#include "core/array.h"
#include "core/casting.h"

// NumPy 2's promotion, and the rules for JS numbers, which have no int type.
namespace numlane {

// How to read numbers that happen to be whole.
enum class WholeNumbers : std::uint8_t {
  // A weak int beside an array; float64 alone or in a list.
  ByContext,
  // Ints everywhere, for where a float would be rejected.
  AsIntegers,
  // Weak floats beside every dtype, for products and powers, which soon overflow even int64.
  AsFloats,
  // The same, but weak ints beside int64, so that sums of indices stay exact.
  AsFloatsExceptBesideInt64,
};

inline bool isWeak(const Array& array) {
  return array.literal >= Literal::Scalar && array.literal <= Literal::HugeScalar;
}

inline bool isWhole(const Array& array) {
  return array.literal == Literal::WholeScalar || array.literal == Literal::WholeList;
}

// Its dtype, with whole numbers read as int64.
inline DType dtypePreferringIntegers(const Array& array) {
  return isWhole(array) || array.literal == Literal::HugeScalar ? DType::Int64 : array.dtype();
}

// The dtype of an operand that is not a weak scalar.
inline DType strongDType(const Array& array, WholeNumbers reading) {
  return reading == WholeNumbers::AsIntegers ? dtypePreferringIntegers(array) : array.dtype();
}

DType resultType(Arrays operands, WholeNumbers reading = WholeNumbers::ByContext);

// Throws unless every value of a literal can be stored as `dtype`, as Python's numbers must.
// Arrays are not checked: they wrap.
void requireFit(const Array& array, DType dtype);
bool fits(const Array& literal, DType integerDType);

}  // namespace numlane
