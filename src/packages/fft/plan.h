#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace numlane::fft {

// exp(-2 pi i k / n), exact at multiples of a quarter turn, from two short tables.
class RootsOfUnity {
 public:
  explicit RootsOfUnity(std::uint64_t n);
  std::complex<double> operator[](std::uint64_t k) const;

 private:
  std::uint64_t n_;
  unsigned fineBits_ = 1;
  std::vector<std::complex<double>> fine_;
  std::vector<std::complex<double>> coarse_;
};

// Complex numbers as separate real and imaginary arrays, so that all SIMD lanes do the same
// operation.
template <class T>
struct SplitComplex {
  T* re;
  T* im;

  // Transforming with the parts exchanged gives the inverse transform.
  [[nodiscard]] SplitComplex swapParts() const { return {im, re}; }
};

// One pass of a Stockham transform, which needs no reordering afterwards.
template <class T>
struct Stage {
  std::size_t radix;
  std::size_t groups;  // the length that is left to transform after it
  std::size_t stride;  // the product of the radices before it
  // For each output but the first, the real parts of its factors and then the imaginary ones. Each
  // factor is stored `repeats` times, so that a vector can span several groups.
  std::vector<T> twiddles;
  std::size_t repeats;
  std::vector<std::complex<T>> roots;  // of the radix, if it has no butterfly of its own
};

// The forward transform of one length.
template <class T>
class Plan {
 public:
  // From a bounded cache. With `hasRealTwiddles`, it also serves real transforms of twice the
  // length.
  static std::shared_ptr<const Plan> getCached(std::size_t length, bool hasRealTwiddles = false);

  Plan(std::size_t length, bool hasRealTwiddles);

  // The number of elements that each array must hold for one transform.
  [[nodiscard]] std::size_t bufferLength() const { return padded_ ? padded_->length_ : length_; }
  // Item i of transform b is at i * batch + b; `batch` is 1 or a multiple of 4. Returns whichever
  // of the two holds the result. Both are overwritten, and must have kPaddingBytes of padding.
  SplitComplex<T> run(SplitComplex<T> data, SplitComplex<T> scratch, std::size_t batch) const;
  // exp(-pi i k / length), for k up to half the length.
  [[nodiscard]] const std::complex<T>* realTwiddles() const { return realTwiddles_.data(); }

 private:
  void planStages(const std::vector<std::size_t>& radices);
  void planChirp();
  SplitComplex<T> runChirp(SplitComplex<T> data, SplitComplex<T> scratch, std::size_t batch) const;

  std::size_t length_;
  std::vector<Stage<T>> stages_;
  std::vector<std::complex<T>> realTwiddles_;
  // Bluestein's method makes a length with a large prime factor into a longer convolution.
  std::unique_ptr<const Plan> padded_;
  std::vector<T> chirp_;
  std::vector<T> chirpSpectrum_;
};

inline constexpr std::size_t kMaxRadix = 43;

template <class T>
void runStage(const Stage<T>& stage, SplitComplex<T> in, SplitComplex<T> out, std::size_t batch);
// Multiplies row i of `data` by factor i. `factors` has `count` real parts, then the imaginary
// ones.
template <class T>
void scaleRows(SplitComplex<T> data, const T* factors, std::size_t count, std::size_t batch);

}  // namespace numlane::fft
