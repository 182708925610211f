#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc floor;
extern const Ufunc ceil;
extern const Ufunc trunc;
extern const Ufunc rint;

}  // namespace numlane
