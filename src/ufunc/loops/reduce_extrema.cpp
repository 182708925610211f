#include <limits>

#include "core/element.h"
#include "ufunc/loops/reduce_kernels.h"
#include "ufunc/loops/reduce_simd.h"

namespace numlane {
namespace {

template <bool kIsMax>
struct Extreme {
  template <class T, class Limits = std::numeric_limits<T>>
  static constexpr T kIdentity =
      Limits::has_infinity ? (kIsMax ? -Limits::infinity() : Limits::infinity())
                           : (kIsMax ? Limits::lowest() : Limits::max());
  template <class T>
  static constexpr T kIgnored = kIdentity<T>;

  // `candidate` if it is strictly more extreme, which is false if either is NaN.
  template <class V, class T = hn::TFromV<V>>
  static V selectExtreme(V current, V candidate) {
    if constexpr (std::is_integral_v<T> && sizeof(T) < 8)
      return kIsMax ? hn::Max(current, candidate) : hn::Min(current, candidate);
    else if constexpr (std::is_integral_v<T>)
      return hn::IfThenElse(kIsMax ? current < candidate : candidate < current, candidate, current);
    // Written on the raw vectors, this compiles to one instruction.
    else if constexpr (kIsMax) return V{current.raw < candidate.raw ? candidate.raw : current.raw};
    else return V{candidate.raw < current.raw ? candidate.raw : current.raw};
  }
};

// Of two equal zeros the later is kept, as in NumPy.
template <bool kIsMax>
struct PropagateNan : Extreme<kIsMax> {
  static constexpr bool kStepsByMerging = true;

  template <class V, class T = hn::TFromV<V>>
  static V merge(V earlier, V later) {
    const V best = Extreme<kIsMax>::selectExtreme(later, earlier);
    // A lane with every bit set is a NaN.
    if constexpr (std::is_integral_v<T>) return best;
    else return hn::Or(best, hn::VecFromMask(Tag<T>(), hn::Ne(earlier, earlier)));
  }
  template <class V>
  static V step(V accumulators, V items, V /*centers*/) {
    return merge(accumulators, items);
  }
  template <class V, class T = hn::TFromV<V>>
    requires std::is_floating_point_v<T>
  static V finish(V accumulators) {
    const V nan = hn::Set(Tag<T>(), std::numeric_limits<T>::quiet_NaN());
    return hn::IfThenElse(hn::Ne(accumulators, accumulators), nan, accumulators);
  }
};

template <bool kIsMax>
struct IgnoreNan : Extreme<kIsMax> {
  template <class V>
  static V merge(V accumulators, V items) {
    return Extreme<kIsMax>::selectExtreme(accumulators, items);
  }
  template <class V>
  static V step(V accumulators, V items, V /*centers*/) {
    return merge(accumulators, items);
  }
};

// `any` is the highest byte and `all` the lowest, whichever non-zero bytes stand for true.
template <bool kAny>
struct AnyOrAll : PropagateNan<kAny> {
  using V = Vector<std::uint8_t>;
  template <class T>
  static constexpr T kIdentity = kAny ? 0 : 1;

  static V finish(V accumulators) { return hn::Min(accumulators, hn::Set(Tag<std::uint8_t>(), 1)); }
  static bool isFinal(V accumulators) {
    const Tag<std::uint8_t> bytes;
    const auto isFalse = accumulators == hn::Zero(bytes);
    return kAny ? !hn::AllTrue(bytes, isFalse) : !hn::AllFalse(bytes, isFalse);
  }
};

template <class Op, DType kDType>
constexpr ReduceKernels kKernels = makeRegroupingKernels<Op, Element<kDType>>(
    kDType,
    kDType == DType::Bool ? ReduceKernels::Grouping::UntilChanged : ReduceKernels::Grouping::Any);

template <bool kIsMax>
const ReduceKernels* findExtremeKernels(DType dtype) {
  constexpr DTypeSet kOrdered = kIntegers | setOf(DType::Float32, DType::Float64);
  if (dtype == DType::Bool) return &kKernels<AnyOrAll<kIsMax>, DType::Bool>;
  if (!contains(kOrdered, dtype)) return nullptr;
  return withDType<kOrdered>(
      dtype, []<DType kDType>() { return &kKernels<PropagateNan<kIsMax>, kDType>; });
}

template <bool kIsMax>
const ReduceKernels* findNanExtremeKernels(DType dtype) {
  if (dtype == DType::Float32) return &kKernels<IgnoreNan<kIsMax>, DType::Float32>;
  if (dtype == DType::Float64) return &kKernels<IgnoreNan<kIsMax>, DType::Float64>;
  return findExtremeKernels<kIsMax>(dtype);
}

}  // namespace

const ReduceKernels* findMaximumKernels(DType /*operandDType*/, DType resultDType) {
  return findExtremeKernels<true>(resultDType);
}
const ReduceKernels* findMinimumKernels(DType /*operandDType*/, DType resultDType) {
  return findExtremeKernels<false>(resultDType);
}
const ReduceKernels* findFmaxKernels(DType /*operandDType*/, DType resultDType) {
  return findNanExtremeKernels<true>(resultDType);
}
const ReduceKernels* findFminKernels(DType /*operandDType*/, DType resultDType) {
  return findNanExtremeKernels<false>(resultDType);
}

}  // namespace numlane
