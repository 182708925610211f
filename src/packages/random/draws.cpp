#include "packages/random/draws.h"

#include <cmath>

#include "core/promotion.h"
#include "ufunc/operators.h"

namespace numlane::random {
namespace {

using Wide = __int128;  // holds any bound of an int64 or a uint64

bool satisfiesConstraint(double value, Constraint constraint) {
  switch (constraint) {
    case Constraint::NotNegative: return !std::signbit(value) || std::isnan(value);
    case Constraint::Positive: return !(value <= 0);
    case Constraint::Count: return value >= 0 && value <= 9.223372006484771e18;
    case Constraint::Probability: return value >= 0 && value <= 1;
    case Constraint::PositiveProbability: return value > 0 && value <= 1;
    default: return true;
  }
}

// Draws integers up to a bound. Those of less than 32 bits share a word.
template <class Bits>
struct BoundedSampler {
  Bits& bits;
  unsigned width;
  std::uint32_t word = 0;
  unsigned bitsLeft = 0;

  [[gnu::always_inline]] std::uint32_t nextBits() {
    if (width >= 32) return bits.next32();
    if (bitsLeft == 0) word = bits.next32(), bitsLeft = 32;
    bitsLeft -= width;
    return std::exchange(word, word >> width) & ((1U << width) - 1);
  }

  [[gnu::always_inline]] std::uint64_t operator()(std::uint64_t maxValue) {
    if (maxValue == 0) return 0;
    if constexpr (std::is_same_v<Bits, Mt19937>) {
      const std::uint64_t mask = ~std::uint64_t{0} >> std::countl_zero(maxValue);
      for (;;) {
        const std::uint64_t value = (maxValue >> 32U == 0 ? nextBits() : bits.next64()) & mask;
        if (value <= maxValue) return value;
      }
    } else {
      // Lemire's method: the high half of a product, rejected for a few low halves.
      const std::uint64_t count = maxValue + 1;
      if (count == 0) return bits.next64();
      while (maxValue >> 32U != 0) {
        const Uint128 product = multiplyWide(bits.next64(), count);
        if (product.low >= count || product.low >= ~maxValue % count) return product.high;
      }
      const unsigned shift = std::min(width, 32U);
      const std::uint64_t mask = (std::uint64_t{1} << shift) - 1;
      for (;;) {
        const std::uint64_t product = nextBits() * count;
        const std::uint64_t low = product & mask;
        if (low >= count || low >= (mask - maxValue) % count) return product >> shift;
      }
    }
  }

  // The same draws as `operator()` gives, but both halves of a word at once while none is rejected.
  template <class T>
  [[gnu::always_inline]] void fill(T* out, const T* end, std::uint64_t first,
                                   std::uint64_t maxValue) {
    for (; out != end; ++out) {
      if constexpr (std::is_same_v<Bits, Pcg64> && sizeof(T) >= 4) {
        const std::uint64_t count = maxValue + 1;
        while (maxValue - 1 < (1U << 26U) && bits.hasCachedWord == 0 && end - out > 2) {
          Pcg64 next = bits;
          const std::uint64_t halves = next.next64();
          const std::uint64_t low = (halves & 0xffffffff) * count;
          const std::uint64_t high = (halves >> 32U) * count;
          if ((low & 0xffffffff) < count || (high & 0xffffffff) < count) break;
          bits.state = next.state;
          *out++ = static_cast<T>(first + (low >> 32U));
          *out++ = static_cast<T>(first + (high >> 32U));
        }
      }
      *out = static_cast<T>(first + (*this)(maxValue));
    }
  }
};

class Bounds {
 public:
  Bounds(const Array& given, const Dims& shape)
      : dtype_(isInteger(given.dtype()) && itemSize(given.dtype()) == 8 ? given.dtype()
                                                                        : DType::Float64),
        values_(convert(given, dtype_, Order::C), shape) {}

  [[nodiscard]] bool isConstant() const { return values_.step() == 0; }
  Wide operator[](std::size_t i) const {
    if (dtype_ == DType::Int64) return *values_.at<std::int64_t>(i);
    if (dtype_ == DType::UInt64) return *values_.at<std::uint64_t>(i);
    const double value = *values_.at(i);
    if (!(std::abs(value) < 0x1p100))
      fail(ErrorKind::Value, "low or high is out of range: {}", value);
    return std::abs(value) < 0x1p63 ? Wide{static_cast<std::int64_t>(value)}
                                    : static_cast<Wide>(value);
  }

 private:
  DType dtype_;
  BroadcastParameter values_;
};

}  // namespace

Array readParameter(const Array& parameter, Constraint constraint, const char* name) {
  if (parameter.dtype() != DType::Float64)
    requireCast(parameter.dtype(), DType::Float64, Casting::Safe, name);
  Array values = convert(parameter, DType::Float64, Order::C);
  for (const double value :
       std::span(values.data<double>(), static_cast<std::size_t>(values.size()))) {
    constexpr std::array kDescriptions{
        "", "at least 0", "above 0", "from 0 to 9.2e18", "from 0 to 1", "above 0 and at most 1"};
    if (!satisfiesConstraint(value, constraint))
      fail(ErrorKind::Value, "{} must be {}, but got {}", name,
           kDescriptions[static_cast<std::size_t>(constraint)], value);
  }
  return values;
}

Dims getOutputShape(const Size& size, const Dims& parameters) {
  if (size && !broadcastsTo(parameters, *size))
    fail(ErrorKind::Value, "parameters of shape {} do not broadcast to the size {}", parameters,
         *size);
  return size.value_or(parameters);
}

double compensatedSum(std::span<const double> terms) {
  double sum = 0;
  double compensation = 0;
  for (const double term : terms) {
    const double next = sum + (term - compensation);
    compensation = (next - sum) - (term - compensation);
    sum = next;
  }
  return sum;
}

std::uint64_t drawIndex(Pcg64& bits, std::uint64_t maxValue) {
  return BoundedSampler<Pcg64>{bits, 64}(maxValue);
}

template <class Bits>
Value uniform(Bits& bits, const Array& low, const Array& high, const Size& size) {
  const Array start = readParameter(low, Constraint::Any, "low");
  const Array range = contiguous(readParameter(high, Constraint::Any, "high") - start);
  for (const double width : getElements<double>(range)) {
    if (!std::isfinite(width))
      fail(ErrorKind::Overflow, "high - low must be finite, but is {}", width);
  }
  const Constraint constraint =
      std::is_same_v<Bits, Pcg64> ? Constraint::NotNegative : Constraint::Any;
  return drawEach(bits, size, start, readParameter(range, constraint, "high - low"),
                  [](Bits& from, double a, double b) { return a + b * from.uniform(); });
}

template <class Bits>
Value integers(Bits& bits, const Array& low, const Array* high, const Size& size, DType dtype,
               bool endpoint) {
  if (high == nullptr) return integers(bits, scalarOf(0.0), &low, size, dtype, endpoint);
  if (isInexact(dtype))
    fail(ErrorKind::Type, "dtype must be an integer type or bool, but got {}", dtype);
  if (size && checkShape(*size) == 0) return Array::empty(*size, dtype);
  Dims shape = low.shape();
  broadcastInto(shape, high->shape());
  const Array draws = Array::empty(getOutputShape(size, shape), dtype);
  const auto count = static_cast<std::size_t>(draws.size());
  const Bounds lows(low, draws.shape());
  const Bounds highs(*high, draws.shape());
  const bool isConstant = lows.isConstant() && highs.isConstant();

  const unsigned width = dtype == DType::Bool ? 1 : 8 * itemSize(dtype);
  const Wide lowest = isSigned(dtype) ? -(Wide{1} << (width - 1)) : 0;
  const auto getInclusiveHigh = [&](std::size_t i) { return highs[i] - (endpoint ? 0 : 1); };
  for (std::size_t i = 0; i < (isConstant ? 1 : count); ++i) {
    if (lows[i] < lowest || getInclusiveHigh(i) >= lowest + (Wide{1} << width))
      fail(ErrorKind::Value, "the range from low = {} to high = {} does not fit in {}",
           static_cast<double>(lows[i]), static_cast<double>(highs[i]), dtype);
    if (lows[i] > getInclusiveHigh(i))
      fail(ErrorKind::Value, "the range from low = {} to high = {} is empty",
           static_cast<double>(lows[i]), static_cast<double>(highs[i]));
  }

  withDType<kUnsigned>(getDTypeOfWidth(itemSize(dtype)), [&]<DType kWidth>() {
    using T = Element<kWidth>;
    LocalState<Bits> local = bits;
    BoundedSampler<Bits> bounded{local, sizeof(T) == 1 ? width : unsigned{8 * sizeof(T)}};
    T* out = draws.mutableData<T>();
    const std::size_t run = isConstant ? count : 1;
    for (std::size_t i = 0; i < count; i += run) {
      const auto first = static_cast<std::uint64_t>(lows[i]);
      const auto maxValue = static_cast<std::uint64_t>(getInclusiveHigh(i) - lows[i]);
      bounded.fill(out + i, out + i + run, first, maxValue);
    }
    writeBack(bits, local);
  });
  return makeResult(draws, size);
}

template Value uniform(Pcg64&, const Array&, const Array&, const Size&);
template Value uniform(Mt19937&, const Array&, const Array&, const Size&);
template Value integers(Pcg64&, const Array&, const Array*, const Size&, DType, bool);
template Value integers(Mt19937&, const Array&, const Array*, const Size&, DType, bool);

}  // namespace numlane::random
