#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc add;
extern const Ufunc subtract;
extern const Ufunc multiply;
extern const Ufunc divide;
extern const Ufunc reciprocal;
extern const Ufunc square;
extern const Ufunc negative;
extern const Ufunc positive;
extern const Ufunc conjugate;
extern const Ufunc absolute;
extern const Ufunc fabs;
extern const Ufunc sign;

}  // namespace numlane
