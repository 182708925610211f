#pragma once

#include <bit>
#include <limits>

#include "core/array.h"

// Sort keys: signed integers that are in the order of the real values that they stand for, with
// every NaN as one key that comes last. So two widths of sorting code serve every real dtype.
namespace numlane {

struct KeyStyle {
  bool descending = false;
  // Otherwise -0.0 has a key of its own, one below that of 0.0, and so can be restored.
  bool mergeZeros = false;
};

constexpr DType getKeyDType(DType dtype) {
  return itemSize(dtype) == 8 ? DType::Int64 : DType::Int32;
}

template <class Key>
using FloatOfKey = std::conditional_t<sizeof(Key) == 8, double, float>;

template <class Key>
inline constexpr Key kNanKey =
    std::bit_cast<Key>(std::numeric_limits<FloatOfKey<Key>>::quiet_NaN());

// A new array in C order.
Array toKeys(const Array& values, KeyStyle style = {});
// Writes the values of the keys into an array of their shape and of the original dtype.
void restoreKeys(const Array& target, const Array& keys, KeyStyle style = {});
// The same as a result, which takes over the keys' memory if it can.
Array fromKeys(const Array& keys, DType dtype, KeyStyle style = {});

// The value of one ascending key.
template <class Key>
double decodeKey(Key key, DType dtype) {
  using Bits = std::make_unsigned_t<Key>;
  constexpr Key kMagnitude = std::numeric_limits<Key>::max();
  if (isFloat(dtype)) return std::bit_cast<FloatOfKey<Key>>(key < 0 ? key ^ kMagnitude : key);
  if (isUnsigned(dtype) && itemSize(dtype) == sizeof(Key))
    return static_cast<double>(static_cast<Bits>(key ^ ~kMagnitude));
  return static_cast<double>(key);
}

// Calls `visit(keys)` with the typed address of the first key.
template <class Visit>
void withKeys(const Array& keys, Visit&& visit) {
  if (keys.dtype() == DType::Int64) visit(keys.data<std::int64_t>());
  else visit(keys.data<std::int32_t>());
}

template <class Visit>
void withMutableKeys(const Array& keys, Visit&& visit) {
  if (keys.dtype() == DType::Int64) visit(keys.mutableData<std::int64_t>());
  else visit(keys.mutableData<std::int32_t>());
}

}  // namespace numlane
