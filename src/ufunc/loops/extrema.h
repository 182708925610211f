#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc maximum;
extern const Ufunc minimum;
extern const Ufunc fmax;
extern const Ufunc fmin;

}  // namespace numlane
