#pragma once

#include "registry/argument.h"

namespace numlane {

// An operand with a label for each axis. Letters are 0 to 51, and the axes of an ellipsis count up
// from kBroadcastLabel, starting with the last.
struct Term {
  Array array;
  Dims labels;
};
inline constexpr int kBroadcastLabel = 52;
inline constexpr int kLabelCount = kBroadcastLabel + kMaxDims;

struct Subscripts {
  std::vector<Term> terms;
  Dims output;
};

// Reads a string and then operands, or operands each followed by a list of labels.
Subscripts readSubscripts(const Argument& operands);

}  // namespace numlane
