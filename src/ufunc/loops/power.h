#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc squareRoot;
extern const Ufunc power;

}  // namespace numlane
