#pragma once

#include <complex>
#include <cstddef>

// Decompositions of stacks of float64 or complex128 matrices in C order.
namespace numlane {

// None of these is zero.
struct Stack {
  std::ptrdiff_t count;
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;
};

// Each function that can fail returns false. A null result is not computed.
template <class T>
struct Dense {
  using Complex = std::complex<double>;

  // The exponent of a power of two that scales `a` to where products of its elements are safe.
  static int getSafeExponent(const T* a, Stack shape);
  // `shape` is that of x and b. A null `b` is the identity; with `sharesA`, there is only one `a`.
  // The solution for a singular matrix is NaN, and the rest of the stack is still solved.
  static bool solve(T* x, const T* a, const T* b, Stack shape, bool sharesA);
  static void logDeterminant(T* signs, double* logs, const T* a, Stack shape);
  // These two read only the lower triangle.
  static bool cholesky(T* lower, const T* a, Stack shape);
  static bool eigh(double* values, T* vectors, const T* a, Stack shape);
  // `packed` and `tau` are as LAPACK leaves them: R, and the reflectors below it.
  static void qr(T* packed, T* tau, T* q, std::ptrdiff_t qColumns, const T* a, Stack shape);
  static bool eig(Complex* values, Complex* vectors, const T* a, Stack shape);
  static bool svd(T* u, double* values, T* vh, bool full, const T* a, Stack shape);
};

extern template struct Dense<double>;
extern template struct Dense<std::complex<double>>;

}  // namespace numlane
