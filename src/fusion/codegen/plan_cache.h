#pragma once

#include <limits>

#include "fusion/codegen/loop_plan.h"

namespace numlane {

inline constexpr std::uint32_t kNeverCompile = std::numeric_limits<std::uint32_t>::max();

// A structure is compiled once its evaluations add up to this many items times steps with short
// forms. At 0, even a lone step is.
inline constinit std::uint32_t minCompiledWork = kNeverCompile;

// The plan for a schedule that is about to compute `itemCount` items, or null if kernels are to run
// all of its steps. Each stream's `isBroadcast` is final.
std::shared_ptr<const LoopPlan> findLoopPlan(const Schedule& schedule, std::int64_t itemCount);

}  // namespace numlane
