#include "ufunc/operators.h"

namespace numlane {

Array weakFloat(double value) {
  Array scalar = scalarOf(value);
  scalar.literal = Literal::Scalar;
  return scalar;
}

Array weakInteger(std::int64_t value) {
  Array scalar = scalarOf(value);
  scalar.literal = Literal::Scalar;
  return scalar;
}

Array operator+(const Array& a, double b) { return a + weakFloat(b); }
Array operator*(double a, const Array& b) { return weakFloat(a) * b; }
Array operator/(const Array& a, double b) { return a / weakFloat(b); }

Array conjugateIfComplex(const Array& a) { return isComplex(a.dtype()) ? conjugate(a) : a; }

}  // namespace numlane
