#include "packages/statistics/quantile.h"

#include <algorithm>
#include <cmath>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "kernels/key_sort.h"
#include "kernels/rounder.h"
#include "ops/indexing/take.h"
#include "ops/sorting/sort_keys.h"
#include "ops/sorting/sorting.h"
#include "packages/statistics/quantile_methods.h"
#include "registry/operator.h"

namespace numlane {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

enum class NanPolicy : std::uint8_t { Propagate, Skip };
using Axes = std::optional<Dims>;
using Out = std::optional<Destination>;

// An array as 1-d slices: the kept axes, and then the reduced ones.
struct SliceLayout {
  SliceLayout(const Array& a, const Axes& axes, bool keepdims) {
    if (axes) reduced = normalizeAxes(*axes, a.ndim());
    const auto isReduced = [&](int axis) { return !axes || std::ranges::count(reduced, axis) > 0; };
    for (int axis = 0; axis < a.ndim(); ++axis) {
      if (!isReduced(axis)) order.push_back(axis);
      if (!isReduced(axis) || keepdims) shape.push_back(isReduced(axis) ? 1 : a.shape(axis));
    }
    for (int axis = 0; axis < a.ndim(); ++axis) {
      if (!isReduced(axis)) continue;
      order.push_back(axis);
      length *= static_cast<std::uint32_t>(a.shape(axis));
    }
  }

  [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(shape.product()); }

  Dims reduced;  // as they were given
  Dims order;
  Dims shape;  // of one result for each slice
  std::uint32_t length = 1;
};

struct Request {
  QuantileMethod method;
  NanPolicy nans;
  std::span<const double> fractions;
  DType qDType = DType::Float64;
};

DType getMeanDType(DType dtype) { return isInexact(dtype) ? dtype : DType::Float64; }

// NumPy's arithmetic: the gap in the dtype of the data, and the rest in that of the result.
template <class Key>
double interpolate(Key lowKey, Key highKey, const QuantilePosition& position,
                   const Request& request, DType dtype, DType resultDType) {
  const Rounder round{resultDType};
  const double low = decodeKey(lowKey, dtype);
  const double high = decodeKey(highKey, dtype);
  if (request.method == QuantileMethod::Median) {
    if (position.lower == position.upper) return low;
    return (dtype == DType::Float16 ? low + high : round(low + high)) / 2;
  }
  double gap = 0;
  if (isFloat(dtype)) {
    gap = Rounder{dtype}(high - low);
  } else {
    const int unused = 64 - 8 * itemSize(dtype);
    const std::uint64_t span = KeyRange<Key>{lowKey, highKey}.span();
    gap = isSigned(dtype) ? static_cast<double>(static_cast<std::int64_t>(span << unused) >> unused)
                          : static_cast<double>(span);
  }
  if (position.weight < 0.5) return low + round(gap * round(position.weight));
  return high - round(gap * round(Rounder{request.qDType}(1 - position.weight)));
}

// The number of keys of a slice that count, or 0 if the result is NaN.
template <class Key>
std::uint32_t countValid(const Key* slice, std::uint32_t length, DType dtype, NanPolicy nans) {
  const std::size_t nanCount = isFloat(dtype) ? countKey(slice, length, kNanKey<Key>) : 0;
  return nanCount > 0 && nans == NanPolicy::Propagate ? 0 : length - nanCount;
}

// Writes keys where the method picks one, and otherwise float64 values.
template <class Key>
void selectQuantiles(const Array& result, Key* slice, const SliceLayout& slices,
                     const Request& request, DType dtype, DType resultDType) {
  const std::size_t sliceCount = slices.count();
  const std::size_t quantileCount = request.fractions.size();
  std::byte* const out = result.mutableData();
  std::vector<QuantilePosition> positions(quantileCount);
  std::vector<std::uint32_t> ranks(2 * quantileCount);
  std::uint32_t locatedCount = 0;
  for (std::size_t sliceIndex = 0; sliceIndex < sliceCount; ++sliceIndex, slice += slices.length) {
    const std::uint32_t validCount = countValid(slice, slices.length, dtype, request.nans);
    if (validCount != 0 && validCount != std::exchange(locatedCount, validCount)) {
      for (std::size_t i = 0; i < quantileCount; ++i) {
        positions[i] =
            locateQuantile(request.method, request.fractions[i], request.qDType, validCount);
        ranks[2 * i] = positions[i].lower;
        ranks[2 * i + 1] = positions[i].upper;
      }
      sortRanks(ranks);
    }
    if (validCount != 0) partitionKeys(slice, slices.length, std::span<const std::uint32_t>(ranks));
    for (std::size_t i = 0; i < quantileCount; ++i) {
      const QuantilePosition& position = positions[i];
      if (selectsElement(request.method)) {
        reinterpret_cast<Key*>(out)[i * sliceCount + sliceIndex] =
            validCount == 0 ? kNanKey<Key> : slice[position.lower];
      } else {
        reinterpret_cast<double*>(out)[i * sliceCount + sliceIndex] =
            validCount == 0 ? kNan
                            : interpolate(slice[position.lower], slice[position.upper], position,
                                          request, dtype, resultDType);
      }
    }
  }
}

Array unweightedQuantiles(const Array& a, const SliceLayout& slices, const Request& request,
                          const Dims& shape, DType resultDType) {
  const Array keys = toKeys(permuteAxes(a, slices.order));
  const bool isSelection = selectsElement(request.method);
  const Array result = Array::empty(shape, isSelection ? keys.dtype() : DType::Float64);
  if (!result.isSpec() && result.size() > 0) {
    withMutableKeys(keys, [&](auto* first) {
      selectQuantiles(result, first, slices, request, a.dtype(), resultDType);
    });
  }
  return isSelection ? fromKeys(result, a.dtype()) : convert(result, resultDType);
}

// Float64 weights for every element, laid out as the slices are.
Array broadcastWeights(const Array& weights, const Array& a, const SliceLayout& slices,
                       bool hasAxes) {
  requireCast(weights.dtype(), DType::Float64, Casting::Safe, "weights");
  Array broadcast = weights.view();
  if (weights.shape() != a.shape()) {
    if (!hasAxes)
      fail(ErrorKind::Type, "axis must be set when weights of shape {} and a of shape {} differ",
           weights.shape(), a.shape());
    Dims expectedShape;
    for (const std::int64_t axis : slices.reduced)
      expectedShape.push_back(a.shape(static_cast<int>(axis)));
    if (weights.shape() != expectedShape) {
      fail(ErrorKind::Value, "weights must have shape {} or {}, but have shape {}", a.shape(),
           expectedShape, weights.shape());
    }
    broadcast = weights.viewWithoutAxes();
    for (int axis = 0; axis < a.ndim(); ++axis) {
      const auto weightAxis =
          static_cast<int>(std::ranges::find(slices.reduced, axis) - slices.reduced.begin());
      broadcast.appendAxis(a.shape(axis),
                           weightAxis < weights.ndim() ? weights.stride(weightAxis) : 0);
    }
  }
  return convert(permuteAxes(broadcast, slices.order), DType::Float64, Order::C);
}

// The fraction of the total weight that lies at or below each element, in sorted order.
void accumulateWeights(std::span<double> cumulativeWeights, const double* weights,
                       const std::int64_t* order, Rounder round) {
  double total = 0;
  for (std::size_t i = 0; i < cumulativeWeights.size(); ++i)
    cumulativeWeights[i] = total += weights[order[i]];
  if (!std::isfinite(total) || total == 0)
    fail(ErrorKind::Value, "weights must have a finite, positive sum, but sum to {}", total);
  for (double& fraction : cumulativeWeights) {
    fraction = round(fraction / total);
    // Not even the 0th quantile is an element that has no weight.
    if (fraction == 0) fraction = -1;
  }
}

Array weightedQuantiles(const Array& a, const Array& weights, const SliceLayout& slices,
                        const Request& request, const Dims& shape) {
  const Array keys = toKeys(permuteAxes(a, slices.order));
  const Array result = Array::empty(shape, keys.dtype());
  if (result.isSpec()) return fromKeys(result, a.dtype());
  const auto* weight = weights.data<double>();
  for (const double each : std::span(weight, static_cast<std::size_t>(weights.size()))) {
    if (each < 0) fail(ErrorKind::Value, "weights must not be negative, but one is {}", each);
  }
  const Array orderScratch = Array::empty({slices.length}, DType::Int64);
  const Array weightScratch = Array::empty({slices.length}, DType::Float64);
  auto* const order = orderScratch.mutableData<std::int64_t>();
  withKeys(keys, [&]<class Key>(const Key* slice) {
    Key* const out = result.mutableData<Key>();
    const std::size_t sliceCount = slices.count();
    for (std::size_t sliceIndex = 0; sliceIndex < sliceCount;
         ++sliceIndex, slice += slices.length, weight += slices.length) {
      const std::uint32_t validCount = countValid(slice, slices.length, a.dtype(), request.nans);
      const std::span cumulativeWeights(
          weightScratch.mutableData<double>(),
          request.nans == NanPolicy::Skip ? validCount : slices.length);
      argsortKeys(slice, slices.length, order);
      if (!cumulativeWeights.empty())
        accumulateWeights(cumulativeWeights, weight, order, {request.qDType});
      for (std::size_t i = 0; i < request.fractions.size(); ++i) {
        const auto rank = std::ranges::lower_bound(cumulativeWeights, request.fractions[i]) -
                          cumulativeWeights.begin();
        out[i * sliceCount + sliceIndex] = validCount == 0 ? kNanKey<Key> : slice[order[rank]];
      }
    }
  });
  return fromKeys(result, a.dtype());
}

Array complexMedians(const Array& a, const SliceLayout& slices, NanPolicy nans) {
  using Complex = std::complex<double>;
  const Array result = Array::empty(slices.shape, DType::Complex128);
  if (result.isSpec()) return convert(result, a.dtype());
  const Array rows = reshape(permuteAxes(a, slices.order), {result.size(), slices.length});
  const Array sorted = convert(sort(rows, 1), DType::Complex128, Order::C);
  const auto* slice = sorted.data<Complex>();
  for (Complex& median : std::span(result.mutableData<Complex>(), slices.count())) {
    std::size_t validCount = slices.length;
    while (validCount > 0 && slice[validCount - 1] != slice[validCount - 1]) --validCount;
    if (slices.length == 0) median = {kNan, kNan};
    else if (validCount == 0 || (validCount < slices.length && nans == NanPolicy::Propagate))
      median = slice[slices.length - 1];
    else if (validCount % 2 == 1) median = slice[validCount / 2];
    else median = (slice[validCount / 2 - 1] + slice[validCount / 2]) / 2.0;
    slice += slices.length;
  }
  return convert(result, a.dtype());
}

// The input is never changed, which `overwrite_input` allows but does not require.
template <NanPolicy kNans>
Value median(const Array& a, const Axes& axes, const Out& out, bool /*overwriteInput*/,
             bool keepdims) {
  static constexpr double kHalf = 0.5;
  const SliceLayout slices(a, axes, keepdims);
  if (isComplex(a.dtype())) return copyToOutput(complexMedians(a, slices, kNans), out);
  const Request request{QuantileMethod::Median, kNans, {&kHalf, 1}};
  return copyToOutput(
      unweightedQuantiles(a, slices, request, slices.shape, getMeanDType(a.dtype())), out);
}

std::vector<double> readFractions(const Array& q, DType qDType, double maxQ) {
  if (isComplex(q.dtype())) fail(ErrorKind::Type, "q must be real, but is {}", q.dtype());
  if (q.isSpec()) return {};
  const InferenceScope needsValues(false);
  const Array numbers = convert(q, DType::Float64, Order::C);
  std::vector<double> fractions(numbers.data<double>(), numbers.data<double>() + q.size());
  for (double& fraction : fractions) {
    if (!(fraction >= 0 && fraction <= maxQ))
      fail(ErrorKind::Value, "q must be from 0 to {}, but got {}", maxQ, fraction);
    fraction = Rounder{qDType}(fraction / maxQ);
  }
  if (q.ndim() > 2) fail(ErrorKind::Value, "q can have at most 2 axes, but has {}", q.ndim());
  return fractions;
}

Array quantiles(const Array& a, const Array& q, double maxQ, const Axes& axes, bool keepdims,
                QuantileMethod method, NanPolicy nans, const Array* weights) {
  if (isComplex(a.dtype())) fail(ErrorKind::Type, "a must be real, but has dtype {}", a.dtype());
  const DType qDType = getMeanDType(q.dtype());
  const std::vector<double> fractions = readFractions(q, qDType, maxQ);
  if (weights != nullptr && method != QuantileMethod::InvertedCdf)
    fail(ErrorKind::Value, "method must be 'inverted_cdf' when weights is set");
  // The integers 0 and 1 fall on an element.
  if (method == QuantileMethod::Linear && maxQ == 1 && !isFloat(q.dtype()))
    method = QuantileMethod::Lower;

  const SliceLayout slices(a, axes, keepdims);
  // NumPy falls back on nanmean here, which has no axes for q.
  if (nans == NanPolicy::Skip && a.size() == 0)
    return filled(slices.shape, getMeanDType(a.dtype()), kNan);
  if (slices.length == 0)
    fail(ErrorKind::Index, "a must have at least one element along axis, but has shape {}",
         a.shape());
  if (a.dtype() == DType::Bool && !selectsElement(method))
    fail(ErrorKind::Type,
         "a has dtype bool, which cannot be interpolated; use a method such as 'nearest'");
  Dims shape = q.shape();
  for (const std::int64_t length : slices.shape) shape.push_back(length);
  const Request request{method, nans, fractions, qDType};
  if (weights != nullptr) {
    const Array broadcast = broadcastWeights(*weights, a, slices, axes.has_value());
    return weightedQuantiles(a, broadcast, slices, request, shape);
  }
  return unweightedQuantiles(a, slices, request, shape,
                             isWeak(q) ? getMeanDType(a.dtype()) : promote(a.dtype(), qDType));
}

template <int kMaxQ, NanPolicy kNans>
Value quantileOperator(const Array& a, const Array& q, const Axes& axes, const Out& out,
                       bool /*overwriteInput*/, std::string_view name, bool keepdims,
                       const Array* weights) {
  const QuantileMethod method = parseQuantileMethod(name);
  const Array result = quantiles(a, q, kMaxQ, axes, keepdims, method, kNans, weights);
  if (out && kNans == NanPolicy::Propagate && !selectsElement(method))
    requireCast(result.dtype(), out->array.dtype(), Casting::SameKind, "the result");
  return copyToOutput(result, out);
}

#define NUMLANE_MEDIAN "(a, axis=None, out=None, overwrite_input=False, keepdims=False)"
#define NUMLANE_QUANTILE                                                                 \
  "(a, q, axis=None, out=None, overwrite_input=False, method: QuantileMethod='linear', " \
  "keepdims=False, *, weights=None)"
constexpr const char* kMedianResult = "-axis, -out, -keepdims => number; NDArray";
constexpr const char* kQuantileResult = "q: Scalar, -axis, -out, -keepdims => number; NDArray";

const Operator kMedian{
    "median" NUMLANE_MEDIAN,
    median<NanPolicy::Propagate>,
    {.doc = "The middle value, or the mean of the two middle values.", .returns = kMedianResult}};
const Operator kNanmedian{
    "nanmedian" NUMLANE_MEDIAN,
    median<NanPolicy::Skip>,
    {.doc = "The median of the elements that are not NaN.", .returns = kMedianResult}};
const Operator kQuantile{"quantile" NUMLANE_QUANTILE,
                         quantileOperator<1, NanPolicy::Propagate>,
                         {.doc = "The value below which a fraction q of the elements lie.",
                          .dtypes = kBool | kReals,
                          .returns = kQuantileResult}};
const Operator kPercentile{"percentile" NUMLANE_QUANTILE,
                           quantileOperator<100, NanPolicy::Propagate>,
                           {.doc = "The value below which q percent of the elements lie.",
                            .dtypes = kBool | kReals,
                            .returns = kQuantileResult}};
const Operator kNanquantile{"nanquantile" NUMLANE_QUANTILE,
                            quantileOperator<1, NanPolicy::Skip>,
                            {.doc = "A quantile of the elements that are not NaN.",
                             .dtypes = kBool | kReals,
                             .returns = kQuantileResult}};
const Operator kNanpercentile{"nanpercentile" NUMLANE_QUANTILE,
                              quantileOperator<100, NanPolicy::Skip>,
                              {.doc = "A percentile of the elements that are not NaN.",
                               .dtypes = kBool | kReals,
                               .returns = kQuantileResult}};

}  // namespace

Array quantile(const Array& a, const Array& q) {
  return quantiles(a, q, 1, std::nullopt, false, QuantileMethod::Linear, NanPolicy::Propagate,
                   nullptr);
}

Array medianAlongAxis(const Array& a, int axis) {
  return *median<NanPolicy::Propagate>(a, Dims{axis}, std::nullopt, false, true).array;
}

}  // namespace numlane
