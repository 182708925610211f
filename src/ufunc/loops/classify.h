#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc isNan;
extern const Ufunc isInf;
extern const Ufunc isFinite;
extern const Ufunc signBit;

}  // namespace numlane
