#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc logicalAnd;
extern const Ufunc logicalOr;
extern const Ufunc logicalXor;
extern const Ufunc logicalNot;

}  // namespace numlane
