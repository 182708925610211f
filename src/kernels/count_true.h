#pragma once

#include <cstddef>
#include <cstdint>

namespace numlane {

// The number of true items among `count` consecutive bools.
std::int64_t countTrue(const std::uint8_t* mask, std::size_t count);

}  // namespace numlane
