#pragma once

#include <optional>
#include <span>

#include "core/array.h"
#include "core/casting.h"

namespace numlane {

// NumPy's keyword arguments of concatenate and stack.
struct JoinOptions {
  const Array* out = nullptr;
  std::optional<DType> dtype{};
  Casting casting = Casting::SameKind;
};

// NumPy's, with their checks. A braced list needs two pairs: concatenate({{a, b}}, 1).
Array concatenate(std::span<const Array> parts, std::int64_t axis = 0,
                  const JoinOptions& options = {});
Array stack(std::span<const Array> parts, std::int64_t axis = 0, const JoinOptions& options = {});

}  // namespace numlane
