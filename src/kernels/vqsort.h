#pragma once

#include <cstddef>
#include <cstdint>

// Highway's vectorized quicksort and quickselect, for the two types of sort key.
namespace numlane {

void quickSort(std::int32_t* keys, std::size_t count);
void quickSort(std::int64_t* keys, std::size_t count);

// Moves the key of that rank into place, with no larger key before it and no smaller one after.
void quickSelect(std::int32_t* keys, std::size_t count, std::size_t rank);
void quickSelect(std::int64_t* keys, std::size_t count, std::size_t rank);

}  // namespace numlane
