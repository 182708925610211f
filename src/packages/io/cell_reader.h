#pragma once

#include <cstring>

#include "packages/io/number_text.h"
#include "packages/io/row_splitter.h"

namespace numlane {

enum class CellResult : std::uint8_t { Parsed, Unreadable, OutOfRange };

// Reads one cell as loadtxt does or, if the dialect says so, as genfromtxt does.
CellResult readCell(std::string_view cell, DType dtype, const Dialect& dialect, std::byte* item);

inline void storeInteger(std::uint64_t bits, int size, std::byte* item) {
  if (size == 8) std::memcpy(item, &bits, 8);
  else if (size == 4) std::memcpy(item, &bits, 4);
  else if (size == 2) std::memcpy(item, &bits, 2);
  else std::memcpy(item, &bits, 1);
}

// The fast path, which reads a row in one pass: unquoted numbers between one-byte delimiters or
// spaces.
class PlainRowReader {
 public:
  // `slots` gives each column of the file its index in a row of the result, or -1. With
  // `allowsExtraCells`, a row may have further cells.
  PlainRowReader(const Dialect& dialect, DType dtype, std::vector<int> slots,
                 bool allowsExtraCells);

  // Reads up to `count` rows of `rowBytes` bytes each, and returns how many. It stops before any
  // other kind of row, having perhaps written part of it. `end` follows the last newline.
  std::int64_t read(RowSplitter& rows, const char* end, std::byte* target, std::size_t rowBytes,
                    std::int64_t count) const;

 private:
  template <bool kIntegers>
  const char* readRow(const RowSplitter& rows, const char* at, const char* end,
                      std::byte* row) const;

  std::vector<int> slots_;  // empty if the dialect or the dtype rules this reader out
  DType dtype_;
  char delimiter_;  // 0 for whitespace
  char decimal_;
  bool allowsExtraCells_;
};

}  // namespace numlane
