// The vector passes of a transform.
#include "kernels/simd.h"
#include "packages/fft/plan.h"

namespace numlane::fft {
namespace {

template <class T>
struct Lanes {
  Vector<T> re;
  Vector<T> im;

  static Lanes at(const T* re, const T* im) { return {load(re), load(im)}; }
  static Lanes broadcast(T re, T im) { return {hn::Set(Tag<T>(), re), hn::Set(Tag<T>(), im)}; }

  Lanes operator+(Lanes b) const { return {re + b.re, im + b.im}; }
  Lanes operator-(Lanes b) const { return {re - b.re, im - b.im}; }
  Lanes operator*(Lanes b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
  Lanes operator*(Vector<T> scale) const { return {re * scale, im * scale}; }
  // This, minus and plus i times b.
  [[nodiscard]] Lanes minusI(Lanes b) const { return {re + b.im, im - b.re}; }
  [[nodiscard]] Lanes plusI(Lanes b) const { return {re - b.im, im + b.re}; }
};

// Calls `put(j, output)` for each output of the inputs `get(k)`. A kRadix of 0 is any odd one.
template <std::size_t kRadix, class T, class Get, class Put>
HWY_INLINE void butterfly(const Stage<T>& stage, Get&& get, Put&& put) {
  const Lanes<T> first = get(0);
  if constexpr (kRadix == 2) {
    const auto second = get(1);
    put(0, first + second);
    put(1, first - second);
  } else if constexpr (kRadix == 3) {
    const auto b = get(1);
    const auto c = get(2);
    const auto middle = first - (b + c) * constant<0.5>(first.re);
    const auto side = (b - c) * constant<0.86602540378443864676>(first.re);
    put(0, first + (b + c));
    put(1, middle.minusI(side));
    put(2, middle.plusI(side));
  } else if constexpr (kRadix == 4) {
    const auto c = get(2);
    const auto evenSum = first + c;
    const auto evenDifference = first - c;
    const auto b = get(1);
    const auto d = get(3);
    const auto oddSum = b + d;
    const auto oddDifference = b - d;
    put(0, evenSum + oddSum);
    put(2, evenSum - oddSum);
    put(1, evenDifference.minusI(oddDifference));
    put(3, evenDifference.plusI(oddDifference));
  } else if constexpr (kRadix == 5) {
    const auto cos1 = constant<0.30901699437494742410>(first.re);
    const auto sin1 = constant<0.95105651629515357212>(first.re);
    const auto cos2 = constant<-0.80901699437494742410>(first.re);
    const auto sin2 = constant<0.58778525229247312917>(first.re);
    const auto outerSum = get(1) + get(4);
    const auto outerDifference = get(1) - get(4);
    const auto innerSum = get(2) + get(3);
    const auto innerDifference = get(2) - get(3);
    put(0, first + outerSum + innerSum);
    const auto putPair = [&](std::size_t j, Lanes<T> middle, Lanes<T> side)
                             __attribute__((always_inline)) {
                               put(j, middle.minusI(side));
                               put(5 - j, middle.plusI(side));
                             };
    putPair(1, first + outerSum * cos1 + innerSum * cos2,
            outerDifference * sin1 + innerDifference * sin2);
    putPair(2, first + outerSum * cos2 + innerSum * cos1,
            outerDifference * sin2 - innerDifference * sin1);
  } else {
    const std::size_t radix = stage.radix;
    Lanes<T> sums[kMaxRadix / 2 + 1];
    Lanes<T> differences[kMaxRadix / 2 + 1];
    Lanes<T> total = first;
    for (std::size_t k = 1; 2 * k < radix; ++k) {
      sums[k] = get(k) + get(radix - k);
      differences[k] = get(k) - get(radix - k);
      total = total + sums[k];
    }
    put(0, total);
    for (std::size_t j = 1; 2 * j < radix; ++j) {
      Lanes<T> middle = first;
      Lanes<T> side = Lanes<T>::broadcast(0, 0);
      for (std::size_t k = 1, rootIndex = j; 2 * k < radix;
           ++k, rootIndex += j - (rootIndex + j >= radix ? radix : 0)) {
        middle = middle + sums[k] * hn::Set(Tag<T>(), stage.roots[rootIndex].real());
        side = side + differences[k] * hn::Set(Tag<T>(), stage.roots[rootIndex].imag());
      }
      put(j, middle.plusI(side));
      put(radix - j, middle.minusI(side));
    }
  }
}

// For strides of a vector or more: the lanes are adjacent elements of one group.
template <std::size_t kRadix, bool kTwiddles, class T>
HWY_INLINE void runGroups(const Stage<T>& stage, SplitComplex<T> in, SplitComplex<T> out,
                          std::size_t stride, std::size_t firstGroup, std::size_t endGroup) {
  const std::size_t radix = kRadix == 0 ? stage.radix : kRadix;
  const std::size_t inStep = stride * stage.groups;
  const std::size_t count = stage.groups * stage.repeats;
  for (std::size_t group = firstGroup; group < endGroup; ++group) {
    const T* twiddles = stage.twiddles.data() + group * stage.repeats;
    Lanes<T> groupTwiddles[kRadix == 0 ? kMaxRadix : kRadix];
    for (std::size_t j = 1; kTwiddles && j < radix; ++j)
      groupTwiddles[j] =
          Lanes<T>::broadcast(twiddles[(2 * j - 2) * count], twiddles[(2 * j - 1) * count]);
#pragma clang loop unroll(disable)
    for (std::size_t next = 0; next < stride; next += kLanes<T>) {
      const std::size_t lane = std::min(next, stride - kLanes<T>);  // the last vector may overlap
      const std::size_t from = group * stride + lane;
      const std::size_t to = group * stride * radix + lane;
      butterfly<kRadix>(
          stage,
          [&](std::size_t k) __attribute__((always_inline)) {
            return Lanes<T>::at(in.re + from + k * inStep, in.im + from + k * inStep);
          },
          [&](std::size_t j, Lanes<T> value) __attribute__((always_inline)) {
            if (kTwiddles && j > 0) value = value * groupTwiddles[j];
            store(value.re, out.re + to + j * stride);
            store(value.im, out.im + to + j * stride);
          });
    }
  }
}

// For the first passes, in which the lanes belong to several groups and are stored separately.
template <std::size_t kRadix, class T>
void runNarrow(const Stage<T>& stage, SplitComplex<T> in, SplitComplex<T> out) {
  const std::size_t radix = kRadix == 0 ? stage.radix : kRadix;
  const std::size_t stride = stage.stride;
  const std::size_t count = stage.groups * stride;
  const T* twiddles = stage.twiddles.data();
  std::size_t groupOffset = 0;
  std::size_t indexInGroup = 0;
  for (std::size_t from = 0; from < count; from += kLanes<T>) {
    // Lanes past the end are stored first, where the one before them then overwrites them.
    std::size_t to[kLanes<T>];
    unrolled<kLanes<T>>([&](std::size_t lane) {
      to[lane] = groupOffset + indexInGroup;
      if (from + lane + 1 >= count || ++indexInGroup < stride) return;
      indexInGroup = 0;
      groupOffset += stride * radix;
    });
    butterfly<kRadix>(
        stage,
        [&](std::size_t k) __attribute__((always_inline)) {
          return Lanes<T>::at(in.re + from + k * count, in.im + from + k * count);
        },
        [&](std::size_t j, Lanes<T> value) __attribute__((always_inline)) {
          if (j > 0)
            value = value * Lanes<T>::at(twiddles + (2 * j - 2) * count + from,
                                         twiddles + (2 * j - 1) * count + from);
          unrolled<kLanes<T>>([&](std::size_t back) __attribute__((always_inline)) {
            const std::size_t lane = kLanes<T> - 1 - back;
            out.re[to[lane] + j * stride] = hn::ExtractLane(value.re, lane);
            out.im[to[lane] + j * stride] = hn::ExtractLane(value.im, lane);
          });
        });
  }
}

template <std::size_t kRadix, class T>
[[gnu::noinline]] void runRadix(const Stage<T>& stage, SplitComplex<T> in, SplitComplex<T> out,
                                std::size_t batch) {
  const std::size_t stride = stage.stride * batch;
  if (stride < kLanes<T>) return runNarrow<kRadix>(stage, in, out);
  runGroups<kRadix, false>(stage, in, out, stride, 0, 1);
  runGroups<kRadix, true>(stage, in, out, stride, 1, stage.groups);
}

}  // namespace

template <class T>
void runStage(const Stage<T>& stage, SplitComplex<T> in, SplitComplex<T> out, std::size_t batch) {
  switch (stage.radix) {
    case 2: return runRadix<2>(stage, in, out, batch);
    case 3: return runRadix<3>(stage, in, out, batch);
    case 4: return runRadix<4>(stage, in, out, batch);
    case 5: return runRadix<5>(stage, in, out, batch);
    default: return runRadix<0>(stage, in, out, batch);
  }
}

template <class T>
void scaleRows(SplitComplex<T> data, const T* factors, std::size_t count, std::size_t batch) {
  for (std::size_t i = 0; i < count * batch; i += kLanes<T>) {
    const std::size_t row = batch == 1 ? i : i / batch;
    const auto factor = batch == 1 ? Lanes<T>::at(factors + i, factors + count + i)
                                   : Lanes<T>::broadcast(factors[row], factors[count + row]);
    const auto product = Lanes<T>::at(data.re + i, data.im + i) * factor;
    store(product.re, data.re + i);
    store(product.im, data.im + i);
  }
}

template void runStage(const Stage<float>&, SplitComplex<float>, SplitComplex<float>, std::size_t);
template void runStage(const Stage<double>&, SplitComplex<double>, SplitComplex<double>,
                       std::size_t);
template void scaleRows(SplitComplex<float>, const float*, std::size_t, std::size_t);
template void scaleRows(SplitComplex<double>, const double*, std::size_t, std::size_t);

}  // namespace numlane::fft
