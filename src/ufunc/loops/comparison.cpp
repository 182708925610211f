#include "ufunc/loops/comparison.h"

#include "core/promotion.h"
#include "ufunc/loops/lanes.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

template <class Relation>
struct CompareBits {
  static constexpr bool kIgnoresSign = true;
  template <class V>
  auto operator()(V a, V b) const {
    return Relation()(a, b);
  }
};

template <class Relation>
constexpr bool kIsEquality = Relation()(0, 1) == Relation()(1, 0);

template <class Relation>
struct CompareBools {
  auto operator()(Vector<std::uint8_t> a, Vector<std::uint8_t> b) const {
    return Relation()(NormalizeBool()(a), NormalizeBool()(b));
  }
};

template <class Relation>
struct CompareMixedSigns {
  bool operator()(std::int64_t a, std::uint64_t b) const {
    return a < 0 ? Relation()(0, 1) : Relation()(static_cast<std::uint64_t>(a), b);
  }
  bool operator()(std::uint64_t a, std::int64_t b) const {
    return b < 0 ? Relation()(1, 0) : Relation()(a, static_cast<std::uint64_t>(b));
  }
};

template <class Relation, class A, class B>
consteval std::array<Loop, 1> mixedSignRow() {
  return {{{scalarKernel<CompareMixedSigns<Relation>, bool, A, B>,
            2,
            1,
            {dtypeOf<A>(), dtypeOf<B>(), DType::Bool}}}};
}

template <class Relation>
consteval auto comparisonRows() {
  using Lanes = std::conditional_t<kIsEquality<Relation>, CompareBits<Relation>, Compare<Relation>>;
  return join(predicateRows<CompareBools<Relation>, 2, kBool>(),
              predicateRows<Lanes, 2, kIntegers>(),
              mixedSignRow<Relation, std::int64_t, std::uint64_t>(),
              mixedSignRow<Relation, std::uint64_t, std::int64_t>(),
              predicateRows<Lanes, 2, kFloats>(), scalarRows<Compare<Relation>, 2, kComplexes>());
}

// a > b is b < a, so it needs no kernels of its own.
template <Loop kLoop>
consteval void swapRowInputs(Loop& row) {
  std::swap(row.types[0], row.types[1]);
  if constexpr (kLoop.types[0] == DType::Float16) row.inner = swappedKernel<kLoop.inner>;
  else row.kernel = swappedKernel<kLoop.kernel>;
}

template <const auto& kTable, std::size_t... kRow>
consteval auto swapTableInputs(std::index_sequence<kRow...> /*rows*/) {
  auto swapped = kTable;
  (swapRowInputs<kTable[kRow]>(swapped[kRow]), ...);
  return swapped;
}

template <const auto& kTable>
constexpr auto kSwapped = swapTableInputs<kTable>(std::make_index_sequence<kTable.size()>());

// An integer that the array's dtype cannot hold is still compared with it, exactly.
void widenOutOfRangeScalars(std::span<DType> types, Arrays inputs) {
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Array& input = *inputs[i];
    if (!isWeak(input) || !isInteger(types[i]) || fits(input, types[i])) continue;
    if (inputs[1 - i]->dtype() == DType::Bool) continue;  // NumPy overflows there
    types[i] = isWhole(input) ? DType::Int64 : input.dtype();
  }
}

constexpr auto kEqualLoops = withOperation(Operation::Equal, comparisonRows<std::equal_to<>>());
constexpr auto kNotEqualLoops =
    withOperation(Operation::NotEqual, comparisonRows<std::not_equal_to<>>());
constexpr auto kLessLoops = withOperation(Operation::Less, comparisonRows<std::less<>>());
constexpr auto kLessEqualLoops =
    withOperation(Operation::LessEqual, comparisonRows<std::less_equal<>>());
constexpr auto kGreaterLoops = withOperation(Operation::Greater, kSwapped<kLessLoops>);
constexpr auto kGreaterEqualLoops =
    withOperation(Operation::GreaterEqual, kSwapped<kLessEqualLoops>);
constexpr UfuncRules kRules{.adjustTypes = widenOutOfRangeScalars};

}  // namespace

const Ufunc equal{"equal", "Tests x1 == x2, element by element.", kEqualLoops, kRules};
const Ufunc notEqual{"not_equal", "Tests x1 != x2, element by element.", kNotEqualLoops, kRules};
const Ufunc less{"less", "Tests x1 < x2, element by element.", kLessLoops, kRules};
const Ufunc lessEqual{"less_equal", "Tests x1 <= x2, element by element.", kLessEqualLoops, kRules};
const Ufunc greater{"greater", "Tests x1 > x2, element by element.", kGreaterLoops, kRules};
const Ufunc greaterEqual{"greater_equal", "Tests x1 >= x2, element by element.", kGreaterEqualLoops,
                         kRules};

}  // namespace numlane
