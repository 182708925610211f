#include "packages/statistics/quantile_methods.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "kernels/rounder.h"

namespace numlane {
namespace {

using enum QuantileMethod;

constexpr std::array<std::string_view, 13> kNames{
    "inverted_cdf",          "closest_observation",       "lower",   "higher",  "nearest",
    "averaged_inverted_cdf", "interpolated_inverted_cdf", "hazen",   "weibull", "linear",
    "median_unbiased",       "normal_unbiased",           "midpoint"};

// The fractional index, with NumPy's order of operations, which can decide the choice of element.
double computeVirtualIndex(QuantileMethod method, double q, Rounder round, double count) {
  const double scaledByCount = round(round(count) * q);
  const double scaledByIntervals = round(round(count - 1) * q);
  const auto getPlottingPosition = [&](double alpha, double beta) {
    return round(round(scaledByCount + round(round(alpha) + round(q * round(1 - alpha - beta)))) -
                 1);
  };
  switch (method) {
    case InvertedCdf: return std::ceil(round(scaledByCount - 1));
    case ClosestObservation: {
      const double index = round(round(scaledByCount - 1) - 0.5);
      // A tie goes to the even order statistic, which has an odd index.
      return std::fmod(index, 2) == 1 ? index : std::floor(index) + 1;
    }
    case Lower: return std::floor(scaledByIntervals);
    case Higher: return std::ceil(scaledByIntervals);
    case Nearest: return std::nearbyint(scaledByIntervals);
    case AveragedInvertedCdf: return round(scaledByCount - 1);
    case InterpolatedInvertedCdf: return getPlottingPosition(0, 1);
    case Hazen: return getPlottingPosition(0.5, 0.5);
    case Weibull: return getPlottingPosition(0, 0);
    case MedianUnbiased: return getPlottingPosition(1 / 3.0, 1 / 3.0);
    case NormalUnbiased: return getPlottingPosition(3 / 8.0, 3 / 8.0);
    case Midpoint: return 0.5 * round(std::floor(scaledByIntervals) + std::ceil(scaledByIntervals));
    default: return scaledByIntervals;
  }
}

}  // namespace

QuantileMethod parseQuantileMethod(std::string_view name) {
  const auto found = std::ranges::find(kNames, name);
  if (found != kNames.end()) return static_cast<QuantileMethod>(found - kNames.begin());
  std::string names;
  for (const std::string_view known : kNames) names.append(known).append(", ");
  fail(ErrorKind::Value, "method must be one of {}but got '{}'", names, name);
}

QuantilePosition locateQuantile(QuantileMethod method, double q, DType qDType,
                                std::uint32_t count) {
  const Rounder round{qDType};
  const double index = computeVirtualIndex(method, q, round, count);
  // Written so that the NaN of an overflow in float16 counts as beyond the end.
  const bool isBeyond = !(index < count - 1);
  const std::uint32_t lower =
      isBeyond ? count - 1 : static_cast<std::uint32_t>(std::max(index, 0.0));
  if (selectsElement(method) || isBeyond || index < 0) return {lower, lower, 0};
  double weight = round(index - lower);
  if (method == Median && weight == 0) return {lower, lower, 0};
  if (method == AveragedInvertedCdf) weight = weight == 0 ? 0.5 : 1;
  return {lower, lower + 1, weight};
}

}  // namespace numlane
