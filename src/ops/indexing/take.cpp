// take, take_along_axis, compress and extract.
#include "ops/indexing/take.h"

#include "core/promotion.h"
#include "core/views.h"
#include "index/resolve_index.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/indexing/nonzero.h"
#include "registry/integers.h"
#include "registry/operator.h"
#include "ufunc/reduce.h"

namespace numlane {

namespace {

Selection selectForTake(const Array& a, const Array& indices, int axis, IndexMode mode) {
  return selectByIndices(pickAxis(a, axis, 0), indices, {a.shape(axis), a.stride(axis), axis, mode},
                         axis);
}

}  // namespace

Array take(const Array& a, const Array& indices, int axis, IndexMode mode) {
  const Selection selection = selectForTake(a, indices, axis, mode);
  // NumPy checks the indices once for each position on the preceding axes, so never if one is
  // empty.
  for (int before = 0; before < axis; ++before) {
    if (a.shape(before) == 0) return Array::empty(selection.shape(), a.dtype());
  }
  return gatherInCOrder(selection);
}

Array takeAlongAxis(const Array& a, const Array& indices, int axis) {
  return gather(selectAlongAxis(a, indices, axis));
}

Array compress(const Array& condition, const Array& a, int axis) {
  if (condition.size() <= a.shape(axis))
    return gatherInCOrder(selectByMask(pickAxis(a, axis, 0), condition, a.stride(axis), axis));
  const Array positions = [&] {
    const InferenceScope keepsValues(condition.isSpec());
    return flatnonzero(condition);
  }();
  return take(a, positions, axis);
}

IndexMode parseIndexMode(std::string_view text, IndexMode raise) {
  if (text == "raise") return raise;
  if (text == "wrap") return IndexMode::Wrap;
  if (text == "clip") return IndexMode::Clip;
  fail(ErrorKind::Value, "mode must be 'raise', 'wrap' or 'clip', but got '{}'", text);
}

const Array& readIndices(const Argument& indices) {
  const Array& array = indices.array();
  if (isInteger(array.dtype())) return array;
  const InferenceScope keepsValues(array.isSpec());
  return indices.value.array.emplace(array.dtype() == DType::Bool ? copyAs(array, DType::UInt8)
                                                                  : indices.integerArray());
}

const Array& readIndicesAlongAxis(const Argument& indices, int ndim) {
  const Array& array = indices.array();
  if (isFloat(array.dtype()))
    indices.value.array = convertWholeFloats(array, indices.name, ErrorKind::Index);
  if (!isInteger(array.dtype()))
    fail(ErrorKind::Index, "indices must be integers, but got {}", indices.value);
  if (array.ndim() != ndim)
    fail(ErrorKind::Value, "indices must have {} dimensions, but has shape {}", ndim,
         array.shape());
  return readIndices(indices);
}

Value copyToOutput(const Array& result, const std::optional<Destination>& out) {
  if (!out) return scalarIfZeroDim(result);
  requireOutShape(&out->array, result.shape());
  copyInto(out->array, result);
  return makeOperandRef(out->array);
}

namespace {

// With no axis, or no axes, the array is flattened.
template <class Select>
Value selectAlong(const Array& a, std::optional<std::int64_t> axis,
                  const std::optional<Destination>& out, Select select) {
  const int sourceAxis = axis ? normalizeAxis(*axis, std::max(a.ndim(), 1)) : 0;
  if (out && !canCast(a.dtype(), out->array.dtype(), Casting::SameKind))
    requireCast(out->array.dtype(), a.dtype(), Casting::Safe, "out");
  const bool flattens = a.ndim() != 1 && (!axis || a.ndim() == 0);
  return copyToOutput(flattens ? select(flatten(a), 0) : select(a, sourceAxis), out);
}

Value takeOperator(const Array& a, const Argument& indices, std::optional<std::int64_t> axis,
                   const std::optional<Destination>& out, std::string_view mode) {
  const IndexMode indexMode = parseIndexMode(mode);
  return selectAlong(a, axis, out, [&](const Array& source, int sourceAxis) {
    const Array& given = readIndices(indices);
    selectForTake(source, given, sourceAxis, indexMode).restrictBorrowedSpan();
    return take(source, given, sourceAxis, indexMode);
  });
}

Value compressOperator(const Array& condition, const Array& a, std::optional<std::int64_t> axis,
                       const std::optional<Destination>& out) {
  if (condition.ndim() != 1)
    fail(ErrorKind::Value, "condition must be 1-d, but has shape {}", condition.shape());
  return selectAlong(a, axis, out, [&](const Array& source, int sourceAxis) {
    return compress(condition, source, sourceAxis);
  });
}

Value compressMethod(const Array& self, const Array& condition, std::optional<std::int64_t> axis,
                     const std::optional<Destination>& out) {
  return compressOperator(condition, self, axis, out);
}

Array takeAlongAxisOperator(const Array& arr, const Argument& indices,
                            std::optional<std::int64_t> axis) {
  if (!axis) return takeAlongAxis(flatten(arr), readIndicesAlongAxis(indices, 1), 0);
  const int sourceAxis = normalizeAxis(*axis, arr.ndim());
  return takeAlongAxis(arr, readIndicesAlongAxis(indices, arr.ndim()), sourceAxis);
}

Array extract(const Array& condition, const Array& arr) {
  const Array flat = [&] {
    const InferenceScope keepsValues(condition.isSpec());
    return flatten(condition);
  }();
  return compress(flat, flatten(arr), 0);
}

const Operator kTake{
    "take(a, indices, axis=None, out=None, mode: IndexMode='raise')",
    takeOperator,
    {.doc = "The elements at the given indices along an axis, or of the flattened array.",
     .returns = "indices: number | bigint => any; NDArray",
     .method = true,
     .isPure = true}};
const Operator kTakeAlongAxis{
    "take_along_axis(arr, indices, axis: Integer | null=-1)",
    takeAlongAxisOperator,
    {.doc = "Looks up each line of indices in the matching line of the array, as for argsort.",
     .isPure = true}};
const Operator kCompress{
    "compress(condition, a, axis=None, out=None)",
    compressOperator,
    {.doc = "The slices along an axis at which a 1-d condition holds.", .isPure = true}};
const Operator kCompressMethod{
    "NDArray.compress(self, condition, axis=None, out=None)",
    compressMethod,
    {.doc = "The slices along an axis at which a 1-d condition holds.", .role = Role::Method}};
const Operator kExtract{"extract(condition, arr)",
                        extract,
                        {.doc = "The elements at which a condition holds, with both flattened."}};

}  // namespace
}  // namespace numlane
