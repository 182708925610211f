#include "packages/statistics/bin_edges.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "kernels/rounder.h"
#include "ops/creation/linspace.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/take.h"
#include "ops/reduction/reductions.h"
#include "ops/sorting/searching.h"
#include "ops/sorting/sorting.h"
#include "packages/sets/unique.h"
#include "packages/statistics/quantile.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/loops/logical.h"

namespace numlane {
namespace {

// The outer edges.
struct Limits {
  double first;
  double last;
  DType spacingDType;  // the float dtype of linspace's arithmetic
  DType dtype;         // that of np.histogram's edges
};

DType getFloatDType(DType dtype) { return isFloat(dtype) ? dtype : DType::Float64; }

Limits computeLimits(const Array& data) {
  const DType dtype = getFloatDType(data.dtype());
  if (data.size() == 0) return {0, 1, DType::Float64, dtype};
  // The limits do not change the shape of the edges, so any values serve for a spec.
  if (InferenceScope::active()) return {0, 1, dtype, dtype};
  return {firstAs<double>(amin(data)), firstAs<double>(amax(data)), dtype, dtype};
}

Limits readRange(const Array& data, const Argument& range) {
  const Array& pair = range.array();
  if (pair.ndim() == 0 || isComplex(pair.dtype())) range.throwTypeError("a pair of numbers");
  if (pair.shape() != Dims{2})
    fail(ErrorKind::Value, "range must be two numbers, but has shape {}", pair.shape());
  const DType common =
      pair.literal == Literal::None ? promote(data.dtype(), pair.dtype()) : data.dtype();
  const Limits limits{firstAs<double>(pair), firstAs<double>(pickAxis(pair, 0, 1)),
                      getFloatDType(pair.dtype()), getFloatDType(common)};
  if (limits.first > limits.last)
    fail(ErrorKind::Value, "range must be ascending, but is from {} to {}", limits.first,
         limits.last);
  return limits;
}

Limits readLimits(const Array& data, const Argument& range) {
  if (isComplex(data.dtype()))
    fail(ErrorKind::Type, "the data must be real for uniform bins, but have dtype {}",
         data.dtype());
  Limits limits = range.isAbsent() ? computeLimits(data) : readRange(data, range);
  if (!std::isfinite(limits.first) || !std::isfinite(limits.last)) {
    fail(ErrorKind::Value, "range must be finite, but {} from {} to {}",
         range.isAbsent() ? "the data run" : "it runs", limits.first, limits.last);
  }
  if (limits.first == limits.last) {
    const Rounder round{limits.spacingDType};
    limits.first = round(limits.first - 0.5);
    limits.last = round(limits.last + 0.5);
  }
  return limits;
}

Array makeUniformEdges(const Limits& limits, std::int64_t count) {
  if (limits.spacingDType == DType::Float64) return linspace(limits.first, limits.last, count + 1);
  return linspace(filled({}, limits.spacingDType, limits.first),
                  filled({}, limits.spacingDType, limits.last), count + 1);
}

Array makeDistinctEdges(const Limits& limits, std::int64_t count) {
  Array edges = convert(makeUniformEdges(limits, count), limits.dtype);
  if (edges.isSpec()) return edges;
  const Array numbers = convert(edges, DType::Float64);
  const auto* const first = numbers.data<double>();
  // Also true of the NaN that a range wider than the dtype leaves.
  const auto isNotAscending = [](double left, double right) { return !(left < right); };
  if (std::adjacent_find(first, first + count + 1, isNotAscending) != first + count + 1) {
    fail(ErrorKind::Value, "{} cannot hold the edges of {} bins from {} to {}", limits.dtype, count,
         limits.first, limits.last);
  }
  return edges;
}

// The data within the limits, as the estimators of a bin's width see it.
struct Sample {
  const Array& values;
  const Limits& limits;
  Rounder round;
  double count;
  double dataRange;

  [[nodiscard]] double bySquareRoot() const { return dataRange / std::sqrt(count); }
  [[nodiscard]] double bySturges() const { return dataRange / (std::log2(count) + 1); }
  [[nodiscard]] double byRice() const {
    return round(dataRange / round(2 * std::pow(count, 1.0 / 3)));
  }

  [[nodiscard]] double byScott() const {
    const double factor = std::pow(24 * std::sqrt(std::numbers::pi) / count, 1.0 / 3);
    return round(round(factor) * firstAs<double>(standardDeviation(values)));
  }

  [[nodiscard]] double byFreedmanDiaconis() const {
    const Array quartiles = quantile(values, linspace(0.25, 0.75, 2));
    const double interquartileRange = quartiles.data<double>()[1] - quartiles.data<double>()[0];
    return 2 * interquartileRange * std::pow(count, -1.0 / 3);
  }

  [[nodiscard]] double byAuto() const {
    return std::min(std::max(byFreedmanDiaconis(), bySquareRoot() / 2), bySturges());
  }

  [[nodiscard]] double byDoane() const {
    const Array deviation = standardDeviation(values);
    if (count <= 2 || !(firstAs<double>(deviation) > 0)) return 0;
    const Array scores = divide(subtract(values, mean(values)), deviation);
    const auto skewness = firstAs<double>(mean(multiply(square(scores), scores)));
    const double error = std::sqrt(6 * (count - 2) / ((count + 1) * (count + 3)));
    return dataRange / (1 + std::log2(count) + std::log2(1 + std::abs(skewness) / error));
  }

  // Leave-one-out cross-validation. Sorting once makes each trial a search for its edges.
  [[nodiscard]] double byStone() const {
    if (dataRange == 0) return 0;
    const Array sorted = convert(sort(values), limits.dtype);
    const auto maxBins = std::max<std::int64_t>(100, static_cast<std::int64_t>(std::sqrt(count)));
    double bestWidth = 0;
    double minRisk = 0;
    for (std::int64_t bins = 1; bins <= maxBins; ++bins) {
      const Array starts = searchsorted(sorted, makeDistinctEdges(limits, bins));
      auto* const start = starts.mutableData<std::int64_t>();
      start[bins] = sorted.size();
      double squares = 0;
      for (std::int64_t bin = 0; bin < bins; ++bin) {
        const double fraction = static_cast<double>(start[bin + 1] - start[bin]) / count;
        squares += fraction * fraction;
      }
      const double width = round(dataRange / round(static_cast<double>(bins)));
      const double risk = (2 - (count + 1) * squares) / width;
      if (bins > 1 && !(risk < minRisk)) continue;
      minRisk = risk;
      bestWidth = width;
    }
    return bestWidth;
  }
};

struct Estimator {
  std::string_view name;
  double (Sample::*width)() const;
  // In NumPy the width has the float dtype of the data, and not float64.
  bool isNarrow = false;
};

const Estimator& findEstimator(std::string_view name) {
  static constexpr std::array<Estimator, 8> kEstimators{{{"auto", &Sample::byAuto},
                                                         {"fd", &Sample::byFreedmanDiaconis},
                                                         {"doane", &Sample::byDoane},
                                                         {"scott", &Sample::byScott, true},
                                                         {"stone", &Sample::byStone, true},
                                                         {"rice", &Sample::byRice, true},
                                                         {"sturges", &Sample::bySturges},
                                                         {"sqrt", &Sample::bySquareRoot}}};
  const auto found = std::ranges::find(kEstimators, name, &Estimator::name);
  if (found != kEstimators.end()) return *found;
  fail(
      ErrorKind::Value,
      "a string for bins must be auto, fd, doane, scott, stone, rice, sturges or sqrt, but is '{}'",
      name);
}

Array filterToRange(const Array& data, const Limits& limits) {
  const Array isWithin = logicalAnd(greaterEqual(data, filled({}, limits.dtype, limits.first)),
                                    lessEqual(data, filled({}, limits.dtype, limits.last)));
  return compress(isWithin, data, 0);
}

std::int64_t estimateBinCount(const Estimator& estimator, const Array& data, const Limits& limits,
                              bool hasOutliers) {
  const Array values = hasOutliers ? filterToRange(data, limits) : data;
  if (values.size() == 0) return 1;
  static_cast<void>(values.data());  // throws for a spec, since the count depends on values
  const Limits dataLimits = computeLimits(values);
  const Rounder round{dataLimits.dtype};
  const Sample sample{values, limits, round, static_cast<double>(values.size()),
                      round(dataLimits.last - dataLimits.first)};
  double width = (sample.*estimator.width)();
  if (width == 0) return 1;
  if (isInteger(data.dtype())) width = std::max(width, 1.0);
  double count = Rounder{limits.spacingDType}(limits.last - limits.first) / width;
  if (estimator.isNarrow) count = Rounder{promote(limits.spacingDType, dataLimits.dtype)}(count);
  if (!(count > 0 && count < kMaxElements))
    fail(ErrorKind::Value, "bins '{}' gives {} bins, which is out of range", estimator.name, count);
  return static_cast<std::int64_t>(std::ceil(count));
}

std::int64_t readBinCount(const Argument& bins) {
  const std::int64_t count = bins.integer();
  if (count < 1) fail(ErrorKind::Value, "bins must be at least 1, but got {}", count);
  return count;
}

bool isCount(const Argument& bins) {
  return bins.is(Value::Kind::Number) || bins.array().ndim() == 0;
}

Bins readEdges(const Argument& bins) {
  const Array& edges = bins.array();
  requireVector(edges, "bins");
  const InferenceScope keepsValues(edges.isSpec());
  if (!edges.isSpec() && flatnonzero(greater(dropLast(edges), dropFirst(edges))).size() > 0)
    fail(ErrorKind::Value, "bins must increase monotonically, but decreases after index {}",
         firstAs<std::int64_t>(flatnonzero(greater(dropLast(edges), dropFirst(edges)))));
  return {edges.view(), false};
}

}  // namespace

Bins readBins(const Array& data, const Argument& bins, const Argument& range, bool isWeighted) {
  if (bins.is(Value::Kind::String)) {
    const Estimator& estimator = findEstimator(bins.string());
    if (isWeighted) fail(ErrorKind::Type, "bins '{}' does not support weights", estimator.name);
    const Limits limits = readLimits(data, range);
    const std::int64_t count = estimateBinCount(estimator, data, limits, !range.isAbsent());
    return {makeDistinctEdges(limits, count), true};
  }
  if (!isCount(bins)) return readEdges(bins);
  const std::int64_t count = readBinCount(bins);
  return {makeDistinctEdges(readLimits(data, range), count), true};
}

Bins readCoordinateBins(const Array& data, const Argument& bins, const Argument& range) {
  if (!isCount(bins)) return readEdges(bins);
  const std::int64_t count = readBinCount(bins);
  return {makeUniformEdges(readLimits(data, range), count), true};
}

}  // namespace numlane
