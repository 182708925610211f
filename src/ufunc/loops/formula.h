#pragma once

#include "kernels/math/complex.h"
#include "kernels/math/floats.h"
#include "ufunc/loops/table.h"

// Loops for the formulas of src/kernels/math. A formula's last stage returns a vector, or a
// math::Partial; then its other lanes go through the functor's `scalarFallback`, which takes and
// returns doubles.
namespace numlane {

// The functor of a formula that covers every lane, and of one that leaves some to `scalar`.
#define NUMLANE_FORMULA(Name, vectors, formula)                                   \
  struct Name {                                                                   \
    static constexpr std::size_t kUnroll = vectors;                               \
    HWY_INLINE auto operator()(auto... lanes) const { return formula(lanes...); } \
  }
#define NUMLANE_PARTIAL_FORMULA(Name, vectors, formula, scalar)                   \
  struct Name {                                                                   \
    static constexpr std::size_t kUnroll = vectors;                               \
    HWY_INLINE auto operator()(auto... lanes) const { return formula(lanes...); } \
    static double scalarFallback(auto... items) { return scalar(items...); }      \
  }

template <class>
using AsDouble = double;

// Stores `block`, with `scalarFallback` for its invalid lanes. The lane masks follow the `count`
// results. `out` may alias an input.
template <class T, class... In>
[[gnu::noinline]] void fixSpecialLanes(double (*scalarFallback)(AsDouble<In>...), const T* block,
                                       std::size_t count, T* out, const In*... in) {
#pragma clang loop unroll(disable)
  for (std::size_t i = 0; i < count; ++i) {
    const bool isValid = std::bit_cast<hwy::MakeUnsigned<T>>(block[count + i]) != 0;
    out[i] = isValid ? block[i] : static_cast<T>(scalarFallback(in[i]...));
  }
}

// Stores `resultAt(0)`, `resultAt(1)` and so on.
template <class Op, class T, class... In, class ResultAt>
HWY_INLINE void storeResults(const KernelArgs& args, ResultAt resultAt) {
  constexpr std::size_t kUnroll = Op::kUnroll;
  constexpr std::size_t kItems = kUnroll * kLanes<T>;
  std::size_t next = 0;
  forEachBlock<kItems, T, In...>(args, [&](T* out, [[maybe_unused]] const In*... in) {
    decltype(resultAt(next)) results[kUnroll];
    unrolled<kUnroll>([&](std::size_t i)
                          __attribute__((always_inline)) { results[i] = resultAt(next++); });
    if constexpr (requires { Op::scalarFallback(*in...); }) {
      auto valid = results[0].valid;
      unrolled<kUnroll>([&](std::size_t i) { valid = hn::And(valid, results[i].valid); });
      const auto storeAll = [&]() __attribute__((always_inline)) {
        unrolled<kUnroll>([&](std::size_t i) { store(results[i].value, out + i * kLanes<T>); });
      };
      if (hn::AllTrue(Tag<T>(), valid)) [[likely]]
        return storeAll();
      if constexpr (requires { Op::template kZeroBelow<T>; }) {
        // Masked softmax and Gaussian kernels underflow in most lanes.
        valid = hn::SetMask(Tag<T>(), true);
        unrolled<kUnroll>([&](std::size_t i) {
          const auto isZero =
              load(in + i * kLanes<T>...) < hn::Set(Tag<T>(), Op::template kZeroBelow<T>);
          results[i] = {hn::IfThenZeroElse(isZero, results[i].value),
                        hn::Or(results[i].valid, isZero)};
          valid = hn::And(valid, results[i].valid);
        });
        if (hn::AllTrue(Tag<T>(), valid)) return storeAll();
      }
      T block[2 * kItems];
      unrolled<kUnroll>([&](std::size_t i) {
        store(results[i].value, block + i * kLanes<T>);
        store(hn::VecFromMask(Tag<T>(), results[i].valid), block + kItems + i * kLanes<T>);
      });
      fixSpecialLanes<T, In...>(Op::scalarFallback, block, kItems, out, in...);
    } else {
      unrolled<kUnroll>([&](std::size_t i) { store(results[i], out + i * kLanes<T>); });
    }
  });
}

template <class Op, class T, class... In>
void formulaKernel(const KernelArgs& args) {
  constexpr std::size_t kInputs = sizeof...(In);
  constexpr std::size_t kTileItems = math::kTileVectors * kLanes<T>;
  constexpr std::size_t kItems = Op::kUnroll * kLanes<T>;
  KernelArgs tile = args;
  for (std::size_t done = 0; done < args.count; done += kTileItems) {
    tile.count = std::min(kTileItems, args.count - done);
    const auto firstStep = [=]<std::size_t... kInput>(std::index_sequence<kInput...>) {
      const std::array items{reinterpret_cast<const T*>(tile.data[kInput])...};
      const std::array steps{(tile.isBroadcast(kInput) ? 0 : kLanes<T>)...};
      return NUMLANE_STAGE(std::size_t i) {
        return Op()(load(items[kInput] + i * steps[kInput])...);
      };
    };
    math::runStages((tile.count + kItems - 1) / kItems * Op::kUnroll,
                    firstStep(std::make_index_sequence<kInputs>()),
                    NUMLANE_STAGE(auto resultAt) { storeResults<Op, T, In...>(tile, resultAt); });
    unrolled<kInputs + 1>(
        [&](std::size_t i) { tile.data[i] += tile.isBroadcast(i) ? 0 : tile.count * sizeof(T); });
  }
}

template <class Op, int kInputs = 1>
consteval auto formulaRows() {
  return rows<kFloats>([]<DType kDType>() consteval {
    using T = LaneOf<Op, kDType>;
    if constexpr (kInputs == 1) return row(formulaKernel<Op, T, T>, 1, kDType, kDType);
    else return row(formulaKernel<Op, T, T, T>, 2, kDType, kDType);
  });
}

using ComplexFunction = math::Complex (*)(math::Complex);

template <class T>
[[gnu::noinline]] void mapComplex(const KernelArgs& args, ComplexFunction function) {
  using Item = std::complex<T>;
  forEachBlock<1, Item, Item>(args, [&](Item* out, const Item* in) { *out = Item(function(*in)); });
}

template <class T, ComplexFunction kFunction>
void complexKernel(const KernelArgs& args) {
  mapComplex<T>(args, kFunction);
}

template <ComplexFunction kFunction>
consteval auto complexRows() {
  return rows<kComplexes>([]<DType kDType>() consteval {
    using T = Element<getComponentDType(kDType)>;
    return row(complexKernel<T, kFunction>, 1, kDType, kDType);
  });
}

// The rows of a function of one float or complex number.
template <class Op, ComplexFunction kComplex>
consteval auto elementaryRows() {
  return join(formulaRows<Op>(), complexRows<kComplex>());
}

}  // namespace numlane
