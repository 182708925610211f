#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc floorDivide;
extern const Ufunc remainder;
extern const Ufunc fmod;
extern const Ufunc divmod;
extern const Ufunc gcd;
extern const Ufunc lcm;

}  // namespace numlane
