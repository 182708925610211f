#include "ufunc/loops/logarithm.h"

#include <cmath>
#include <numbers>

#include "kernels/math/log.h"
#include "ufunc/loops/formula.h"

namespace numlane {
namespace {

// For zeros, subnormals, negatives and non-finite numbers. The C library's log2 has 2 KB of tables.
double scalarLog2(double x) {
  if (!(x > 0) || std::isinf(x)) return std::log(x);
  int exponent = 0;
  const double significand = 2 * std::frexp(x, &exponent);
  return (exponent - 1) + std::log(significand) * std::numbers::log2e;
}

// musl's gives numbers for some negative arguments.
double scalarAcosh(double x) {
  return x < 1 ? std::numeric_limits<double>::quiet_NaN() : std::acosh(x);
}

// For terms so far apart that log(1 + ratio) is the ratio, and for non-finite ones.
template <bool kIsBinary>
double scalarLogOfSum(double a, double b) {
  if (a == b) return a;
  const double difference = -std::abs(a - b);
  return std::max(a, b) +
         (kIsBinary ? std::exp2(difference) * std::numbers::log2e : std::exp(difference));
}

NUMLANE_PARTIAL_FORMULA(Log, 2, math::log, std::log);
NUMLANE_PARTIAL_FORMULA(Log2, 1, math::logToBase<2>, scalarLog2);
NUMLANE_PARTIAL_FORMULA(Log10, 1, math::logToBase<10>, std::log10);
NUMLANE_PARTIAL_FORMULA(Log1p, 1, math::log1p, std::log1p);
NUMLANE_PARTIAL_FORMULA(LogAddExp, 1, math::logaddexp, scalarLogOfSum<false>);
NUMLANE_PARTIAL_FORMULA(LogAddExp2, 1, math::logaddexp2, scalarLogOfSum<true>);
NUMLANE_PARTIAL_FORMULA(Asinh, 1, math::asinh, std::asinh);
NUMLANE_PARTIAL_FORMULA(Acosh, 1, math::acosh, scalarAcosh);
NUMLANE_PARTIAL_FORMULA(Atanh, 1, math::atanh, std::atanh);

constexpr auto kLogLoops = elementaryRows<Log, math::complexLog>();
constexpr auto kLog2Loops = elementaryRows<Log2, math::complexLog2>();
constexpr auto kLog10Loops = elementaryRows<Log10, math::complexLog10>();
constexpr auto kLog1pLoops = elementaryRows<Log1p, math::complexLog1p>();
constexpr auto kLogAddExpLoops = formulaRows<LogAddExp, 2>();
constexpr auto kLogAddExp2Loops = formulaRows<LogAddExp2, 2>();
constexpr auto kAsinhLoops = elementaryRows<Asinh, math::complexAsinh>();
constexpr auto kAcoshLoops = elementaryRows<Acosh, math::complexAcosh>();
constexpr auto kAtanhLoops = elementaryRows<Atanh, math::complexAtanh>();

const Ufunc kLog2{"log2", "The base-2 logarithm of each element.", kLog2Loops};
const Ufunc kLog1p{"log1p", "log(1 + x), accurate for small x.", kLog1pLoops};
const Ufunc kLogAddExp{"logaddexp",
                       "log(exp(x1) + exp(x2)), without overflow.",
                       kLogAddExpLoops,
                       {.reduction = {.identity = -INFINITY, .reorderable = true}}};
const Ufunc kLogAddExp2{"logaddexp2",
                        "log2(2^x1 + 2^x2), without overflow.",
                        kLogAddExp2Loops,
                        {.reduction = {.identity = -INFINITY, .reorderable = true}}};
const Ufunc kAsinh{
    "arcsinh", "The inverse hyperbolic sine of each element.", kAsinhLoops, {.aliases = "asinh"}};
const Ufunc kAcosh{
    "arccosh", "The inverse hyperbolic cosine of each element.", kAcoshLoops, {.aliases = "acosh"}};
const Ufunc kAtanh{"arctanh",
                   "The inverse hyperbolic tangent of each element.",
                   kAtanhLoops,
                   {.aliases = "atanh"}};

}  // namespace

const Ufunc naturalLog{"log", "The natural logarithm of each element.", kLogLoops};
const Ufunc commonLog{"log10", "The base-10 logarithm of each element.", kLog10Loops};

}  // namespace numlane
