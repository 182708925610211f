#include "packages/sets/unique.h"

#include "core/views.h"
#include "iter/convert.h"
#include "kernels/count_true.h"
#include "ops/creation/arange.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/take.h"
#include "ops/sorting/sorting.h"
#include "registry/operator.h"
#include "ufunc/loops/classify.h"
#include "ufunc/loops/comparison.h"

namespace numlane {
namespace {

// True at each sorted element that differs from the one before it.
Array markChanges(const Array& sorted, bool equalNan) {
  Array changes = Array::empty(sorted.shape(), DType::Bool);
  auto* const flags = changes.mutableData<std::uint8_t>();
  if (sorted.size() == 0) return changes;
  flags[0] = 1;
  const Array later = dropFirst(changes);
  notEqual(dropFirst(sorted), dropLast(sorted), {.out = {&later}});
  if (!equalNan || !isInexact(sorted.dtype())) return changes;
  const auto last = firstAs<std::complex<double>>(pickAxis(sorted, 0, sorted.size() - 1));
  if (last == last) return changes;
  const Array nans = isNan(sorted);
  const auto* const isNanAt = nans.data<std::uint8_t>();
  for (std::int64_t i = sorted.size() - 1; i > 0 && isNanAt[i - 1] != 0; --i) flags[i] = 0;
  return changes;
}

Array markChangedRows(const Array& sorted) {
  Array changes = filled({sorted.shape(0)}, DType::Bool, 1);
  auto* const flags = changes.mutableData<std::uint8_t>();
  const Array differences = contiguous(notEqual(dropFirst(sorted), dropLast(sorted)));
  const auto width = static_cast<std::size_t>(sorted.shape(1));
  const auto* row = differences.data<std::uint8_t>();
  for (std::int64_t i = 1; i < sorted.shape(0); ++i, row += width)
    flags[i] = countTrue(row, width) > 0 ? 1 : 0;
  return changes;
}

Array computeInverse(const Array& order, const Array& changes, const Dims& shape) {
  Array inverse = Array::empty(shape, DType::Int64);
  auto* const out = inverse.mutableData<std::int64_t>();
  const auto* const positions = order.data<std::int64_t>();
  const auto* const flags = changes.data<std::uint8_t>();
  const auto count = static_cast<std::size_t>(order.size());
  std::int64_t group = -1;
  for (std::size_t i = 0; i < count; ++i) {
    group += flags[i];
    out[positions[i]] = group;
  }
  return inverse;
}

Array computeGroupSizes(const Array& starts, std::int64_t total) {
  Array lengths = Array::empty(starts.shape(), DType::Int64);
  auto* const out = lengths.mutableData<std::int64_t>();
  const auto* const firsts = starts.data<std::int64_t>();
  for (auto i = static_cast<std::size_t>(starts.size()); i-- > 0; total = firsts[i])
    out[i] = total - firsts[i];
  return lengths;
}

// `order` is needed only for the index and the inverse.
std::vector<Array> describeGroups(const Array& sorted, const Array& changes, const Array* order,
                                  const Dims& inverseShape, const UniqueOptions& options) {
  const Array starts = flatnonzero(changes);
  std::vector<Array> results;
  results.reserve(4);
  results.push_back(take(sorted, starts, 0));
  if (options.index) results.push_back(take(*order, starts, 0));
  if (options.inverse) results.push_back(computeInverse(*order, changes, inverseShape));
  if (options.counts) results.push_back(computeGroupSizes(starts, sorted.shape(0)));
  return results;
}

// By the first column, then by the next within ties, and so on.
Array argsortRows(const Array& rows) {
  if (rows.size() == 0) return makeIndexRange(rows.shape(0));
  Array order = argsort(pickAxis(rows, 1, rows.shape(1) - 1));
  for (std::int64_t i = rows.shape(1) - 1; i-- > 0;) order = reorderBy(pickAxis(rows, 1, i), order);
  return order;
}

std::vector<Array> uniqueAlong(const Array& a, int axis, const UniqueOptions& options) {
  const Array moved = moveAxis(a, axis, 0);
  Dims shape = moved.shape();
  const std::int64_t count = std::exchange(shape[0], 1);
  const Array rows = reshape(moved, {count, shape.product()});
  const Array order = argsortRows(rows);
  const Array sorted = take(rows, order, 0);
  std::vector<Array> results =
      describeGroups(sorted, markChangedRows(sorted), &order, {count}, options);
  shape[0] = results[0].shape(0);
  results[0] = moveAxis(reshape(results[0], shape), 0, axis);
  return results;
}

// The values are sorted even if `sorted` is false.
Value uniqueOperator(const Array& ar, bool index, bool inverse, bool counts,
                     std::optional<std::int64_t> axis, bool equalNan, bool /*sorted*/) {
  const UniqueOptions options{index, inverse, counts, equalNan};
  const int axisIndex = axis ? normalizeAxis(*axis, ar.ndim()) : 0;
  std::vector<Array> results =
      axis && ar.ndim() > 1 ? uniqueAlong(ar, axisIndex, options) : unique(ar, options);
  if (results.size() == 1) return results[0];
  return results;
}

Value uniqueAsNamedTuple(const Array& x, const char* fields, bool index, bool inverse,
                         bool counts) {
  const std::vector<Array> results = unique(x, {index, inverse, counts, false});
  return Value::namedTuple(fields, {results.begin(), results.end()});
}

Value uniqueAll(const Array& x) {
  return uniqueAsNamedTuple(x, "values indices inverse_indices counts", true, true, true);
}
Value uniqueCounts(const Array& x) {
  return uniqueAsNamedTuple(x, "values counts", false, false, true);
}
Value uniqueInverse(const Array& x) {
  return uniqueAsNamedTuple(x, "values inverse_indices", false, true, false);
}
Array uniqueValues(const Array& x) { return unique(x, {.equalNan = false})[0]; }

const Operator kUnique{
    "unique(ar, return_index=False, return_inverse=False, return_counts=False, axis=None, *, "
    "equal_nan=True, sorted=True)",
    uniqueOperator,
    {.doc = "The sorted distinct elements, and on request their first indices, inverse and counts.",
     .returns = "return_index: true => [NDArray, NDArray, ...NDArray[]];"
                "return_inverse: true => [NDArray, NDArray, ...NDArray[]];"
                "return_counts: true => [NDArray, NDArray, ...NDArray[]];"
                "-return_index, -return_inverse, -return_counts => NDArray; any"}};
const Operator kUniqueAll{
    "unique_all(x)",
    uniqueAll,
    {.doc = "The distinct elements with their first indices, inverse and counts.",
     .returns = "[NDArray, NDArray, NDArray, NDArray] & "
                "Record<'values' | 'indices' | 'inverse_indices' | 'counts', NDArray>"}};
const Operator kUniqueCounts{
    "unique_counts(x)",
    uniqueCounts,
    {.doc = "The distinct elements, and how often each occurs.",
     .returns = "[NDArray, NDArray] & Record<'values' | 'counts', NDArray>"}};
const Operator kUniqueInverse{
    "unique_inverse(x)",
    uniqueInverse,
    {.doc = "The distinct elements, and the indices that rebuild the array from them.",
     .returns = "[NDArray, NDArray] & Record<'values' | 'inverse_indices', NDArray>"}};
const Operator kUniqueValues{
    "unique_values(x)", uniqueValues, {.doc = "The distinct elements. Each NaN is distinct."}};

}  // namespace

std::vector<Array> unique(const Array& a, const UniqueOptions& options) {
  const Array flat = flatten(a);
  std::optional<Array> order;
  if (options.index || options.inverse) order.emplace(argsort(flat));
  const Array sorted = order ? take(flat, *order, 0) : sort(flat);
  return describeGroups(sorted, markChanges(sorted, options.equalNan), order ? &*order : nullptr,
                        a.shape(), options);
}

Array dropLast(const Array& a) {
  return sliceAxis(a, 0, {0, std::max<std::int64_t>(a.shape(0) - 1, 0)});
}

Array dropFirst(const Array& a) { return sliceAxis(a, 0, Slice{1}.within(a.shape(0))); }

}  // namespace numlane
