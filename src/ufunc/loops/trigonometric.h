#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc sine;
extern const Ufunc cosine;
extern const Ufunc arctangent2;

}  // namespace numlane
