#pragma once

#include "packages/spatial/points.h"

namespace numlane::spatial {

// SciPy reads the names of metrics and of squareform's directions in any case.
std::string toLowerCase(std::string_view text);

class Metric {
 public:
  enum class Kind : std::uint8_t {
    Euclidean,
    SqEuclidean,
    Cityblock,
    Chebyshev,
    Minkowski,
    Cosine,
    Correlation,
    Hamming,
    Jaccard,
  };

  // Takes SciPy's names and keywords.
  Metric(std::string_view name, std::optional<double> givenP, const Array* givenWeights,
         std::int64_t length);

  // A table as the kernels read it: contiguous float32 or float64 rows, which are centered for
  // correlation, and 0 or 1 for jaccard.
  [[nodiscard]] Array prepare(const Array& table) const;
  [[nodiscard]] const double* weights() const {
    return weights_ ? weights_->data<double>() : nullptr;
  }
  [[nodiscard]] bool isAngular() const { return kind == Kind::Cosine || kind == Kind::Correlation; }
  // The sum of the weights, or else the number of coordinates.
  [[nodiscard]] double totalWeight() const;

  Kind kind;
  double p = 2;
  std::size_t dimensions;

 private:
  std::optional<Array> weights_;
};

}  // namespace numlane::spatial
