#pragma once

#include <hwy/highway.h>

#include <algorithm>
#include <utility>

#include "kernels/bytes.h"
#include "kernels/kernel.h"

// The skeletons of vector kernels. Include this only where kernels are written: it is slow to
// parse.
namespace numlane {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::Full128<T>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
using Mask = hn::Mask<Tag<T>>;
template <class T>
inline constexpr std::size_t kLanes = 16 / sizeof(T);

template <class T>
HWY_INLINE Vector<T> load(const T* items) {
  return hn::LoadU(Tag<T>(), items);
}

template <class T>
HWY_INLINE void store(Vector<T> vector, T* items) {
  hn::StoreU(vector, Tag<T>(), items);
}

template <class To, class V>
HWY_INLINE Vector<To> bitCast(V vector) {
  return hn::BitCast(Tag<To>(), vector);
}

// Never written. It is not const so that it stays in memory: V8 rebuilds a literal vector from
// integer registers at each use, which costs several times as much as a load.
template <auto kValue, class T = decltype(kValue)>
alignas(16) inline constinit std::array<T, kLanes<T>> constantLanes = [] {
  std::array<T, kLanes<T>> lanes{};
  lanes.fill(kValue);
  return lanes;
}();

template <auto kValue, class V>
HWY_INLINE V constant(V /*model*/) {
  return load(constantLanes<static_cast<hn::TFromV<V>>(kValue)>.data());
}

// Calls `body(0)` to `body(kCount - 1)`, with no loop left in the code.
template <std::size_t kCount, class Body>
HWY_INLINE void unrolled(Body&& body) {
  [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>)
      __attribute__((always_inline)) { (body(kIndex), ...); }(std::make_index_sequence<kCount>());
}

// Calls `body(out, in...)` on blocks of kItems items. The last, partial block runs through the same
// body into a scratch block, so that no result can depend on the length.
template <std::size_t kItems, class Out, class... In, class Body>
HWY_INLINE void forEachBlock(const KernelArgs& args, Body&& body) {
  static_assert(((kItems * sizeof(In) <= kPaddingBytes) && ...));
  [&]<std::size_t... kInput>(std::index_sequence<kInput...>) __attribute__((always_inline)) {
    std::array<const std::byte*, sizeof...(In)> in{args.data[kInput]...};
    const std::array steps{(args.isBroadcast(kInput) ? 0 : kItems * sizeof(In))...};
    auto* out = reinterpret_cast<Out*>(args.data[sizeof...(In)]);
    Out* end = out + args.count / kItems * kItems;
    auto* const tail = reinterpret_cast<std::byte*>(end);
    const std::size_t tailBytes = args.count % kItems * sizeof(Out);
    alignas(16) std::byte tailBlock[kItems * sizeof(Out)];
    for (bool inTail = false;; inTail = true) {
#pragma clang loop unroll(disable)
      for (; out != end; out += kItems) {
        [[clang::always_inline]] body(out, reinterpret_cast<const In*>(in[kInput])...);
        ((in[kInput] += steps[kInput]), ...);
      }
      if (tailBytes == 0) return;
      if (inTail) break;
      out = reinterpret_cast<Out*>(tailBlock);
      end = out + kItems;
    }
    copyBytes(tail, tailBlock, tailBytes);
  }(std::index_sequence_for<In...>());
}

// A functor may set `kUnroll`, the vectors in a block: 1 or 2 keeps a long formula small.
template <class Op>
consteval std::size_t getUnrollFactor() {
  if constexpr (requires { Op::kUnroll; }) return Op::kUnroll;
  else return 4;
}

// out = op(in...), on vectors of lanes of one width, kUnroll of them at a time.
template <std::size_t kUnroll, class Out, class... In, class Op>
HWY_INLINE void mapWith(const KernelArgs& args, const Op& op) {
  forEachBlock<kUnroll * kLanes<Out>, Out, In...>(args, [&](Out* out, const In*... in) {
    // All loads come first: the compiler may not move one above a store that could alias it.
    Vector<Out> results[kUnroll];
    unrolled<kUnroll>([&](std::size_t i) { results[i] = op(load(in + i * kLanes<Out>)...); });
    unrolled<kUnroll>([&](std::size_t i) { store(results[i], out + i * kLanes<Out>); });
  });
}

template <class Op, class Out, class... In>
void mapKernel(const KernelArgs& args) {
  mapWith<getUnrollFactor<Op>(), Out, In...>(args, Op());
}

// Narrows the masks of 16 items, `maskAt(first)` onward, to one byte each: 0 or -1.
template <std::size_t kWidth, class T, class MaskAt>
HWY_INLINE auto narrowMasks(MaskAt&& maskAt, std::size_t first = 0) {
  using Lane = hwy::SignedFromSize<kWidth>;
  if constexpr (kWidth == sizeof(T)) {
    return bitCast<Lane>(hn::VecFromMask(Tag<T>(), maskAt(first)));
  } else {
    const auto low = narrowMasks<2 * kWidth, T>(maskAt, first);
    const auto high = narrowMasks<2 * kWidth, T>(maskAt, first + kLanes<Lane> / 2);
    if constexpr (kWidth == 4)
      return hn::ConcatEven(Tag<Lane>(), bitCast<Lane>(high), bitCast<Lane>(low));
    else return hn::OrderedDemote2To(Tag<Lane>(), low, high);
  }
}

// The reverse: calls `visit(first, mask)` with each vector of 16 byte masks widened to lanes of T.
template <class T, class V, class Visit>
HWY_INLINE void widenMasks(V masks, Visit&& visit, std::size_t first = 0) {
  using Lane = hn::TFromV<V>;
  if constexpr (sizeof(Lane) == sizeof(T)) {
    visit(first, hn::MaskFromVec(bitCast<T>(masks)));
  } else {
    using Wide = hwy::MakeWide<Lane>;
    widenMasks<T>(bitCast<Wide>(hn::InterleaveLower(Tag<Lane>(), masks, masks)), visit, first);
    widenMasks<T>(bitCast<Wide>(hn::InterleaveUpper(Tag<Lane>(), masks, masks)), visit,
                  first + kLanes<Wide>);
  }
}

// bool out = test(in...), where the test returns a mask.
template <class First, class... Rest, class Test>
HWY_INLINE void testWith(const KernelArgs& args, const Test& test) {
  constexpr std::size_t kUnroll = sizeof(First) <= 2 ? 2 : 1;
  forEachBlock<16 * kUnroll, std::int8_t, First, Rest...>(
      args, [&](std::int8_t* out, const auto*... in) {
        unrolled<kUnroll>([&](std::size_t block) {
          const auto maskAt = [&](std::size_t first) { return test(load(in + first)...); };
          store(hn::Abs(narrowMasks<1, First>(maskAt, 16 * block)), out + 16 * block);
        });
      });
}

template <class Op, class... In>
void predicateKernel(const KernelArgs& args) {
  testWith<In...>(args, Op());
}

// out = Op(in...), one item at a time, for what SIMD does not speed up.
template <class Op, class Out, class... In>
void scalarKernel(const KernelArgs& args) {
  forEachBlock<1, Out, In...>(
      args, [](Out* out, const In*... in) { *out = static_cast<Out>(Op()(*in...)); });
}

// Runs a real kernel over the components of complex items, or a byte kernel over wider items.
template <Kernel kReal, std::size_t kParts = 2>
void componentwiseKernel(const KernelArgs& args) {
  KernelArgs parts = args;
  parts.count *= kParts;
  [[clang::noinline]] kReal(parts);
}

// Fills two outputs from two kernels of the same inputs. Every operand holds items of T.
template <Kernel kFirst, Kernel kSecond, std::size_t kInputs, class T>
void pairKernel(const KernelArgs& args) {
  Scratch first;  // the first output may be an input that the second kernel still needs
  const std::size_t bytes = args.count * sizeof(T);
  for (std::size_t done = 0; done < bytes; done += kTileBytes) {
    KernelArgs chunk{{}, std::min(kTileBytes, bytes - done) / sizeof(T), args.broadcastMask};
    for (std::size_t i = 0; i < kInputs; ++i)
      chunk.data[i] = args.data[i] + (args.isBroadcast(i) ? 0 : done);
    chunk.data[kInputs] = first.bytes;
    [[clang::noinline]] kFirst(chunk);
    chunk.data[kInputs] = args.data[kInputs + 1] + done;
    [[clang::noinline]] kSecond(chunk);
    copyBytes(args.data[kInputs] + done, first.bytes, chunk.count * sizeof(T));
  }
}

// Runs a kernel with its two inputs exchanged.
template <Kernel kKernel>
void swappedKernel(const KernelArgs& args) {
  KernelArgs swapped = args;
  std::swap(swapped.data[0], swapped.data[1]);
  swapped.broadcastMask = (args.broadcastMask >> 1U | args.broadcastMask << 1U) & 3U;
  [[clang::noinline]] kKernel(swapped);
}

}  // namespace numlane
