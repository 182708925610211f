#pragma once

#include "ufunc/ufunc.h"

namespace numlane {

// Chooses from a table as a ufunc does, and checks the casts into and out of the loop.
const Loop& chooseLoop(std::span<const Loop> loops, const UfuncRules& rules, Arrays inputs,
                       const UfuncOptions& options);

}  // namespace numlane
