// Copies 1-d slices between arrays and a plan's layout. A real signal of even length is transformed
// as half as many complex numbers, and the two spectra that this mixes are separated during the
// copy.
#include "packages/fft/axis_transform.h"

#include "core/layout.h"
#include "core/views.h"
#include "iter/strided_iterator.h"
#include "kernels/simd.h"
#include "packages/fft/plan.h"

namespace numlane::fft {
namespace {

constexpr std::size_t kBatch = 8;

// One 1-d slice of an array.
template <class T>
struct StridedSlice {
  std::byte* data;
  std::ptrdiff_t stride;
  std::size_t length;

  [[nodiscard]] T* at(std::size_t i) const {
    return reinterpret_cast<T*>(data + static_cast<std::ptrdiff_t>(i) * stride);
  }
  [[nodiscard]] std::complex<T> getComplexOrZero(std::size_t i) const {
    return i < length ? std::complex(at(i)[0], at(i)[1]) : std::complex<T>();
  }
};

// One transform's items in a batch.
template <class T>
struct Column {
  SplitComplex<T> parts;
  std::size_t step;

  [[nodiscard]] T& re(std::size_t i) const { return parts.re[i * step]; }
  [[nodiscard]] T& im(std::size_t i) const { return parts.im[i * step]; }
};

template <class T>
struct SliceTransform {
  Kind kind;
  std::size_t length;  // of the signal
  bool isHalfLength;
  T scale;
  const Plan<T>& plan;

  [[nodiscard]] std::size_t count() const { return isHalfLength ? length / 2 : length; }

  // Pairs of numbers `partStride` bytes apart, of which the line has `available`.
  static void readPairs(Column<T> to, StridedSlice<T> from, std::ptrdiff_t partStride,
                        std::size_t available) {
    std::size_t i = 0;
    if (to.step == 1 && partStride == sizeof(T) && from.stride == 2 * partStride) {
      for (; i + kLanes<T> <= available; i += kLanes<T>) {
        const auto low = load(from.at(i));
        const auto high = load(from.at(i) + kLanes<T>);
        store(hn::ConcatEven(Tag<T>(), high, low), to.parts.re + i);
        store(hn::ConcatOdd(Tag<T>(), high, low), to.parts.im + i);
      }
    }
    for (; i < available; ++i) {
      to.re(i) = *from.at(i);
      to.im(i) = *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(from.at(i)) + partStride);
    }
  }

  void writePairs(StridedSlice<T> to, std::ptrdiff_t partStride, Column<T> from) const {
    const T factor = scale;
    std::size_t i = 0;
    if (from.step == 1 && partStride == sizeof(T) && to.stride == 2 * partStride) {
      for (; i + kLanes<T> <= to.length; i += kLanes<T>) {
        const auto re = load(from.parts.re + i) * hn::Set(Tag<T>(), factor);
        const auto im = load(from.parts.im + i) * hn::Set(Tag<T>(), factor);
        store(hn::InterleaveLower(Tag<T>(), re, im), to.at(i));
        store(hn::InterleaveUpper(Tag<T>(), re, im), to.at(i) + kLanes<T>);
      }
    }
    for (; i < to.length; ++i) {
      *to.at(i) = from.re(i) * factor;
      *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(to.at(i)) + partStride) =
          from.im(i) * factor;
    }
  }

  void readSignal(Column<T> to, StridedSlice<T> from) const {
    const std::size_t given = std::min(from.length, length);
    std::size_t filledCount = isHalfLength ? given / 2 : given;
    if (kind != Kind::FromReal) {
      readPairs(to, from, sizeof(T), filledCount);
    } else if (isHalfLength) {
      readPairs(to, {from.data, 2 * from.stride, filledCount}, from.stride, filledCount);
    } else {
      for (std::size_t i = 0; i < filledCount; ++i) to.re(i) = *from.at(i), to.im(i) = 0;
    }
    for (std::size_t i = filledCount; i < count(); ++i) to.re(i) = to.im(i) = 0;
    if (isHalfLength && given % 2 != 0) to.re(filledCount) = *from.at(given - 1);
  }

  void readHalfSpectrum(Column<T> to, StridedSlice<T> from) const {
    const std::size_t last = count();
    const T mean = from.getComplexOrZero(0).real();
    const T highest = isHalfLength ? from.getComplexOrZero(last).real() : 0;
    to.re(0) = mean + highest;
    to.im(0) = isHalfLength ? mean - highest : 0;
    for (std::size_t k = 1; 2 * k <= last; ++k) {
      const std::complex<T> low = from.getComplexOrZero(k);
      if (!isHalfLength) {
        to.re(k) = to.re(last - k) = low.real();
        to.im(last - k) = -(to.im(k) = low.imag());
        continue;
      }
      const std::complex<T> high = std::conj(from.getComplexOrZero(last - k));
      const std::complex<T> even = low + high;
      const std::complex<T> difference = low - high;
      const std::complex<T> twiddle = plan.realTwiddles()[k];
      const T oddRe = difference.real() * twiddle.real() + difference.imag() * twiddle.imag();
      const T oddIm = difference.imag() * twiddle.real() - difference.real() * twiddle.imag();
      to.re(k) = even.real() - oddIm;
      to.im(k) = even.imag() + oddRe;
      to.re(last - k) = even.real() + oddIm;
      to.im(last - k) = oddRe - even.imag();
    }
  }

  void writeHalfSpectrum(StridedSlice<T> to, Column<T> from) const {
    const std::size_t last = count();
    const T half = scale / 2;
    const std::complex<T>* twiddles = plan.realTwiddles();
    *to.at(0) = (from.re(0) + from.im(0)) * scale;
    *to.at(last) = (from.re(0) - from.im(0)) * scale;
    to.at(last)[1] = 0;
    for (std::size_t k = 1; 2 * k <= last; ++k) {
      const T evenRe = from.re(k) + from.re(last - k);
      const T evenIm = from.im(k) - from.im(last - k);
      const T oddRe = from.im(k) + from.im(last - k);
      const T oddIm = from.re(last - k) - from.re(k);
      const T rotatedRe = oddRe * twiddles[k].real() - oddIm * twiddles[k].imag();
      const T rotatedIm = oddRe * twiddles[k].imag() + oddIm * twiddles[k].real();
      to.at(last - k)[0] = (evenRe - rotatedRe) * half;
      to.at(last - k)[1] = (rotatedIm - evenIm) * half;
      to.at(k)[0] = (evenRe + rotatedRe) * half;
      to.at(k)[1] = (evenIm + rotatedIm) * half;
    }
  }

  void write(StridedSlice<T> to, Column<T> from) const {
    if (kind != Kind::ToReal) {
      if (isHalfLength) writeHalfSpectrum(to, from);
      else writePairs(to, sizeof(T), from);
      if (kind == Kind::FromReal) to.at(0)[1] = 0;
    } else if (isHalfLength) {
      writePairs({to.data, 2 * to.stride, count()}, to.stride, from);
    } else {
      for (std::size_t i = 0; i < length; ++i) *to.at(i) = from.re(i) * scale;
    }
  }
};

template <class T>
void transformAll(const Array& target, const Array& source, int axis, Kind kind, std::size_t length,
                  double scale) {
  const bool isHalfLength = kind >= Kind::FromReal && length % 2 == 0;
  const auto plan = Plan<T>::getCached(isHalfLength ? length / 2 : length, isHalfLength);
  const SliceTransform<T> job{kind, length, isHalfLength, static_cast<T>(scale), *plan};

  // Slices share a pass if they are short, or if they also share cache lines.
  const std::int64_t sliceCount = target.size() / target.shape(axis);
  const bool isStrided = std::abs(source.stride(axis)) > source.itemSize();
  const std::size_t batch = std::cmp_greater_equal(sliceCount, kBatch / 2) &&
                                    plan->bufferLength() <= (isStrided ? 8192U : 32U)
                                ? kBatch
                                : 1;
  // The odd number of cache lines keeps the four arrays out of each other's cache sets.
  const std::size_t bufferLength = (plan->bufferLength() * batch + 15) / 16 * 16 + 1088 / sizeof(T);
  const BufferRef storage = Buffer::allocate(static_cast<std::int64_t>(bufferLength) * 4 *
                                             static_cast<std::int64_t>(sizeof(T)));
  auto* parts = reinterpret_cast<T*>(storage->at(0));
  const SplitComplex<T> data{parts, parts + bufferLength};
  const SplitComplex<T> scratch{parts + 2 * bufferLength, parts + 3 * bufferLength};

  const Array sources = pickAxis(source, axis, 0);
  const Array targets = pickAxis(target, axis, 0);
  const CoalescedAxes outerAxes(targets.shape(), {{&sources, &targets}},
                                memoryOrder({{&targets}}, targets.ndim()));
  StridedIterator iterator(outerAxes, 0,
                           {const_cast<std::byte*>(source.data()), target.mutableData()});
  const auto getSlice = [&](const Array& array, std::byte* start) {
    return StridedSlice<T>{start, static_cast<std::ptrdiff_t>(array.stride(axis)),
                           static_cast<std::size_t>(array.shape(axis))};
  };
  for (bool hasNext = true; hasNext;) {
    std::array<std::byte*, kBatch> outputs{};
    // Unused columns repeat the first slice, to which the iterator has wrapped.
    for (std::size_t b = 0; b < batch; ++b) {
      const Column<T> column{{data.re + b, data.im + b}, batch};
      if (kind == Kind::ToReal) job.readHalfSpectrum(column, getSlice(source, iterator.pointer(0)));
      else job.readSignal(column, getSlice(source, iterator.pointer(0)));
      if (!hasNext) continue;
      outputs[b] = iterator.pointer(1);
      hasNext = iterator.advance();
    }
    const bool isInverse = kind == Kind::Inverse || kind == Kind::ToReal;
    const SplitComplex<T> result = isInverse
                                       ? plan->run(data.swapParts(), scratch, batch).swapParts()
                                       : plan->run(data, scratch, batch);
    for (std::size_t b = 0; b < batch && outputs[b] != nullptr; ++b) {
      job.write(getSlice(target, outputs[b]), {{result.re + b, result.im + b}, batch});
    }
  }
}

}  // namespace

void transformSlices(const Array& target, const Array& source, int axis, Kind kind,
                     std::int64_t length, double scale) {
  if (target.isSpec() || target.size() == 0) return;
  const auto run = getComponentDType(target.dtype()) == DType::Float32 ? transformAll<float>
                                                                       : transformAll<double>;
  run(target, source, axis, kind, static_cast<std::size_t>(length), scale);
}

}  // namespace numlane::fft
