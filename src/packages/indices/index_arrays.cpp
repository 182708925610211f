// Functions that make index arrays: ix_, and the indices of diagonals and triangles.
#include <algorithm>

#include "core/promotion.h"
#include "iter/convert.h"
#include "ops/creation/arange.h"
#include "ops/indexing/diagonal.h"
#include "ops/indexing/nonzero.h"
#include "registry/operator.h"

namespace numlane {
namespace {

Array asIndices(const Array& sequence) {
  const InferenceScope keepsValues(sequence.isSpec());
  if (sequence.dtype() == DType::Bool) return flatnonzero(sequence);
  return isWhole(sequence) ? copyAs(sequence, DType::Int64) : sequence;
}

std::vector<Array> makeOpenMesh(const Argument& args) {
  std::vector<Array> mesh = args.arrays();
  Dims shape = Dims::filled(std::ssize(mesh), 1);
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (mesh[axis].ndim() != 1)
      fail(ErrorKind::Value, "args[{}] must be 1-d, but has shape {}", axis, mesh[axis].shape());
    const Array indices = asIndices(mesh[axis]);
    shape[axis] = indices.size();
    mesh[axis] = reshape(indices, shape);
    shape[axis] = 1;
  }
  return mesh;
}

std::vector<Array> diagIndices(std::int64_t n, std::int64_t ndim) {
  if (ndim > kMaxDims)
    fail(ErrorKind::Value, "ndim must be at most {}, but got {}", kMaxDims, ndim);
  return std::vector(static_cast<std::size_t>(std::max<std::int64_t>(ndim, 0)),
                     makeIndexRange(std::max<std::int64_t>(n, 0)));
}

std::vector<Array> diagIndicesFrom(const Array& arr) {
  if (arr.ndim() < 2)
    fail(ErrorKind::Value, "arr must have at least 2 dimensions, but has shape {}", arr.shape());
  requireEqualLengths(arr);
  return diagIndices(arr.shape(0), arr.ndim());
}

enum class Side : std::uint8_t { Lower, Upper };

std::vector<Array> triangleIndices(Side side, std::int64_t rows, std::int64_t k,
                                   std::int64_t columns) {
  if (rows <= 0 || columns <= 0) rows = columns = 0;
  checkShape({rows, columns});
  const auto getColumnRange = [&](std::int64_t row) {
    const std::int64_t boundary =
        std::clamp<std::int64_t>(row + k + (side == Side::Lower ? 1 : 0), 0, columns);
    return side == Side::Lower ? Range{0, boundary} : Range{boundary, columns - boundary};
  };
  std::int64_t count = 0;
  for (std::int64_t row = 0; row < rows; ++row) count += getColumnRange(row).count;
  std::vector indices{Array::empty({count}, DType::Int64), Array::empty({count}, DType::Int64)};
  if (indices[0].isSpec()) return indices;
  auto* rowIndices = indices[0].mutableData<std::int64_t>();
  auto* columnIndices = indices[1].mutableData<std::int64_t>();
  for (std::int64_t row = 0; row < rows; ++row) {
    const Range range = getColumnRange(row);
    for (int i = 0; i < static_cast<int>(range.count); ++i) {
      *rowIndices++ = row;
      *columnIndices++ = range.start + i;
    }
  }
  return indices;
}

template <Side kSide>
std::vector<Array> triangleIndicesOfSize(std::int64_t n, std::int64_t k,
                                         std::optional<std::int64_t> m) {
  return triangleIndices(kSide, n, k, m.value_or(n));
}

template <Side kSide>
std::vector<Array> triangleIndicesFrom(const Array& arr, std::int64_t k) {
  if (arr.ndim() != 2) fail(ErrorKind::Value, "arr must be 2-d, but has shape {}", arr.shape());
  return triangleIndices(kSide, arr.shape(0), k, arr.shape(1));
}

constexpr const char* kPair = "[NDArray, NDArray]";

const Operator kIx{"ix_(*args: ArrayInput)",
                   makeOpenMesh,
                   {.doc = "Index arrays that broadcast to every combination of the sequences."}};
const Operator kDiagIndices{"diag_indices(n, ndim=2)",
                            diagIndices,
                            {.doc = "The indices of the main diagonal, one array for each axis."}};
const Operator kDiagIndicesFrom{
    "diag_indices_from(arr)", diagIndicesFrom, {.doc = "The indices of an array's main diagonal."}};
const Operator kTrilIndices{
    "tril_indices(n, k=0, m=None)",
    triangleIndicesOfSize<Side::Lower>,
    {.doc = "The indices on and below diagonal k of an n by m matrix.", .returns = kPair}};
const Operator kTriuIndices{
    "triu_indices(n, k=0, m=None)",
    triangleIndicesOfSize<Side::Upper>,
    {.doc = "The indices on and above diagonal k of an n by m matrix.", .returns = kPair}};
const Operator kTrilIndicesFrom{
    "tril_indices_from(arr, k=0)",
    triangleIndicesFrom<Side::Lower>,
    {.doc = "The indices on and below a matrix's diagonal k.", .returns = kPair}};
const Operator kTriuIndicesFrom{
    "triu_indices_from(arr, k=0)",
    triangleIndicesFrom<Side::Upper>,
    {.doc = "The indices on and above a matrix's diagonal k.", .returns = kPair}};
const Operator kMaskIndices{
    "mask_indices(n: Integer, mask_func: Callback, k: Integer=0)",
    {.doc = "The indices that a function such as triu keeps of an n by n matrix.",
     .returns = kPair,
     .script = "packages/indices/mask-indices"}};

}  // namespace
}  // namespace numlane
