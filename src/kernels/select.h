#pragma once

#include "core/array.h"
#include "kernels/kernel.h"

namespace numlane {

// The loop of `condition ? x : y`, with a bool condition.
Loop getSelectLoop(DType dtype);

}  // namespace numlane
