#pragma once

#include <string_view>

#include "core/array.h"

namespace numlane {

Array convolve(const Array& a, const Array& v, std::string_view mode = "full");

}  // namespace numlane
