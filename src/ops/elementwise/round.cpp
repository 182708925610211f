#include "ops/elementwise/round.h"

#include <cmath>

#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/simd.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/rounding.h"

namespace numlane {
namespace {

struct Scaling {
  double factor = 1;
  bool dividesFirst;

  // By repeated multiplication, as in NumPy, whose factors past 1e22 are not the nearest floats.
  explicit Scaling(std::int64_t decimals) : dividesFirst(decimals < 0) {
    for (auto remaining = std::abs(decimals); remaining > 0 && std::isfinite(factor); --remaining)
      factor *= 10;
  }
};

template <class T>
void roundKernel(const KernelArgs& args) {
  const auto& scaling = *static_cast<const Scaling*>(args.context);
  const auto factor = hn::Set(Tag<T>(), static_cast<T>(scaling.factor));
  if (scaling.dividesFirst)
    mapWith<2, T, T>(args, [&](Vector<T> x) { return hn::Round(x / factor) * factor; });
  else mapWith<2, T, T>(args, [&](Vector<T> x) { return hn::Round(x * factor) / factor; });
}

// Each step rounds to the dtype of `result`.
void roundInto(const Array& result, const Array& a, const Scaling& scaling) {
  const DType dtype = a.dtype();
  if (result.dtype() == dtype && result.shape() == a.shape() &&
      (dtype == DType::Float32 || dtype == DType::Float64)) {
    const Kernel kernel = dtype == DType::Float32 ? roundKernel<float> : roundKernel<double>;
    return iterate({kernel, 1, 1, {dtype, dtype}}, {{&a, &result}}, &scaling);
  }
  Array factor = scalarOf(scaling.factor);
  factor.literal = Literal::Scalar;
  const UfuncOptions intoResult{.out = {&result}};
  (scaling.dividesFirst ? divide : multiply)(a, factor, intoResult);
  rint(result, intoResult);
  (scaling.dividesFirst ? multiply : divide)(result, factor, intoResult);
}

Array roundComponents(const Array& a, std::int64_t decimals, const Array* out) {
  Array result = emptyLike(a, a.dtype());
  for (const auto getComponent : {realPart, imaginaryPart}) {
    const Array part = getComponent(result);
    roundTo(getComponent(a), decimals, &part);
  }
  if (out == nullptr) return result;
  if (!isComplex(out->dtype()))
    fail(ErrorKind::Type, "out must be complex because a is, but has dtype {}", out->dtype());
  assign(*out, result);
  return *out;
}

}  // namespace

Array roundTo(const Array& a, std::int64_t decimals, const Array* out) {
  if (decimals != static_cast<std::int32_t>(decimals))
    fail(ErrorKind::Overflow, "decimals must fit in int32, but is {}", decimals);
  if (out != nullptr && out->size() != a.size()) requireOutShape(out, a.shape());
  if (isComplex(a.dtype())) return roundComponents(a, decimals, out);
  if (isInteger(a.dtype()) && decimals >= 0) {
    if (out == nullptr) return copyOf(a, Order::K);
    assign(*out, a);
    return *out;
  }
  if (decimals == 0) return rint(a, {.out = {out}});
  if (out != nullptr) {
    roundInto(*out, a, Scaling(decimals));
    return *out;
  }
  const DType working = isInteger(a.dtype()) ? DType::Float64 : a.dtype();
  Array result = emptyLike(a, working, Order::A);
  roundInto(result, a, Scaling(decimals));
  if (working == a.dtype()) return result;
  return copyAs(result, a.dtype());
}

namespace {

Value roundOperator(const Array& a, std::int64_t decimals, const Argument& out) {
  if (out.isAbsent()) return scalarIfZeroDim(roundTo(a, decimals));
  return makeOperandRef(roundTo(a, decimals, &out.destination()));
}

const Operator kRound{"round(a, decimals=0, out: ArrayOutput=None)",
                      roundOperator,
                      {.doc = "Rounds to a number of decimal places, and halves to the even digit.",
                       .returns = "a: number, -out => number; a: Scalar, -out => any; NDArray",
                       .method = true,
                       .aliases = "around",
                       .isPure = true}};

}  // namespace
}  // namespace numlane
