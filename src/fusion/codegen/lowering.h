#pragma once

#include "fusion/codegen/step_form.h"
#include "fusion/codegen/vector_graph.h"

namespace numlane {

// The loop that runs `steps`, which have short forms, and stores the streams `outputs`.
VectorGraph lowerSteps(std::span<const StepForm> steps, std::span<const int> outputs,
                       int streamCount);

}  // namespace numlane
