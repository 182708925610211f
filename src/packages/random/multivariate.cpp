// The methods of a Generator that draw vectors.
#include <algorithm>
#include <cmath>

#include "core/promotion.h"
#include "ops/matmul/matmul.h"
#include "packages/linalg/decompositions.h"
#include "packages/random/samplers.h"
#include "packages/random/state.h"
#include "registry/integers.h"
#include "ufunc/loops/power.h"
#include "ufunc/operators.h"

namespace numlane::random {
namespace {

Dims appendLength(Dims shape, std::int64_t length) {
  shape.push_back(length);
  return shape;
}

Array multinomial(State self, const Array& givenN, const Array& givenProbabilities,
                  const Size& size) {
  if (givenProbabilities.ndim() == 0 || givenProbabilities.shape().back() == 0)
    fail(ErrorKind::Value, "pvals must have a nonempty last axis, but has shape {}",
         givenProbabilities.shape());
  if (givenN.ndim() > 0)
    requireCast(convertWholeFloats(givenN, "n").dtype(), DType::Int64, Casting::Safe, "n");
  const Array probabilities = readParameter(givenProbabilities, Constraint::Probability, "pvals");
  const Array n = readParameter(givenN, Constraint::Count, "n");
  const std::int64_t length = probabilities.shape().back();
  const auto last = static_cast<std::size_t>(length - 1);
  for (std::int64_t first = 0; first < probabilities.size(); first += length) {
    const double sum = compensatedSum({probabilities.data<double>() + first, last});
    if (sum > 1 + 1e-12)
      fail(ErrorKind::Value, "pvals must sum to at most 1, but all but the last sum to {}", sum);
  }
  Dims shape = probabilities.shape();
  shape.pop_back();
  broadcastInto(shape, n.shape());
  shape = getOutputShape(size, shape);
  Array draws = filled(appendLength(shape, length), DType::Int64, 0);
  const BroadcastParameter trials(n, shape);
  const bool isShared = probabilities.size() == length;
  const Array rows =
      isShared ? probabilities : contiguous(broadcastTo(probabilities, draws.shape()));
  for (std::size_t row = 0; std::cmp_less(row, shape.product()); ++row) {
    std::int64_t* counts = draws.mutableData<std::int64_t>() + row * (last + 1);
    const double* probability = rows.data<double>() + (isShared ? 0 : row * (last + 1));
    counts[last] = static_cast<std::int64_t>(*trials.at(row));
    double rest = 1;
    for (std::size_t i = 0; i < last && counts[last] > 0; rest -= probability[i++]) {
      counts[i] = drawBinomial(self.bits, counts[last], rest > 0 ? probability[i] / rest : 1);
      counts[last] -= counts[i];
    }
  }
  return draws;
}

Array dirichlet(State self, const Array& givenAlpha, const Size& size) {
  if (givenAlpha.ndim() != 1)
    fail(givenAlpha.ndim() == 0 ? ErrorKind::Type : ErrorKind::Value,
         "alpha must be 1-d, but has shape {}", givenAlpha.shape());
  const Array alphas = copyOf(readParameter(givenAlpha, Constraint::NotNegative, "alpha"));
  const std::span alpha = getElements<double>(alphas);
  Array draws = filled(appendLength(size.value_or(Dims()), alphas.size()), DType::Float64, 0);
  std::vector<double> tails(alpha.size() + 1);
  for (std::size_t i = alpha.size(); i-- > 0;) tails[i] = tails[i + 1] + alpha[i];
  // Gamma draws of tiny shapes can all be zero, so those use the stick-breaking method instead.
  const bool usesStickBreaking = std::ranges::all_of(alpha, [](double each) { return each < 0.1; });
  for (std::span rest = getElements<double>(draws); !rest.empty() && tails[0] != 0;
       rest = rest.subspan(alpha.size())) {
    const std::span row = rest.first(alpha.size());
    if (usesStickBreaking) {
      double stick = 1;
      for (std::size_t i = 0; i + 1 < row.size() && tails[i] != 0; ++i) {
        const double fraction = drawBeta(self.bits, alpha[i], tails[i + 1]);
        row[i] = stick * fraction;
        stick *= 1 - fraction;
      }
      row.back() = stick;
    } else {
      double total = 0;
      for (std::size_t i = 0; i < row.size(); ++i) total += row[i] = drawGamma(self.bits, alpha[i]);
      for (double& fraction : row) fraction *= 1 / total;
    }
  }
  return draws;
}

// A matrix whose product with its own transpose is `cov`, if that is positive semidefinite.
Array factorCovariance(const Array& cov, std::string_view method) {
  if (method == "cholesky") return cholesky(cov, false);
  if (method == "eigh") {
    const Eigenpairs pairs = eigh(cov, false, true);
    return *pairs.vectors * squareRoot(absolute(pairs.values));
  }
  if (method != "svd")
    fail(ErrorKind::Value, "method must be 'svd', 'eigh' or 'cholesky', but got '{}'", method);
  const Svd parts = svd(cov, Bases::Thin);
  return *parts.u * squareRoot(parts.s);
}

Array multivariateNormal(State self, const Array& givenMean, const Array& givenCov,
                         const Size& size, std::string_view check, double tolerance,
                         std::string_view method) {
  const Array mean = readParameter(givenMean, Constraint::Any, "mean");
  const Array cov = readParameter(givenCov, Constraint::Any, "cov");
  if (mean.ndim() != 1 || cov.shape() != Dims{mean.size(), mean.size()}) {
    fail(ErrorKind::Value,
         "mean must have shape (n,) and cov shape (n, n), but they have shapes {} and {}",
         mean.shape(), cov.shape());
  }
  if (check != "warn" && check != "raise" && check != "ignore")
    fail(ErrorKind::Value, "check_valid must be 'warn', 'raise' or 'ignore', but got '{}'", check);
  const Array factor = factorCovariance(cov, method);
  // There are no warnings in JS, and draws from such a matrix would be silently wrong.
  if (check != "ignore" && method != "cholesky") {
    const Array product = matmul(factor, swapLastAxes(factor));
    double largest = 1;
    for (const double item : getElements<double>(product)) largest = std::max(largest, item);
    for (const double error : getElements<double>(product - cov)) {
      if (!(std::abs(error) <= 2 * tolerance * largest))
        fail(ErrorKind::Value,
             "cov is not symmetric and positive semidefinite; check_valid: 'ignore' draws anyway");
    }
  }
  const Array draws =
      Array::empty(appendLength(size.value_or(Dims()), mean.size()), DType::Float64);
  fillNormal(self.bits, getElements<double>(draws));
  return mean + matmul(draws, swapLastAxes(factor));
}

const Operator kMultinomial{
    "Generator.multinomial(self, n, pvals, size=None)",
    multinomial,
    {.doc = "The counts of each outcome in n trials.", .role = Role::Method}};
const Operator kDirichlet{"Generator.dirichlet(self, alpha, size=None)",
                          dirichlet,
                          {.doc = "Dirichlet draws: shares that sum to 1.", .role = Role::Method}};
const Operator kMultivariateNormal{
    "Generator.multivariate_normal(self, mean, cov, size=None, check_valid='warn', tol=1e-08, *, "
    "method='svd')",
    multivariateNormal,
    {.doc = "Normal vectors. With method 'cholesky' they are NumPy's own.", .role = Role::Method}};

}  // namespace
}  // namespace numlane::random
