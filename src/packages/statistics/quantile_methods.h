#pragma once

#include <cstdint>
#include <string_view>

#include "core/dtype.h"

// Where a quantile lies among sorted values: the nine definitions of Hyndman and Fan, and NumPy's
// four variants of the seventh.
namespace numlane {

enum class QuantileMethod : std::uint8_t {
  // These pick one element.
  InvertedCdf,
  ClosestObservation,
  Lower,
  Higher,
  Nearest,
  // These interpolate between two.
  AveragedInvertedCdf,
  InterpolatedInvertedCdf,
  Hazen,
  Weibull,
  Linear,
  MedianUnbiased,
  NormalUnbiased,
  Midpoint,
  Median,  // the mean of the middle one or two
};

constexpr bool selectsElement(QuantileMethod method) { return method <= QuantileMethod::Nearest; }

QuantileMethod parseQuantileMethod(std::string_view name);

struct QuantilePosition {
  std::uint32_t lower;
  std::uint32_t upper;
  double weight;  // of the upper element
};

// Among `count` values, at least one. NumPy computes this in the float dtype of q.
QuantilePosition locateQuantile(QuantileMethod method, double q, DType qDType, std::uint32_t count);

}  // namespace numlane
