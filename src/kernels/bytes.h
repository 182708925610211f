#pragma once

#include <cstddef>

// wasm's memory.copy and memory.fill call into the engine, which is slow for a few bytes.
namespace numlane {

// One axis of a copy.
struct CopyAxis {
  std::size_t extent;
  std::ptrdiff_t targetStride;
  std::ptrdiff_t sourceStride;
};

// The spans must not overlap.
void copyBytes(std::byte* target, const std::byte* source, std::size_t bytes);

// Writes `count` copies of an item of 1, 2, 4, 8 or 16 bytes.
void fillItems(std::byte* target, const std::byte* item, std::size_t width, std::size_t count);

// Fills kPaddingBytes with copies of `item`, which is the form of a kernel's broadcast input.
void fillPadding(std::byte* target, const std::byte* item, std::size_t width);

// Fills each row, of at least 16 bytes, with its own item of the source.
void fillRows(std::byte* target, const std::byte* source, std::size_t width, std::size_t rowBytes,
              CopyAxis rows);

// Repeats the first `period` bytes until there are `bytes` in all.
void repeatBytes(std::byte* target, std::size_t period, std::size_t bytes);

}  // namespace numlane
