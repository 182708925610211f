// Shuffling, and sampling from a population.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/promotion.h"
#include "iter/iterate.h"
#include "ops/creation/arange.h"
#include "ops/indexing/take.h"
#include "packages/random/draws.h"
#include "registry/integers.h"

namespace numlane::random {
namespace {

// Fisher and Yates's method, from the end down to `first`.
template <class T, class Pick>
void swapDownTo(std::span<T> items, std::size_t first, Pick pick) {
  for (std::size_t i = items.size(); i-- > first;)
    std::swap(items[i], items[static_cast<std::size_t>(pick(i))]);
}

template <class Bits>
const Array& shuffleContiguous(Bits& bits, const Array& vector) {
  withDType<kWidths>(getDTypeOfWidth(vector.itemSize()), [&]<DType kWidth>() {
    swapDownTo(getElements<Element<kWidth>>(vector), 1,
               [&](std::size_t maxValue) { return drawUpTo(bits, maxValue); });
  });
  return vector;
}

std::int64_t readCount(const Array& scalar, const char* name, ErrorKind kind) {
  if (scalar.literal != Literal::HugeScalar &&
      !isInteger(convertWholeFloats(scalar, name, kind).dtype()))
    fail(kind, "{} must be an integer or an array, but is a scalar of {}", name, scalar.dtype());
  return static_cast<std::int64_t>(std::clamp(firstAs<double>(scalar), -0x1p62, 0x1p62));
}

Array readProbabilities(const Array& p, std::int64_t population) {
  if (p.shape() != Dims{population})
    fail(ErrorKind::Value, "p must have shape {}, but has shape {}", Dims{population}, p.shape());
  Array probabilities = copyOf(readParameter(p, Constraint::Count, "p"));
  // The square root of the dtype's epsilon.
  const double tolerance = p.dtype() == DType::Float16   ? 0x1p-5
                           : p.dtype() == DType::Float32 ? std::sqrt(0x1p-23)
                                                         : 0x1p-26;
  const double total = compensatedSum(getElements<double>(probabilities));
  if (!(std::abs(total - 1) <= tolerance))
    fail(ErrorKind::Value, "p must sum to 1, but sums to {}", total);
  return probabilities;
}

// Without replacement, each round draws all that are missing and keeps those that are new.
template <class Bits>
void drawWeighted(Bits& bits, std::span<std::int64_t> samples, std::span<double> probabilities,
                  bool replace) {
  const auto nonzeroCount =
      std::ranges::count_if(probabilities, [](double probability) { return probability > 0; });
  if (!replace && nonzeroCount < std::ssize(samples))
    fail(ErrorKind::Value,
         "p must have at least size = {} nonzero entries when replace is false, but has {}",
         samples.size(), nonzeroCount);
  std::vector<double> cumulative(probabilities.size());
  for (std::size_t found = 0; found < samples.size();) {
    std::partial_sum(probabilities.begin(), probabilities.end(), cumulative.begin());
    for (double& sum : cumulative) sum /= cumulative.back();
    for (std::size_t missing = samples.size() - found; missing > 0; --missing) {
      const auto pick = std::ranges::upper_bound(cumulative, bits.uniform()) - cumulative.begin();
      if (replace || std::exchange(probabilities[pick], 0) > 0) samples[found++] = pick;
    }
  }
}

// Floyd's method, which needs memory only for the sample.
void drawDistinctByFloyd(Pcg64& bits, std::span<std::int64_t> samples, std::int64_t population) {
  const Array table =
      filled({static_cast<std::int64_t>(std::bit_ceil(2 * std::uint64_t{samples.size()} + 1))},
             DType::Int64, -1);
  const std::span slots = getElements<std::int64_t>(table);
  const auto tryInsert = [&](std::int64_t value) {
    // The multiplier scatters runs of consecutive values.
    auto slot =
        static_cast<std::size_t>(static_cast<std::uint64_t>(value) * 0x9e3779b97f4a7c15U >> 32U);
    while (slots[slot &= slots.size() - 1] >= 0 && slots[slot] != value) ++slot;
    return std::exchange(slots[slot], value) < 0;
  };
  std::int64_t maxValue = population - std::ssize(samples);
  for (std::int64_t& pick : samples) {
    pick = static_cast<std::int64_t>(drawIndex(bits, maxValue));
    if (!tryInsert(pick)) tryInsert(pick = maxValue);
    ++maxValue;
  }
}

void drawDistinct(Pcg64& bits, std::span<std::int64_t> samples, std::int64_t population,
                  bool shuffles) {
  const auto pick = [&](std::size_t maxValue) { return drawIndex(bits, maxValue); };
  if (population <= 10000 || std::ssize(samples) <= population / (shuffles ? 50 : 20)) {
    drawDistinctByFloyd(bits, samples, population);
    if (shuffles) swapDownTo(samples, 1, pick);
    return;
  }
  const Array allIndices = makeIndexRange(population);
  const std::span all = getElements<std::int64_t>(allIndices);
  swapDownTo(all, std::max<std::size_t>(all.size() - samples.size(), 1), pick);
  std::ranges::copy(all.last(samples.size()), samples.begin());
}

void drawDistinct(Mt19937& bits, std::span<std::int64_t> samples, std::int64_t population,
                  bool /*shuffles*/) {
  std::ranges::copy(getElements<std::int64_t>(shuffleContiguous(bits, makeIndexRange(population)))
                        .first(samples.size()),
                    samples.begin());
}

}  // namespace

template <class Bits>
Array permutation(Bits& bits, const Array& x, std::int64_t axis) {
  if (x.ndim() == 0) {
    return shuffleContiguous(
        bits, makeIndexRange(readCount(
                  x, "x", std::is_same_v<Bits, Pcg64> ? ErrorKind::Axis : ErrorKind::Index)));
  }
  const int axisIndex = normalizeAxis(axis, x.ndim());
  if (x.ndim() == 1) return shuffleContiguous(bits, copyOf(x));
  return take(x, shuffleContiguous(bits, makeIndexRange(x.shape(axisIndex))), axisIndex);
}

template <class Bits>
void shuffle(Bits& bits, const Array& x, std::int64_t axis) {
  if (x.ndim() == 0) fail(ErrorKind::Type, "x must have at least 1 dimension, but is 0-d");
  normalizeAxis(axis, x.ndim());
  if (x.ndim() == 1 && x.isCContiguous()) shuffleContiguous(bits, x);
  else if (x.size() != 0) copyInto(x, permutation(bits, x, axis));
}

template <class Bits>
Value choice(Bits& bits, const Array& a, const Size& size, bool replace, const Array* p,
             std::int64_t axis, bool shuffles) {
  const int axisIndex = a.ndim() == 0 ? 0 : static_cast<int>(normalizeIndex(axis, a.ndim(), 0));
  const std::int64_t population =
      a.ndim() == 0 ? readCount(a, "a", ErrorKind::Value) : a.shape(axisIndex);
  const Array indices = Array::empty(size.value_or(Dims()), DType::Int64);
  const std::span samples = getElements<std::int64_t>(indices);
  if (!samples.empty() && population < (replace ? 1 : std::ssize(samples))) {
    fail(ErrorKind::Value, "size asks for {} samples, but a has a population of {}", samples.size(),
         population);
  }
  if (p != nullptr) {
    drawWeighted(bits, samples, getElements<double>(readProbabilities(*p, population)), replace);
  } else if (replace) {
    for (std::int64_t& pick : samples)
      pick = static_cast<std::int64_t>(drawIndex(bits, population - 1));
  } else {
    drawDistinct(bits, samples, population, shuffles);
  }
  return makeResult(a.ndim() == 0 ? indices : take(a, indices, axisIndex), size);
}

template Array permutation(Pcg64&, const Array&, std::int64_t);
template Array permutation(Mt19937&, const Array&, std::int64_t);
template void shuffle(Pcg64&, const Array&, std::int64_t);
template void shuffle(Mt19937&, const Array&, std::int64_t);
template Value choice(Pcg64&, const Array&, const Size&, bool, const Array*, std::int64_t, bool);
template Value choice(Mt19937&, const Array&, const Size&, bool, const Array*, std::int64_t, bool);

}  // namespace numlane::random
