#pragma once

#include "packages/linalg/dense/matrix.h"

// The BLAS-like kernels under the decompositions, for double and Complex.
namespace numlane::dense {

// conj(x) . y
template <class T>
T dot(const T* x, const T* y, Index count);
// y += factor * x
template <class T>
void addScaled(T* y, const T* x, T factor, Index count);
template <class T>
void scaleVector(T* x, T factor, Index count);
// Correct where the reciprocal of `divisor` would overflow or underflow.
template <class T>
void divideVector(T* x, T divisor, Index count);
// The largest absolute value of a component. NaN or infinity if a component is not finite.
template <class T>
double findMaxAbs(const T* x, Index count);
// The Euclidean norm, without intermediate overflow or underflow.
template <class T>
double computeNorm(const T* x, Index count);

// y += a * x
template <class T>
void addMatrixVector(T* y, View<T> a, const T* x);
// y = adjoint(a) * x
template <class T>
void multiplyAdjointVector(T* y, View<T> a, const T* x);
// y = a * x, from the lower triangle of a Hermitian `a`.
template <class T>
void multiplyHermitianVector(T* y, View<T> a, const T* x);
// a -= x * adjoint(y) + y * adjoint(x), in the lower triangle.
template <class T>
void subtractHermitianRank2(View<T> a, const T* x, const T* y);

// a = (I - tau * v * adjoint(v)) * a
template <class T>
void reflectLeft(View<T> a, const T* v, T tau);
// a = a * (I - tau * v * adjoint(v)). `scratch` holds a.rows elements.
template <class T>
void reflectRight(View<T> a, const T* v, T tau, T* scratch);
// The same two for v = (1, v1, v2).
void reflectThreeRows(View<double> a, double v1, double v2, double tau);
void reflectThreeColumns(View<double> a, double v1, double v2, double tau);
// (x, y) = (c * x + s * y, c * y - conj(s) * x)
template <class T>
void rotateVectors(T* x, T* y, Index count, double c, T s);

struct SecularSum {
  double value;
  double derivative;
};
// The sum of weights / (poles - x), and its derivative in x.
SecularSum sumSecularTerms(const double* weights, const double* poles, double x, Index count);

template <class T>
void transposeLarge(View<T> target, View<T> source);

template <class T>
[[gnu::always_inline]] inline void transpose(View<T> target, View<T> source) {
  if (target.rows * target.columns > 100) return transposeLarge(target, source);
  for (Index j = 0; j < target.columns; ++j) {
#pragma clang loop vectorize(disable) unroll(disable)
    for (Index i = 0; i < target.rows; ++i) target(i, j) = source(j, i);
  }
}

enum class Op : std::uint8_t { None, Transpose, Adjoint };
// c += weight * opA(a) * opB(b)
template <class T>
void addProduct(View<T> c, double weight, View<T> a, Op opA, View<T> b, Op opB);

}  // namespace numlane::dense
