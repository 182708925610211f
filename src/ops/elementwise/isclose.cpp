#include "ops/elementwise/isclose.h"

#include <limits>

#include "core/layout.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/count_true.h"
#include "kernels/simd.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/classify.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/loops/logical.h"

namespace numlane {
namespace {

struct Tolerance {
  double relative;
  double absolute;
  bool equalNan;
};

template <class T>
void closeKernel(const KernelArgs& args) {
  const auto& tolerance = *static_cast<const Tolerance*>(args.context);
  const Tag<T> d;
  const auto relative = hn::Set(d, static_cast<T>(tolerance.relative));
  const auto absolute = hn::Set(d, static_cast<T>(tolerance.absolute));
  const auto infinity = hn::Set(d, std::numeric_limits<T>::infinity());
  const auto isClose = [&](Vector<T> x, Vector<T> y) {
    const auto magnitude = hn::Abs(y);
    return hn::Or(hn::And(hn::Abs(x - y) <= absolute + relative * magnitude, magnitude < infinity),
                  x == y);
  };
  if (!tolerance.equalNan) return testWith<T, T>(args, isClose);
  testWith<T, T>(args, [&](Vector<T> x, Vector<T> y) {
    return hn::Or(isClose(x, y), hn::And(x != x, y != y));
  });
}

Array withLiteral(Array array, Literal literal) {
  array.literal = literal;
  return array;
}

// NumPy makes b inexact first, so that |b| cannot overflow.
DType getInexactDType(const Array& b) { return isInexact(b.dtype()) ? b.dtype() : DType::Float64; }

// A single-pass test, for tolerances that are JS scalars when every step has the same dtype.
struct FusedTest {
  Loop loop;
  Tolerance tolerance;
};

std::optional<FusedTest> tryFuseTest(const Array& a, const Array& b, const Array& rtol,
                                     const Array& atol, bool equalNan) {
  const DType dtype = getInexactDType(b);
  if (dtype != DType::Float32 && dtype != DType::Float64) return std::nullopt;
  for (const Array* tolerance : {&rtol, &atol}) {
    if (!isWeak(*tolerance) || isComplex(tolerance->dtype())) return std::nullopt;
  }
  const DType common = isWeak(a) || isWeak(b) ? resultType({{&a, &b}}) : promote(a.dtype(), dtype);
  if (isInexact(common) && common != dtype) return std::nullopt;
  const Kernel kernel = dtype == DType::Float32 ? closeKernel<float> : closeKernel<double>;
  return FusedTest{{kernel, 2, 1, {dtype, dtype, DType::Bool}},
                   {firstAs<double>(rtol), firstAs<double>(atol), equalNan}};
}

Array bothNan(const Array& a, const Array& b) { return logicalAnd(isNan(a), isNan(b)); }

Array isCloseByUfuncs(const Array& a, const Array& b, const Array& rtol, const Array& atol,
                      bool equalNan) {
  // Arithmetic on weak scalars gives a weak scalar, which adopts the other operand's dtype.
  const auto weakIf = [](bool weak, const Array& result) {
    return withLiteral(result, weak ? Literal::Scalar : Literal::None);
  };
  const Array y = weakIf(isWeak(b), convert(b, getInexactDType(b)));
  const Array scaled =
      weakIf(isWeak(y) && isWeak(rtol), multiply(rtol, weakIf(isWeak(y), absolute(y))));
  const Array allowed = weakIf(isWeak(scaled) && isWeak(atol), add(atol, scaled));
  Array close =
      logicalOr(logicalAnd(lessEqual(absolute(subtract(a, y)), allowed), isFinite(y)), equal(a, y));
  return equalNan ? logicalOr(close, bothNan(a, y)) : close;
}

Array allocateMask(const Array& a, const Array& b) {
  Dims shape = a.shape();
  broadcastInto(shape, b.shape());
  return emptyResult(shape, DType::Bool, {{&a, &b}});
}

struct AllTrueState {
  const Loop& test;
  const void* context;
  mutable bool isAllTrue = true;
};

// Runs a test on chunks of growing size, and stops after the first false result.
void allTrueKernel(const KernelArgs& args) {
  const auto& state = *static_cast<const AllTrueState*>(args.context);
  Scratch mask;
  KernelArgs chunk{args.data, 128, args.broadcastMask, &state.test, state.context};
  chunk.data[2] = mask.bytes;
  for (std::size_t remaining = args.count; remaining != 0 && state.isAllTrue;
       remaining -= chunk.count) {
    chunk.count = std::min({remaining, 2 * chunk.count, kTileBytes});
    state.test.kernel(chunk);
    state.isAllTrue = std::cmp_equal(
        countTrue(reinterpret_cast<const std::uint8_t*>(mask.bytes), chunk.count), chunk.count);
    for (std::size_t i = 0; i < 2; ++i)
      chunk.data[i] += args.isBroadcast(i) ? 0 : chunk.count * itemSize(state.test.types[i]);
  }
}

// Whether a test holds for every pair of elements. For specs, that is the spec of one bool.
Value testAllPairs(const Loop& test, const Array& a, const Array& b,
                   const void* context = nullptr) {
  const Array unwritten = allocateMask(a, b);
  if (unwritten.isSpec()) return Array::empty({}, DType::Bool);
  const AllTrueState state{test, context};
  iterate({allTrueKernel, 2, 1, test.types}, {{&a, &b, &unwritten}}, &state);
  return state.isAllTrue;
}

Value allEqual(const Array& a, const Array& b) {
  return testAllPairs(equal.resolve({{&a, &b}}, {}), a, b);
}

Value allTrue(const Array& mask) { return allEqual(mask, scalarOf(true)); }

// Converts a weak scalar to an array, as NumPy's asarray does.
Array makeStrong(const Array& a) { return a.view(); }

Value isCloseOperator(const Array& a, const Array& b, const Array& rtol, const Array& atol,
                      bool equalNan) {
  return scalarIfZeroDim(isClose(a, b, rtol, atol, equalNan));
}

Value allClose(const Array& a, const Array& b, const Array& rtol, const Array& atol,
               bool equalNan) {
  if (const auto fused = tryFuseTest(a, b, rtol, atol, equalNan))
    return testAllPairs(fused->loop, a, b, &fused->tolerance);
  return allTrue(isCloseByUfuncs(a, b, rtol, atol, equalNan));
}

// Null for a ragged list, which equals nothing.
const Array* tryReadArray(const Argument& argument) {
  try {
    return &argument.array();
  } catch (const Error& error) {
    if (error.kind != ErrorKind::Value) throw;
    return nullptr;
  }
}

Value arrayEqual(const Argument& first, const Argument& second, bool equalNan) {
  const Array* a = tryReadArray(first);
  const Array* b = tryReadArray(second);
  if (a == nullptr || b == nullptr || a->shape() != b->shape()) return false;
  if (!equalNan || !isInexact(a->dtype()) || !isInexact(b->dtype()))
    return allEqual(makeStrong(*a), makeStrong(*b));
  return allTrue(logicalOr(equal(makeStrong(*a), makeStrong(*b)), bothNan(*a, *b)));
}

bool areBroadcastable(const Dims& a, const Dims& b) {
  for (int i = a.size() - 1, j = b.size() - 1; i >= 0 && j >= 0; --i, --j) {
    if (a[i] != b[j] && a[i] != 1 && b[j] != 1) return false;
  }
  return true;
}

Value arrayEquiv(const Argument& first, const Argument& second) {
  const Array* a = tryReadArray(first);
  const Array* b = tryReadArray(second);
  if (a == nullptr || b == nullptr || !areBroadcastable(a->shape(), b->shape())) return false;
  return allEqual(makeStrong(*a), makeStrong(*b));
}

const Operator kIsClose{"isclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False)",
                        isCloseOperator,
                        {.doc = "Tests |a - b| <= atol + rtol * |b|, element by element.",
                         .returns = "a: Scalar, b: Scalar => boolean; NDArray"}};
const Operator kAllClose{
    "allclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False)",
    allClose,
    {.doc = "Tests whether isclose holds for every element.", .returns = "boolean"}};
const Operator kArrayEqual{
    "array_equal(a1, a2, equal_nan=False)",
    arrayEqual,
    {.doc = "Tests whether two arrays have the same shape and elements.", .returns = "boolean"}};
const Operator kArrayEquiv{
    "array_equiv(a1, a2)",
    arrayEquiv,
    {.doc = "Tests whether two arrays broadcast together and are then equal.",
     .returns = "boolean"}};

}  // namespace

Array isClose(const Array& a, const Array& b, const Array& rtol, const Array& atol, bool equalNan) {
  const auto fused = tryFuseTest(a, b, rtol, atol, equalNan);
  if (!fused) return isCloseByUfuncs(a, b, rtol, atol, equalNan);
  Array mask = allocateMask(a, b);
  iterate(fused->loop, {{&a, &b, &mask}}, &fused->tolerance);
  return mask;
}

}  // namespace numlane
