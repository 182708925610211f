#include "ufunc/loops/exponential.h"

#include <cmath>

#include "kernels/math/exp.h"
#include "ufunc/loops/formula.h"

namespace numlane {
namespace {

NUMLANE_PARTIAL_FORMULA(ModerateExp, 4, math::exp, std::exp);
struct Exp : ModerateExp {
  template <class T>
  static constexpr T kZeroBelow = sizeof(T) == 8 ? -746 : -104;
};
NUMLANE_PARTIAL_FORMULA(Exp2, 2, math::exp2, std::exp2);
NUMLANE_PARTIAL_FORMULA(Expm1, 1, math::expm1, std::expm1);
NUMLANE_PARTIAL_FORMULA(Sinh, 1, math::sinh, std::sinh);
NUMLANE_PARTIAL_FORMULA(Cosh, 1, math::cosh, std::cosh);
NUMLANE_FORMULA(Tanh, 2, math::tanh);

constexpr auto kExpLoops = elementaryRows<Exp, math::complexExp>();
constexpr auto kExp2Loops = elementaryRows<Exp2, math::complexExp2>();
constexpr auto kExpm1Loops = elementaryRows<Expm1, math::complexExpm1>();
constexpr auto kSinhLoops = elementaryRows<Sinh, math::complexSinh>();
constexpr auto kCoshLoops = elementaryRows<Cosh, math::complexCosh>();
constexpr auto kTanhLoops = elementaryRows<Tanh, math::complexTanh>();

const Ufunc kExp2{"exp2", "2 to the power of each element.", kExp2Loops};
const Ufunc kExpm1{"expm1", "exp(x) - 1, accurate for small x.", kExpm1Loops};
const Ufunc kSinh{"sinh", "The hyperbolic sine of each element.", kSinhLoops};
const Ufunc kCosh{"cosh", "The hyperbolic cosine of each element.", kCoshLoops};
const Ufunc kTanh{"tanh", "The hyperbolic tangent of each element.", kTanhLoops};

}  // namespace

const Ufunc exponential{"exp", "e to the power of each element.", kExpLoops};

}  // namespace numlane
