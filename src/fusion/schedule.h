#pragma once

#include <vector>

#include "fusion/expression.h"

namespace numlane {

// The steps that some nodes of an expression need, in order, with every cast made explicit.
struct Schedule {
  // The items of the current tile.
  struct Stream {
    DType dtype;
    // One item, repeated over kPaddingBytes.
    bool isBroadcast = false;
    bool isResult = false;
    // Its position among the arrays, which the results follow, or -1.
    int operand = -1;
    const std::byte* constant = nullptr;
    // Counted down while scratch memory is assigned.
    int pendingReadCount = 0;
  };

  struct Step {
    Loop loop;
    const void* context;
    // The inputs, and then the output, which is a stream of its own.
    std::array<int, kMaxOperands> streams;

    [[nodiscard]] int getOutput() const { return streams[loop.inputs]; }
  };

  // `results` are distinct nodes of the kind Step.
  Schedule(const Expression& expression, std::span<const int> results);

  std::vector<Stream> streams;
  std::vector<Step> steps;
  std::vector<const Array*> arrays;
  std::vector<int> resultStreams;
};

}  // namespace numlane
