#pragma once

#include <catch2/catch_test_macros.hpp>
#include <optional>
#include <vector>

#include "core/error.h"
#include "iter/convert.h"

namespace numlane::testing {

template <class T>
Array makeArray(const std::vector<T>& items) {
  Array array = Array::empty({std::ssize(items)}, dtypeOf<T>());
  std::ranges::copy(items, array.mutableData<T>());
  return array;
}

// Reads by plain index arithmetic, independently of the iterator under test.
template <class T>
std::vector<T> readElements(const Array& array) {
  std::vector<T> items;
  for (std::int64_t flatIndex = 0; flatIndex < array.size(); ++flatIndex) {
    const std::byte* item = array.data();
    std::int64_t remainingIndex = flatIndex;
    for (int axis = array.ndim() - 1; axis >= 0; remainingIndex /= array.shape(axis--)) {
      item += remainingIndex % array.shape(axis) * array.stride(axis);
    }
    items.push_back(*reinterpret_cast<const T*>(item));
  }
  return items;
}

template <class Call>
std::optional<ErrorKind> catchErrorKind(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error.kind;
  }
  return std::nullopt;
}

}  // namespace numlane::testing
