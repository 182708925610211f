#include "core/buffer.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <new>

#include "core/array.h"
#include "core/canary.h"
#include "core/error.h"

namespace numlane {
namespace {

// VQSort picks pivots by cache line, so the order that `partition` leaves depends on the alignment.
constexpr std::size_t kAlignment = 64;
constexpr std::size_t kHeaderBytes = (sizeof(Buffer) + kAlignment - 1) / kAlignment * kAlignment;
// What fits in a 4 GiB heap beside the module's own data.
constexpr std::int64_t kMaxBytes = (std::int64_t{4} << 30) - (4 << 20);

// Small buffers are evicted in batches and then allocated one by one, so each small size keeps a
// list of free blocks, linked through their first bytes.
struct FreeList {
  void* first;
  std::size_t bytes;
};
constexpr std::size_t kSizeStep = 64;
constexpr std::size_t kMaxFreeListBytes = 96 << 10;
#ifdef __wasm__
constinit std::array<FreeList, 70> freeLists{};
#else
constinit std::array<FreeList, 0> freeLists{};  // a sanitizer has to see every block
#endif

void* popBlock(std::size_t sizeClass) {
  FreeList& list = freeLists[sizeClass];
  if (list.first == nullptr) return nullptr;
  list.bytes -= sizeClass * kSizeStep + kHeaderBytes;
  return std::exchange(list.first, *static_cast<void**>(list.first));
}

}  // namespace

// The header and the data share one block, so that the address of the data names the buffer.
Buffer* Buffer::create(std::size_t dataBytes) {
  const std::size_t sizeClass = (dataBytes + kSizeStep - 1) / kSizeStep;
  void* block = nullptr;
  if (sizeClass < freeLists.size()) {
    block = popBlock(sizeClass);
    dataBytes = sizeClass * kSizeStep;
  }
  if (block == nullptr) block = std::malloc(kAlignment + kHeaderBytes + dataBytes);
  if (block == nullptr) throw std::bad_alloc();
  const std::size_t padding = -reinterpret_cast<std::uintptr_t>(block) % kAlignment;
  auto* buffer = new (static_cast<std::byte*>(block) + padding) Buffer;
  buffer->block_ = block;
  buffer->sizeClass_ = sizeClass;
  // The gaps that alignment leaves before and after the data.
  auto* header = reinterpret_cast<std::byte*>(buffer);
  poisonBytes(header + sizeof(Buffer), kHeaderBytes - sizeof(Buffer));
  poisonBytes(header + kHeaderBytes + dataBytes, kAlignment - padding);
  return buffer;
}

void Buffer::destroy() {
  if (external_ == nullptr) checkCanary(bytes_, end_, writablePaddingBytes_);
  void* block = block_;
  const std::size_t sizeClass = sizeClass_;
  this->~Buffer();
  if (sizeClass >= freeLists.size() || freeLists[sizeClass].bytes >= kMaxFreeListBytes)
    return std::free(block);
  FreeList& list = freeLists[sizeClass];
  list.bytes += sizeClass * kSizeStep + kHeaderBytes;
  *static_cast<void**>(block) = std::exchange(list.first, block);
}

void Buffer::freeCachedBlocks() {
  for (std::size_t sizeClass = 0; sizeClass != freeLists.size(); ++sizeClass) {
    while (void* block = popBlock(sizeClass)) std::free(block);
  }
}

void ExternalMemory::copyFetched(std::byte* target, const std::byte* source, std::int64_t length) {
  std::memcpy(target, source, static_cast<std::size_t>(length));
}

BufferRef Buffer::allocate(std::int64_t size) {
  if (size > kMaxBytes) {
    fail(ErrorKind::Memory, "the arrays of one call must fit in 4 GiB, but one has {} bytes", size);
  }
  Buffer* buffer = create(static_cast<std::size_t>(size) + kPaddingBytes);
  buffer->bytes_ = reinterpret_cast<std::byte*>(buffer) + kHeaderBytes;
  buffer->end_ = size;
  writeCanary(buffer->bytes_, size);
  return BufferRef(buffer);
}

BufferRef Buffer::borrow(ExternalMemory& external, std::int64_t first, std::int64_t end) {
  Buffer* buffer = create(0);
  buffer->external_ = &external;
  buffer->first_ = first;
  buffer->end_ = end;
  return BufferRef(buffer);
}

Buffer* Buffer::startingAt(std::byte* bytes) {
  return reinterpret_cast<Buffer*>(bytes - kHeaderBytes);
}

void Buffer::load(bool keepContents) {
  if (Buffer* whole = external_->tryMakeResident(end_ - first_)) {
    backing_ = BufferRef(whole);
    bytes_ = whole->bytes_ + first_;
    return;
  }
  backing_ = allocate(end_ - first_);
  bytes_ = backing_->bytes_;
  copied_ = true;
  if (keepContents) external_->read(first_, end_ - first_, bytes_);
}

void Buffer::saveOriginalIfShared() {
  if (!external_->isShared()) return;
  const std::byte* fetched = at(first_);
  original_ = allocate(end_ - first_);
  external_->copyFetched(original_->bytes_, fetched, end_ - first_);
}

std::byte* Buffer::overwritableAt(std::int64_t offset, std::int64_t length) {
  if (bytes_ == nullptr && length == end_ - first_) {
    load(false);
    written_ = true;
  }
  return writableAt(offset);
}

void Buffer::read(std::int64_t offset, std::int64_t length, std::byte* target) {
  // The computation may read `target`, so it goes through a copy.
  if (bytes_ == nullptr && !external_->isComputed()) external_->read(offset, length, target);
  else std::memmove(target, at(offset), static_cast<std::size_t>(length));
}

void Buffer::write(std::int64_t offset, std::int64_t length, const std::byte* source) {
  if (bytes_ == nullptr) external_->write(offset, length, source);
  else std::memmove(writableAt(offset), source, static_cast<std::size_t>(length));
}

void Buffer::restrictTo(const Array& view) {
  if (bytes_ != nullptr) return;
  const Extent extent = view.extent();
  first_ = extent.first;
  end_ = extent.end;
  external_->restrictTo(view);
}

std::optional<std::int64_t> Buffer::distanceTo(const Buffer& other) const {
  if (this == &other) return 0;
  if (external_ == nullptr || other.external_ == nullptr || other.external_->isComputed())
    return std::nullopt;
  return external_->distanceTo(*other.external_);
}

}  // namespace numlane
