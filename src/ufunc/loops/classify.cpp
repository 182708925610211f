#include "ufunc/loops/classify.h"

#include <limits>

#include "ufunc/loops/lanes.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

template <class V>
V infinityLike(V model) {
  return splatLike(model, std::numeric_limits<hn::TFromV<V>>::infinity());
}

struct IsNan {
  template <class V>
  auto operator()(V x) const {
    return x != x;
  }
  template <class T>
  bool operator()(std::complex<T> z) const {
    return hasNan(z);
  }
};

struct IsInf {
  template <class V>
  auto operator()(V x) const {
    return hn::Abs(x) == infinityLike(x);
  }
  template <class T>
  bool operator()(std::complex<T> z) const {
    return std::isinf(z.real()) || std::isinf(z.imag());
  }
};

struct IsFinite {
  template <class V>
  auto operator()(V x) const {
    return hn::Abs(x) < infinityLike(x);
  }
  template <class T>
  bool operator()(std::complex<T> z) const {
    return std::isfinite(z.real()) && std::isfinite(z.imag());
  }
};

struct SignBit {
  template <class V>
  auto operator()(V x) const {
    const auto bits = bitCast<hwy::MakeSigned<hn::TFromV<V>>>(x);
    return hn::RebindMask(hn::DFromV<V>(), bits < splatLike(bits, 0));
  }
};

template <bool kValue>
void constantKernel(const KernelArgs& args) {
  constexpr std::byte kItem{kValue};
  fillItems(args.data[1], &kItem, 1, args.count);
}

template <class Test, bool kIntegerResult>
consteval auto testRows() {
  return join(rows<kBool | kIntegers>([]<DType kDType>() consteval {
                return row(constantKernel<kIntegerResult>, 1, kDType, DType::Bool);
              }),
              predicateRows<Test, 1, kFloats>(), scalarRows<Test, 1, kComplexes>());
}

constexpr auto kIsNanLoops = withOperation(Operation::IsNan, testRows<IsNan, false>());
constexpr auto kIsInfLoops = testRows<IsInf, false>();
constexpr auto kIsFiniteLoops = withOperation(Operation::IsFinite, testRows<IsFinite, true>());
constexpr auto kSignBitLoops = predicateRows<SignBit, 1, kFloats>();

}  // namespace

const Ufunc isNan{"isnan", "Tests each element for NaN.", kIsNanLoops};
const Ufunc isInf{"isinf", "Tests each element for an infinity of either sign.", kIsInfLoops};
const Ufunc isFinite{"isfinite", "Tests that each element is neither infinite nor NaN.",
                     kIsFiniteLoops};
const Ufunc signBit{"signbit", "Tests whether each element's sign bit is set, as that of -0 is.",
                    kSignBitLoops};

}  // namespace numlane
