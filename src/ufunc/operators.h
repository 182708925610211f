#pragma once

#include "iter/convert.h"
#include "ufunc/loops/arithmetic.h"

// Arithmetic on arrays, for functions that are defined by a formula. A double is a weak float.
namespace numlane {

Array weakFloat(double value);
Array weakInteger(std::int64_t value);

inline Array operator+(const Array& a, const Array& b) { return add(a, b); }
inline Array operator-(const Array& a, const Array& b) { return subtract(a, b); }
inline Array operator*(const Array& a, const Array& b) { return multiply(a, b); }
inline Array operator/(const Array& a, const Array& b) { return divide(a, b); }
inline Array operator-(const Array& a) { return negative(a); }

Array operator+(const Array& a, double b);
Array operator*(double a, const Array& b);
Array operator/(const Array& a, double b);

// The complex conjugate, or a real array itself.
Array conjugateIfComplex(const Array& a);

}  // namespace numlane
