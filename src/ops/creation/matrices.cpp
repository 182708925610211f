// Diagonal, triangular and Vandermonde matrices.
#include <algorithm>

#include "core/casting.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/bytes.h"
#include "ops/creation/creation.h"
#include "ops/creation/matrices.h"
#include "ops/indexing/diagonal.h"
#include "ufunc/loops/arithmetic.h"

namespace numlane {
namespace {

Array eye(std::int64_t n, std::optional<std::int64_t> m, std::int64_t k, std::optional<DType> dtype,
          Order order) {
  Array result = filled({n, m.value_or(n)}, dtype.value_or(DType::Float64), 0, requireCOrF(order));
  fillWithFirst(diagonal(result, k), scalarOf(1.0));
  return result;
}

Array identity(std::int64_t n, std::optional<DType> dtype) { return eye(n, n, 0, dtype, Order::C); }

Array diagflat(const Array& v, std::int64_t k) {
  const std::int64_t side = v.size() + std::abs(k);
  Array result = filled({side, side}, v.dtype(), 0);
  copyInto(diagonal(result, k), flatten(v));
  return result;
}

Array diag(const Array& v, std::int64_t k) {
  if (v.ndim() == 1) return diagflat(v, k);
  if (v.ndim() != 2) fail(ErrorKind::Value, "v must be 1-d or 2-d, but has shape {}", v.shape());
  Array view = diagonal(v, k);
  view.makeReadOnly();
  return view;
}

enum class Triangle : std::uint8_t { Lower, Upper };

// Clears all but one triangle of each matrix of a new array in C order.
Array keepTriangle(const Array& matrices, Triangle kept, std::int64_t k) {
  if (matrices.isSpec() || matrices.size() == 0) return matrices;
  const std::int64_t rows = matrices.shape(matrices.ndim() - 2);
  const std::int64_t columns = matrices.shape().back();
  const auto width = static_cast<std::size_t>(matrices.itemSize());
  const auto rowBytes = static_cast<std::size_t>(columns) * width;
  const bool lower = kept == Triangle::Lower;
  static constexpr std::byte kZero{};
  std::byte* row = matrices.mutableData();
  for (std::int64_t remaining = matrices.size(); remaining > 0; remaining -= rows * columns) {
    for (std::int64_t i = 0; i < rows; ++i, row += rowBytes) {
      const std::size_t boundary = width * static_cast<std::size_t>(std::clamp<std::int64_t>(
                                               i + k + (lower ? 1 : 0), 0, columns));
      fillItems(lower ? row + boundary : row, &kZero, 1, lower ? rowBytes - boundary : boundary);
    }
  }
  return matrices;
}

Array tri(std::int64_t n, std::optional<std::int64_t> m, std::int64_t k,
          std::optional<DType> dtype) {
  const Dims shape{std::max<std::int64_t>(n, 0), std::max<std::int64_t>(m.value_or(n), 0)};
  return keepTriangle(filled(shape, dtype.value_or(DType::Float64), 1), Triangle::Lower, k);
}

template <Triangle kKept>
Array copyTriangle(const Array& m, std::int64_t k) {
  if (m.ndim() == 0) fail(ErrorKind::Type, "m must have at least 1 dimension, but is 0-d");
  return keepTriangle(m.ndim() == 1 ? copyOf(broadcastTo(m, {m.size(), m.size()})) : copyOf(m),
                      kKept, k);
}

const Operator kEye{
    "eye(N, M=None, k=0, dtype=None, order='C')",
    eye,
    {.doc = "A matrix with ones on one diagonal and zeros elsewhere.", .isPure = true}};
const Operator kIdentity{
    "identity(n, dtype=None)", identity, {.doc = "The n by n identity matrix."}};
const Operator kDiag{
    "diag(v, k=0)",
    diag,
    {.doc = "A matrix with a vector on a diagonal, or a read-only view of a matrix's diagonal."}};
const Operator kDiagflat{
    "diagflat(v, k=0)", diagflat, {.doc = "A matrix with the flattened input on a diagonal."}};
const Operator kTri{"tri(N, M=None, k=0, dtype=None)",
                    tri,
                    {.doc = "A matrix with ones on and below a diagonal, and zeros above."}};
const Operator kTril{"tril(m, k=0)",
                     copyTriangle<Triangle::Lower>,
                     {.doc = "A copy with zeros above a diagonal.", .isPure = true}};
const Operator kTriu{"triu(m, k=0)",
                     copyTriangle<Triangle::Upper>,
                     {.doc = "A copy with zeros below a diagonal.", .isPure = true}};
const Operator kVander{"vander(x, N=None, increasing=False)",
                       vander,
                       {.doc = "A matrix whose columns are powers of a vector."}};

}  // namespace

Array vander(const Array& x, std::optional<std::int64_t> n, bool increasing) {
  if (x.ndim() != 1) fail(ErrorKind::Value, "x must be 1-d, but has shape {}", x.shape());
  const DType dtype = promote(x.dtype(), DType::Int64);
  // Each power is a row here, so that the multiplications run over consecutive items.
  const Array powers = filled({n.value_or(x.size()), x.size()}, dtype, 1);
  if (!powers.isSpec() && powers.size() > x.size()) {
    const Array base = pickAxis(powers, 0, 1);
    copyInto(base, x);
    Array previous = base;
    Array next = base;
    for (std::int64_t i = 2; i < powers.shape(0); ++i, previous.advance(powers.stride(0))) {
      next.advance(powers.stride(0));
      multiply(previous, base, {.out = {&next}});
    }
  }
  return copyOf(reverseAxes(increasing ? powers : flipAxis(powers, 0)));
}

}  // namespace numlane
