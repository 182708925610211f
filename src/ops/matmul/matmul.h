#pragma once

#include "core/array.h"
#include "core/casting.h"

namespace numlane {

// The products of two stacks of matrices, which have at least two axes each, as a new C-order
// array.
Array multiplyMatrices(const Array& a, const Array& b, DType dtype);

// NumPy's a @ b, in which a vector stands for a row or a column.
Array matmul(const Array& a, const Array& b);
Array matmul(const Array& a, const Array& b, DType dtype);

inline Array swapLastAxes(const Array& a) {
  Array view = a.view();
  const int last = a.ndim() - 1;
  view.setAxis(last, a.shape(last - 1), a.stride(last - 1));
  view.setAxis(last - 1, a.shape(last), a.stride(last));
  return view;
}

// The conjugate transpose of each matrix.
Array adjoint(const Array& a);

// A view of a float or complex array, and any other converted to float64.
Array toInexact(const Array& a);

// The dtype in which products of that dtype are summed.
DType getProductDType(DType dtype);

// Copies a result into `out`, which must have its shape, and returns `out`.
const Array& copyToOutput(const Array& result, const Array& out, Casting casting);

}  // namespace numlane
