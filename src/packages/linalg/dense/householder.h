#pragma once

#include "packages/linalg/dense/matrix.h"

// Householder reflectors H = I - tau * v * adjoint(v), stored as LAPACK stores them: column k holds
// v below the diagonal, and the 1 on the diagonal is implicit.
namespace numlane::dense {

// Returns tau, and replaces x with (beta, v[1:]), such that adjoint(H) * x = (beta, 0, ...) and
// beta is real.
template <class T>
T makeReflector(T* x, Index count);

// Sets the implicit 1 of a stored reflector for the lifetime of the guard.
template <class T>
class UnitHeadGuard {
 public:
  explicit UnitHeadGuard(T* v) : head_(v), saved_(std::exchange(*v, T{1})) {}
  UnitHeadGuard(const UnitHeadGuard&) = delete;
  UnitHeadGuard& operator=(const UnitHeadGuard&) = delete;
  ~UnitHeadGuard() { *head_ = saved_; }

 private:
  T* head_;
  T saved_;
};

// target = H[0] * H[1] * ... * target. `isIdentity` describes `target`, and skips its zeros.
template <class T>
void applyReflectors(View<T> target, View<T> reflectors, const T* tau, bool isIdentity = false);

// Leaves R in the upper triangle, and the reflectors of Q below it.
template <class T>
void factorQr(View<T> a, T* tau);

}  // namespace numlane::dense
