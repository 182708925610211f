#pragma once

#include <optional>

#include "core/array.h"

namespace numlane {

// NumPy's, for two numbers. `num` is not negative.
Array linspace(double start, double stop, std::int64_t num, bool endpoint = true);
// NumPy's, with the samples along a new first axis. Also gives the spacing, if asked and defined.
Array linspace(const Array& start, const Array& stop, std::int64_t num, bool endpoint = true,
               std::optional<DType> dtype = std::nullopt, std::optional<Array>* step = nullptr);

}  // namespace numlane
