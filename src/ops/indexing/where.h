#pragma once

#include "core/array.h"

namespace numlane {

Array where(const Array& condition, const Array& x, const Array& y);

}  // namespace numlane
