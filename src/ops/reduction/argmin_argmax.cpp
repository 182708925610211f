#include <cmath>
#include <complex>

#include "core/views.h"
#include "iter/axis_slices.h"
#include "iter/convert.h"
#include "kernels/simd.h"
#include "ops/reduction/reductions.h"
#include "ufunc/loops/classify.h"
#include "ufunc/reduction_call.h"

// argmin and argmax take two passes, both of them vector code: find the extreme, then find where it
// first is.
namespace numlane {
namespace {

enum class Extremum : std::uint8_t { Min, Max };

// A long line is searched only in the block that holds its extreme.
constexpr std::size_t kBlockItems = 512;
// Both passes run on this much before the next, while it is in the cache.
constexpr std::size_t kBandBytes = 1U << 15U;

// Finds the first item of each row, or of each column, that is its extreme. There always is one.
struct Locator {
  void (*inRows)(std::int64_t* indices, const std::byte* extremes, const std::byte* items,
                 std::size_t rows, std::size_t length);
  void (*inColumns)(std::int64_t* indices, const std::byte* extremes, const std::byte* items,
                    std::size_t rows, std::size_t length);
};

template <DType kDType, class T = Element<kDType>>
HWY_INLINE Mask<T> matches(const T* items, Vector<T> extremes) {
  const Vector<T> x = load(items);
  if constexpr (kDType == DType::Bool) return hn::Min(x, hn::Set(Tag<T>(), 1)) == extremes;
  // Where there is a NaN, it is the extreme.
  else if constexpr (isFloat(kDType)) return hn::Or(x == extremes, hn::Ne(x, x));
  else return x == extremes;
}

template <DType kDType, class T = Element<kDType>>
void locateInRows(std::int64_t* indices, const std::byte* extremes, const std::byte* items,
                  std::size_t rows, std::size_t length) {
  const auto* row = reinterpret_cast<const T*>(items);
  for (std::size_t i = 0; i < rows; ++i, row += length) {
    const Vector<T> extreme = hn::Set(Tag<T>(), reinterpret_cast<const T*>(extremes)[i]);
    std::uint64_t bits = 0;
    const T* next = row;
    for (;; next += 4 * kLanes<T>) {
      Mask<T> masks[4];
      unrolled<4>(
          [&](std::size_t k) { masks[k] = matches<kDType>(next + k * kLanes<T>, extreme); });
      if (hn::AllFalse(Tag<T>(), hn::Or(hn::Or(masks[0], masks[1]), hn::Or(masks[2], masks[3]))))
        continue;
      unrolled<4>(
          [&](std::size_t k) { bits |= hn::BitsFromMask(Tag<T>(), masks[k]) << k * kLanes<T>; });
      break;
    }
    indices[i] = (next - row) + std::countr_zero(bits);
  }
}

// Each lane keeps the number of its first matching row in a band, counted from the band's end, so
// that no branch depends on the items.
template <DType kDType, class T = Element<kDType>>
void locateInColumns(std::int64_t* indices, const std::byte* extremes, const std::byte* items,
                     std::size_t rows, std::size_t length) {
  using Lane = hwy::MakeUnsigned<T>;
  constexpr std::size_t kBand = 32;
  constexpr std::size_t kStrip = 2 * kLanes<T>;
  const Tag<Lane> lanes;
  for (std::size_t end = rows; end > 0; end -= std::min(end, kBand)) {
    for (std::size_t column = 0; column < length; column += kStrip) {
      const T* extreme = reinterpret_cast<const T*>(extremes) + column;
      const Vector<T> targets[2] = {load(extreme), load(extreme + kLanes<T>)};
      const T* row = reinterpret_cast<const T*>(items) + end * length + column;
      Vector<Lane> distance = hn::Zero(lanes);
      Vector<Lane> earliest[2] = {distance, distance};
#pragma clang loop unroll(disable)
      for (std::size_t remaining = std::min(end, kBand); remaining > 0; --remaining) {
        row -= length;
        distance += hn::Set(lanes, 1);
        unrolled<2>([&](std::size_t k) {
          const auto isMatch =
              hn::RebindMask(lanes, matches<kDType>(row + k * kLanes<T>, targets[k]));
          earliest[k] = hn::IfThenElse(isMatch, distance, earliest[k]);
        });
      }
      if (hn::AllTrue(lanes, hn::Or(earliest[0], earliest[1]) == hn::Zero(lanes))) continue;
      Lane distances[kStrip];
      unrolled<2>([&](std::size_t k) { store(earliest[k], distances + k * kLanes<T>); });
#pragma clang loop unroll(disable) vectorize(disable)
      for (std::size_t i = 0; i < std::min(kStrip, length - column); ++i) {
        if (distances[i] != 0) indices[column + i] = static_cast<std::int64_t>(end - distances[i]);
      }
    }
  }
}

Locator getLocator(DType dtype) {
  return withDType<kBool | kUnsigned | setOf(DType::Float32, DType::Float64)>(
      toUnsigned(dtype),
      []<DType kDType>() { return Locator{locateInRows<kDType>, locateInColumns<kDType>}; });
}

std::int64_t locateInLine(const ReduceKernels& kernels, const Locator& locator,
                          const std::byte* items, std::size_t length) {
  constexpr std::size_t kMaxBlocks = 256;
  const std::size_t width = itemSize(kernels.item);
  alignas(16) std::byte extremes[(kMaxBlocks + 1) * 8 + kPaddingBytes];
  // Kernels that short-circuit gain nothing from blocks.
  if (length <= 2 * kBlockItems || kernels.grouping == ReduceKernels::Grouping::UntilChanged) {
    kernels.fillIdentity(extremes, 1);
    kernels.reduceRows({extremes, items, 1, length, 0, &kernels});
    std::int64_t indices = 0;
    locator.inRows(&indices, extremes, items, 1, length);
    return indices;
  }
  const std::size_t block = std::max(kBlockItems, length / kMaxBlocks + 1);
  const std::size_t blocks = (length + block - 1) / block;
  const auto getBlockLength = [&](std::size_t i) { return std::min(block, length - i * block); };
  kernels.fillIdentity(extremes, blocks);
  for (std::size_t i = 0; i < blocks; ++i)
    kernels.reduceRows(
        {extremes + i * width, items + i * block * width, 1, getBlockLength(i), 0, &kernels});
  const auto best = static_cast<std::size_t>(locateInLine(kernels, locator, extremes, blocks));
  std::int64_t indices = 0;
  locator.inRows(&indices, extremes + best * width, items + best * block * width, 1,
                 getBlockLength(best));
  return static_cast<std::int64_t>(best * block) + indices;
}

void locateAlongAxis(const ReduceKernels& kernels, std::int64_t* indices, const std::byte* items,
                     const ReductionShape& extents) {
  const Locator locator = getLocator(kernels.item);
  const std::size_t width = itemSize(kernels.item);
  const std::size_t outerStride = extents.length * extents.inner * width;
  if (extents.inner == 1 && (extents.outer == 1 || extents.length > 2 * kBlockItems)) {
    for (std::size_t outerIndex = 0; outerIndex < extents.outer; ++outerIndex)
      indices[outerIndex] =
          locateInLine(kernels, locator, items + outerIndex * outerStride, extents.length);
    return;
  }
  const std::size_t band =
      extents.inner > 1 ? 1 : std::min(kBandBytes / outerStride, extents.outer);
  const BufferRef scratch =
      Buffer::allocate(static_cast<std::int64_t>(band) * extents.inner * width);
  std::byte* extremes = scratch->at(0);
  for (std::size_t outerIndex = 0; outerIndex < extents.outer; outerIndex += band) {
    const std::size_t count = std::min(band, extents.outer - outerIndex);
    const std::byte* first = items + outerIndex * outerStride;
    kernels.fillIdentity(extremes, count * extents.inner);
    reduceContiguous(kernels, extremes, first, {count, extents.length, extents.inner});
    if (extents.inner == 1)
      locator.inRows(indices + outerIndex, extremes, first, count, extents.length);
    else
      locator.inColumns(indices + outerIndex * extents.inner, extremes, first, extents.length,
                        extents.inner);
  }
}

// Complex numbers are ordered by their real parts, and then by their imaginary ones.
void locateComplex(const Array& a, int axis, const Array& indices, Extremum extremum) {
  forEachAxisSlice(
      convert(a, DType::Complex128), indices, axis, [extremum](const AxisSlice& slice) {
        const auto* items = reinterpret_cast<const std::complex<double>*>(slice.source);
        const auto getKey = [&](std::size_t i) {
          const double sign = extremum == Extremum::Max ? 1 : -1;
          return std::pair{sign * items[i].real(), sign * items[i].imag()};
        };
        std::size_t best = 0;
        for (std::size_t i = 0; i < slice.sourceLength; ++i) {
          const bool isNan = std::isnan(items[i].real()) || std::isnan(items[i].imag());
          if (isNan || getKey(i) > getKey(best)) best = i;
          if (isNan) break;
        }
        *reinterpret_cast<std::int64_t*>(slice.target) = static_cast<std::int64_t>(best);
      });
}

// `indices` is in C order. With no axis, the array counts as flat.
void locate(const Array& a, std::optional<int> axis, const Array& indices, Extremum extremum) {
  if (isComplex(a.dtype())) {
    Dims shape = axis ? a.shape() : Dims{1};
    shape[axis.value_or(0)] = 1;
    return locateComplex(axis ? a : flatten(a), axis.value_or(0), reshape(indices, shape),
                         extremum);
  }
  const DType dtype = a.dtype() == DType::Float16 ? DType::Float32 : a.dtype();
  if (dtype != a.dtype() || !(a.isCContiguous() || (axis && a.ndim() == 2 && a.isFContiguous())))
    return locate(copyAs(a, dtype, Order::C), axis, indices, extremum);
  const ReductionShape extents = axis
                                     ? getReductionShape(a, *axis)
                                     : ReductionShape{.length = static_cast<std::size_t>(a.size())};
  locateAlongAxis(
      *(extremum == Extremum::Max ? findMaximumKernels : findMinimumKernels)(dtype, dtype),
      indices.mutableData<std::int64_t>(), a.data(), extents);
}

Array argExtreme(const Array& a, const ReduceOptions& options, Extremum extremum) {
  const AxisSet axes = resolveReducedAxes(a, options);
  const Reduction reduction(a, axes);
  if (reduction.count() == 0)
    fail(ErrorKind::Value, "a must have at least one element along axis, but has shape {}",
         a.shape());
  Array indices = Array::empty(reduction.resultShape(options.keepdims), DType::Int64);
  if (options.out != nullptr) {
    requireOutShape(options.out, indices.shape());
    requireCast(options.out->dtype(), DType::Int64, Casting::Safe, "out");
  }
  if (!indices.isSpec() && indices.size() != 0) {
    const bool isFlat = !options.axes || axes == 0;
    locate(a, isFlat ? std::nullopt : std::optional(std::countr_zero(axes)), indices, extremum);
  }
  if (options.out != nullptr) indices = copyToOutput(indices, options.out);
  return indices;
}

Array nanArgExtreme(const Array& a, const ReduceOptions& options, Extremum extremum) {
  if (!isInexact(a.dtype()) || a.size() == 0) return argExtreme(a, options, extremum);
  if (!InferenceScope::active() && isFloat(a.dtype()) && !std::isnan(firstAs<double>(amax(a))))
    return argExtreme(a, options, extremum);
  const Array hasAllNanSlice =
      any(isNan(nanmax(a, {.axes = options.axes, .axisIsScalar = options.axisIsScalar})));
  if (!hasAllNanSlice.isSpec() && firstAs<bool>(hasAllNanSlice))
    fail(ErrorKind::Value, "a of shape {} has an all-NaN slice along axis", a.shape());
  return argExtreme(replaceNans(a, extremum == Extremum::Max ? -INFINITY : INFINITY), options,
                    extremum);
}

Array nanargmin(const Array& a, const ReduceOptions& options) {
  return nanArgExtreme(a, options, Extremum::Min);
}

Array nanargmax(const Array& a, const ReduceOptions& options) {
  return nanArgExtreme(a, options, Extremum::Max);
}

constexpr const char* kParameters =
    "(a: ArrayInput, axis: Integer=None, out: ArrayOutput=None, *, keepdims: boolean=False)";

const ReductionOperator kArgmin{
    "argmin",
    kParameters,
    argmin,
    {.doc = "The index of the first lowest element, or of the first NaN.",
     .returns = kGivesNumber,
     .method = true}};
const ReductionOperator kArgmax{
    "argmax",
    kParameters,
    argmax,
    {.doc = "The index of the first highest element, or of the first NaN.",
     .returns = kGivesNumber,
     .method = true}};
const ReductionOperator kNanargmin{
    "nanargmin",
    kParameters,
    nanargmin,
    {.doc = "The index of the first lowest element that is not NaN.", .returns = kGivesNumber}};
const ReductionOperator kNanargmax{
    "nanargmax",
    kParameters,
    nanargmax,
    {.doc = "The index of the first highest element that is not NaN.", .returns = kGivesNumber}};

}  // namespace

Array argmin(const Array& a, const ReduceOptions& options) {
  return argExtreme(a, options, Extremum::Min);
}

Array argmax(const Array& a, const ReduceOptions& options) {
  return argExtreme(a, options, Extremum::Max);
}

}  // namespace numlane
