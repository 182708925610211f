#include "ops/creation/arange.h"

#include <cmath>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/simd.h"
#include "registry/operator.h"

namespace numlane {
namespace {

using Wide = __int128;  // holds any int64 or uint64, and their differences

// Item i is first + i * step, in T. Integers wrap.
template <class T>
void writeRamp(T* items, T first, T step, std::size_t count) {
  // A float32 cannot count past 2^24, and wasm multiplies wide integers slowly.
  using Counter = std::conditional_t<std::is_same_v<T, float>, std::int32_t, T>;
  const Tag<T> d;
  const Tag<Counter> counters;
  constexpr std::size_t kBlock = 4 * kLanes<T>;
  Vector<Counter> counter[4];
  unrolled<4>([&](std::size_t i) { counter[i] = hn::Iota(counters, i * kLanes<T>); });
  auto advance = hn::Set(counters, kBlock);
  if constexpr (std::is_integral_v<T>) {
    for (auto& lanes : counter) lanes = hn::Set(d, first) + lanes * hn::Set(d, step);
    advance = advance * hn::Set(d, step);
  }
  const auto valuesAt = [&](Vector<Counter> counterValue) {
    if constexpr (std::is_integral_v<T>) return counterValue;
    else if constexpr (std::is_same_v<T, double>)
      return hn::Set(d, first) + counterValue * hn::Set(d, step);
    else return hn::Set(d, first) + hn::ConvertTo(d, counterValue) * hn::Set(d, step);
  };
  const auto writeBlock = [&](T* out) __attribute__((always_inline)) {
    unrolled<4>([&](std::size_t i) {
      store(valuesAt(counter[i]), out + i * kLanes<T>);
      counter[i] += advance;
    });
  };
#pragma clang loop unroll(disable)
  for (; count >= kBlock; count -= kBlock, items += kBlock) writeBlock(items);
  T tail[kBlock];
  writeBlock(tail);
  copyBytes(reinterpret_cast<std::byte*>(items), reinterpret_cast<std::byte*>(tail),
            count * sizeof(T));
}

// NumPy's rule: from the first two items, item i is first + i * (second - first), in that dtype.
template <class T>
void extendProgression(T* items, std::size_t count) {
  const T first = items[0];
  const T second = items[1];
  writeRamp(items, first, static_cast<T>(second - first), count);
  items[0] = first;
  items[1] = second;
}

// `range` has its first two items set.
void extendRange(const Array& range) {
  if (range.size() <= 2 || range.isSpec()) return;
  if (isComplex(range.dtype())) {
    extendRange(realPart(range));
    return extendRange(imaginaryPart(range));
  }
  if (range.dtype() == DType::Float16 || !range.isCContiguous()) {
    const Array contiguousCopy = copyAs(range, promote(range.dtype(), DType::Float32));
    extendRange(contiguousCopy);
    return copyInto(range, contiguousCopy);
  }
  withDType<kUnsigned | setOf(DType::Float32, DType::Float64)>(
      toUnsigned(range.dtype()), [&]<DType kDType>() {
        extendProgression(range.mutableData<Element<kDType>>(),
                          static_cast<std::size_t>(range.size()));
      });
}

Array makeProgression(double length, const Array& first, const Array& second, DType dtype) {
  if (!(std::abs(length) < 0x1p63))
    fail(ErrorKind::Value, "start, stop and step give an invalid length of {}", length);
  Array range = Array::empty({static_cast<std::int64_t>(std::max(length, 0.0))}, dtype);
  if (dtype == DType::Bool && length > 2)
    fail(ErrorKind::Type,
         "with dtype bool the length must be at most 2, but start, stop and step give {}", length);
  for (int i = 0; i < 2 && i < length; ++i) {
    const Array& item = i == 0 ? first : second;
    requireFit(item, dtype);
    if (!range.isSpec()) readFirst(item, dtype, range.mutableData() + i * range.stride(0));
  }
  extendRange(range);
  return range;
}

template <class T>
Array makeWeakScalar(T value) {
  Array array = scalarOf(value);
  array.literal = Literal::Scalar;
  return array;
}

Array makeWeakScalar(Wide value) {
  if (value == static_cast<std::int64_t>(value))
    return makeWeakScalar(static_cast<std::int64_t>(value));
  if (value == static_cast<std::uint64_t>(value))
    return makeWeakScalar(static_cast<std::uint64_t>(value));
  return makeWeakScalar(static_cast<double>(value));
}

Wide getExactValue(const Array& scalar) {
  return scalar.dtype() == DType::UInt64 ? Wide{firstAs<std::uint64_t>(scalar)}
                                         : Wide{firstAs<std::int64_t>(scalar)};
}

// The number of steps, rounded up. A positive quotient that underflows to 0 counts as 1.
double countSteps(double span, double step) {
  const double steps = span / step;
  return steps == 0 && span != 0 && !std::signbit(steps) ? 1 : std::ceil(steps);
}

Array makeRange(const Array& start, const Array& stop, const Array& step,
                std::optional<DType> dtype) {
  DType common = DType::Int64;
  bool isExact = true;
  for (const Array* bound : {&start, &stop, &step}) {
    if (bound->ndim() != 0)
      fail(ErrorKind::Type, "start, stop and step must be scalars, but one has shape {}",
           bound->shape());
    const DType boundDType =
        bound->literal == Literal::HugeScalar ? DType::Float64 : dtypePreferringIntegers(*bound);
    common = promote(common, boundDType);
    isExact = isExact && !isInexact(boundDType);
  }
  if (!firstAs<bool>(step)) fail(ErrorKind::Value, "step cannot be zero");
  const DType result = dtype.value_or(common);
  if (isExact) {
    const Wide first = getExactValue(start);
    const Wide stride = getExactValue(step);
    const double length =
        countSteps(static_cast<double>(getExactValue(stop) - first), static_cast<double>(stride));
    return makeProgression(length, makeWeakScalar(first), makeWeakScalar(first + stride), result);
  }
  if (!isComplex(common)) {
    const auto first = firstAs<double>(start);
    const auto stride = firstAs<double>(step);
    return makeProgression(countSteps(firstAs<double>(stop) - first, stride), makeWeakScalar(first),
                           makeWeakScalar(first + stride), result);
  }
  using Complex = std::complex<double>;
  const auto first = firstAs<Complex>(start);
  const auto stride = firstAs<Complex>(step);
  const Complex steps = (firstAs<Complex>(stop) - first) / stride;
  return makeProgression(std::ceil(std::min(steps.real(), steps.imag())), makeWeakScalar(first),
                         makeWeakScalar(first + stride), result);
}

Array makeIntegerRange(std::int64_t first, std::int64_t step, std::int64_t count) {
  Array range = Array::empty({count}, DType::Int64);
  if (!range.isSpec()) {
    writeRamp<std::uint64_t>(range.mutableData<std::uint64_t>(), first, step,
                             static_cast<std::size_t>(count));
  }
  return range;
}

// Fast path without scalar arrays, for small integer arguments and no dtype.
std::optional<Array> tryMakeIntegerRange(const Argument& start, const Argument& stop,
                                         const Argument& step) {
  const auto isSmall = [](const Argument& bound) {
    const double number = bound.value.number;
    return bound.is(Value::Kind::Number) && std::abs(number) < 0x1p40 &&
           std::trunc(number) == number;
  };
  if (!isSmall(start) || !isSmall(step) || !(stop.isAbsent() || isSmall(stop)) || step.real() == 0)
    return std::nullopt;
  const double first = stop.isAbsent() ? 0 : start.real();
  const double length = countSteps((stop.isAbsent() ? start : stop).real() - first, step.real());
  return makeIntegerRange(static_cast<std::int64_t>(first), step.integer(),
                          static_cast<std::int64_t>(std::max(length, 0.0)));
}

Array arange(const Argument& startArgument, const Argument& stopArgument,
             const Argument& stepArgument, std::optional<DType> dtype) {
  if (!dtype) {
    if (std::optional<Array> range = tryMakeIntegerRange(startArgument, stopArgument, stepArgument))
      return *range;
  }
  const Array* start = Reader<const Array*>::read(startArgument);
  const Array* stop = Reader<const Array*>::read(stopArgument);
  const Array* step = Reader<const Array*>::read(stepArgument);
  if (start == nullptr && stop == nullptr) fail(ErrorKind::Type, "the argument 'stop' is missing");
  if (stop == nullptr) std::swap(start, stop);
  return makeRange(start != nullptr ? *start : scalarOf(false), *stop,
                   step != nullptr ? *step : scalarOf(true), dtype);
}

const Operator kArange{
    "arange(start?: Scalar | NDArray, stop: Scalar | NDArray=None, step: Scalar | NDArray=1, "
    "dtype=None)",
    arange,
    {.doc = "Evenly spaced values from start up to, but not including, stop; a lone argument is "
            "stop.",
     .isPure = true}};

}  // namespace

Array makeIndexRange(std::int64_t count) {
  return makeIntegerRange(0, 1, std::max<std::int64_t>(count, 0));
}

Array makeRamp(double first, double step, std::int64_t count) {
  Array range = Array::empty({count}, DType::Float64);
  if (!range.isSpec())
    writeRamp(range.mutableData<double>(), first, step, static_cast<std::size_t>(count));
  return range;
}

}  // namespace numlane
