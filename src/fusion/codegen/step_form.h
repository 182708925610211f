#pragma once

#include <type_traits>

#include "fusion/schedule.h"

namespace numlane {

// All that the code generator knows of a step, so that equal forms can share their code.
struct StepForm {
  // Other if the step has no short form, and stays a call of its kernel.
  Operation operation;
  // That of the last input.
  DType inputDType;
  DType outputDType;
  std::uint8_t inputCount;
  std::uint8_t broadcastMask;
  // True if the inputs after the first are constants for which the kernel has a shorter formula.
  bool hasPlainConstants;
  // That of a Power.
  std::uint8_t exponent;
  bool isResult;
  std::array<std::uint16_t, kMaxOperands> streams;

  [[nodiscard]] int getOutput() const { return streams[inputCount]; }
  [[nodiscard]] bool isBroadcast(int input) const { return (broadcastMask >> input & 1) != 0; }
};
static_assert(std::has_unique_object_representations_v<StepForm>);

StepForm describeStep(const Schedule& schedule, const Schedule::Step& step);

}  // namespace numlane
