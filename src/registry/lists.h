#pragma once

#include <cmath>
#include "registry/argument.h"

// Arrays from JS numbers and lists.
namespace numlane {

inline bool isSafeInteger(double number) {
  return std::abs(number) < 0x1p53 && std::trunc(number) == number;
}

// Marks a contiguous array as a scalar or a list, and as whole if all its numbers are.
void classifyLiteral(Array& array);

Array numberLiteral(double number);

// For a list that is read item by item: null is NaN if the list has a number.
void replaceNullsBesideNumbers(std::span<Value> items);

// Nested lists of numbers and arrays as one array. Ragged lists are a ValueError.
Array stackList(const Argument& list, std::optional<DType> dtype);

inline bool makesWholeNumbersIntegers(const Array& neighbor) {
  return neighbor.literal == Literal::None || isInteger(neighbor.dtype());
}

// Where NumPy makes an array of each operand before it promotes, a Python int is int64. This does
// the same to whole numbers that have an array or a bigint beside them.
void makeScalarsStrong(std::span<Array> operands);

// Where arrays are joined, a list of whole numbers beside an integer array is int64, as a Python
// list of ints is. An empty list stays float64, as Python's does.
void convertWholeLists(std::span<Array> parts);

}  // namespace numlane
