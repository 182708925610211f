#pragma once

#include "core/views.h"
#include "iter/convert.h"
#include "packages/random/bits.h"
#include "registry/operator.h"

// What a Generator's methods share with the legacy functions. Bits is Pcg64 or Mt19937.
namespace numlane::random {

using Size = std::optional<Dims>;

// NumPy's constraints on a parameter. NaN meets the first three.
enum class Constraint : std::uint8_t {
  Any,
  NotNegative,
  Positive,
  Count,
  Probability,
  PositiveProbability
};

// The parameter as float64 in C order.
Array readParameter(const Array& parameter, Constraint constraint, const char* name);

// `size`, to which the parameters must broadcast, or else their own shape.
Dims getOutputShape(const Size& size, const Dims& parameters);

// A parameter's values for each draw in turn.
class BroadcastParameter {
 public:
  BroadcastParameter(const Array& parameter, const Dims& shape)
      : array_(parameter.size() == 1 ? parameter : contiguous(broadcastTo(parameter, shape))),
        step_(parameter.size() == 1 ? 0 : 1) {}

  template <class T = double>
  [[nodiscard]] const T* at(std::size_t draw) const {
    return array_.data<T>() + draw * step_;
  }
  [[nodiscard]] std::size_t step() const { return step_; }

 private:
  Array array_;
  std::size_t step_;
};

inline Value makeResult(const Array& draws, const Size& size) {
  return size ? Value(draws) : scalarIfZeroDim(draws);
}

template <class T>
std::span<T> getElements(const Array& array) {
  return {array.mutableData<T>(), static_cast<std::size_t>(array.size())};
}

// An array of `draw(bits, a, b)`, for two checked parameters.
template <class Bits, class Draw>
Value drawEach(Bits& bits, const Size& size, const Array& first, const Array& second, Draw draw) {
  using T = decltype(draw(bits, 0.0, 0.0));
  Dims shape = first.shape();
  broadcastInto(shape, second.shape());
  const Array draws = Array::empty(getOutputShape(size, shape), dtypeOf<T>());
  const BroadcastParameter as(first, draws.shape());
  const BroadcastParameter bs(second, draws.shape());
  const double* a = as.at(0);
  const double* b = bs.at(0);
  LocalState<Bits> local = bits;
  for (T& item : getElements<T>(draws)) {
    item = draw(local, *a, *b);
    a += as.step();
    b += bs.step();
  }
  writeBack(bits, local);
  return makeResult(draws, size);
}

template <class Bits>
Value uniform(Bits& bits, const Array& low, const Array& high, const Size& size);
template <class Bits>
Value integers(Bits& bits, const Array& low, const Array* high, const Size& size, DType dtype,
               bool endpoint);
template <class Bits>
void shuffle(Bits& bits, const Array& x, std::int64_t axis);
template <class Bits>
Array permutation(Bits& bits, const Array& x, std::int64_t axis);
template <class Bits>
Value choice(Bits& bits, const Array& a, const Size& size, bool replace, const Array* p,
             std::int64_t axis, bool shuffles);

// From 0 to `maxValue`, as `integers` draws an int64.
std::uint64_t drawIndex(Pcg64& bits, std::uint64_t maxValue);
inline std::uint64_t drawIndex(Mt19937& bits, std::uint64_t maxValue) {
  return drawUpTo(bits, maxValue);
}

double compensatedSum(std::span<const double> terms);

}  // namespace numlane::random
