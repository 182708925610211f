#include "core/promotion.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/box_distance.h"
#include "registry/operator.h"

namespace numlane {
namespace {

struct Metric {
  std::size_t length;  // of a point
  double p;
};

// The scalar path, for any p, and for the rows whose vector result may be inaccurate.
template <class T>
[[gnu::noinline]] T computeScalarDistance(const T* point, const T* lowest, const T* highest,
                                          const Metric& metric) {
  for (std::size_t i = 0; i < metric.length; ++i) {
    if (lowest[i] > highest[i]) {
      fail(ErrorKind::Value, "lowest must not exceed highest, but got {} and {}", double{lowest[i]},
           double{highest[i]});
    }
  }
  return static_cast<T>(scaledBoxDistance(point, lowest, highest, metric.length, metric.p));
}

// The lanes in which nothing overflowed, was NaN, or lost digits by underflow.
// `anyGap` has the bits of all the lane's gaps.
template <class Norm, class V>
HWY_INLINE auto isAccurate(V total, V anyGap) {
  using Limits = std::numeric_limits<hn::TFromV<V>>;
  const hn::DFromV<V> d;
  const auto finite = total <= hn::Set(d, Limits::max());
  if constexpr (!Norm::kSquares) return finite;
  return hn::And(finite, hn::Or(hn::Set(d, Limits::min() / Limits::epsilon()) <= total,
                                anyGap == hn::Zero(d)));
}

// Calls `step(out, point, lowest, highest, rows)` for each kRows rows; the last call may have
// fewer.
template <class T, std::size_t kRows, class Step>
HWY_INLINE void forEachRows(const KernelArgs& args, std::size_t length, Step step) {
  std::array<const T*, 3> in{};
  std::array<std::size_t, 3> advance{};
  unrolled<3>([&](std::size_t i) {
    in[i] = reinterpret_cast<const T*>(args.data[i]);
    advance[i] = args.isBroadcast(i) ? 0 : kRows * length;
  });
  auto* out = reinterpret_cast<T*>(args.data[3]);
  for (std::size_t remaining = args.count;; remaining -= kRows, out += kRows) {
    [[clang::always_inline]] step(out, in[0], in[1], in[2], remaining);
    if (remaining <= kRows) return;
    unrolled<3>([&](std::size_t i) { in[i] += advance[i]; });
  }
}

// Turns vectors of interleaved coordinates into one vector for each axis.
template <class T, std::size_t kLength>
HWY_INLINE std::array<Vector<T>, kLength> deinterleaveAxes(
    const std::array<Vector<T>, kLength>& interleaved) {
  const Tag<T> d;
  if constexpr (kLength == 2) {
    return {hn::ConcatEven(d, interleaved[1], interleaved[0]),
            hn::ConcatOdd(d, interleaved[1], interleaved[0])};
  } else if constexpr (kLanes<T> == 2) {
    return {hn::OddEven(interleaved[1], interleaved[0]),
            hn::CombineShiftRightBytes<8>(d, interleaved[2], interleaved[0]),
            hn::OddEven(interleaved[2], interleaved[1])};
  } else {
    // Rows 0 to 3 each start a vector, and a transposition of those gives the axes.
    const auto row1 = hn::CombineShiftRightBytes<12>(d, interleaved[1], interleaved[0]);
    const auto row2 = hn::CombineShiftRightBytes<8>(d, interleaved[2], interleaved[1]);
    const auto row3 = hn::CombineShiftRightBytes<4>(d, interleaved[2], interleaved[2]);
    const auto xy01 = hn::InterleaveLower(d, interleaved[0], row1);
    const auto xy23 = hn::InterleaveLower(d, row2, row3);
    return {hn::ConcatLowerLower(d, xy23, xy01), hn::ConcatUpperUpper(d, xy23, xy01),
            hn::ConcatLowerLower(d, hn::InterleaveUpper(d, row2, row3),
                                 hn::InterleaveUpper(d, interleaved[0], row1))};
  }
}

// In two and three dimensions, each lane takes one row.
template <class T, class Norm, std::size_t kLength>
void rowPerLaneKernel(const KernelArgs& args) {
  const Tag<T> d;
  const auto& metric = *static_cast<const Metric*>(args.context);
  forEachRows<T, kLanes<T>>(
      args, kLength,
      [&](T* out, const T* point, const T* lowest, const T* highest, std::size_t remaining) {
        std::array<Vector<T>, kLength> gaps;
        std::array<Vector<T>, kLength> valid;
        unrolled<kLength>([&](std::size_t i) {
          const auto low = load(lowest + i * kLanes<T>);
          const auto high = load(highest + i * kLanes<T>);
          valid[i] = hn::VecFromMask(d, low <= high);
          gaps[i] = boxGap(load(point + i * kLanes<T>), low, high);
        });
        const auto axes = deinterleaveAxes<T>(gaps);
        auto total = Norm::term(axes[0]);
        auto anyGap = axes[0];
        auto allValid = valid[0];
        unrolled<kLength - 1>([&](std::size_t i) {
          total = Norm::combine(total, Norm::term(axes[i + 1]));
          anyGap = hn::Or(anyGap, axes[i + 1]);
          allValid = hn::And(allValid, valid[i + 1]);
        });
        const auto accurate = isAccurate<Norm>(total, anyGap);
        if (HWY_LIKELY(remaining >= kLanes<T> &&
                       hn::AllTrue(d, hn::And(accurate, hn::MaskFromVec(allValid))))) {
          return store(Norm::finish(total), out);
        }
        // An accurate row keeps the vector result, so that no row depends on its neighbors.
        alignas(16) T distances[kLanes<T>];
        store(Norm::finish(total), distances);
        const std::uint64_t accurateRows = hn::BitsFromMask(d, accurate);
        for (std::size_t row = 0; row < std::min(remaining, kLanes<T>); ++row) {
          const std::size_t offset = row * kLength;
          bool usesVectorResult = (accurateRows >> row & 1U) != 0;
          unrolled<kLength>([&](std::size_t i) {
            usesVectorResult &= lowest[offset + i] <= highest[offset + i];
          });
          out[row] = usesVectorResult ? distances[row]
                                      : computeScalarDistance(point + offset, lowest + offset,
                                                              highest + offset, metric);
        }
      });
}

// In other dimensions, the lanes share one row.
template <class T, class Norm>
void singleRowKernel(const KernelArgs& args) {
  const Tag<T> d;
  const auto& metric = *static_cast<const Metric*>(args.context);
  const std::size_t length = metric.length;
  const std::size_t last = (length - 1) / kLanes<T> * kLanes<T>;
  const auto inLast = hn::FirstN(d, length - last);
  forEachRows<T, 1>(
      args, length,
      [&](T* out, const T* point, const T* lowest, const T* highest, std::size_t /*remaining*/) {
        auto valid = hn::Or(load(lowest + last) <= load(highest + last), hn::Not(inLast));
        auto anyGap = hn::IfThenElseZero(
            inLast, boxGap(load(point + last), load(lowest + last), load(highest + last)));
        auto total = Norm::term(anyGap);
        for (std::size_t i = 0; i < last; i += kLanes<T>) {
          const auto gap = boxGap(load(point + i), load(lowest + i), load(highest + i));
          valid = hn::And(valid, load(lowest + i) <= load(highest + i));
          anyGap = hn::Or(anyGap, gap);
          total = Norm::combine(total, Norm::term(gap));
        }
        total = Norm::combine(total, hn::Reverse2(d, total));
        if constexpr (kLanes<T> == 4) total = Norm::combine(total, hn::Reverse(d, total));
        const bool usesVectorResult =
            hn::AllTrue(d, hn::And(valid, isAccurate<Norm>(total, anyGap)));
        *out = usesVectorResult ? hn::GetLane(Norm::finish(total))
                                : computeScalarDistance(point, lowest, highest, metric);
      });
}

template <class T>
void anyPowerKernel(const KernelArgs& args) {
  const auto& metric = *static_cast<const Metric*>(args.context);
  forEachRows<T, 1>(
      args, metric.length,
      [&](T* out, const T* point, const T* lowest, const T* highest, std::size_t /*remaining*/) {
        *out = computeScalarDistance(point, lowest, highest, metric);
      });
}

template <class T, class Norm>
Kernel selectKernel(std::size_t length) {
  if (length == 2) return rowPerLaneKernel<T, Norm, 2>;
  return length == 3 ? rowPerLaneKernel<T, Norm, 3> : singleRowKernel<T, Norm>;
}

template <class T>
Loop makeDistanceLoop(const Metric& metric) {
  const Kernel kernel = metric.p == 2          ? selectKernel<T, Euclidean>(metric.length)
                        : metric.p == 1        ? selectKernel<T, Manhattan>(metric.length)
                        : std::isinf(metric.p) ? selectKernel<T, Chebyshev>(metric.length)
                                               : anyPowerKernel<T>;
  constexpr DType kDType = dtypeOf<T>();
  return {kernel, 3, 1, {kDType, kDType, kDType, kDType}};
}

Value knnMindistance(const Array& point, const Array& lowest, const Array& highest, double p) {
  if (!(p >= 1)) fail(ErrorKind::Value, "p must be at least 1, but got {}", p);
  Dims shape;
  for (const Array* input : {&point, &lowest, &highest}) {
    if (input->ndim() == 0 || input->shape().back() != point.shape().back()) {
      fail(ErrorKind::Value,
           "point, lowest and highest must have last axes of equal length, but have shapes {}, {} "
           "and {}",
           point.shape(), lowest.shape(), highest.shape());
    }
    broadcastInto(shape, input->shape());
  }
  DType dtype = resultType({{&point, &lowest, &highest}});
  if (isComplex(dtype))
    fail(ErrorKind::Type, "point, lowest and highest must be real, but promote to {}", dtype);
  if (!isFloat(dtype)) dtype = DType::Float64;

  const Metric metric{static_cast<std::size_t>(shape.back()), p};
  shape.pop_back();
  if (metric.length == 0) return scalarIfZeroDim(filled(shape, dtype, 0));
  Array distances = Array::empty(shape, dtype);
  iterateRows(
      dtype == DType::Float64 ? makeDistanceLoop<double>(metric) : makeDistanceLoop<float>(metric),
      {{&point, &lowest, &highest, &distances}}, &metric);
  return scalarIfZeroDim(distances);
}

const Operator kKnnMindistance{
    "knn_mindistance(point, lowest, highest, p=2)",
    knnMindistance,
    {.doc = "The Minkowski distance from points to axis-aligned boxes, and 0 inside. The last axis "
            "holds the coordinates.",
     .dtypes = kBool | kReals,
     .returns = "point: Vector, lowest: Vector, highest: Vector => number; NDArray"}};

}  // namespace
}  // namespace numlane
