#pragma once

#include <vector>

#include "core/array.h"

namespace numlane {

struct UniqueOptions {
  bool index = false;
  bool inverse = false;
  bool counts = false;
  bool equalNan = true;
};

// The sorted distinct elements of the flattened array, followed by the outputs that `options`
// selects.
std::vector<Array> unique(const Array& a, const UniqueOptions& options = {});

// An array without the last item of its first axis, and without the first.
Array dropLast(const Array& a);
Array dropFirst(const Array& a);

}  // namespace numlane
