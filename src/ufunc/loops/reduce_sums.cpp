#include <limits>

#include "core/element.h"
#include "ufunc/loops/reduce_kernels.h"
#include "ufunc/loops/reduce_simd.h"

namespace numlane {
namespace {

// A sum of `Term::evaluate(item, center)`.
template <class Term>
struct Summing {
  template <class V>
  static V step(V accumulators, V items, V centers) {
    return accumulators + Term::evaluate(items, centers);
  }
};

struct Item : Summing<Item> {
  template <class V>
  static V evaluate(V items, V /*centers*/) {
    return items;
  }
};

struct Deviation : Summing<Deviation> {
  template <class V>
  static V evaluate(V items, V centers) {
    return (items - centers) * (items - centers);
  }
};

template <class Term>
struct SkipNan : Summing<SkipNan<Term>> {
  template <class V>
  static V evaluate(V items, V centers) {
    return hn::IfThenElseZero(hn::Eq(items, items), Term::evaluate(items, centers));
  }
};

// NumPy's pairwise sum, with the same order of additions. Lengths count components, of which an
// item has kParts, and a sum is held in the first kParts lanes.
template <class Term, class T, std::size_t kParts>
class Pairwise {
 public:
  static void sumRows(const Block& block) {
    const std::size_t length = block.length * kParts;
    const auto addRows = [&](auto sumRow) __attribute__((always_inline)) {
      forEachRow<T, T>(block, kParts, [&](T* accumulator, const T* items, const T* center) {
        const V sum = sumRow(items, hn::Broadcast<0>(loadFirst<1>(center)));
        storeFirst<kParts>(loadFirst<kParts>(accumulator) + sum, accumulator);
      });
    };
    if (length >= kPartialSumCount && length < 2 * kPartialSumCount) {
      return addRows([&](const T* x, V center) {
        return addTail(PartialSums(x, center).total(), x + kPartialSumCount,
                       length - kPartialSumCount, center);
      });
    }
    if (length >= kPartialSumCount)
      return addRows([&](const T* x, V center) { return sumRange(x, length, center); });
    addRows([&](const T* x, V center) {
      return addTail(Term::evaluate(loadFirst<kParts>(x), center), x + kParts, length - kParts,
                     center);
    });
  }

 private:
  using V = Vector<T>;
  static constexpr std::size_t kPartialSumCount = 8;
  static constexpr std::size_t kLeaf = 128;
  static constexpr std::size_t kVectors = kPartialSumCount / kLanes<T>;
  static constexpr std::size_t kItemBytes = kParts * sizeof(T);

  // The sums of neighboring items, first those of `a` and then those of `b`.
  static HWY_INLINE V addNeighbors(V a, V b) {
    if constexpr (kItemBytes == 16) {
      return a + b;
    } else {
      using ItemBits = hwy::UnsignedFromSize<kItemBytes>;
      return bitCast<T>(
                 hn::ConcatEven(Tag<ItemBits>(), bitCast<ItemBits>(b), bitCast<ItemBits>(a))) +
             bitCast<T>(hn::ConcatOdd(Tag<ItemBits>(), bitCast<ItemBits>(b), bitCast<ItemBits>(a)));
    }
  }

  // Eight running sums.
  struct PartialSums {
    HWY_INLINE PartialSums(const T* x, V center) {
      unrolled<kVectors>(
          [&](std::size_t i) { sums[i] = Term::evaluate(load(x + i * kLanes<T>), center); });
    }
    HWY_INLINE void add(const T* x, V center) {
      unrolled<kVectors>(
          [&](std::size_t i) { sums[i] += Term::evaluate(load(x + i * kLanes<T>), center); });
    }
    [[nodiscard]] HWY_INLINE V total() const {
      V sum = addNeighbors(sums[0], sums[1]);
      if constexpr (kVectors == 4) sum = addNeighbors(sum, addNeighbors(sums[2], sums[3]));
      if constexpr (kItemBytes <= 8) sum = addNeighbors(sum, sum);
      if constexpr (kItemBytes <= 4) sum = addNeighbors(sum, sum);
      return sum;
    }

    V sums[kVectors];
  };

  static HWY_INLINE V addTail(V sum, const T* x, std::size_t length, V center) {
#pragma clang loop unroll(full)
    for (std::size_t i = 0; i < kPartialSumCount - kParts; i += kParts) {
      if (i == length) break;
      sum += Term::evaluate(loadFirst<kParts>(x + i), center);
    }
    return sum;
  }

  [[gnu::noinline]] static V sumRange(const T* x, std::size_t length, V center) {
    const std::size_t half = length <= kLeaf ? 0 : length / 2 - length / 2 % kPartialSumCount;
    if (length - half > kLeaf)
      return sumRange(x, half, center) + sumRange(x + half, length - half, center);
    // Two leaves advance together, to hide the latency of the additions.
    const T* const end = x + length;
    const T* next = x + half + kPartialSumCount;
    PartialSums last(x + half, center);
    V sum = hn::Set(Tag<T>(), T{-0.0});
    if (half != 0) {
      PartialSums first(x, center);
#pragma clang loop unroll(disable)
      for (const T* firstNext = x + kPartialSumCount; firstNext != x + half;
           firstNext += kPartialSumCount, next += kPartialSumCount) {
        first.add(firstNext, center);
        last.add(next, center);
      }
      sum = first.total();
    }
#pragma clang loop unroll(disable)
    for (; next != end - length % kPartialSumCount; next += kPartialSumCount)
      last.add(next, center);
    return sum + addTail(last.total(), next, length % kPartialSumCount, center);
  }
};

template <class Term, DType kDType>
constexpr ReduceKernels makePairwiseKernels() {
  using T = Element<getComponentDType(kDType)>;
  constexpr std::size_t kParts = isComplex(kDType) ? 2 : 1;
  ReduceKernels kernels{.reduceRows = Pairwise<Term, T, kParts>::sumRows,
                        .reduceColumns = reduceColumnsKernel<Term, T>,
                        .merge = reduceColumnsKernel<Item, T>,
                        .item = kDType,
                        .accumulator = kDType,
                        .grouping = ReduceKernels::Grouping::Pairwise,
                        .identity = toBits(T{-0.0})};
  if constexpr (isComplex(kDType))
    kernels.reduceColumns = kernels.merge = reduceComplexColumns<reduceColumnsKernel<Item, T>>;
  return kernels;
}

template <class Term, DType kDType>
constexpr ReduceKernels kPairwise = makePairwiseKernels<Term, kDType>();

template <class Term>
const ReduceKernels& getRealPairwiseKernels(DType dtype) {
  return dtype == DType::Float32 ? kPairwise<Term, DType::Float32>
                                 : kPairwise<Term, DType::Float64>;
}

struct WrappingSum : Item {
  static constexpr bool kStepsByMerging = true;
  template <class T>
  static constexpr T kIdentity = 0;
  template <class T>
  static constexpr T kIgnored = 0;
  template <class V>
  static V merge(V a, V b) {
    return a + b;
  }
};

// The counts are integers, carried in the lanes of floats.
struct NonNanCount {
  template <class T>
  static constexpr T kIdentity = 0;
  template <class T>
  static constexpr T kIgnored = std::numeric_limits<T>::quiet_NaN();
  template <class V, class T = hn::TFromV<V>, class Count = hwy::MakeUnsigned<T>>
  static V step(V accumulators, V items, V /*centers*/) {
    return bitCast<T>(bitCast<Count>(accumulators) -
                      bitCast<Count>(hn::VecFromMask(Tag<T>(), hn::Eq(items, items))));
  }
  template <class V, class T = hn::TFromV<V>, class Count = hwy::MakeUnsigned<T>>
  static V merge(V a, V b) {
    return bitCast<T>(bitCast<Count>(a) + bitCast<Count>(b));
  }
};

template <class T>
constexpr ReduceKernels kNonNanCount = [] {
  ReduceKernels kernels = makeRegroupingKernels<NonNanCount, T>(dtypeOf<T>());
  kernels.accumulator = getDTypeOfWidth(sizeof(T));
  kernels.merge = reduceColumnsKernel<WrappingSum, hwy::MakeUnsigned<T>>;
  return kernels;
}();

// Sums of narrow integers into 64 bits. They run in lanes of twice the width while those cannot
// overflow, so the items are never copied.
template <DType kDType>
class Widening {
 public:
  static void sumRows(const Block& block) {
    constexpr std::size_t kSafeItems = (sizeof(T) == 1 ? 124 : 1U << 14U) * kLanes<T>;
    const std::size_t length = block.length;
    forEachRow<std::uint64_t, T>(
        block, 1, [&](std::uint64_t* accumulator, const T* x, const auto*) {
          auto sum = hn::Zero(Tag<std::uint64_t>());
          for (std::size_t done = 0; done < length; done += kSafeItems)
            sum += sumTo64Bits(sumRun(x + done, std::min(kSafeItems, length - done)));
          *accumulator += hn::ReduceSum(Tag<std::uint64_t>(), sum);
        });
  }

  static void sumColumns(const Block& block) {
    constexpr std::size_t kBand = 64;
    auto* const accumulators = reinterpret_cast<std::uint64_t*>(block.accumulators);
    const std::ptrdiff_t rowStride = block.rowStride;
    for (std::size_t first = 0; first < block.rows; first += kBand) {
      const std::size_t rows = std::min(kBand, block.rows - first);
      const std::byte* band = block.items + static_cast<std::ptrdiff_t>(first) * rowStride;
      for (std::size_t column = 0; column < block.length; column += kLanes<T>) {
        const auto inRow = hn::FirstN(Tag<T>(), std::min(block.length - column, kLanes<T>));
        auto low = hn::Zero(Tag<Wide>());
        auto high = low;
        const std::byte* row = band + column * sizeof(T);
#pragma clang loop unroll_count(2)
        for (std::size_t remaining = rows; remaining > 0; --remaining, row += rowStride) {
          const auto items = hn::IfThenElseZero(inRow, read(reinterpret_cast<const T*>(row)));
          low += hn::PromoteLowerTo(Tag<Wide>(), items);
          high += hn::PromoteUpperTo(Tag<Wide>(), items);
        }
        addWidened(accumulators + column, low);
        addWidened(accumulators + column + kLanes<Wide>, high);
      }
    }
  }

 private:
  using T = Element<kDType>;
  using Wide = hwy::MakeWide<T>;

  static HWY_INLINE Vector<T> read(const T* items) {
    if constexpr (kDType == DType::Bool) return hn::Min(load(items), hn::Set(Tag<T>(), 1));
    else return load(items);
  }

  static HWY_INLINE Vector<Wide> sumRun(const T* x, std::size_t length) {
    const auto pairs = [&](std::size_t i) { return hn::SumsOf2(read(x + i * kLanes<T>)); };
    auto sum = hn::Zero(Tag<Wide>());
#pragma clang loop unroll(disable)
    for (; length >= 4 * kLanes<T>; length -= 4 * kLanes<T>, x += 4 * kLanes<T>)
      sum += (pairs(0) + pairs(1)) + (pairs(2) + pairs(3));
#pragma clang loop unroll(disable)
    for (; length >= kLanes<T>; length -= kLanes<T>, x += kLanes<T>) sum += pairs(0);
    return sum + hn::SumsOf2(hn::IfThenElseZero(hn::FirstN(Tag<T>(), length), read(x)));
  }

  template <class V>
  static HWY_INLINE Vector<std::uint64_t> sumTo64Bits(V sums) {
    if constexpr (sizeof(hn::TFromV<V>) == 8) return bitCast<std::uint64_t>(sums);
    else return sumTo64Bits(hn::SumsOf2(sums));
  }

  template <class V, class Lane = hn::TFromV<V>>
  static HWY_INLINE void addWidened(std::uint64_t* accumulators, V sums) {
    if constexpr (sizeof(Lane) == 8) {
      store(load(accumulators) + bitCast<std::uint64_t>(sums), accumulators);
    } else {
      const Tag<hwy::MakeWide<Lane>> wider;
      addWidened(accumulators, hn::PromoteLowerTo(wider, sums));
      addWidened(accumulators + kLanes<Lane> / 2, hn::PromoteUpperTo(wider, sums));
    }
  }
};

template <DType kDType>
constexpr ReduceKernels kWideSum = makeRegroupingKernels<WrappingSum, std::uint64_t>(kDType);

template <DType kDType>
constexpr ReduceKernels kWidening = [] {
  ReduceKernels kernels = kWideSum<DType::UInt64>;
  kernels.reduceRows = Widening<kDType>::sumRows;
  kernels.reduceColumns = Widening<kDType>::sumColumns;
  kernels.item = kDType;
  return kernels;
}();

struct Product {
  template <class V>
  static V step(V accumulators, V items, V /*centers*/) {
    return accumulators * items;
  }
};

// In order, as NumPy's: regrouping could overflow where it does not.
template <class T>
void multiplyRows(const Block& block) {
  const std::size_t length = block.length;
  forEachRow<T, T>(block, 1, [&](T* accumulator, const T* items, const T* /*center*/) {
    T product = *accumulator;
    for (std::size_t i = 0; i < length; ++i) product *= hn::GetLane(loadFirst<1>(items + i));
    *accumulator = product;
  });
}

template <class T>
constexpr ReduceKernels kProduct{.reduceRows = multiplyRows<T>,
                                 .reduceColumns = reduceColumnsKernel<Product, T>,
                                 .item = dtypeOf<T>(),
                                 .accumulator = dtypeOf<T>(),
                                 .shortRow = 64};

}  // namespace

const ReduceKernels* findSumKernels(DType operandDType, DType resultDType) {
  constexpr DTypeSet kNarrow = setOf(DType::Int64) - 1;
  switch (resultDType) {
    case DType::Bool: return findMaximumKernels(operandDType, resultDType);
    case DType::Int64:
    case DType::UInt64:
      if (!contains(kNarrow, operandDType))
        return isSigned(resultDType) ? &kWideSum<DType::Int64> : &kWideSum<DType::UInt64>;
      return withDType<kNarrow>(operandDType, []<DType kDType>() { return &kWidening<kDType>; });
    case DType::Float32:
    case DType::Float64: return &getRealPairwiseKernels<Item>(resultDType);
    case DType::Complex64: return &kPairwise<Item, DType::Complex64>;
    case DType::Complex128: return &kPairwise<Item, DType::Complex128>;
    default: return nullptr;
  }
}

const ReduceKernels* findProductKernels(DType operandDType, DType resultDType) {
  if (resultDType == DType::Bool) return findMinimumKernels(operandDType, resultDType);
  if (resultDType == DType::Float32) return &kProduct<float>;
  return resultDType == DType::Float64 ? &kProduct<double> : nullptr;
}

const ReduceKernels& getNansumKernels(DType dtype) {
  return getRealPairwiseKernels<SkipNan<Item>>(dtype);
}

const ReduceKernels& getDeviationKernels(DType dtype, bool skipsNan) {
  return skipsNan ? getRealPairwiseKernels<SkipNan<Deviation>>(dtype)
                  : getRealPairwiseKernels<Deviation>(dtype);
}

const ReduceKernels& getNonNanCountKernels(DType dtype) {
  return dtype == DType::Float32 ? kNonNanCount<float> : kNonNanCount<double>;
}

}  // namespace numlane
