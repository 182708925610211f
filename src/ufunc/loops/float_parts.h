#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc copysign;
extern const Ufunc nextafter;
extern const Ufunc spacing;
extern const Ufunc frexp;
extern const Ufunc ldexp;
extern const Ufunc modf;
extern const Ufunc heaviside;
extern const Ufunc deg2rad;
extern const Ufunc rad2deg;

}  // namespace numlane
