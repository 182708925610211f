#include <algorithm>
#include <cmath>
#include <limits>

#include "packages/random/samplers.h"

namespace numlane::random {
namespace {

// By Stirling's series. NumPy's rejection tests round as this does.
double logGamma(double x) {
  constexpr std::array kSeries{
      -1.39243221690590e+00,  1.796443723688307e-01, -2.955065359477124e-02, 6.410256410256410e-03,
      -1.917526917526918e-03, 8.417508417508418e-04, -5.952380952380952e-04, 7.936507936507937e-04,
      -2.777777777777778e-03, 8.333333333333333e-02};
  if (x == 1 || x == 2) return 0;
  int shift = x < 7 ? static_cast<int>(7 - x) : 0;
  x += shift;
  double series = 0;
  for (const double term : kSeries) series = series * ((1 / x) * (1 / x)) + term;
  double result = series / x + 0.5 * 1.8378770664093453 + (x - 0.5) * std::log(x) - x;
  for (; shift > 0; --shift) result -= std::log(--x);
  return result;
}

std::int64_t saturate(double count) {
  return count < 0x1p63 ? static_cast<std::int64_t>(count)
                        : std::numeric_limits<std::int64_t>::max();
}

// Hoermann's transformed rejection, PTRS.
std::int64_t drawLargePoisson(Pcg64& bits, double mean) {
  const double b = 0.931 + 2.53 * std::sqrt(mean);
  const double a = -0.059 + 0.02483 * b;
  for (;;) {
    const double u = bits.uniform() - 0.5;
    const double v = bits.uniform();
    const double margin = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return saturate(k);
    if (k < 0 || (margin < 0.013 && v > margin)) continue;
    const double envelope =
        std::log(v) + std::log(1.1239 + 1.1328 / (b - 3.4)) - std::log(a / (margin * margin) + b);
    if (envelope <= -mean + k * std::log(mean) - logGamma(k + 1)) return saturate(k);
  }
}

double drawSmallBinomial(Pcg64& bits, double n, double p) {
  const double q = 1 - p;
  const double zeroProbability = std::exp(n * std::log1p(-p));
  const double bound = std::floor(std::min(n, n * p + 10 * std::sqrt(n * p * q + 1)));
  for (;;) {
    double u = bits.uniform();
    double probability = zeroProbability;
    for (double count = 0; count <= bound;) {
      if (u <= probability) return count;
      u -= probability;
      ++count;
      probability = (n - count + 1) * p * probability / (count * q);
    }
  }
}

double stirlingError(double x) {
  const double square = x * x;
  return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320;
}

// Whether `v` is under the density at `y`, relative to that at the mode.
bool isUnderBinomial(double v, double y, double mode, double n, double p) {
  const double q = 1 - p;
  const double variance = n * p * q;
  const double k = std::abs(y - mode);
  if (k <= 20 || k >= variance / 2 - 1) {
    const double odds = p / q;
    double ratio = 1;
    for (std::int64_t step = 1; step <= saturate(k) && ratio != 0; ++step) {
      const double factor = odds * (n + 1) / (std::min(y, mode) + static_cast<double>(step)) - odds;
      ratio = y > mode ? ratio * factor : ratio / factor;
    }
    return v <= ratio;
  }
  const double spread = (k / variance) * ((k * (k / 3 + 0.625) + 1.0 / 6) / variance + 0.5);
  const double normal = -k * k / (2 * variance);
  const double logV = std::log(v);
  if (logV < normal - spread || logV > normal + spread) return logV < normal;
  const double z = n + 1 - mode;
  const double w = n - y + 1;
  return logV <= (mode + 0.5) * std::log((mode + 1) / (y + 1)) +
                     (n - mode + 0.5) * std::log(z / w) +
                     (y - mode) * std::log(w * p / ((y + 1) * q)) + stirlingError(mode + 1) +
                     stirlingError(z) - stirlingError(y + 1) - stirlingError(w);
}

// Kachitvichyanukul and Schmeiser's BTPE: a triangle, two parallelograms and two exponential tails.
double drawLargeBinomial(Pcg64& bits, double n, double p) {
  const double q = 1 - p;
  const double peak = n * p + p;
  const double mode = std::floor(peak);
  const double triangle = std::floor(2.195 * std::sqrt(n * p * q) - 4.6 * q) + 0.5;
  const double middle = mode + 0.5;
  const double left = middle - triangle;
  const double right = middle + triangle;
  const double height = 0.134 + 20.5 / (15.3 + mode);
  const auto computeRate = [](double a) { return a * (1 + a / 2); };
  const double leftRate = computeRate((peak - left) / (peak - left * p));
  const double rightRate = computeRate((right - peak) / (right * q));
  const double body = triangle * (1 + 2 * height);
  const double withLeftTail = body + height / leftRate;
  for (;;) {
    const double u = bits.uniform() * (withLeftTail + height / rightRate);
    double v = bits.uniform();
    if (u <= triangle) return std::floor(middle - triangle * v + u);
    double y = 0;
    if (u <= body) {
      const double x = left + (u - triangle) / height;
      v = v * height + 1 - std::abs(mode - x + 0.5) / triangle;
      if (v > 1) continue;
      y = std::floor(x);
    } else {
      const bool isLeft = u <= withLeftTail;
      y = std::floor(isLeft ? left + std::log(v) / leftRate : right - std::log(v) / rightRate);
      if (y < 0 || y > n) continue;
      v = isLeft ? v * (u - body) * leftRate : v * (u - withLeftTail) * rightRate;
    }
    if (isUnderBinomial(v, y, mode, n, p)) return y;
  }
}

}  // namespace

std::int64_t drawPoisson(Pcg64& bits, double mean) {
  if (mean >= 10) return drawLargePoisson(bits, mean);
  if (mean == 0) return 0;
  const double threshold = std::exp(-mean);
  std::int64_t count = 0;
  for (double product = bits.uniform(); product > threshold; product *= bits.uniform()) ++count;
  return count;
}

std::int64_t drawBinomial(Pcg64& bits, std::int64_t n, double p) {
  if (n == 0 || p == 0) return 0;
  const auto trials = static_cast<double>(n);
  const double minProbability = p <= 0.5 ? p : std::max(1 - p, 0.0);
  const std::int64_t count =
      std::min(n, saturate((minProbability * trials <= 30 ? drawSmallBinomial : drawLargeBinomial)(
                      bits, trials, minProbability)));
  return p <= 0.5 ? count : n - count;
}

std::int64_t drawGeometric(Pcg64& bits, double p) {
  if (p < 1.0 / 3) return saturate(std::ceil(-drawExponential(bits) / std::log1p(-p)));
  const double u = bits.uniform();
  std::int64_t count = 1;
  for (double probability = p, total = p; u > total && probability > 0; ++count)
    total += probability *= 1 - p;
  return count;
}

}  // namespace numlane::random
