#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/buffer.h"
#include "packages/linalg/dense/scalar.h"

namespace numlane::dense {

using Index = std::ptrdiff_t;

// As std::fill_n, which compiles to memory.fill: that is a slow call for a few elements.
template <class T>
[[clang::no_builtin("memset"), gnu::noinline]] void fillVector(T* x, Index count, T value) {
  for (Index i = 0; i < count; ++i) x[i] = value;
}

// A column-major matrix that does not own its elements. `stride` counts elements.
template <class T>
struct View {
  T* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;

  T& operator()(Index row, Index column) const { return data[row + column * stride]; }
  [[nodiscard]] T* column(Index index) const { return data + index * stride; }
  [[nodiscard]] View block(Index row, Index column, Index rowCount, Index columnCount) const {
    return {data + row + column * stride, rowCount, columnCount, stride};
  }
  // The block from this element to the last one.
  [[nodiscard]] View from(Index row, Index column) const {
    return block(row, column, rows - row, columns - column);
  }

  void fill(T value) const {
    if (stride == rows) return fillVector(data, rows * columns, value);
    for (Index j = 0; j < columns; ++j) fillVector(column(j), rows, value);
  }
  [[gnu::always_inline]] void setIdentity() const {
    if (rows == 2 && columns == 2) {
      data[0] = data[stride + 1] = T{1};
      data[1] = data[stride] = T{0};
      return;
    }
    fill(T{0});
    for (Index i = 0; i < std::min(rows, columns); ++i) (*this)(i, i) = T{1};
  }
  template <class Source>
  void copyFrom(View<Source> source) const {
    for (Index j = 0; j < columns; ++j)
      for (Index i = 0; i < rows; ++i) (*this)(i, j) = T{source(i, j)};
  }
};

// An uninitialized array, with the readable padding that gemm needs. A small one is stored inline,
// so that a stack of small matrices does not allocate for each.
template <class T>
class Workspace {
 public:
  [[gnu::always_inline]] explicit Workspace(std::int64_t count) {
    const std::int64_t byteCount = count * static_cast<std::int64_t>(sizeof(T));
    if (byteCount <= kInlineBytes) return;
    buffer_ = Buffer::allocate(byteCount);
    data_ = reinterpret_cast<T*>(buffer_->at(0));
  }
  Workspace(Workspace&& other) noexcept : buffer_(std::move(other.buffer_)) {
    if (buffer_.get() != nullptr) data_ = other.data_;
    else std::memcpy(inline_, other.inline_, kInlineBytes);
  }

  [[nodiscard]] T* data() const { return data_; }
  T& operator[](Index index) const { return data_[index]; }

 private:
  static constexpr int kInlineBytes = 256;

  alignas(16) std::byte inline_[kInlineBytes + kPaddingBytes];
  BufferRef buffer_;
  T* data_ = reinterpret_cast<T*>(inline_);
};

// An uninitialized matrix that owns its elements.
template <class T>
class Matrix : public View<T> {
 public:
  Matrix(Index rowCount, Index columnCount)
      : View<T>{nullptr, rowCount, columnCount, getStride(rowCount)},
        storage_(static_cast<std::int64_t>(this->stride) * columnCount) {
    this->data = storage_.data();
  }
  Matrix(Matrix&& other) noexcept : View<T>(other), storage_(std::move(other.storage_)) {
    this->data = storage_.data();
  }

 private:
  // With a stride that is a multiple of a large power of two, a row maps to few cache sets.
  static Index getStride(Index rowCount) { return rowCount % 32 == 0 ? rowCount + 2 : rowCount; }

  Workspace<T> storage_;
};

}  // namespace numlane::dense
