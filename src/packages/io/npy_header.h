#pragma once

#include <string>
#include <string_view>

#include "core/dims.h"
#include "core/dtype.h"

namespace numlane {

struct NpyHeader {
  DType dtype = DType::Float64;
  bool bigEndian = false;
  bool fortranOrder = false;
  Dims shape;
  std::int64_t dataOffset = 0;
};

// The magic string, the version and the length of the header fit in this many bytes.
inline constexpr std::int64_t kNpyPreambleBytes = 12;

// Where the data starts, given at least the preamble or the whole file.
std::int64_t getNpyDataOffset(std::string_view start, std::int64_t maxHeaderSize);

// `start` is the file up to its data. Throws if `fileSize` is too small for the data.
NpyHeader parseNpyHeader(std::string_view start, std::int64_t fileSize, std::int64_t maxHeaderSize);

// All that comes before the data, byte for byte as NumPy writes it.
std::string formatNpyHeader(DType dtype, const Dims& shape, bool fortranOrder);

}  // namespace numlane
