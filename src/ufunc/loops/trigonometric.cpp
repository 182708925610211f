#include "ufunc/loops/trigonometric.h"

#include <cmath>

#include "kernels/math/trig.h"
#include "ufunc/loops/formula.h"

namespace numlane {
namespace {

NUMLANE_PARTIAL_FORMULA(Sin, 2, math::sin, std::sin);
NUMLANE_PARTIAL_FORMULA(Cos, 2, math::cos, std::cos);
NUMLANE_PARTIAL_FORMULA(Tan, 1, math::tan, std::tan);
NUMLANE_FORMULA(Asin, 1, math::asin);
NUMLANE_FORMULA(Acos, 1, math::acos);
NUMLANE_FORMULA(Atan, 1, math::atan);
NUMLANE_PARTIAL_FORMULA(Atan2, 1, math::atan2, std::atan2);

constexpr auto kSinLoops = elementaryRows<Sin, math::complexSin>();
constexpr auto kCosLoops = elementaryRows<Cos, math::complexCos>();
constexpr auto kTanLoops = elementaryRows<Tan, math::complexTan>();
constexpr auto kAsinLoops = elementaryRows<Asin, math::complexAsin>();
constexpr auto kAcosLoops = elementaryRows<Acos, math::complexAcos>();
constexpr auto kAtanLoops = elementaryRows<Atan, math::complexAtan>();
constexpr auto kAtan2Loops = formulaRows<Atan2, 2>();

const Ufunc kTan{"tan", "The tangent of each angle, given in radians.", kTanLoops};
const Ufunc kAsin{
    "arcsin", "The inverse sine of each element, in radians.", kAsinLoops, {.aliases = "asin"}};
const Ufunc kAcos{
    "arccos", "The inverse cosine of each element, in radians.", kAcosLoops, {.aliases = "acos"}};
const Ufunc kAtan{
    "arctan", "The inverse tangent of each element, in radians.", kAtanLoops, {.aliases = "atan"}};

}  // namespace

const Ufunc sine{"sin", "The sine of each angle, given in radians.", kSinLoops};
const Ufunc cosine{"cos", "The cosine of each angle, given in radians.", kCosLoops};
const Ufunc arctangent2{"arctan2",
                        "The angle of the point (x2, x1), from -pi to pi.",
                        kAtan2Loops,
                        {.aliases = "atan2"}};

}  // namespace numlane
