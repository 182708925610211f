#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc equal;
extern const Ufunc notEqual;
extern const Ufunc less;
extern const Ufunc lessEqual;
extern const Ufunc greater;
extern const Ufunc greaterEqual;

}  // namespace numlane
