#include "packages/linalg/dense/secular.h"

#include "packages/linalg/dense/kernels.h"

namespace numlane::dense {
namespace {

// Bisection alone would exhaust the bracket in fewer than half as many.
constexpr int kMaxIterations = 300;
constexpr int kIterationsBeforeBisection = 10;

class SecularEquation {
 public:
  SecularEquation(const double* d, const double* z, Index count, bool isSquared)
      : d_(d), weights_(count), count_(count), isSquared_(isSquared) {
    for (Index j = 0; j < count; ++j) totalWeight_ += weights_[j] = z[j] * z[j];
  }

  // p[j] - p[i], to high relative accuracy.
  [[nodiscard]] double subtractPoles(Index j, Index i) const {
    return (d_[j] - d_[i]) * (isSquared_ ? d_[j] + d_[i] : 1);
  }

  // Returns root `index`, and writes p - root to `distances`. The root is sought as an offset from
  // the nearer pole, so that no distance suffers cancellation.
  double findRoot(Index index, double* distances) const {
    Index origin = index;
    shiftPoles(distances, origin);
    double offset = totalWeight_;
    if (count_ > 1) {
      if (index + 1 < count_) {
        offset = distances[index + 1] / 2;
        if (sumSecularTerms(weights_.data(), distances, offset, count_).value < -1) {
          shiftPoles(distances, ++origin);
          offset = -offset;
        }
      }
      offset = refineOffset(index, origin, distances, offset);
    }
    for (Index j = 0; j < count_; ++j) distances[j] -= offset;
    return isSquared_ ? std::sqrt(d_[origin] * d_[origin] + offset) : d_[origin] + offset;
  }

 private:
  void shiftPoles(double* poles, Index origin) const {
    for (Index j = 0; j < count_; ++j) poles[j] = subtractPoles(j, origin);
  }

  // Li's "middle way": each step solves a model with the two nearest poles that matches the value
  // and the derivative. The root lies between 0 and the initial `x`.
  [[nodiscard]] double refineOffset(Index index, Index origin, const double* poles,
                                    double x) const {
    const bool isLast = index + 1 == count_;
    const Index right = isLast ? index : index + 1;
    const double gap = poles[origin == right ? right - 1 : right];
    double inner = 0;
    double outer = x;
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      const SecularSum below = sumSecularTerms(weights_.data(), poles, x, right);
      const SecularSum above = sumSecularTerms(&weights_[right], poles + right, x, count_ - right);
      const double value = 1 + below.value + above.value;
      if (std::abs(value) <= kEpsilon * (1 + std::abs(below.value) + std::abs(above.value))) break;
      ((value > 0) == (x > 0) ? outer : inner) = x;

      const double leftDistance = poles[right - 1] - x;
      const double rightDistance = poles[right] - x;
      const double leftWeight = leftDistance * leftDistance * below.derivative;
      const double rightWeight = rightDistance * rightDistance * above.derivative;
      // The model's root solves c * next^2 - a * next + b = 0.
      const double c = value - leftDistance * below.derivative - rightDistance * above.derivative;
      const double a = c * gap + leftWeight + rightWeight;
      const double b = (origin == right ? rightWeight : leftWeight) * gap;
      const double radical = (isLast ? -1 : 1) * std::sqrt(std::abs(a * a - 4 * b * c));
      double next = (a > 0) == (radical > 0) ? 2 * b / (a + radical) : (a - radical) / (2 * c);
      if (std::abs(next - x) <= kEpsilon * std::abs(x)) break;

      const auto isBracketed = [&] {
        return std::min(inner, outer) < next && next < std::max(inner, outer);
      };
      if (!isBracketed() || (iteration >= kIterationsBeforeBisection && iteration % 2 == 0)) {
        next = inner == 0 ? outer / 256 : outer * std::sqrt(inner / outer);
        if (!isBracketed()) break;
      }
      x = next;
    }
    return x;
  }

  const double* d_;
  Workspace<double> weights_;
  double totalWeight_ = 0;
  Index count_;
  bool isSquared_;
};

}  // namespace

void solveSecularEquation(double* roots, View<double> vectors, const double* d, const double* z,
                          bool isSquared) {
  const Index count = vectors.rows;
  const SecularEquation equation(d, z, count, isSquared);
  for (Index i = 0; i < count; ++i) roots[i] = equation.findRoot(i, vectors.column(i));

  // Loewner's formula. Each root is paired with an adjacent pole, so that each ratio is in (0, 1).
  const Workspace<double> w(count);
  for (Index j = 0; j < count; ++j) w[j] = -vectors(j, count - 1);
  for (Index i = 0; i + 1 < count; ++i) {
    for (Index j = 0; j < count; ++j)
      w[j] *= vectors(j, i) / equation.subtractPoles(j, i < j ? i : i + 1);
  }
  for (Index j = 0; j < count; ++j) w[j] = std::copysign(std::sqrt(w[j]), z[j]);
  for (Index i = 0; i < count; ++i)
    for (Index j = 0; j < count; ++j) vectors(j, i) = w[j] / vectors(j, i);
}

}  // namespace numlane::dense
