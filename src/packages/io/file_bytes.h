#pragma once

#include <cstring>
#include <string_view>

#include "core/array.h"
#include "core/error.h"

// Files are passed between JS and the operators as arrays of bytes.
namespace numlane {

inline void requireBytes(const Array& bytes) {
  if (bytes.dtype() != DType::UInt8 || bytes.ndim() != 1 || !bytes.isCContiguous())
    fail(ErrorKind::Type, "bytes must be a contiguous 1-d uint8 array, but got {} of shape {}",
         bytes.dtype(), bytes.shape());
}

inline std::string_view viewAsText(const Array& bytes) {
  requireBytes(bytes);
  return {bytes.data<char>(), static_cast<std::size_t>(bytes.size())};
}

inline Array toByteArray(std::string_view text) {
  Array bytes = Array::empty({std::ssize(text)}, DType::UInt8);
  if (!text.empty()) std::memcpy(bytes.mutableData(), text.data(), text.size());
  return bytes;
}

}  // namespace numlane
