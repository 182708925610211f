#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

extern const Ufunc naturalLog;
extern const Ufunc commonLog;

}  // namespace numlane
