#include "ops/elementwise/clip.h"

#include "iter/convert.h"
#include "iter/iterate.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/extrema.h"
#include "ufunc/loops/lanes.h"
#include "ufunc/loops/table.h"
#include "ufunc/resolve.h"

namespace numlane {
namespace {

// The limit if x is beyond it or equal to it, and otherwise x; NaN if either is.
template <class Relation, class V>
V applyBound(V x, V limit) {
  return hn::IfThenElse(x == x, extremeOf<Relation>(x, limit), x);
}

// For bounds that are not NaN. A tie keeps x, which matters only to the sign of a zero.
struct Clip {
  template <class V>
  V operator()(V x, V lowest, V highest) const {
    return extremeOf<std::less<>>(highest, extremeOf<std::greater<>>(lowest, x));
  }
};

struct ClipBools {
  template <class V>
  V operator()(V x, V lowest, V highest) const {
    return LogicalAnd()(hn::Or(x, lowest), highest);
  }
};

// NumPy's ties go to the bounds, unless both are scalars or the dtype is float16.
template <bool kTieKeepsX>
struct ClipFloats {
  static constexpr std::size_t kUnroll = 2;
  template <class V>
  V operator()(V x, V lowest, V highest) const {
    if constexpr (kTieKeepsX)
      return applyBound<std::less<>>(highest, applyBound<std::greater<>>(lowest, x));
    else return applyBound<std::less<>>(applyBound<std::greater<>>(x, lowest), highest);
  }
};

template <class T>
void clipFloatsKernel(const KernelArgs& args) {
  const auto boundAt = [&](int i) { return *reinterpret_cast<const T*>(args.data[i]); };
  if (args.isBroadcast(1) && args.isBroadcast(2) && !std::isunordered(boundAt(1), boundAt(2))) {
    const auto lowest = hn::Set(Tag<T>(), boundAt(1));
    const auto highest = hn::Set(Tag<T>(), boundAt(2));
    mapWith<4, T, T, T, T>(args,
                           [&](auto x, auto... /*bounds*/) { return Clip()(x, lowest, highest); });
  } else {
    mapKernel<ClipFloats<false>, T, T, T, T>(args);
  }
}

struct ClipComplex {
  template <class Z>
  Z operator()(Z z, Z lowest, Z highest) const {
    const auto precedes = [](Z a, Z b) {
      return a.real() == b.real() ? a.imag() < b.imag() : a.real() < b.real();
    };
    if (!hasNan(z) && !precedes(lowest, z)) z = lowest;
    return hasNan(z) || precedes(z, highest) ? z : highest;
  }
};

constexpr auto kClipLoops = withOperation(
    Operation::Clip,
    join(vectorRows<ClipBools, 3, kBool>(), vectorRows<Clip, 3, kIntegers>(),
         vectorRows<ClipFloats<true>, 3, setOf(DType::Float16)>(),
         rows<setOf(DType::Float32, DType::Float64) | kComplexes>([]<DType kDType>() consteval {
           using T = Element<kDType>;
           if constexpr (isComplex(kDType)) return scalarRow<ClipComplex, kDType, T, T, T>();
           else return row(clipFloatsKernel<T>, 3, kDType, kDType);
         })));

// An integer bound beyond that end of an integer dtype's range has no effect, and need not fit.
bool isRedundantBound(const Array& bound, DType dtype, bool isUpper) {
  if (!isInteger(dtype) || !isWeak(bound) || !isInteger(dtypePreferringIntegers(bound)))
    return false;
  return !fits(bound, dtype) && (firstAs<double>(bound) > 0) == isUpper;
}

}  // namespace

const Loop& chooseClipLoop(std::array<const Array*, 3>& inputs, const UfuncOptions& options) {
  auto& [a, lowest, highest] = inputs;
  if (lowest != nullptr && isRedundantBound(*lowest, a->dtype(), false)) lowest = nullptr;
  if (highest != nullptr && isRedundantBound(*highest, a->dtype(), true)) highest = nullptr;
  if (lowest != nullptr && highest != nullptr) return chooseLoop(kClipLoops, {}, inputs, options);
  if (lowest != nullptr) return maximum.resolve({inputs.data(), 2}, options);
  if (highest == nullptr) return positive.resolve({inputs.data(), 1}, options);
  inputs[1] = highest;
  return minimum.resolve({inputs.data(), 2}, options);
}

Array clip(const Array& a, const Array* lowest, const Array* highest, const UfuncOptions& options) {
  // As in NumPy, `a` is an array even if it was given as a number.
  if (isWeak(a)) {
    Array strong = a;
    strong.literal = isWhole(a) ? Literal::WholeList : Literal::List;
    return clip(strong, lowest, highest, options);
  }
  std::array operands{&a, lowest, highest};
  const Loop& loop = chooseClipLoop(operands, options);
  const Arrays inputs{operands.data(), loop.inputs};
  const bool wantsPlainResult =
      options.out[0] == nullptr && options.where == nullptr && options.order == Order::K;
  return wantsPlainResult && isTrivialLoop(loop, inputs) ? runTrivialLoop(loop, inputs)
                                                         : applyLoop(loop, inputs, options);
}

namespace {

Value clipMethod(const Array& a, const Array* lowest, const Array* highest, const Argument& out,
                 const Argument& where, std::optional<Casting> casting, std::optional<Order> order,
                 std::optional<DType> dtype) {
  const UfuncOptions options{.out = {out.isAbsent() ? nullptr : &out.destination()},
                             .where = where.is(Value::Kind::Missing) ? nullptr : readMask(where),
                             .dtype = dtype,
                             .casting = casting.value_or(Casting::SameKind),
                             .order = order.value_or(Order::K)};
  const Array result = clip(a, lowest, highest, options);
  return out.isAbsent() ? scalarIfZeroDim(result) : makeOperandRef(result);
}

Value clipFunction(const Array& a, const Argument& aMin, const Argument& aMax, const Argument& out,
                   const Argument& min, const Argument& max, const Argument& where,
                   std::optional<Casting> casting, std::optional<Order> order,
                   std::optional<DType> dtype) {
  const auto isGiven = [](const Argument& bound) { return !bound.is(Value::Kind::Missing); };
  const bool byPosition = isGiven(aMin);
  if (byPosition != isGiven(aMax))
    fail(ErrorKind::Type,
         "a_min and a_max must both be given, but {} is missing; pass null for no bound",
         byPosition ? "a_max" : "a_min");
  if (byPosition && (isGiven(min) || isGiven(max)))
    fail(ErrorKind::Value, "min and max cannot be combined with a_min and a_max");
  return clipMethod(a, Reader<const Array*>::read(byPosition ? aMin : min),
                    Reader<const Array*>::read(byPosition ? aMax : max), out, where, casting, order,
                    dtype);
}

std::optional<ElementwiseCall> planClip(const Operator& op, Arguments& arguments) {
  if (arguments.count() != 3 || !arguments.isGiven(1) || !arguments.isGiven(2)) return std::nullopt;
  std::array inputs{&arguments.get(op, 0).array(), Reader<const Array*>::read(arguments.get(op, 1)),
                    Reader<const Array*>::read(arguments.get(op, 2))};
  if (isWeak(*inputs[0])) return std::nullopt;
  const Loop& loop = chooseClipLoop(inputs, {});
  return makeElementwiseCall(loop, {inputs.data(), loop.inputs});
}

constexpr const char* kDoc = "Limits the elements to a range; a bound of null is no bound.";

const Operator kClip{
    "clip(a, a_min?: ArrayInput | null, a_max?: ArrayInput | null, out: ArrayOutput=None, *, min?: "
    "ArrayInput | null, max?: ArrayInput | null, "
    "where?, casting?, order?, dtype=None)",
    clipFunction,
    {.doc = kDoc,
     .returns = "a: number, a_min: number | null, a_max: number | null, -out => number; NDArray",
     .isPure = true,
     .fusesOperands = true,
     .planElementwise = planClip}};
const Operator kClipMethod{
    "NDArray.clip(a, min=None, max=None, out: ArrayOutput=None, *, "
    "where?, casting?, order?, dtype=None)",
    clipMethod,
    {.doc = kDoc,
     .role = Role::Method,
     .isPure = true,
     .fusesOperands = true,
     .planElementwise = planClip}};

}  // namespace
}  // namespace numlane
