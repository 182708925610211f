#pragma once

#include "registry/operator.h"

namespace numlane {

// How JS finds every other operator.
extern const Operator kDescribe;

}  // namespace numlane
