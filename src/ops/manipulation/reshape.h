#pragma once

#include "core/array.h"

namespace numlane {

// The elements as a contiguous 1-d array: a view if they already lie in that order.
Array ravel(const Array& a, Order order = Order::C);

}  // namespace numlane
