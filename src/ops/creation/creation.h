#pragma once

#include "core/array.h"

namespace numlane {

// Fills an array as np.full does: an integer must fit the dtype, and anything else is cast.
void fillWith(const Array& target, const Array& value);

Order requireCOrF(Order order);

}  // namespace numlane
