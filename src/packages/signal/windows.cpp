// Tapering windows.
#include <cmath>
#include <numbers>

#include "core/views.h"
#include "iter/iterate.h"
#include "ops/creation/arange.h"
#include "ops/elementwise/special.h"
#include "registry/operator.h"
#include "ufunc/loops/power.h"
#include "ufunc/loops/trigonometric.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

// `formula(n, last)` gets the offsets -last, 2 - last, ... up to the middle, and the rest mirrors
// it.
template <class Formula>
Array makeWindow(double length, Formula formula) {
  if (!(length < 0x1p62)) fail(ErrorKind::Value, "M must be less than 2^62, but got {}", length);
  if (length <= 1) return filled({length == 1 ? 1 : 0}, DType::Float64, 1);
  const auto count = static_cast<std::int64_t>(std::ceil(length - 0.5));
  Array result = Array::empty({count}, DType::Float64);
  const std::int64_t mirrored = length == std::floor(length) ? count / 2 : 0;
  const Array values = formula(makeRamp(1 - length, 2, count - mirrored), length - 1);
  copyInto(sliceAxis(result, 0, {0, values.size()}), values);
  copyInto(sliceAxis(result, 0, {count - 1, mirrored, -1}), sliceAxis(values, 0, {0, mirrored}));
  return result;
}

Array computeCosineTerm(const Array& n, double last, double harmonic, double weight) {
  return weight * cosine(harmonic * std::numbers::pi * n / last);
}

Array bartlett(double m) {
  return makeWindow(m, [](const Array& n, double last) { return absolute(n) / -last + 1; });
}

Array blackman(double m) {
  return makeWindow(m, [](const Array& n, double last) {
    return computeCosineTerm(n, last, 1, 0.5) + 0.42 + computeCosineTerm(n, last, 2, 0.08);
  });
}

Array hamming(double m) {
  return makeWindow(
      m, [](const Array& n, double last) { return computeCosineTerm(n, last, 1, 0.46) + 0.54; });
}

Array hanning(double m) {
  return makeWindow(
      m, [](const Array& n, double last) { return computeCosineTerm(n, last, 1, 0.5) + 0.5; });
}

Array kaiser(double m, double beta) {
  return makeWindow(m, [&](const Array& n, double last) {
    return i0(beta * squareRoot(weakFloat(1) - square(n / last))) / i0(weakFloat(beta));
  });
}

const Operator kBartlett{"bartlett(M)", bartlett, {.doc = "The triangular window."}};
const Operator kBlackman{"blackman(M)", blackman, {.doc = "The Blackman window."}};
const Operator kHamming{"hamming(M)", hamming, {.doc = "The Hamming window."}};
const Operator kHanning{"hanning(M)", hanning, {.doc = "The Hann window."}};
const Operator kKaiser{"kaiser(M, beta)", kaiser, {.doc = "The Kaiser window."}};

}  // namespace
}  // namespace numlane
