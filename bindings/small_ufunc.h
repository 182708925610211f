#pragma once

#include "frame.h"
#include "registry/operator.h"

namespace numlane::binding {

// Runs the commonest small call straight from the frame, with no Value and no Array: a ufunc of
// numbers and of resident arrays that have one shape and the loop's dtypes, and fewer than
// `sizeLimit` elements. Returns false, having done nothing, for any other call.
bool tryCallSmallUfunc(const Operator& op, Word* words, std::uint32_t argumentCount,
                       std::uint32_t sizeLimit);

}  // namespace numlane::binding
