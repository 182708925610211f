// The sample frequencies of a spectrum, and shifts of their order.
#include "ops/manipulation/flip.h"
#include "registry/operator.h"
#include "ufunc/operators.h"

namespace numlane::fft {
namespace {

template <int kDirection>
Array shift(const Array& x, const std::optional<Dims>& given) {
  Dims axes = given.value_or(Dims());
  for (int axis = 0; !given && axis < x.ndim(); ++axis) axes.push_back(axis);
  Dims shifts = Dims::filled(x.ndim(), 0);
  for (const std::int64_t each : axes) {
    const auto axis = static_cast<int>(normalizeIndex(each, x.ndim(), 0));
    const std::int64_t length = std::max<std::int64_t>(x.shape(axis), 1);
    shifts[axis] = (shifts[axis] + length + kDirection * (length / 2)) % length;
  }
  return rollAxes(x, shifts);
}

template <bool kReal>
Array frequencies(std::int64_t n, double spacing) {
  if (n < 1 || spacing == 0)
    fail(ErrorKind::Value, "n must be at least 1 and d must be nonzero, but got n = {} and d = {}",
         n, spacing);
  Array result = Array::empty({kReal ? n / 2 + 1 : n}, DType::Float64);
  const double step = 1 / (static_cast<double>(n) * spacing);
  auto* items = result.mutableData<double>();
  const auto count = static_cast<std::int32_t>(result.size());
  const std::int32_t positive = kReal ? count : count - count / 2;
  for (std::int32_t i = 0; i < count; ++i) items[i] = (i < positive ? i : i - count) * step;
  return result;
}

const Operator kFftshift{"fft.fftshift(x, axes=None)",
                         shift<1>,
                         {.doc = "Moves the zero frequency to the center.", .isPure = true}};
const Operator kIfftshift{
    "fft.ifftshift(x, axes=None)", shift<-1>, {.doc = "The inverse of fftshift."}};
const Operator kFftfreq{"fft.fftfreq(n, d=1)",
                        frequencies<false>,
                        {.doc = "The frequencies of fft's result, for samples d apart."}};
const Operator kRfftfreq{"fft.rfftfreq(n, d=1)",
                         frequencies<true>,
                         {.doc = "The frequencies of rfft's result, for samples d apart."}};

}  // namespace
}  // namespace numlane::fft
