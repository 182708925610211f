#include "ufunc/loops/arithmetic.h"

#include "ufunc/loops/complex_arithmetic.h"
#include "ufunc/loops/lanes.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

struct Add {
  static constexpr bool kIgnoresSign = true;
  template <class V>
  V operator()(V a, V b) const {
    return a + b;
  }
};

struct Subtract {
  static constexpr bool kIgnoresSign = true;
  template <class V>
  V operator()(V a, V b) const {
    return a - b;
  }
};

struct Multiply {
  static constexpr bool kIgnoresSign = true;
  template <class V>
  V operator()(V a, V b) const {
    return a * b;
  }
};

// Scalar code is faster than the vector emulation of 64-bit products.
template <class... In>
void wideProductKernel(const KernelArgs& args) {
  forEachBlock<8, std::uint64_t, In...>(args, [](std::uint64_t* out, const In*... in) {
    unrolled<8>([&](std::size_t i) {
      const std::array factors{in[i]...};
      out[i] = factors.front() * factors.back();
    });
  });
}

// With one input, Op squares it.
template <class Op, class... In>
consteval auto productRows() {
  return rows<kReals>([]<DType kDType>() consteval {
    if constexpr (toUnsigned(kDType) == DType::UInt64)
      return row(wideProductKernel<In...>, sizeof...(In), kDType, kDType);
    else return vectorRows<Op, sizeof...(In), setOf(kDType)>()[0];
  });
}

struct Divide {
  template <class V>
  V operator()(V a, V b) const {
    return a / b;
  }
};

template <class Product>
struct Square {
  static constexpr bool kIgnoresSign = true;
  template <class V>
  V operator()(V x) const {
    return Product()(x, x);
  }
};

struct Reciprocal {
  template <class V>
  V operator()(V x) const {
    return constant<1>(x) / x;
  }
};

// NumPy truncates 1.0 / x, so 0 gives whatever infinity is cast to.
struct IntegerReciprocal {
  template <class T>
  T operator()(T x) const {
    if (x == 0) return sizeof(T) >= 4 ? std::numeric_limits<T>::min() : 0;
    return x == 1 || std::cmp_equal(x, -1) ? x : 0;
  }
};

struct Negate {
  static constexpr bool kIgnoresSign = true;
  template <class V>
  V operator()(V x) const {
    if constexpr (hwy::IsFloat<hn::TFromV<V>>()) return hn::Neg(x);
    else return splatLike(x, 0) - x;
  }
};

struct Absolute {
  template <class V>
  V operator()(V x) const {
    return hn::Abs(x);
  }
};

struct Sign {
  template <class V>
  V operator()(V x) const {
    using T = hn::TFromV<V>;
    const V zero = splatLike(x, 0);
    const V one = constant<1>(x);
    if constexpr (hwy::IsFloat<T>())
      return hn::IfThenElse(x == x, hn::IfThenElseZero(x != zero, hn::CopySignToAbs(one, x)), x);
    else if constexpr (hwy::IsSigned<T>())
      return hn::VecFromMask(Tag<T>(), x < zero) - hn::VecFromMask(Tag<T>(), x > zero);
    else return hn::IfThenZeroElse(x == zero, one);
  }
};

void rejectBooleanDifference(std::span<DType> types, Arrays /*inputs*/) {
  if (types.front() != DType::Bool || types.back() != DType::Bool) return;
  fail(ErrorKind::Type, "{} must be numeric, but got bool; use np.{}, or convert with astype",
       types.size() == 1 ? "x" : "x1 or x2", types.size() == 1 ? "logical_not" : "logical_xor");
}

void divideIntegersAsFloat64(std::span<DType> types, Arrays /*inputs*/) {
  if (!isInexact(types[0]) && !isInexact(types[1])) std::ranges::fill(types, DType::Float64);
}

consteval auto modulusRows() {
  return std::array{row(modulusKernel<float>, 1, DType::Complex64, DType::Float32),
                    row(modulusKernel<double>, 1, DType::Complex128, DType::Float64)};
}

// Signed and unsigned dtypes alternate, so the rows of two kinds of kernel have to as well.
consteval auto absoluteIntegerRows() {
  return rows<kIntegers>([]<DType kDType>() consteval {
    if constexpr (isSigned(kDType)) return vectorRows<Absolute, 1, setOf(kDType)>()[0];
    else return unchangedRows<setOf(kDType)>()[0];
  });
}

constexpr auto kAddLoops = withOperation(
    Operation::Add, join(vectorRows<LogicalOr, 2, kBool>(), vectorRows<Add, 2, kNumbers>()));
constexpr auto kSubtractLoops =
    withOperation(Operation::Subtract, vectorRows<Subtract, 2, kNumbers>());
constexpr auto kMultiplyLoops =
    withOperation(Operation::Multiply, join(vectorRows<LogicalAnd, 2, kBool>(),
                                            productRows<Multiply, std::uint64_t, std::uint64_t>(),
                                            vectorRows<ComplexMultiply, 2, kComplexes>()));
constexpr auto kDivideLoops = withOperation(
    Operation::Divide,
    join(vectorRows<Divide, 2, kFloats>(), scalarRows<ComplexDivide, 2, kComplexes>()));
constexpr auto kReciprocalLoops =
    withOperation(Operation::Reciprocal, join(scalarRows<IntegerReciprocal, 1, kIntegers>(),
                                              vectorRows<Reciprocal, 1, kFloats>(),
                                              scalarRows<ComplexReciprocal, 1, kComplexes>()));
constexpr auto kSquareLoops =
    withOperation(Operation::Square, join(productRows<Square<Multiply>, std::uint64_t>(),
                                          vectorRows<Square<ComplexMultiply>, 1, kComplexes>()));
constexpr auto kNegativeLoops =
    withOperation(Operation::Negative, vectorRows<Negate, 1, kNumbers>());
constexpr auto kPositiveLoops = withOperation(Operation::Positive, unchangedRows<kNumbers>());
constexpr auto kConjugateLoops = withOperation(
    Operation::Conjugate, join(unchangedRows<kReals>(), vectorRows<Conjugate, 1, kComplexes>()));
constexpr auto kFabsLoops = withOperation(Operation::Absolute, vectorRows<Absolute, 1, kFloats>());
constexpr auto kAbsoluteLoops = withOperation(
    Operation::Absolute,
    join(vectorRows<NormalizeBool, 1, kBool>(), absoluteIntegerRows(), kFabsLoops, modulusRows()));
constexpr auto kSignLoops =
    join(vectorRows<Sign, 1, kReals>(), scalarRows<ComplexSign, 1, kComplexes>());

}  // namespace

const Ufunc add{"add",
                "Adds x1 and x2, element by element.",
                kAddLoops,
                {.wholeNumbers = WholeNumbers::AsFloatsExceptBesideInt64,
                 .reduction = {.identity = 0,
                               .reorderable = true,
                               .widens = true,
                               .roundsHalfOnce = true,
                               .findKernels = findSumKernels,
                               .scan = findSumScan}}};
const Ufunc subtract{"subtract",
                     "Subtracts x2 from x1, element by element.",
                     kSubtractLoops,
                     {.wholeNumbers = WholeNumbers::AsFloatsExceptBesideInt64,
                      .adjustTypes = rejectBooleanDifference,
                      .reduction = {.roundsHalfOnce = true}}};
const Ufunc multiply{"multiply",
                     "Multiplies x1 by x2, element by element.",
                     kMultiplyLoops,
                     {.wholeNumbers = WholeNumbers::AsFloats,
                      .reduction = {.identity = 1,
                                    .reorderable = true,
                                    .widens = true,
                                    .roundsHalfOnce = true,
                                    .findKernels = findProductKernels,
                                    .scan = findProductScan}}};
const Ufunc divide{"divide",
                   "Divides x1 by x2, element by element; integers give float64.",
                   kDivideLoops,
                   {.adjustTypes = divideIntegersAsFloat64,
                    .aliases = "true_divide",
                    .reduction = {.roundsHalfOnce = true}}};
const Ufunc reciprocal{"reciprocal", "1 / x, in the dtype of x.", kReciprocalLoops};
const Ufunc square{"square", "Multiplies each element by itself.", kSquareLoops};
const Ufunc negative{
    "negative", "Negates each element.", kNegativeLoops, {.adjustTypes = rejectBooleanDifference}};
const Ufunc positive{
    "positive", "A copy of the numbers: +x.", kPositiveLoops, {.adjustTypes = rejectBooleans}};
const Ufunc conjugate{"conjugate",
                      "Negates the imaginary part of each element.",
                      kConjugateLoops,
                      {.aliases = "conj"}};
const Ufunc absolute{"absolute",
                     "The magnitude of each element; real for complex numbers.",
                     kAbsoluteLoops,
                     {.aliases = "abs"}};
const Ufunc fabs{"fabs", "The magnitude of each real element, as a float.", kFabsLoops};
const Ufunc sign{"sign",
                 "-1, 0 or 1 by the sign of each element; x / |x| for complex numbers.",
                 kSignLoops,
                 {.adjustTypes = rejectBooleans}};

}  // namespace numlane
