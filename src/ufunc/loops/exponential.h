#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc exponential;

}  // namespace numlane
