#include <cmath>
#include <optional>

#include "packages/random/samplers.h"
#include "packages/random/ziggurat_edges.h"

namespace numlane::random {
namespace {

// A draw is an integer number of `steps` into a layer. Below the layer's `limit`, it is under the
// curve.
template <class T>
struct Ziggurat {
  std::array<T, 256> steps;
  std::array<std::uint64_t, 256> limits;
  std::array<T, 256> heights;

  Ziggurat(const std::array<double, 256>& edges, double range, double (*density)(double)) {
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const double inner = i == 0 ? edges.back() : i == 1 ? 0 : edges[i - 1];
      steps[i] = static_cast<T>(edges[i] / range);
      limits[i] = static_cast<std::uint64_t>(std::round(inner / edges[i] * range));
      heights[i] = static_cast<T>(i == 0 ? 1 : density(edges[i]));
    }
  }

  [[nodiscard]] T interpolateHeight(std::size_t layer, T fraction) const {
    return (heights[layer - 1] - heights[layer]) * fraction + heights[layer];
  }
};

template <class T>
const Ziggurat<T>& getNormalZiggurat() {
  static const Ziggurat<T> ziggurat(kNormalEdges, sizeof(T) == 8 ? 0x1p52 : 0x1p23,
                                    [](double x) { return std::exp(-x * x / 2); });
  return ziggurat;
}

// The slow path, at the edge of a layer: the magnitude, or nothing if it is rejected.
template <class T>
[[gnu::noinline]] std::optional<T> drawNormalAtEdge(Pcg64& bits, std::size_t layer, T size) {
  if (layer > 0) {
    const bool isUnder = getNormalZiggurat<T>().interpolateHeight(layer, bits.uniform<T>()) <
                         std::exp(-0.5 * size * size);
    return isUnder ? std::optional(size) : std::nullopt;
  }
  for (;;) {
    const T x = -static_cast<T>(0.27366123732975827203) * std::log1p(-bits.uniform<T>());
    const T y = -std::log1p(-bits.uniform<T>());
    if (y + y > x * x) return static_cast<T>(kNormalEdges.back()) + x;
  }
}

template <class T>
[[gnu::always_inline]] inline T drawZigguratNormal(Pcg64& bits, const Ziggurat<T>& ziggurat) {
  constexpr std::array<T, 2> kSigns{1, -1};
  for (;;) {
    const std::uint64_t word = sizeof(T) == 8 ? bits.next64() : bits.next32();
    const std::size_t layer = word & 0xffU;
    const std::uint64_t steps = word >> 9U & ((std::uint64_t{1} << 52U) - 1);
    const T size = static_cast<T>(static_cast<std::int64_t>(steps)) * ziggurat.steps[layer];
    if (steps < ziggurat.limits[layer]) [[likely]]
      return size * kSigns[word >> 8U & 1U];
    Pcg64 copy = bits;  // lets `bits` stay in registers
    const std::optional<T> accepted = drawNormalAtEdge(copy, layer, size);
    bits = copy;
    if (accepted) return *accepted * kSigns[(layer == 0 ? steps : word) >> 8U & 1U];
  }
}

template <class T>
void fillWithNormals(Pcg64& bits, std::span<T> out) {
  const Ziggurat<T>& ziggurat = getNormalZiggurat<T>();
  Pcg64 local = bits;
  for (T& item : out) item = drawZigguratNormal(local, ziggurat);
  bits = local;
}

// Stuart's method, for shapes below 1.
double drawSmallGamma(Pcg64& bits, double shape) {
  for (;;) {
    const double u = bits.uniform();
    const double v = drawExponential(bits);
    const bool isLow = u <= 1 - shape;
    const double y = isLow ? 0 : -std::log((1 - u) / shape);
    const double x = std::pow(isLow ? u : 1 - shape + shape * y, 1 / shape);
    if (x <= v + y) return x;
  }
}

}  // namespace

double drawNormal(Pcg64& bits) { return drawZigguratNormal(bits, getNormalZiggurat<double>()); }
void fillNormal(Pcg64& bits, std::span<double> out) { fillWithNormals(bits, out); }
void fillNormal(Pcg64& bits, std::span<float> out) { fillWithNormals(bits, out); }

double drawExponential(Pcg64& bits) {
  static const Ziggurat<double> ziggurat(kExponentialEdges, 0x1p53,
                                         [](double x) { return std::exp(-x); });
  for (;;) {
    const std::uint64_t word = bits.next64() >> 3U;
    const std::size_t layer = word & 0xffU;
    const double x =
        static_cast<double>(static_cast<std::int64_t>(word >> 8U)) * ziggurat.steps[layer];
    if (word >> 8U < ziggurat.limits[layer]) return x;
    if (layer == 0) return kExponentialEdges.back() - std::log1p(-bits.uniform());
    if (ziggurat.interpolateHeight(layer, bits.uniform()) < std::exp(-x)) return x;
  }
}

// Marsaglia and Tsang's method.
double drawGamma(Pcg64& bits, double shape) {
  if (shape == 1) return drawExponential(bits);
  if (shape < 1) return shape == 0 ? 0 : drawSmallGamma(bits, shape);
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  for (;;) {
    const double x = drawNormal(bits);
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = bits.uniform();
    if (u < 1 - 0.0331 * (x * x) * (x * x) || std::log(u) < 0.5 * x * x + d * (1 - v + std::log(v)))
      return d * v;
  }
}

double drawBeta(Pcg64& bits, double a, double b) {
  if (!(a <= 1 && b <= 1)) {
    const double first = drawGamma(bits, a);
    return first / (first + drawGamma(bits, b));
  }
  if (a < 3e-103 && b < 3e-103) return (a + b) * bits.uniform() < a ? 1 : 0;
  for (;;) {  // Joehnk's method
    const double u = bits.uniform();
    const double v = bits.uniform();
    const double x = std::pow(u, 1 / a);
    const double y = std::pow(v, 1 / b);
    if (x + y > 1 || u + v == 0) continue;
    if (x > 0 && y > 0) return x / (x + y);
    const double logRatio = std::log(u) / a - std::log(v) / b;
    return std::exp(std::min(logRatio, 0.0) - std::log1p(std::exp(-std::abs(logRatio))));
  }
}

}  // namespace numlane::random
