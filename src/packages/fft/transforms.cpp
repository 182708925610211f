// np.fft's transforms.
#include <algorithm>
#include <cmath>

#include "core/layout.h"
#include "kernels/rounder.h"
#include "ops/matmul/matmul.h"
#include "packages/fft/axis_transform.h"
#include "registry/operator.h"
#include "ufunc/operators.h"

namespace numlane::fft {
namespace {

using Length = std::optional<std::int64_t>;
using Text = std::optional<std::string_view>;
using Out = std::optional<Destination>;

// The direction in which a transform is divided by its length.
enum class Norm : std::uint8_t { Backward, Ortho, Forward };

Norm parseNorm(Text text) {
  if (!text || text == "backward") return Norm::Backward;
  if (text != "ortho" && text != "forward")
    fail(ErrorKind::Value, "norm must be 'backward', 'ortho' or 'forward', but got '{}'", *text);
  return text == "ortho" ? Norm::Ortho : Norm::Forward;
}

// NumPy indexes the shape with the axis, so a bad one is not an AxisError here.
std::int64_t getTransformLength(const Array& a, Kind kind, Length given, std::int64_t axis) {
  if (!given && (axis < -a.ndim() || axis >= a.ndim()))
    fail(ErrorKind::Index, "axis {} is out of bounds for an array of {} dimensions", axis,
         a.ndim());
  std::int64_t length = given ? *given : a.shape(normalizeAxis(axis, a.ndim()));
  if (!given && kind == Kind::ToReal) length = 2 * (length - 1);
  if (length < 1)
    fail(ErrorKind::Value, "the transform length (n or s) must be at least 1, but got {}", length);
  return length;
}

Array transform(const Array& a, Kind kind, Length given, std::int64_t givenAxis, Norm norm) {
  const std::int64_t length = getTransformLength(a, kind, given, givenAxis);
  const int axis = normalizeAxis(givenAxis, a.ndim());
  if (kind == Kind::FromReal && isComplex(a.dtype()))
    fail(ErrorKind::Type, "a must be real, but has dtype {}", a.dtype());
  const DType real = isInexact(a.dtype()) ? getComponentDType(a.dtype()) : DType::Float64;
  const DType complex = promote(real, DType::Complex64);

  Dims shape = a.shape();
  shape[axis] = kind == Kind::FromReal ? length / 2 + 1 : length;
  const Array result =
      emptyLike(a, kind == Kind::ToReal ? getComponentDType(complex) : complex, Order::K, shape);
  const bool isInverse = kind == Kind::Inverse || kind == Kind::ToReal;
  // NumPy computes the scale in float16 for such input.
  const Rounder round{real == DType::Float16 ? real : DType::Float64};
  const double count = round(static_cast<double>(length));
  const double divisor = norm == Norm::Ortho                     ? round(std::sqrt(count))
                         : isInverse == (norm == Norm::Backward) ? count
                                                                 : 1;
  transformSlices(result, convert(a, kind == Kind::FromReal ? getComponentDType(complex) : complex),
                  axis, kind, length, round(1 / divisor));
  return kind == Kind::ToReal ? convert(result, real) : result;
}

Value returnResult(const Array& result, const Out& out) {
  return out ? makeOperandRef(copyToOutput(result, out->array, Casting::SameKind))
             : makeOperandRef(result);
}

template <Kind kKind>
Value transformAlongAxis(const Array& a, Length n, std::int64_t axis, Text norm, Out out) {
  n = getTransformLength(a, kKind, n, axis);
  return returnResult(transform(a, kKind, n, axis, parseNorm(norm)), out);
}

// These exchange the roles of signal and spectrum.
template <Kind kKind>
Value transformHermitian(const Array& a, Length n, std::int64_t axis, Text norm, Out out) {
  n = getTransformLength(a, kKind, n, axis);
  const auto opposite = static_cast<Norm>(2 - static_cast<int>(parseNorm(norm)));
  const Array result =
      transform(kKind == Kind::ToReal ? conjugateIfComplex(a) : a, kKind, n, axis, opposite);
  return returnResult(conjugateIfComplex(result), out);
}

Array transformAxes(const Array& a, Kind kind, const std::optional<Dims>& given,
                    const std::optional<Dims>& givenAxes, Norm norm) {
  Dims axes = givenAxes.value_or(Dims());
  for (int axis = given ? -given->size() : -a.ndim(); !givenAxes && axis < 0; ++axis)
    axes.push_back(axis);
  if (given && given->size() != axes.size())
    fail(ErrorKind::Value, "s {} and axes {} must have equal length", *given, axes);
  if (axes.empty() && kind >= Kind::FromReal)
    fail(ErrorKind::Index, "axes must not be empty, but is {} for a of shape {}", axes, a.shape());
  Dims lengths;
  for (int i = 0; i < axes.size(); ++i) {
    const std::int64_t axisLength = a.shape(static_cast<int>(normalizeIndex(axes[i], a.ndim(), 0)));
    const bool isHalfSpectrum = !given && kind == Kind::ToReal && i == axes.size() - 1;
    lengths.push_back(given && (*given)[i] != -1 ? (*given)[i]
                      : isHalfSpectrum           ? 2 * (axisLength - 1)
                                                 : axisLength);
  }
  // The real transform is along the last of the axes, and so comes first or last.
  Array result = a;
  for (int step = 0; step < axes.size(); ++step) {
    const int i = kind == Kind::ToReal ? step : axes.size() - 1 - step;
    const Kind complexKind =
        kind == Kind::Forward || kind == Kind::FromReal ? Kind::Forward : Kind::Inverse;
    result =
        transform(result, i == axes.size() - 1 ? kind : complexKind, lengths[i], axes[i], norm);
  }
  return result;
}

template <Kind kKind>
Value transformAlongAxes(const Array& a, const std::optional<Dims>& s,
                         const std::optional<Dims>& axes, Text norm, Out out) {
  return returnResult(transformAxes(a, kKind, s, axes, parseNorm(norm)), out);
}

template <Kind kKind>
Value transformAlongTwoAxes(const Array& a, const std::optional<Dims>& s, const Argument& axes,
                            Text norm, Out out) {
  return transformAlongAxes<kKind>(
      a, s, axes.is(Value::Kind::Missing) ? Dims{-2, -1} : Reader<std::optional<Dims>>::read(axes),
      norm, out);
}

#define NUMLANE_ONE(name) "fft." name "(a, n=None, axis=-1, norm: FftNorm=None, out=None)"
#define NUMLANE_TWO(name) \
  "fft." name "(a, s=None, axes?: Integers | null, norm: FftNorm=None, out=None)"
#define NUMLANE_ANY(name) "fft." name "(a, s=None, axes=None, norm: FftNorm=None, out=None)"

constexpr DTypeSet kReal = kBool | kReals;

const Operator kFft{NUMLANE_ONE("fft"),
                    transformAlongAxis<Kind::Forward>,
                    {.doc = "The discrete Fourier transform along an axis.", .isPure = true}};
const Operator kIfft{NUMLANE_ONE("ifft"),
                     transformAlongAxis<Kind::Inverse>,
                     {.doc = "The inverse of fft.", .isPure = true}};
const Operator kRfft{NUMLANE_ONE("rfft"),
                     transformAlongAxis<Kind::FromReal>,
                     {.doc = "The transform of a real signal, without the negative frequencies.",
                      .dtypes = kReal,
                      .isPure = true}};
const Operator kIrfft{
    NUMLANE_ONE("irfft"),
    transformAlongAxis<Kind::ToReal>,
    {.doc = "The inverse of rfft; n is the length of the signal.", .isPure = true}};
const Operator kHfft{
    NUMLANE_ONE("hfft"),
    transformHermitian<Kind::ToReal>,
    {.doc = "The real spectrum of a signal with Hermitian symmetry.", .isPure = true}};
const Operator kIhfft{NUMLANE_ONE("ihfft"),
                      transformHermitian<Kind::FromReal>,
                      {.doc = "The inverse of hfft.", .dtypes = kReal, .isPure = true}};
const Operator kFft2{NUMLANE_TWO("fft2"),
                     transformAlongTwoAxes<Kind::Forward>,
                     {.doc = "fft along two axes, by default the last.", .isPure = true}};
const Operator kIfft2{NUMLANE_TWO("ifft2"),
                      transformAlongTwoAxes<Kind::Inverse>,
                      {.doc = "The inverse of fft2.", .isPure = true}};
const Operator kRfft2{
    NUMLANE_TWO("rfft2"),
    transformAlongTwoAxes<Kind::FromReal>,
    {.doc = "fft2 of a real array, with the last axis halved.", .dtypes = kReal, .isPure = true}};
const Operator kIrfft2{NUMLANE_TWO("irfft2"),
                       transformAlongTwoAxes<Kind::ToReal>,
                       {.doc = "The inverse of rfft2.", .isPure = true}};
const Operator kFftn{NUMLANE_ANY("fftn"),
                     transformAlongAxes<Kind::Forward>,
                     {.doc = "fft along several axes, by default all.", .isPure = true}};
const Operator kIfftn{NUMLANE_ANY("ifftn"),
                      transformAlongAxes<Kind::Inverse>,
                      {.doc = "The inverse of fftn.", .isPure = true}};
const Operator kRfftn{
    NUMLANE_ANY("rfftn"),
    transformAlongAxes<Kind::FromReal>,
    {.doc = "fftn of a real array, with the last axis halved.", .dtypes = kReal, .isPure = true}};
const Operator kIrfftn{NUMLANE_ANY("irfftn"),
                       transformAlongAxes<Kind::ToReal>,
                       {.doc = "The inverse of rfftn.", .isPure = true}};

}  // namespace
}  // namespace numlane::fft
