#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace numlane {

// Kernels load whole blocks, so this many bytes past the end of any buffer are readable.
inline constexpr std::size_t kPaddingBytes = 256;

// One access to external memory costs about as much as fetching this many bytes.
inline constexpr std::int64_t kBytesPerExternalAccess = 2048;

class Array;
class Buffer;

// A counted reference to a Buffer.
class BufferRef {
 public:
  BufferRef() = default;
  explicit BufferRef(Buffer* buffer);
  BufferRef(const BufferRef& other) : BufferRef(other.buffer_) {}
  BufferRef(BufferRef&& other) noexcept : buffer_(std::exchange(other.buffer_, nullptr)) {}
  BufferRef& operator=(BufferRef other) noexcept {
    std::swap(buffer_, other.buffer_);
    return *this;
  }
  ~BufferRef();

  [[nodiscard]] Buffer* get() const { return buffer_; }
  Buffer* operator->() const { return buffer_; }

 private:
  Buffer* buffer_ = nullptr;
};

// Bytes that live outside the heap, and that are copied in only if a call reads them.
class ExternalMemory {
 public:
  // Moves all of the bytes into the heap permanently, or declines by returning null. The call reads
  // `length` of them.
  virtual Buffer* tryMakeResident(std::int64_t length) = 0;
  virtual void read(std::int64_t offset, std::int64_t length, std::byte* target) = 0;
  virtual void write(std::int64_t offset, std::int64_t length, const std::byte* source) = 0;
  // Promises that the call touches only the elements of `view`.
  virtual void restrictTo(const Array& /*view*/) {}
  // Copies, within the heap, what `read` fetched of a span of `length` bytes.
  virtual void copyFetched(std::byte* target, const std::byte* source, std::int64_t length);
  // True if other threads may write to the bytes during the call.
  virtual bool isShared() = 0;
  // True for a ComputedMemory (iter/computed_memory.h).
  [[nodiscard]] virtual bool isComputed() const { return false; }
  // How far `other`'s byte 0 lies beyond this one's, if both are in one piece of memory.
  virtual std::optional<std::int64_t> distanceTo(const ExternalMemory& other) = 0;

 protected:
  ~ExternalMemory() = default;
};

// The bytes behind arrays: a block of the heap, or a borrowed span of an ExternalMemory.
class Buffer {
 public:
  // Throws MemoryError past 4 GiB, and std::bad_alloc when the heap is full.
  static BufferRef allocate(std::int64_t size);
  static BufferRef borrow(ExternalMemory& external, std::int64_t first, std::int64_t end);
  // The allocated buffer whose byte 0 is at `bytes`.
  static Buffer* startingAt(std::byte* bytes);

  static void freeCachedBlocks();

  void retain() { ++references_; }
  void release() {
    if (--references_ == 0) destroy();
  }

  std::byte* at(std::int64_t offset) {
    if (bytes_ == nullptr) load(true);
    return bytes_ + static_cast<std::ptrdiff_t>(offset - first_);
  }
  std::byte* writableAt(std::int64_t offset) {
    if (!written_ && external_ != nullptr) saveOriginalIfShared();
    written_ = true;
    return at(offset);
  }
  // For a caller that sets every byte of the span, so that borrowed bytes are not fetched.
  std::byte* overwritableAt(std::int64_t offset, std::int64_t length);
  // Copies a span out, directly from external memory if it has not been fetched.
  void read(std::int64_t offset, std::int64_t length, std::byte* target);
  // The reverse. It cannot be undone, so nothing may fail after it.
  void write(std::int64_t offset, std::int64_t length, const std::byte* source);
  // Declares that whole-vector stores may overwrite `length` bytes of the padding: see canary.h.
  void allowPaddingWrites(std::size_t length) {
    writablePaddingBytes_ = static_cast<std::uint16_t>(length);
  }
  // Promises that the call touches no other element of a borrowed buffer.
  void restrictTo(const Array& view);
  // True if `count` calls of `read` or `write` cost less than fetching the span.
  [[nodiscard]] bool prefersRandomAccess(std::int64_t count) const {
    return !isFetched() && !external_->isComputed() &&
           count * kBytesPerExternalAccess <= end_ - first_;
  }

  [[nodiscard]] std::int64_t first() const { return first_; }
  [[nodiscard]] std::int64_t end() const { return end_; }
  [[nodiscard]] bool isFetched() const { return bytes_ != nullptr; }
  // The source of bytes that have not been computed yet, or null.
  [[nodiscard]] ExternalMemory* getComputedSource() const {
    return !isFetched() && external_->isComputed() ? external_ : nullptr;
  }
  // True for a borrowed buffer whose copy was modified, and so must be written back.
  [[nodiscard]] bool isDirty() const { return written_ && copied_; }
  // The span as it was fetched, if it is shared and was partly written, or else null. Only the
  // elements that differ from it may be written back.
  [[nodiscard]] const std::byte* getOriginal() const {
    return original_.get() == nullptr ? nullptr : original_->bytes_;
  }
  [[nodiscard]] std::optional<std::int64_t> distanceTo(const Buffer& other) const;

 private:
  static Buffer* create(std::size_t dataBytes);
  void load(bool keepContents);
  void saveOriginalIfShared();
  void destroy();

  std::uint32_t references_ = 0;
  void* block_ = nullptr;
  std::size_t sizeClass_ = 0;
  std::byte* bytes_ = nullptr;  // where offset `first_` is
  ExternalMemory* external_ = nullptr;
  BufferRef backing_;
  BufferRef original_;
  bool written_ = false;
  bool copied_ = false;
  std::uint16_t writablePaddingBytes_ = 0;
  std::int64_t first_ = 0;
  std::int64_t end_ = 0;
};

inline BufferRef::BufferRef(Buffer* buffer) : buffer_(buffer) {
  if (buffer_ != nullptr) buffer_->retain();
}

inline BufferRef::~BufferRef() {
  if (buffer_ != nullptr) buffer_->release();
}

}  // namespace numlane
