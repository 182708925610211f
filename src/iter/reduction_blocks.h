#pragma once

#include "iter/reduction.h"

// Runs ReduceKernels on a block, first reshaping rows that are too short to fill vectors.
namespace numlane {

void reduceBlockRows(const Block& block);
void reduceBlockColumns(const Block& block);

// As either of those, for only the items at which the contiguous `mask` is true.
void reduceBlockMasked(const Block& block, bool reducesRows, const std::byte* mask);

}  // namespace numlane
