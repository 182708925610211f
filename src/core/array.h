#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/buffer.h"
#include "core/dims.h"
#include "core/dtype.h"
#include "core/shape.h"

namespace numlane {

// How an argument was written in JS, where that changes its type rules (see core/promotion.h).
enum class Literal : std::uint8_t {
  None,         // an NDArray or a typed array
  Scalar,       // a boolean, a bigint, a Complex, or a number that is not a safe integer
  WholeScalar,  // a safe integer, held as float64
  HugeScalar,   // a bigint beyond 64 bits, held as float64
  List,
  WholeList,  // a list of safe integers, held as float64
  Bytes,      // an ArrayBuffer or a DataView, which has no dtype of its own
};

// A half-open span of byte offsets.
struct Extent {
  std::int64_t first;
  std::int64_t end;
};

// While one is alive, new arrays are specs and no kernel runs: operators only infer and check.
class InferenceScope {
 public:
  explicit InferenceScope(bool inferring) : outer_(std::exchange(inferring_, inferring)) {}
  InferenceScope(const InferenceScope&) = delete;
  InferenceScope& operator=(const InferenceScope&) = delete;
  ~InferenceScope() { inferring_ = outer_; }

  static bool active() { return inferring_; }

 private:
  static constinit thread_local bool inferring_;
  bool outer_;
};

// A strided view of a buffer. Copies share the data, and constness covers only the description.
// With no buffer it is a spec: a shape and a dtype without data.
class Array {
 public:
  Array(BufferRef buffer, DType dtype, std::int64_t offset);  // 0-d; add axes with appendAxis
  Array(const Array& other);
  Array(Array&& other) noexcept(false);  // NOLINT(performance-noexcept-move-constructor)
  Array& operator=(const Array& other);
  ~Array();

  // Uninitialized. `order` is C or F.
  static Array empty(const Dims& shape, DType dtype, Order order = Order::C);
  // Uninitialized, with its axes laid out in memory in the order given, slowest first.
  static Array emptyWithAxisOrder(const Dims& shape, DType dtype, const Dims& axisOrder);
  // A 0-d array that has data even during inference.
  static Array scalar(DType dtype, const void* value);

  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] int itemSize() const { return numlane::itemSize(dtype_); }
  [[nodiscard]] int ndim() const { return shape_.size(); }
  [[nodiscard]] const Dims& shape() const { return shape_; }
  [[nodiscard]] std::int64_t shape(int axis) const { return shape_[axis]; }
  [[nodiscard]] const Dims& strides() const { return strides_; }  // in bytes
  [[nodiscard]] std::int64_t stride(int axis) const { return strides_[axis]; }
  [[nodiscard]] std::int64_t size() const { return shape_.product(); }
  [[nodiscard]] std::int64_t offset() const { return offset_; }
  [[nodiscard]] Buffer* buffer() const { return buffer_.get(); }
  [[nodiscard]] bool isSpec() const { return buffer() == nullptr; }
  [[nodiscard]] bool isWriteable() const { return writeable_; }
  [[nodiscard]] bool isCContiguous() const;
  [[nodiscard]] bool isFContiguous() const;
  [[nodiscard]] Extent extent() const;

  // The first element. A spec throws the TypeError that says the result depends on values.
  template <class T = std::byte>
  [[nodiscard]] const T* data() const {
    return reinterpret_cast<const T*>(dataBuffer().at(offset_));
  }
  // Every write goes through here, so that a borrowed buffer is written back.
  template <class T = std::byte>
  [[nodiscard]] T* mutableData() const {
    return reinterpret_cast<T*>(dataBuffer().writableAt(offset_));
  }
  void requireWriteable() const;
  // Promises that the call touches no other part of this argument, so that no more is fetched.
  void restrictBorrowedSpan() const;

  // The building blocks of core/views.h. They change this description alone.
  [[nodiscard]] Array view() const;
  [[nodiscard]] Array viewWithoutAxes() const;
  [[nodiscard]] Array withBuffer(BufferRef buffer) const;
  void appendAxis(std::int64_t length, std::int64_t stride) {
    shape_.push_back(length);
    strides_.push_back(stride);
  }
  void setAxis(int axis, std::int64_t length, std::int64_t stride) {
    shape_[axis] = length;
    strides_[axis] = stride;
  }
  void advance(std::int64_t bytes) { offset_ += bytes; }
  void reinterpretAs(DType dtype) { dtype_ = dtype; }
  void makeReadOnly() { writeable_ = false; }

  // A view or a result starts as none.
  Literal literal = Literal::None;

 private:
  void allocate(std::int64_t bytes);
  [[noreturn]] static void throwSpecHasNoValues();
  [[nodiscard]] Buffer& dataBuffer() const {
    if (isSpec()) throwSpecHasNoValues();
    return *buffer();
  }

  BufferRef buffer_;
  DType dtype_;
  bool writeable_ = true;
  std::int64_t offset_;
  Dims shape_;
  Dims strides_;
};

// Several arrays, passed without copying their descriptions.
using Arrays = std::span<const Array* const>;

// Compares extents only, as np.may_share_memory does.
bool mayOverlap(const Array& a, const Array& b);
// True if each element of `a` is the element of `b` at the same index.
bool sameElements(const Array& a, const Array& b);

}  // namespace numlane
