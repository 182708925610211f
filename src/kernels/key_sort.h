#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

// Sorting and selection of consecutive sort keys (see ops/sorting/sort_keys.h): int32 or int64,
// followed by readable padding. All are O(n log n).
namespace numlane {

template <class Key>
struct KeyRange {
  Key low;
  Key high;

  [[nodiscard]] auto span() const {
    return static_cast<std::make_unsigned_t<Key>>(high) -
           static_cast<std::make_unsigned_t<Key>>(low);
  }
};

// There is at least one key.
template <class Key>
KeyRange<Key> findKeyRange(const Key* keys, std::size_t count);

template <class Key>
std::size_t countKey(const Key* keys, std::size_t count, Key target);

// The histogram of byte values.
std::array<std::uint32_t, 256> countBytes(const std::uint8_t* bytes, std::size_t count);

template <class Key>
void sortKeys(Key* keys, std::size_t count);

// Stable.
template <class Key>
void argsortKeys(const Key* keys, std::size_t count, std::int64_t* order);

void sortRanks(std::span<std::uint32_t> ranks);

// Partitions at each of `ranks`, which must be non-decreasing.
template <class Key>
void partitionKeys(Key* keys, std::size_t count, std::span<const std::uint32_t> ranks);
template <class Key>
void argpartitionKeys(const Key* keys, std::size_t count, std::span<const std::uint32_t> ranks,
                      std::int64_t* order);

}  // namespace numlane
