#include <cmath>

#include "core/views.h"
#include "ops/indexing/diagonal.h"
#include "ops/manipulation/concatenate.h"
#include "ops/matmul/matmul.h"
#include "ops/reduction/reductions.h"
#include "registry/operator.h"
#include "ufunc/loops/extrema.h"
#include "ufunc/loops/power.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

// One row for each variable.
Array stackVariables(const Array& m, const Array* y, bool rowvar,
                     std::optional<DType> requestedDType) {
  if (m.ndim() > 2 || (y != nullptr && y->ndim() > 2))
    fail(ErrorKind::Value, "the inputs must have at most 2 dimensions, but one has shape {}",
         m.ndim() > 2 ? m.shape() : y->shape());
  const DType dtype = requestedDType.value_or(
      promote(promote(m.dtype(), DType::Float64), y != nullptr ? y->dtype() : DType::Bool));
  if (!isInexact(dtype))
    fail(ErrorKind::Type, "dtype must be a float or complex type, but got {}", dtype);
  const auto toRows = [&](const Array& given, bool isOneRow) {
    const Array matrix = convert(withAtLeastDims(given, 2), dtype);
    return rowvar || isOneRow ? matrix : reverseAxes(matrix);
  };
  Array x = toRows(m, m.ndim() == 1);
  return y == nullptr || x.shape(0) == 0
             ? x
             : concatenate({{x, toRows(*y, y->ndim() < 2 || y->shape(0) == 1)}});
}

Array readWeights(const Array& given, std::int64_t count, const char* name, bool areCounts) {
  Array weights = convert(given, DType::Float64, Order::C);
  for (const double weight :
       std::span(weights.data<double>(), static_cast<std::size_t>(weights.size()))) {
    if (areCounts && weight != std::round(weight))
      fail(ErrorKind::Type, "{} must be integral, but got {}", name, weight);
    if (weight < 0) fail(ErrorKind::Value, "{} cannot be negative, but got {}", name, weight);
  }
  if (weights.shape() != Dims{count})
    fail(ErrorKind::Value, "{} must have shape {}, but has shape {}", name, Dims{count},
         weights.shape());
  return weights;
}

Array computeCovariance(const Array& x, double ddof, const Array* fweights, const Array* aweights) {
  const auto normalize = [](const Array& sums, double degreesOfFreedom) {
    return (1 / std::max(degreesOfFreedom, 0.0)) * sums;
  };
  if (x.shape(0) == 0) return Array::empty({0, 0}, DType::Float64);
  if (fweights == nullptr && aweights == nullptr) {
    const Array centered = x - mean(x, {.axes = Dims{1}, .keepdims = true});
    return normalize(matmul(centered, adjoint(centered)), static_cast<double>(x.shape(1)) - ddof);
  }
  const Array one = scalarOf(1.0);
  const Array counts =
      fweights != nullptr ? readWeights(*fweights, x.shape(1), "fweights", true) : one;
  const Array reliabilityWeights =
      aweights != nullptr ? readWeights(*aweights, x.shape(1), "aweights", false) : one;
  const Array weights = counts * reliabilityWeights;
  const auto total = firstAs<double>(sum(weights));
  if (total == 0)
    fail(ErrorKind::Value,
         "fweights times aweights must have a nonzero sum, but the weights sum to 0");
  const Array centered = convert(x - insertAxis(matmul(x, weights), 1) / total, x.dtype());
  const double fraction =
      aweights != nullptr ? firstAs<double>(sum(weights * reliabilityWeights)) / total : 1;
  return normalize(matmul(centered, adjoint(centered * weights)), total - ddof * fraction);
}

Array squeezeScalar(const Array& matrix) {
  return matrix.size() == 1 ? reshape(matrix, {}) : matrix;
}

Array cov(const Array& m, const Array* y, bool rowvar, bool bias, std::optional<double> ddof,
          const Array* fweights, const Array* aweights, std::optional<DType> dtype) {
  if (ddof && *ddof != std::trunc(*ddof))
    fail(ErrorKind::Value, "ddof must be integral, but got {}", *ddof);
  return squeezeScalar(computeCovariance(stackVariables(m, y, rowvar, dtype),
                                         ddof.value_or(bias ? 0 : 1), fweights, aweights));
}

Value corrcoef(const Array& x, const Array* y, bool rowvar, std::optional<DType> dtype) {
  const Array c = computeCovariance(stackVariables(x, y, rowvar, dtype), 1, nullptr, nullptr);
  if (c.size() == 1) return scalarIfZeroDim(squeezeScalar(c / c));
  const Array deviations = squareRoot(realPart(diagonal(c)));
  const Array ratios = contiguous(c / insertAxis(deviations, 1) / deviations);
  const Array parts = reinterpret(ratios, getComponentDType(ratios.dtype()));
  minimum(maximum(parts, weakFloat(-1)), weakFloat(1), {.out = {&parts}});
  return ratios;
}

const Operator kCov{
    "cov(m, y=None, rowvar=True, bias=False, ddof=None, fweights=None, aweights=None, *, "
    "dtype=None)",
    cov,
    {.doc = "The covariance matrix of variables, by default the rows."}};
const Operator kCorrcoef{"corrcoef(x, y=None, rowvar=True, *, dtype=None)",
                         corrcoef,
                         {.doc = "The Pearson correlations of variables, by default the rows."}};

}  // namespace
}  // namespace numlane
