#pragma once

#include <concepts>
#include <new>

#include "kernels/simd.h"

// A formula is one long dependency chain, and a CPU's reorder window is too short to overlap the
// chains of neighboring vectors. So a formula may return its remaining steps as a stage, a closure
// with no parameters. Each stage then gets a short loop of its own over a tile.
namespace numlane::math {

#define NUMLANE_STAGE(...) [=](__VA_ARGS__) __attribute__((always_inline))

// Adds `next(result)` to the last stage of a formula.
template <class Step, class Next>
HWY_INLINE auto then(Step step, Next next) {
  if constexpr (std::invocable<Step>) return NUMLANE_STAGE() {
      return then(step(), next);
    };
  else return next(step);
}

// The same, but in a stage of its own.
template <class Step, class Next>
HWY_INLINE auto thenInNewStage(Step step, Next next) {
  return then(
      step, NUMLANE_STAGE(auto result) {
        return NUMLANE_STAGE() { return next(result); };
      });
}

inline constexpr std::size_t kTileVectors = 32;

// Runs all stages but the last on `stepAt(0)` to `stepAt(count - 1)`, and passes `finish` the
// function that gives each result.
template <class StepAt, class Finish>
HWY_INLINE void runStages(std::size_t count, StepAt stepAt, Finish finish) {
  using Step = decltype(stepAt(count));
  if constexpr (std::invocable<Step>) {
    alignas(Step) std::byte storage[kTileVectors * sizeof(Step)];
    auto* const stages = reinterpret_cast<Step*>(storage);
#pragma clang loop unroll(disable)
    for (std::size_t i = 0; i < count; ++i) new (stages + i) Step(stepAt(i));
    runStages(count, NUMLANE_STAGE(std::size_t i) { return stages[i](); }, finish);
  } else {
    finish(stepAt);
  }
}

}  // namespace numlane::math
