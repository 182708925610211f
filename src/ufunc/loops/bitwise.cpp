#include "ufunc/loops/bitwise.h"

#include "ufunc/loops/lanes.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

using Bytes = Vector<std::uint8_t>;

struct Not {
  Bytes operator()(Bytes x) const { return hn::Not(x); }
};

struct And {
  Bytes operator()(Bytes a, Bytes b) const { return hn::And(a, b); }
};

struct Or {
  Bytes operator()(Bytes a, Bytes b) const { return hn::Or(a, b); }
};

struct Xor {
  Bytes operator()(Bytes a, Bytes b) const { return hn::Xor(a, b); }
};

// One kernel of bytes serves integers of every width.
template <class BoolOp, class ByteOp, int kInputs>
consteval auto bitRows() {
  return join(vectorRows<BoolOp, kInputs, kBool>(), rows<kIntegers>([]<DType kDType>() consteval {
                constexpr Kernel kKernel =
                    vectorRows<ByteOp, kInputs, setOf(DType::UInt8)>()[0].kernel;
                return row(componentwiseKernel<kKernel, itemSize(kDType)>, kInputs, kDType, kDType);
              }));
}

enum class Direction : std::uint8_t { Left, Right };

// A count that is negative, or the width or more, shifts every bit out.
template <Direction kDirection, class T>
void shiftKernel(const KernelArgs& args) {
  using Bits = std::make_unsigned_t<T>;
  static constexpr Bits kMaxShift = 8 * sizeof(T) - 1;
  const auto clampCount = [](T count) {
    return static_cast<int>(std::min(Bits(count), kMaxShift));
  };
  const auto keepsBits = [](T count) { return std::is_signed_v<T> || Bits(count) <= kMaxShift; };
  const auto shift = [](Vector<T> x, int count) {
    return kDirection == Direction::Left ? hn::ShiftLeftSame(x, count)
                                         : hn::ShiftRightSame(x, count);
  };
  if (!args.isBroadcast(1)) {
    if constexpr (sizeof(T) == 4 && kDirection == Direction::Left) {
      // A count in the exponent of the float -1 gives minus its power of two, which always fits.
      return mapWith<2, T, T, T>(args, [](Vector<T> x, Vector<T> counts) {
        const auto clamped = hn::Min(counts, constant<kMaxShift>(x));
        const auto power = bitCast<float>(hn::ShiftLeft<23>(clamped) + constant<0xbf800000>(x));
        const auto negated = bitCast<T>(hn::ConvertInRangeTo(Tag<std::int32_t>(), power));
        return hn::IfThenElseZero(clamped == counts, x * (splatLike(x, 0) - negated));
      });
    } else if constexpr (sizeof(T) >= 4) {
      return forEachBlock<1, T, T, T>(args, [&](T* out, const T* x, const T* count) {
        const auto shifted = static_cast<T>(
            kDirection == Direction::Left ? *x << clampCount(*count) : *x >> clampCount(*count));
        *out = keepsBits(*count) ? shifted : T{0};
      });
    } else {
      // One shift for each bit of the counts.
      return mapWith<1, T, T, T>(args, [&](Vector<T> x, Vector<T> rawCount) {
        const auto counts =
            bitCast<T>(hn::Min(bitCast<Bits>(rawCount), hn::Set(Tag<Bits>(), kMaxShift)));
        unrolled<std::bit_width(kMaxShift)>([&](std::size_t bit) {
          const auto isSet = hn::TestBit(counts, hn::Set(Tag<T>(), static_cast<T>(1U << bit)));
          x = hn::IfThenElse(isSet, shift(x, 1 << bit), x);
        });
        return std::is_signed_v<T> ? x : hn::IfThenElseZero(counts == rawCount, x);
      });
    }
  }
  // wasm shifts all lanes by one count.
  const T rawCount = *reinterpret_cast<const T*>(args.data[1]);
  const int count = clampCount(rawCount);
  const auto keepMask = hn::Set(Tag<T>(), static_cast<T>(keepsBits(rawCount) ? -1 : 0));
  mapWith<4, T, T, T>(
      args, [&](Vector<T> x, Vector<T> /*counts*/) { return hn::And(keepMask, shift(x, count)); });
}

template <Direction kDirection>
consteval auto shiftRows() {
  return rows<kIntegers>([]<DType kDType>() consteval {
    using T = Element<kDirection == Direction::Left ? toUnsigned(kDType) : kDType>;
    return row(shiftKernel<kDirection, T>, 2, kDType, kDType);
  });
}

template <class T>
void countBitsKernel(const KernelArgs& args) {
  if constexpr (sizeof(T) == 1) {
    mapWith<4, std::uint8_t, T>(args,
                                [](Vector<T> x) { return hn::PopulationCount(getMagnitude(x)); });
  } else {
    forEachBlock<8, std::uint8_t, T>(args, [](std::uint8_t* out, const T* in) {
      unrolled<8>([&](std::size_t i) {
        out[i] = static_cast<std::uint8_t>(std::popcount(getMagnitude(in[i])));
      });
    });
  }
}

constexpr auto kInvertLoops = withOperation(Operation::Invert, bitRows<LogicalNot, Not, 1>());
constexpr auto kAndLoops = withOperation(Operation::BitwiseAnd, bitRows<LogicalAnd, And, 2>());
constexpr auto kOrLoops = withOperation(Operation::BitwiseOr, bitRows<LogicalOr, Or, 2>());
constexpr auto kXorLoops = withOperation(Operation::BitwiseXor, bitRows<LogicalXor, Xor, 2>());
constexpr auto kLeftShiftLoops = withOperation(Operation::LeftShift, shiftRows<Direction::Left>());
constexpr auto kRightShiftLoops =
    withOperation(Operation::RightShift, shiftRows<Direction::Right>());
constexpr auto kCountLoops = rows<kIntegers>([]<DType kDType>() consteval {
  return row(countBitsKernel<Element<kDType>>, 1, kDType, DType::UInt8);
});

}  // namespace

const Ufunc invert{"invert",
                   "Flips every bit of integers, and negates booleans.",
                   kInvertLoops,
                   {.aliases = "bitwise_invert bitwise_not"}};
const Ufunc bitwiseAnd{"bitwise_and",
                       "x1 & x2, for integers and booleans.",
                       kAndLoops,
                       {.reduction = {.identity = -1, .reorderable = true}}};
const Ufunc bitwiseOr{"bitwise_or",
                      "x1 | x2, for integers and booleans.",
                      kOrLoops,
                      {.reduction = {.identity = 0, .reorderable = true}}};
const Ufunc bitwiseXor{"bitwise_xor",
                       "x1 ^ x2, for integers and booleans.",
                       kXorLoops,
                       {.reduction = {.identity = 0, .reorderable = true}}};
const Ufunc leftShift{"left_shift",
                      "Shifts the bits of x1 left by x2.",
                      kLeftShiftLoops,
                      {.aliases = "bitwise_left_shift"}};
const Ufunc rightShift{"right_shift",
                       "Shifts the bits of x1 right by x2, keeping the sign.",
                       kRightShiftLoops,
                       {.aliases = "bitwise_right_shift"}};
const Ufunc bitwiseCount{"bitwise_count", "Counts the 1 bits in each element's magnitude.",
                         kCountLoops};

}  // namespace numlane
