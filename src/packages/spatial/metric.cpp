#include "packages/spatial/metric.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "core/error.h"
#include "iter/convert.h"

namespace numlane::spatial {
namespace {

// In the order of Metric::Kind, with SciPy's short forms.
constexpr std::array<std::string_view, 9> kNames{
    " euclidean euclid eu e ", " sqeuclidean sqeuclid sqe ",
    " cityblock cblock cb c ", " chebyshev chebychev cheby cheb ch ",
    " minkowski pnorm mi m ",  " cosine cos ",
    " correlation co ",        " hamming matching hamm ha h ",
    " jaccard jacc ja j "};

Metric::Kind parseKind(std::string_view name) {
  const std::string word = " " + toLowerCase(name) + " ";
  const bool isOneWord = name.find(' ') == std::string_view::npos;
  for (std::size_t i = 0; isOneWord && i < kNames.size(); ++i) {
    if (kNames[i].find(word) != std::string_view::npos) return static_cast<Metric::Kind>(i);
  }
  fail(ErrorKind::Value,
       "metric must be euclidean, sqeuclidean, cityblock, chebyshev, minkowski, cosine, "
       "correlation, hamming or jaccard, but got '{}'",
       name);
}

}  // namespace

std::string toLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

Metric::Metric(std::string_view name, std::optional<double> givenP, const Array* givenWeights,
               std::int64_t length)
    : kind(parseKind(name)), p(givenP.value_or(2)), dimensions(static_cast<std::size_t>(length)) {
  if (givenP && kind != Kind::Minkowski)
    fail(ErrorKind::Type, "p requires metric 'minkowski', but metric is '{}'", name);
  if (kind == Kind::Minkowski) {
    if (p == 1) kind = Kind::Cityblock;
    if (p == 2) kind = Kind::Euclidean;
    if (p == std::numeric_limits<double>::infinity()) kind = Kind::Chebyshev;
  }
  if (givenWeights == nullptr) return;
  if (givenWeights->shape() != Dims{length} || isComplex(givenWeights->dtype())) {
    fail(ErrorKind::Value, "w must be {} real numbers, but is {} of shape {}", length,
         givenWeights->dtype(), givenWeights->shape());
  }
  if (InferenceScope::active()) return;
  weights_.emplace(copyAs(*givenWeights, DType::Float64, Order::C));
  for (const double weight : std::span(weights(), dimensions)) {
    if (weight < 0) fail(ErrorKind::Value, "w must not be negative, but holds {}", weight);
  }
}

double Metric::totalWeight() const {
  return weights_ ? std::accumulate(weights(), weights() + dimensions, 0.0)
                  : static_cast<double>(dimensions);
}

Array Metric::prepare(const Array& table) const {
  if (kind == Kind::Jaccard) return copyAs(convert(table, DType::Bool), DType::Float32, Order::C);
  if (kind != Kind::Correlation) {
    const bool isNarrow = table.itemSize() <= 2 || table.dtype() == DType::Float32;
    return convert(table, isNarrow ? DType::Float32 : DType::Float64, Order::C);
  }
  Array centered = copyAs(table, DType::Float64, Order::C);
  const double total = totalWeight();
  const double* factors = weights();
  auto* row = centered.mutableData<double>();
  for (std::int64_t i = 0; i < table.shape(0); ++i, row += dimensions) {
    const double sum = factors != nullptr ? std::inner_product(row, row + dimensions, factors, 0.0)
                                          : std::accumulate(row, row + dimensions, 0.0);
    const double mean = sum / total;
    for (double& item : std::span(row, dimensions)) item -= mean;
  }
  return centered;
}

}  // namespace numlane::spatial
