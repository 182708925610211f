#include "packages/fft/plan.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <numbers>

#include "core/buffer.h"
#include "core/cache.h"

namespace numlane::fft {
namespace {

// Empty if a prime factor is too large.
std::vector<std::size_t> factorIntoRadices(std::size_t length) {
  std::vector<std::size_t> radices;
  for (; length % 4 == 0; length /= 4) radices.push_back(4);
  for (std::size_t radix = 2; radix <= kMaxRadix; ++radix) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  }
  if (length > 1) radices.clear();
  return radices;
}

// The smallest multiple of 4, from `minLength` up, that has no prime factor above 5.
std::size_t findSmoothLength(std::uint64_t minLength) {
  std::uint64_t best = 4 * minLength;
  for (std::uint64_t fives = 4; fives < best; fives *= 5) {
    for (std::uint64_t threes = fives; threes < best; threes *= 3) {
      std::uint64_t length = threes;
      while (length < minLength) length *= 2;
      best = std::min(best, length);
    }
  }
  if (best > SIZE_MAX / 64) throw std::bad_alloc();
  return static_cast<std::size_t>(best);
}

template <class T>
struct PlanCache {
  static constexpr std::size_t kMaxPlans = 16;
  static constexpr std::size_t kMaxTotalLength = std::size_t{1} << 22U;

  struct Entry {
    std::size_t length;
    bool hasRealTwiddles;
    std::shared_ptr<const Plan<T>> plan;
  };
  // The most recently used comes first.
  static inline std::vector<Entry> entries;
};

const Cache kPlans{[] {
  decltype(PlanCache<float>::entries)().swap(PlanCache<float>::entries);
  decltype(PlanCache<double>::entries)().swap(PlanCache<double>::entries);
}};

}  // namespace

RootsOfUnity::RootsOfUnity(std::uint64_t n) : n_(n) {
  while (n >> (2 * fineBits_) != 0) ++fineBits_;
  const auto computeRoot = [&](std::uint64_t step) {
    const double angle =
        std::numbers::pi / 4 * (static_cast<double>(step) / static_cast<double>(n));
    return std::complex(std::cos(angle), std::sin(angle));
  };
  for (std::uint64_t step = 0; step >> fineBits_ == 0; ++step) fine_.push_back(computeRoot(step));
  for (std::uint64_t step = 0; step <= n >> fineBits_; ++step)
    coarse_.push_back(computeRoot(step << fineBits_));
}

std::complex<double> RootsOfUnity::operator[](std::uint64_t k) const {
  // Reflections bring the angle into the first eighth of a turn, which has n steps.
  std::uint64_t step = 8 * k;
  const auto reflectIfAbove = [&](std::uint64_t eighths) {
    const bool beyond = step > eighths * n_;
    if (beyond) step = 2 * eighths * n_ - step;
    return beyond;
  };
  const bool below = reflectIfAbove(4);
  const bool left = reflectIfAbove(2);
  const bool steep = reflectIfAbove(1);
  const std::complex<double> a = fine_[step & ((std::uint64_t{1} << fineBits_) - 1)];
  const std::complex<double> b = coarse_[step >> fineBits_];
  double cosine = a.real() * b.real() - a.imag() * b.imag();
  double sine = a.real() * b.imag() + a.imag() * b.real();
  if (steep) std::swap(cosine, sine);
  return {left ? -cosine : cosine, below ? sine : -sine};
}

template <class T>
std::shared_ptr<const Plan<T>> Plan<T>::getCached(std::size_t length, bool hasRealTwiddles) {
  auto& entries = PlanCache<T>::entries;
  auto found = std::ranges::find_if(entries, [&](const auto& entry) {
    return entry.length == length && entry.hasRealTwiddles >= hasRealTwiddles;
  });
  if (found == entries.end()) {
    found = entries.insert(
        found, {length, hasRealTwiddles, std::make_shared<const Plan>(length, hasRealTwiddles)});
  }
  std::rotate(entries.begin(), found, found + 1);
  std::size_t kept = 1;
  for (std::size_t bufferLength = entries[0].plan->bufferLength();
       kept < std::min(entries.size(), PlanCache<T>::kMaxPlans); ++kept) {
    bufferLength += entries[kept].plan->bufferLength();
    if (bufferLength > PlanCache<T>::kMaxTotalLength) break;
  }
  entries.resize(kept);
  return entries[0].plan;
}

template <class T>
Plan<T>::Plan(std::size_t length, bool hasRealTwiddles) : length_(length) {
  if (length > SIZE_MAX / 64) throw std::bad_alloc();
  const std::vector<std::size_t> radices = factorIntoRadices(length);
  if (radices.empty() && length > 1) planChirp();
  else planStages(radices);
  if (!hasRealTwiddles) return;
  const RootsOfUnity roots(2 * std::uint64_t{length});
  realTwiddles_.resize(length / 2 + 1);
  for (std::size_t k = 0; k <= length / 2; ++k)
    realTwiddles_[k] = static_cast<std::complex<T>>(roots[k]);
}

template <class T>
void Plan<T>::planStages(const std::vector<std::size_t>& radices) {
  const RootsOfUnity roots(length_);
  std::size_t stride = 1;
  for (const std::size_t radix : radices) {
    const std::size_t groups = length_ / stride / radix;
    const std::size_t repeats = stride * sizeof(T) < 16 ? stride : 1;
    const std::size_t count = groups * repeats;
    Stage<T>& stage = stages_.emplace_back(
        Stage<T>{radix, groups, stride, std::vector<T>(2 * (radix - 1) * count + 4), repeats, {}});
    for (std::size_t output = 1; output < radix; ++output) {
      T* re = stage.twiddles.data() + 2 * (output - 1) * count;
      for (std::size_t i = 0; i < count; ++i) {
        const std::complex<double> root = roots[std::uint64_t{i / repeats} * output * stride];
        re[i] = static_cast<T>(root.real());
        re[count + i] = static_cast<T>(root.imag());
      }
    }
    for (std::size_t k = 0; radix > 5 && k < radix; ++k)
      stage.roots.emplace_back(roots[k * (length_ / radix)]);
    stride *= radix;
  }
}

template <class T>
void Plan<T>::planChirp() {
  const std::size_t padded = findSmoothLength(2 * std::uint64_t{length_} - 1);
  padded_ = std::make_unique<const Plan>(padded, false);
  const RootsOfUnity roots(2 * std::uint64_t{length_});
  constexpr std::size_t kPadding = kPaddingBytes / sizeof(T);
  chirp_.resize(2 * length_ + kPadding);
  chirpSpectrum_.resize(2 * padded + kPadding);
  std::vector<T> scratch(2 * padded + kPadding);
  const SplitComplex<T> filter{chirpSpectrum_.data(), chirpSpectrum_.data() + padded};
  for (std::size_t k = 0; k < length_; ++k) {
    const std::complex<double> root = roots[std::uint64_t{k} * k % (2 * std::uint64_t{length_})];
    chirp_[k] = static_cast<T>(root.real());
    chirp_[length_ + k] = static_cast<T>(root.imag());
    const std::size_t mirrored = k == 0 ? 0 : padded - k;
    filter.re[k] = filter.re[mirrored] = static_cast<T>(root.real() / static_cast<double>(padded));
    filter.im[k] = filter.im[mirrored] = static_cast<T>(-root.imag() / static_cast<double>(padded));
  }
  if (padded_->run(filter, {scratch.data(), scratch.data() + padded}, 1).re != filter.re)
    chirpSpectrum_.swap(scratch);
}

template <class T>
SplitComplex<T> Plan<T>::runChirp(SplitComplex<T> data, SplitComplex<T> scratch,
                                  std::size_t batch) const {
  scaleRows(data, chirp_.data(), length_, batch);
  for (T* part : {data.re, data.im})
    std::fill(part + length_ * batch, part + bufferLength() * batch, T{0});
  const SplitComplex<T> spectrum = padded_->run(data, scratch, batch);
  scaleRows(spectrum, chirpSpectrum_.data(), bufferLength(), batch);
  const SplitComplex<T> result =
      padded_->run(spectrum.swapParts(), spectrum.re == data.re ? scratch : data, batch)
          .swapParts();
  scaleRows(result, chirp_.data(), length_, batch);
  return result;
}

template <class T>
SplitComplex<T> Plan<T>::run(SplitComplex<T> data, SplitComplex<T> scratch,
                             std::size_t batch) const {
  if (padded_) return runChirp(data, scratch, batch);
  for (const Stage<T>& stage : stages_) {
    runStage(stage, data, scratch, batch);
    std::swap(data, scratch);
  }
  return data;
}

template class Plan<float>;
template class Plan<double>;

}  // namespace numlane::fft
