#include "ops/indexing/diagonal.h"

#include <algorithm>

#include "ops/reduction/reductions.h"
#include "ufunc/reduction_call.h"

namespace numlane {

Array diagonal(const Array& a, std::int64_t offset, std::int64_t axis1, std::int64_t axis2) {
  if (a.ndim() < 2)
    fail(ErrorKind::Value, "a must have at least 2 dimensions, but has shape {}", a.shape());
  const int rows = normalizeAxis(axis1, a.ndim());
  const int columns = normalizeAxis(axis2, a.ndim());
  if (rows == columns) fail(ErrorKind::Value, "axis1 and axis2 must differ, but both are {}", rows);
  Array view = a.viewWithoutAxes();
  for (int axis = 0; axis < a.ndim(); ++axis) {
    if (axis != rows && axis != columns) view.appendAxis(a.shape(axis), a.stride(axis));
  }
  const std::int64_t firstRow = std::max<std::int64_t>(-offset, 0);
  const std::int64_t firstColumn = std::max<std::int64_t>(offset, 0);
  const std::int64_t length = std::min(a.shape(rows) - firstRow, a.shape(columns) - firstColumn);
  if (length > 0) view.advance(firstRow * a.stride(rows) + firstColumn * a.stride(columns));
  view.appendAxis(std::max<std::int64_t>(length, 0), a.stride(rows) + a.stride(columns));
  return view;
}

void requireEqualLengths(const Array& a) {
  if (std::ranges::count(a.shape(), a.shape(0)) != a.ndim())
    fail(ErrorKind::Value, "all axes of the array must have equal length, but it has shape {}",
         a.shape());
}

namespace {

Array readOnlyDiagonal(const Array& a, std::int64_t offset, std::int64_t axis1,
                       std::int64_t axis2) {
  Array view = diagonal(a, offset, axis1, axis2);
  view.makeReadOnly();
  return view;
}

Value trace(const Array& a, std::int64_t offset, std::int64_t axis1, std::int64_t axis2,
            std::optional<DType> dtype, std::optional<Destination> out) {
  const ReduceOptions options{.axes = Dims{-1}, .dtype = dtype, .out = out ? &out->array : nullptr};
  const Array view = diagonal(a, offset, axis1, axis2);
  view.restrictBorrowedSpan();
  return wrapReductionResult(sum(view, options), options);
}

Value traceOfLastAxes(const Array& x, std::int64_t offset, std::optional<DType> dtype) {
  return trace(x, offset, -2, -1, dtype, std::nullopt);
}

const Operator kTrace{"trace(a, offset=0, axis1=0, axis2=1, dtype=None, out=None)",
                      trace,
                      {.doc = "The sum of a diagonal.", .returns = "any", .method = true}};
const Operator kLinalgTrace{
    "linalg.trace(x, *, offset=0, dtype=None)",
    traceOfLastAxes,
    {.doc = "The sum of a diagonal of the last two axes.", .returns = "any"}};
const Operator kDiagonal{"diagonal(a, offset=0, axis1=0, axis2=1)",
                         readOnlyDiagonal,
                         {.doc = "A read-only view of a diagonal.", .method = true}};

}  // namespace
}  // namespace numlane
