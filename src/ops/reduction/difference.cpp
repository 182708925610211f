#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/manipulation/concatenate.h"
#include "registry/lists.h"
#include "registry/operator.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/comparison.h"

namespace numlane {
namespace {

// Returns the number of elements that `end` adds. JS numbers only have to be in the range of
// `dtype`.
std::int64_t checkEnd(const Array* end, DType dtype, const char* name) {
  if (end == nullptr) return 0;
  const bool fitsKind = end->literal != Literal::None &&
                        getCategory(dtypePreferringIntegers(*end)) <= getCategory(dtype);
  if (!fitsKind) requireCast(end->dtype(), dtype, Casting::SameKind, name);
  requireFit(*end, dtype);
  return end->size();
}

Array ediff1d(const Array& ary, const Array* toEnd, const Array* toBegin) {
  const std::int64_t before = checkEnd(toBegin, ary.dtype(), "to_begin");
  const std::int64_t after = checkEnd(toEnd, ary.dtype(), "to_end");
  const Array flat = flatten(ary);
  const Loop& loop = subtract.resolve({{&flat, &flat}}, {});
  const std::int64_t count = std::max<std::int64_t>(flat.size() - 1, 0);

  Array result = Array::empty({before + count + after}, ary.dtype());
  const Array later = sliceAxis(flat, 0, {1, count});
  const Array earlier = sliceAxis(flat, 0, {0, count});
  const Array middle = sliceAxis(result, 0, {before, count});
  iterate(loop, {{&later, &earlier, &middle}});
  if (before > 0) copyInto(sliceAxis(result, 0, {0, before}), flatten(*toBegin));
  if (after > 0) copyInto(sliceAxis(result, 0, {before + count, after}), flatten(*toEnd));
  return result;
}

// A scalar end stands for one slice along the axis.
Array concatenateEnds(const Array& a, int axis, const Array* prepend, const Array* append) {
  std::vector<Array> parts;
  for (const Array* part : {prepend, &a, append}) {
    if (part != nullptr) parts.push_back(*part);
  }
  convertWholeLists(parts);
  makeScalarsStrong(parts);
  Dims slice = a.shape();
  slice[axis] = 1;
  for (Array& part : parts) {
    if (part.ndim() == 0) part = broadcastTo(part, slice);
  }
  return concatenate(parts, axis);
}

Array differenceAlong(const Array& a, int axis) {
  const std::int64_t count = std::max<std::int64_t>(a.shape(axis) - 1, 0);
  const Ufunc& difference = a.dtype() == DType::Bool ? notEqual : subtract;
  return difference(sliceAxis(a, axis, {1, count}), sliceAxis(a, axis, {0, count}));
}

Value diff(const Array& a, std::int64_t n, std::int64_t givenAxis, const Array* prepend,
           const Array* append) {
  if (n == 0) return a.view();
  if (n < 0) fail(ErrorKind::Value, "n must not be negative, but is {}", n);
  if (a.ndim() == 0) fail(ErrorKind::Value, "a must have at least 1 dimension, but is 0-d");
  const int axis = normalizeAxis(givenAxis, a.ndim());
  Array result = prepend == nullptr && append == nullptr
                     ? differenceAlong(a, axis)
                     : differenceAlong(concatenateEnds(a, axis, prepend, append), axis);
  // With no values to compute, the remaining steps only shorten the axis.
  if (n > 1 && (result.isSpec() || result.size() == 0 || n > result.shape(axis))) {
    Dims shape = result.shape();
    shape[axis] = std::max<std::int64_t>(shape[axis] - (n - 1), 0);
    return Array::empty(shape, result.dtype());
  }
  for (; n > 1; --n) result = differenceAlong(result, axis);
  return result;
}

const Operator kDiff{
    "diff(a, n=1, axis=-1, prepend?, append?)",
    diff,
    {.doc = "The n-th differences between neighbors along an axis.", .isPure = true}};
const Operator kEdiff1d{
    "ediff1d(ary, to_end=None, to_begin=None)",
    ediff1d,
    {.doc =
         "The differences between consecutive elements of the flattened array, with optional ends.",
     .dtypes = kNumbers,
     .isPure = true}};

}  // namespace
}  // namespace numlane
