#pragma once

#include <optional>
#include "core/array.h"

namespace numlane {

Array vander(const Array& x, std::optional<std::int64_t> n, bool increasing = false);

}  // namespace numlane
