#include "kernels/cast.h"

#include <cmath>
#include <limits>

#include "core/element.h"
#include "kernels/simd.h"

namespace numlane {
namespace {

template <DType kDType>
using Lane = std::conditional_t<kDType == DType::Float16, hwy::float16_t, Element<kDType>>;

// Highway's own promotion reads infinities and NaN as finite numbers.
HWY_INLINE Vector<float> widenHalves(hn::Vec64<hwy::float16_t> halves) {
  const Tag<std::int32_t> d;
  const auto bits = hn::PromoteTo(d, hn::BitCast(hn::Full64<std::int16_t>(), halves));
  const auto magnitude = hn::ShiftLeft<13>(hn::And(bits, constant<0x7fff>(bits)));
  const auto normal = magnitude + constant<(127 - 15) << 23>(bits);
  // Subtracting the smallest normal float16 undoes the leading 1 that a subnormal is given here.
  const auto subnormal =
      bitCast<float>(normal + constant<1 << 23>(bits)) - constant<0x1p-14F>(bitCast<float>(bits));
  auto result =
      hn::IfThenElse(magnitude < constant<1 << 23>(bits), bitCast<std::int32_t>(subnormal), normal);
  result = hn::Or(
      result, hn::IfThenElseZero(magnitude >= constant<31 << 23>(bits), constant<255 << 23>(bits)));
  return bitCast<float>(hn::Or(result, hn::And(bits, hn::SignBit(d))));
}

template <class To, class V>
HWY_INLINE auto convertLanes(V lanes) {
  using From = hn::TFromV<V>;
  const hn::DFromV<V> from;
  const hn::Rebind<To, decltype(from)> to;
  constexpr bool kFromFloat = !hwy::IsInteger<From>();
  constexpr bool kToFloat = !hwy::IsInteger<To>();
  if constexpr (std::is_same_v<From, To>) {
    return lanes;
  } else if constexpr (hwy::IsSpecialFloat<From>()) {
    return widenHalves(lanes);
  } else if constexpr (kFromFloat && !kToFloat) {
    // x86 gives INT32_MIN for NaN and anything too large, and narrower types keep its low bits.
    const auto limit = hn::Set(from, static_cast<From>(0x1p31));
    const auto bounded = hn::IfThenElse(lanes < limit, lanes, hn::Neg(limit));
    const hn::Rebind<std::int32_t, decltype(from)> int32Tag;
    if constexpr (sizeof(From) == 4) return convertLanes<To>(hn::ConvertTo(int32Tag, bounded));
    else return convertLanes<To>(hn::DemoteTo(int32Tag, bounded));
  } else if constexpr (kToFloat && !kFromFloat && sizeof(From) < 4) {
    return convertLanes<To>(convertLanes<std::int32_t>(lanes));
  } else if constexpr (sizeof(To) == sizeof(From)) {
    if constexpr (kToFloat) return hn::ConvertTo(to, lanes);
    else return hn::BitCast(to, lanes);
  } else if constexpr (kToFloat) {
    if constexpr (sizeof(To) > sizeof(From)) return hn::PromoteTo(to, lanes);
    else return hn::DemoteTo(to, lanes);
  } else if constexpr (sizeof(To) > sizeof(From)) {
    using Wide = hwy::MakeWide<From>;
    return convertLanes<To>(hn::PromoteTo(hn::Rebind<Wide, decltype(from)>(), lanes));
  } else {
    const hn::RebindToUnsigned<decltype(from)> bits;
    return hn::BitCast(
        to, hn::TruncateTo(hn::RebindToUnsigned<decltype(to)>(), hn::BitCast(bits, lanes)));
  }
}

template <class To, class From, bool kFromBool = false>
void widenOrConvert(const KernelArgs& args) {
  constexpr std::size_t kStep = std::min(kLanes<To>, kLanes<From>);
  constexpr bool kHalf = hwy::IsSpecialFloat<To>() || hwy::IsSpecialFloat<From>();
  constexpr std::size_t kUnroll = kHalf ? 1 : 4;
  forEachBlock<kUnroll * kStep, To, From>(args, [](To* out, const From* in) {
    const hn::FixedTag<From, kStep> from;
    unrolled<kUnroll>([&](std::size_t i) {
      auto lanes = hn::LoadU(from, in + i * kStep);
      if constexpr (kFromBool) lanes = hn::Min(lanes, hn::Set(from, 1));
      hn::StoreU(convertLanes<To>(lanes), hn::FixedTag<To, kStep>(), out + i * kStep);
    });
  });
}

// One whole vector of To from the low bits of the integers, or truncated floats, at `in`.
template <class To, class From>
HWY_INLINE Vector<To> loadNarrowed(const From* in) {
  if constexpr (sizeof(To) == sizeof(From)) {
    return convertLanes<To>(load(in));
  } else if constexpr (std::is_same_v<From, double> && sizeof(To) == 4) {
    return hn::Combine(Tag<To>(), convertLanes<To>(load(in + 2)), convertLanes<To>(load(in)));
  } else {
    using Wide = hwy::MakeWide<To>;
    return hn::ConcatEven(Tag<To>(), bitCast<To>(loadNarrowed<Wide>(in + kLanes<Wide>)),
                          bitCast<To>(loadNarrowed<Wide>(in)));
  }
}

template <class To, class From>
void narrowKernel(const KernelArgs& args) {
  constexpr std::size_t kUnroll = sizeof(From) <= 2 * sizeof(To) ? 2 : 1;
  forEachBlock<kUnroll * kLanes<To>, To, From>(args, [](To* out, const From* in) {
    unrolled<kUnroll>(
        [&](std::size_t i) { store(loadNarrowed<To>(in + i * kLanes<To>), out + i * kLanes<To>); });
  });
}

struct Identity {
  template <class T>
  T operator()(T value) const {
    return value;
  }
};

struct TruncateToInt64 {
  std::int64_t operator()(double value) const {
    return std::abs(value) < 0x1p63 ? static_cast<std::int64_t>(value)
                                    : std::numeric_limits<std::int64_t>::min();
  }
};

struct TruncateToUInt64 {
  std::uint64_t operator()(double value) const {
    if (!(value >= 0x1p63)) return TruncateToInt64()(value);
    return value < 0x1p64 ? static_cast<std::uint64_t>(value) : 0;
  }
};

// wasm has no vector casts between 64-bit integers and floats. These two kernels put the integer's
// bits in the significand of a float whose ulp is 1, or 2^32 for the upper half.
template <class Integer>
struct WideToDouble {
  Vector<double> operator()(Vector<std::uint64_t> bits) const {
    const Tag<std::uint64_t> d;
    constexpr bool kSigned = std::is_signed_v<Integer>;
    const auto low = hn::OddEven(bitCast<std::uint32_t>(hn::Set(Tag<double>(), 0x1p52)),
                                 bitCast<std::uint32_t>(bits));
    const auto high = hn::Xor(hn::ShiftRight<32>(bits),
                              hn::Set(d, kSigned ? 0x4530000080000000 : 0x4530000000000000));
    const auto bias = hn::Set(Tag<double>(), 0x1p84 + 0x1p52 + (kSigned ? 0x1p63 : 0));
    return (bitCast<double>(high) - bias) + bitCast<double>(low);  // only the sum rounds
  }
};

void doubleToInt64Kernel(const KernelArgs& args) {
  forEachBlock<8, std::uint64_t, double>(args, [](std::uint64_t* out, const double* in) {
    const Tag<double> d;
    Vector<double> values[4];
    auto isSmall = hn::SetMask(d, true);
    unrolled<4>([&](std::size_t i) {
      values[i] = load(in + 2 * i);
      isSmall = hn::And(isSmall, hn::Abs(values[i]) < hn::Set(d, 0x1p51));
    });
    if (!hn::AllTrue(d, isSmall)) [[unlikely]] {
#pragma clang loop unroll(disable)
      for (std::size_t i = 0; i < 8; ++i) out[i] = TruncateToInt64()(in[i]);
      return;
    }
    const auto bias = hn::Set(d, 0x1.8p52);
    unrolled<4>([&](std::size_t i) {
      store(bitCast<std::uint64_t>(hn::Trunc(values[i]) + bias) - bitCast<std::uint64_t>(bias),
            out + 2 * i);
    });
  });
}

struct NonZero {
  template <class V>
  auto operator()(V lanes) const {
    return lanes != hn::Zero(hn::DFromV<V>());
  }
};

struct HalfNonZero {
  auto operator()(Vector<std::uint16_t> bits) const { return NonZero()(bits + bits); }
};

struct ComplexNonZero {
  template <class T>
  bool operator()(std::complex<T> value) const {
    return value.real() != 0 || value.imag() != 0;
  }
};

struct RealPart {
  template <class T>
  T operator()(std::complex<T> value) const {
    return value.real();
  }
};

void copyKernel(const KernelArgs& args) {
  const std::size_t width = itemSize(args.loop->types[0]);
  if (args.isBroadcast(0)) fillItems(args.data[1], args.data[0], width, args.count);
  else if (args.data[0] != args.data[1]) copyBytes(args.data[1], args.data[0], args.count * width);
}

// Casts dtype pairs that have no direct kernel through a lossless intermediate float dtype.
void twoStepKernel(const KernelArgs& args) {
  const DType from = args.loop->types[0];
  const DType to = args.loop->types[1];
  const DType via = isComplex(from)                                     ? getComponentDType(from)
                    : isComplex(to) && from != DType::Float16           ? getComponentDType(to)
                    : from == DType::Float16 && to == DType::Complex128 ? DType::Float64
                                                                        : DType::Float32;
  constexpr std::size_t kChunk = kTileBytes / sizeof(double);
  Scratch intermediate;
  for (std::size_t done = 0; done < args.count; done += kChunk) {
    const std::size_t count = std::min(kChunk, args.count - done);
    const Loop first = getCastLoop(from, via);
    std::byte* source = args.data[0] + (args.isBroadcast(0) ? 0 : done * itemSize(from));
    first.kernel({{source, intermediate.bytes}, count, args.broadcastMask, &first});
    castItems(args.data[1] + done * itemSize(to), to, intermediate.bytes, via, count);
  }
}

template <DType kFrom>
consteval Kernel selectToBoolKernel() {
  if constexpr (isComplex(kFrom)) return scalarKernel<ComplexNonZero, std::uint8_t, Element<kFrom>>;
  else if constexpr (kFrom == DType::Float16) return predicateKernel<HalfNonZero, std::uint16_t>;
  else return predicateKernel<NonZero, Element<toUnsigned(kFrom)>>;
}

template <DType kFrom, DType kTo>
consteval Kernel selectToIntegerKernel() {
  using From = Element<kFrom>;
  using Bits = Element<toUnsigned(kTo)>;
  if constexpr (kFrom == DType::Bool) return widenOrConvert<Bits, From, true>;
  else if constexpr (isInteger(kFrom) && sizeof(From) < sizeof(Bits))
    return widenOrConvert<Bits, From>;
  else if constexpr (isInteger(kFrom)) return narrowKernel<Bits, Element<toUnsigned(kFrom)>>;
  else if constexpr (kTo == DType::UInt64) return scalarKernel<TruncateToUInt64, Bits, From>;
  else if constexpr (kTo == DType::Int64 && kFrom == DType::Float64) return doubleToInt64Kernel;
  else if constexpr (kTo == DType::Int64 || kTo == DType::UInt32)
    return scalarKernel<TruncateToInt64, Bits, From>;
  else return narrowKernel<Bits, From>;
}

template <DType kFrom, DType kTo>
consteval Kernel selectCastKernel() {
  using From = Element<kFrom>;
  using To = Element<kTo>;
  if constexpr (castIsCopy(kFrom, kTo)) {
    return copyKernel;
  } else if constexpr (kTo == DType::Bool) {
    return selectToBoolKernel<kFrom>();
  } else if constexpr (isComplex(kFrom) && isComplex(kTo)) {
    return componentwiseKernel<
        selectCastKernel<getComponentDType(kFrom), getComponentDType(kTo)>()>;
  } else if constexpr (getComponentDType(kFrom) == getComponentDType(kTo)) {
    return scalarKernel<std::conditional_t<isComplex(kFrom), RealPart, Identity>, To, From>;
  } else if constexpr (isComplex(kFrom) || isComplex(kTo) ||
                       (kFrom == DType::Float16 && kTo != DType::Float32) ||
                       (kTo == DType::Float16 && !isFloat(kFrom))) {
    return twoStepKernel;
  } else if constexpr (isInteger(kTo)) {
    return selectToIntegerKernel<kFrom, kTo>();
  } else if constexpr (kFrom == DType::Float64 && kTo == DType::Float32) {
    return narrowKernel<To, From>;
  } else if constexpr (isInteger(kFrom) && sizeof(From) == 8 && kTo == DType::Float64) {
    return mapKernel<WideToDouble<From>, double, std::uint64_t>;
  } else if constexpr (isInteger(kFrom) && sizeof(From) == 8) {
    return scalarKernel<Identity, To, From>;  // wasm has no vector form
  } else {
    return widenOrConvert<Lane<kTo>, Lane<kFrom>, kFrom == DType::Bool>;
  }
}

constexpr auto kCastKernels = [] {
  std::array<std::array<Kernel, kDTypeCount>, kDTypeCount> table{};
  forEachDType<kAllDTypes>([&]<DType kFrom>() {
    forEachDType<kAllDTypes>([&]<DType kTo>() {
      table[static_cast<std::size_t>(kFrom)][static_cast<std::size_t>(kTo)] =
          selectCastKernel<kFrom, kTo>();
    });
  });
  return table;
}();

}  // namespace

Loop getCastLoop(DType from, DType to) {
  return {kCastKernels[static_cast<std::size_t>(from)][static_cast<std::size_t>(to)],
          1,
          1,
          {from, to},
          Operation::Cast};
}

void castItems(std::byte* target, DType to, const std::byte* source, DType from,
               std::size_t count) {
  const Loop loop = getCastLoop(from, to);
  loop.kernel({{const_cast<std::byte*>(source), target}, count, 0, &loop});
}

void throughFloat32(const KernelArgs& args) {
  constexpr std::size_t kChunk = kTileBytes / sizeof(float);
  const Loop& loop = *args.loop;
  std::array<Scratch, kMaxOperands> widened;
  for (std::size_t done = 0; done < args.count; done += kChunk) {
    KernelArgs chunk = args;
    chunk.count = std::min(kChunk, args.count - done);
    const auto getOperandData = [&](int i) {
      return args.data[i] + (args.isBroadcast(i) ? 0 : done * itemSize(loop.types[i]));
    };
    for (int i = 0; i < loop.operands(); ++i) {
      const bool half = loop.types[i] == DType::Float16;
      chunk.data[i] = half ? widened[i].bytes : getOperandData(i);
      if (!half || i >= loop.inputs) continue;
      castItems(chunk.data[i], DType::Float32, getOperandData(i), DType::Float16,
                args.isBroadcast(i) ? kPaddingBytes / sizeof(float) : chunk.count);
    }
    loop.inner(chunk);
    for (int i = loop.inputs; i < loop.operands(); ++i) {
      if (loop.types[i] != DType::Float16) continue;
      castItems(getOperandData(i), DType::Float16, chunk.data[i], DType::Float32, chunk.count);
    }
  }
}

}  // namespace numlane
