#pragma once

#include <optional>

#include "core/array.h"

// Decompositions of stacks of matrices, with NumPy's dtypes and errors.
namespace numlane {

// These throw LinAlgError.
void requireMatrices(const Array& a);
void requireSquare(const Array& a);

// The dtype of a decomposition's results: float32, float64 or their complex counterparts.
DType getLinalgDType(DType dtype);

// The exponent of a power of two that scales a matrix away from overflow and underflow; usually 0.
int getSafeExponent(const Array& a);

Array solve(const Array& a, const Array& b);
Array inverse(const Array& a);
// With NaN in place of the inverse of a singular matrix.
Array inverseOrNan(const Array& a);
Array cholesky(const Array& a, bool upper);
Array eigenvalues(const Array& a);

struct Eigenpairs {
  Array values;
  std::optional<Array> vectors;
};
Eigenpairs eigh(const Array& a, bool upper, bool computesVectors);

enum class Bases : std::uint8_t { None, Thin, Full };
struct Svd {
  Array s;
  std::optional<Array> u;
  std::optional<Array> vh;
};
// `hermitian` reads only the lower triangle.
Svd svd(const Array& a, Bases bases, bool hermitian = false);

}  // namespace numlane
