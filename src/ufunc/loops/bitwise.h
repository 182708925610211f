#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc invert;
extern const Ufunc bitwiseAnd;
extern const Ufunc bitwiseOr;
extern const Ufunc bitwiseXor;
extern const Ufunc leftShift;
extern const Ufunc rightShift;
extern const Ufunc bitwiseCount;

}  // namespace numlane
