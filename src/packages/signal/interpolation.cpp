#include <cmath>

#include "core/views.h"
#include "iter/element_reader.h"
#include "iter/iterate.h"
#include "kernels/simd.h"
#include "ops/indexing/take.h"
#include "ops/indexing/where.h"
#include "ops/manipulation/concatenate.h"
#include "ops/sorting/sorting.h"
#include "registry/operator.h"
#include "ufunc/loops/classify.h"
#include "ufunc/loops/division.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

// `Items` is a pointer to doubles or an ElementReader.
template <class Items>
struct Knots {
  Items xs;
  Items ys;
  std::size_t last;
  double left;
  double right;
  bool isComplexPart;  // NumPy rounds the slopes of these differently

  // The last knot at or below an x that is in range, with no branch to mispredict.
  [[nodiscard]] std::size_t search(double x) const {
    std::size_t low = 0;
    for (std::size_t count = last + 1; count > 1; count -= count / 2)
      low += xs[low + count / 2] <= x ? count / 2 : 0;
    return low;
  }

  [[nodiscard]] bool isInInterval(std::size_t knot, double x) const {
    return knot < last && xs[knot] <= x && x < xs[knot + 1];
  }

  [[nodiscard]] double interpolateAt(std::size_t knot, double x) const {
    if (knot == last || xs[knot] == x) return ys[knot];
    const double deltaY = ys[knot + 1] - ys[knot];
    const double width = xs[knot + 1] - xs[knot];
    const double slope = isComplexPart ? deltaY * (1 / width) : deltaY / width;
    const double y = slope * (x - xs[knot]) + ys[knot];
    if (!std::isnan(y)) return y;
    // An infinite knot may give NaN from only one end of the interval.
    const double fromRight = slope * (x - xs[knot + 1]) + ys[knot + 1];
    return std::isnan(fromRight) && ys[knot] == ys[knot + 1] ? ys[knot] : fromRight;
  }
};

template <class Items>
void interpolateKernel(const KernelArgs& args) {
  const auto knots = *static_cast<const Knots<Items>*>(args.context);
  const double lowest = knots.xs[0];
  const double highest = knots.xs[knots.last];
  const auto intervals = static_cast<double>(knots.last);
  const double density = intervals / (highest - lowest);
  std::size_t knot = 0;
  forEachBlock<1, double, double>(args, [&](double* out, const double* in) {
    const double x = *in;
    if (x < lowest || x > highest || std::isnan(x)) {
      *out = x > highest       ? knots.right
             : x < lowest      ? knots.left
             : knots.last == 0 ? knots.ys[0]
                               : x;
      return;
    }
    // Queries are often ascending, and knots are often evenly spaced.
    if (!knots.isInInterval(knot, x)) {
      const double uniformIndex = (x - lowest) * density;
      const std::size_t guess =
          uniformIndex < intervals ? static_cast<std::uint32_t>(uniformIndex) : knots.last;
      knot = knots.isInInterval(guess, x)      ? guess
             : knots.isInInterval(knot + 1, x) ? knot + 1
                                               : knots.search(x);
    }
    *out = knots.interpolateAt(knot, x);
  });
}

Array extendPeriodically(const Array& line, double shift) {
  return concatenate({{sliceAxis(line, 0, {line.size() - 1, 1}) + -shift, line,
                       sliceAxis(line, 0, {0, 1}) + shift}});
}

Value interp(const Array& x, const Array& xp, const Array& fp, const Array* left,
             const Array* right, std::optional<double> period) {
  requireCast(x.dtype(), DType::Float64, Casting::Safe, "x");
  requireCast(xp.dtype(), DType::Float64, Casting::Safe, "xp");
  if (xp.ndim() != 1 || (xp.size() == 0 && x.size() != 0) || fp.shape() != xp.shape()) {
    fail(ErrorKind::Value,
         "xp and fp must be 1-d, of equal length and nonempty, but have shapes {} and {}",
         xp.shape(), fp.shape());
  }
  const DType dtype = isComplex(fp.dtype()) ? DType::Complex128 : DType::Float64;
  if (x.size() == 0 && !period) return Array::empty(x.shape(), dtype);
  const std::int64_t readCount = kMaxSearchProbes * (x.size() + 1);
  const bool readsElements = !period && (prefersElementReads(xp, DType::Float64, readCount) ||
                                         prefersElementReads(fp, DType::Float64, readCount));
  const Array xs = readsElements ? xp : convert(xp, DType::Float64, Order::C);
  const Array ys = readsElements ? fp : convert(fp, dtype);
  if (period) {
    if (xp.size() == 0) fail(ErrorKind::Value, "xp must not be empty when period is {}", *period);
    if (*period == 0) fail(ErrorKind::Value, "period cannot be 0");
    const double length = std::abs(*period);
    const Array phases = remainder(xs, weakFloat(length));
    const Array order = argsort(phases);
    return interp(remainder(convert(x, DType::Float64), weakFloat(length)),
                  extendPeriodically(take(phases, order, 0), length),
                  extendPeriodically(take(ys, order, 0), 0), nullptr, nullptr, std::nullopt);
  }
  for (const Array* outside : {left, right}) {
    if (outside == nullptr) continue;
    if (outside->ndim() != 0)
      fail(ErrorKind::Type, "left and right must be scalars, but got shape {}", outside->shape());
    requireCast(outside->dtype(), dtype, Casting::Safe, "left or right");
  }
  const Array result = Array::empty(x.shape(), dtype);
  for (int i = 0; !result.isSpec() && i < (isComplex(dtype) ? 2 : 1); ++i) {
    const auto part = i == 0 ? realPart : imaginaryPart;
    const Array values = readsElements ? part(ys) : contiguous(part(ys));
    const Array out = part(result);
    const auto interpolate = [&]<class Items>(Items xItems, Items yItems) {
      const auto last = static_cast<std::size_t>(xs.size() - 1);
      const auto getFillValue = [&](const Array* given, std::size_t end) {
        return given != nullptr ? firstAs<double>(part(convert(*given, dtype))) : yItems[end];
      };
      const Knots<Items> knots{
          xItems, yItems, last, getFillValue(left, 0), getFillValue(right, last), isComplex(dtype)};
      iterate({interpolateKernel<Items>, 1, 1, {DType::Float64, DType::Float64}}, {{&x, &out}},
              &knots);
    };
    if (readsElements) interpolate(ElementReader<double>{&xs}, ElementReader<double>{&values});
    else interpolate(xs.data<double>(), values.data<double>());
  }
  if (isComplex(dtype) && xs.size() > 1) {
    const Array imaginary = imaginaryPart(result);
    copyInto(imaginary, where(isNan(x), scalarOf(false), imaginary));
  }
  return scalarIfZeroDim(result);
}

const Operator kInterp{"interp(x, xp, fp, left=None, right=None, period=None)",
                       interp,
                       {.doc = "Linear interpolation between points whose xp rise.",
                        .returns = "x: Scalar => any; NDArray",
                        .isPure = true}};

}  // namespace
}  // namespace numlane
