#pragma once

#include <span>
#include <vector>

#include "registry/argument.h"

namespace numlane {

// One entry of NumPy's a[...].
struct IndexItem {
  enum class Kind : std::uint8_t { Integer, Slice, NewAxis, Ellipsis, Indices, Mask };

  Kind kind;
  std::int64_t integer = 0;
  Slice slice{};
  // An integer index array, a mask, or the 0-d array that `integer` came from. Owned by the Value
  // that was read.
  const Array* array = nullptr;

  [[nodiscard]] bool isIndexArray() const { return kind == Kind::Indices || kind == Kind::Mask; }
};

// Appends the items of a string such as "1:, ::-1, ..., None". Invalid text is an IndexError.
void parseIndexText(std::string_view text, std::vector<IndexItem>& items);

std::vector<IndexItem> readIndex(std::span<Value> values);

}  // namespace numlane
