#include <algorithm>

#include "core/layout.h"
#include "iter/axis_slices.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/bytes.h"
#include "ufunc/reduce.h"

namespace numlane {
namespace {

// From this row length, the ufunc's vector kernel is faster than a scan.
constexpr std::size_t kMinVectorRowLength = 32;
// Engines switch to optimized code only between calls.
constexpr std::size_t kMaxItemsPerCall = 1U << 16U;

int getSingleAxis(const Array& array, const ReduceOptions& options) {
  const AxisSet axes = resolveReducedAxes(array, options);
  if (array.ndim() == 0) fail(ErrorKind::Type, "array must have at least 1 dimension, but is 0-d");
  if (!std::has_single_bit(axes))
    fail(ErrorKind::Value, "axis must specify exactly one axis, but specifies {}",
         std::popcount(axes));
  return std::countr_zero(axes);
}

const Loop& resolveUniformLoop(const Ufunc& ufunc, const Array& array, DType dtype) {
  const Loop& loop = resolveReductionLoop(ufunc, array, dtype);
  if (loop.types[1] != dtype)
    fail(ErrorKind::Type,
         "the ufunc's inputs must have the same dtype, but its loop takes {} and {}", dtype,
         loop.types[1]);
  return loop;
}

bool hasSameLayout(const Array& array, const Array& other) {
  return array.dtype() == other.dtype() && array.strides() == other.strides();
}

// Fills all but the first row of one outer slice, with `scan` if it is not null.
void scanOuterSlice(Scan scan, const Loop* loop, std::byte* out, const std::byte* in,
                    const ReductionShape& extents, std::size_t width) {
  const std::size_t items = extents.length * extents.inner;
  const std::size_t step = scan != nullptr ? kMaxItemsPerCall : extents.inner;
  for (std::size_t done = extents.inner; done < items; done += step) {
    std::byte* next = out + done * width;
    auto* from = const_cast<std::byte*>(in + done * width);
    if (scan != nullptr) scan(next, from, std::min(step, items - done), extents.inner);
    else loop->kernel({{next - step * width, from, next}, step, 0, loop});
  }
}

void reduceSegments(const ReduceKernels& kernels, const AxisSlice& slice,
                    std::span<const std::int64_t> starts) {
  const std::size_t width = itemSize(kernels.accumulator);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const auto first = static_cast<std::size_t>(starts[i]);
    const auto end =
        i + 1 < starts.size() ? static_cast<std::size_t>(starts[i + 1]) : slice.sourceLength;
    std::byte* accumulator = slice.target + i * width;
    const std::byte* items = slice.source + first * width;
    copyBytes(accumulator, items, width);
    if (end > first + 1)
      kernels.reduceRows({accumulator, items + width, 1, end - first - 1, 0, &kernels});
  }
}

}  // namespace

Array accumulate(const Ufunc& ufunc, const Array& array, const ReduceOptions& options) {
  const int axis = getSingleAxis(array, options);
  const DType dtype = resolveReductionDType(ufunc, array, options);
  const ScanFinder findScan = ufunc.reduction().scan;
  Scan scan = findScan == nullptr ? nullptr : findScan(dtype);
  requireOutShape(options.out, array.shape());
  Array result = emptyResult(array.shape(), dtype, {{&array}});
  const bool hasWork = !result.isSpec() && result.size() != 0;
  const ReductionShape extents =
      hasWork ? getReductionShape(result, axis) : ReductionShape{.outer = 0};
  if (extents.inner >= kMinVectorRowLength) scan = nullptr;
  const Loop* loop = scan != nullptr ? nullptr : &resolveUniformLoop(ufunc, array, dtype);

  const bool inPlace = !hasSameLayout(array, result);
  if (inPlace) copyInto(result, array);
  const std::size_t width = result.itemSize();
  for (std::size_t outer = 0; outer < extents.outer; ++outer) {
    const std::size_t offset = outer * extents.length * extents.inner * width;
    std::byte* out = result.mutableData() + offset;
    const std::byte* in = inPlace ? out : array.data() + offset;
    if (!inPlace) copyBytes(out, in, extents.inner * width);
    scanOuterSlice(scan, loop, out, in, extents, width);
  }
  if (options.out != nullptr) result = copyToOutput(result, options.out);
  return result;
}

Array reduceAt(const Ufunc& ufunc, const Array& array, const Array& indices,
               const ReduceOptions& options) {
  if (indices.ndim() != 1)
    fail(ErrorKind::Value, "indices must be 1-d, but has shape {}", indices.shape());
  const int axis = getSingleAxis(array, options);
  const DType dtype = resolveReductionDType(ufunc, array, options);
  const Loop& loop = resolveUniformLoop(ufunc, array, dtype);
  const Array positions = [&] {
    const InferenceScope keepsValues(indices.isSpec());
    return convert(indices, DType::Int64, Order::C);
  }();
  std::span<const std::int64_t> starts;
  if (!positions.isSpec())
    starts = {positions.data<std::int64_t>(), static_cast<std::size_t>(positions.size())};
  for (const std::int64_t start : starts) {
    if (start < 0 || start >= array.shape(axis)) {
      fail(ErrorKind::Index, "indices must be in [0, {}), but got {}", array.shape(axis), start);
    }
  }

  const ReductionRules& rules = ufunc.reduction();
  const bool widensHalf = dtype == DType::Float16 && rules.roundsHalfOnce;
  const DType workingDType = widensHalf ? DType::Float32 : dtype;
  Dims shape = array.shape();
  shape[axis] = indices.size();
  requireOutShape(options.out, shape);
  // As in NumPy, the reduced axis does not affect the layout.
  Array keptAxes = array.view();
  keptAxes.setAxis(axis, 1, 0);
  const Array result =
      Array::emptyWithAxisOrder(shape, workingDType, memoryOrder({{&keptAxes}}, array.ndim()));
  const Array source = convert(convert(array.view(), dtype), workingDType);
  // The specialized kernels of fmax cannot start from a NaN.
  const ReduceKernels kernels =
      rules.skipsNan ? makeLoopReduceKernels(loop, ReduceKernels::Grouping::Sequential)
                     : findReduceKernels(ufunc, source, workingDType);
  forEachAxisSlice(source, result, axis,
                   [&](const AxisSlice& slice) { reduceSegments(kernels, slice, starts); });
  return copyToOutput(convert(result, dtype), options.out);
}

}  // namespace numlane
