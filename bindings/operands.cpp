#include "operands.h"

#include <emscripten/em_js.h>

#include <cmath>

#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/bytes.h"

// js/src/call/host.ts implements these. They take only numbers, so they skip Embind's `val`.
// clang-format off
EM_JS(std::byte*, hostTryMakeResident, (int slot, double length), { return Module["host"].tryMakeResident(slot, length); })
EM_JS(void, hostRead, (int slot, double offset, double length, std::byte* target), { Module["host"].read(slot, offset, length, target >>> 0); })
EM_JS(void, hostWrite, (int slot, double offset, double length, const std::byte* source), { Module["host"].write(slot, offset, length, source >>> 0); })
EM_JS(void, hostWriteChanges, (int slot, double offset, double length, const std::byte* source, const std::byte* original, int alignment), { Module["host"].writeChanges(slot, offset, length, source >>> 0, original >>> 0, alignment); })
EM_JS(void, hostReadBlocks, (int slot, double offset, double stride, std::byte* target, double heapStride, int count, int blockBytes), { Module["host"].readBlocks(slot, offset, stride, target >>> 0, heapStride, count, blockBytes); })
EM_JS(void, hostWriteBlocks, (int slot, double offset, double stride, const std::byte* source, double heapStride, int count, int blockBytes, const std::byte* original), { Module["host"].writeBlocks(slot, offset, stride, source >>> 0, heapStride, count, blockBytes, original >>> 0); })
EM_JS(bool, hostIsShared, (int slot), { return Module["host"].isShared(slot); })
EM_JS(double, hostDistance, (int from, int to), { return Module["host"].distance(from, to); })
// clang-format on

namespace numlane::binding {
namespace {

// Elements that are closer together are copied faster with their gaps.
constexpr std::int64_t kMinColumnStride = 48;

// The widest unit, up to 8 bytes, that never spans an element and a gap.
int getAlignment(const Array& array) {
  auto bits = static_cast<unsigned>(array.itemSize()) | 8U;
  for (const std::int64_t stride : array.strides()) bits |= static_cast<unsigned>(stride);
  return 1 << std::countr_zero(bits);
}

}  // namespace

void Operands::add(const Array& array) {
  addEntry({array.buffer(), &array, nextSlot_++});
  ++argumentCount_;
}

void Operands::borrow(Array& array) {
  HostMemory& memory = borrowed_.emplace_front(array, nextSlot_);
  const auto [first, end] = array.extent();
  memory.array = array = array.withBuffer(Buffer::borrow(memory, first, end));
}

void Operands::packColumns() {
  if (entryCount_ > kInlineCount || std::ranges::none_of(borrowed_, &HostMemory::isColumn)) return;
  for (const Entry& entry : std::span(inline_).first(entryCount_)) {
    if (entry.argument == nullptr || entry.argument->ndim() > 1) return;
  }
  for (HostMemory& column : borrowed_) {
    if (column.array.buffer()->isFetched()) return;
    for (const HostMemory& other : borrowed_) {
      // An evicted buffer that `other` restores would be written in place.
      if (column.isColumn() && !other.isColumn() && column.distanceTo(other)) return;
    }
  }
  for (HostMemory& memory : borrowed_) {
    if (!memory.isColumn()) continue;
    memory.pack();
    getEntry(memory.slot).buffer = memory.array.buffer();
  }
}

void Operands::addResult(const Buffer* buffer) {
  if (findEntry(buffer) == nullptr) addEntry({buffer, nullptr, kNoSlot});
}

void Operands::addEntry(const Entry& entry) {
  if (entryCount_ < kInlineCount) {
    inline_[entryCount_] = entry;
  } else {
    overflow_.push_back(entry);
    overflowIndices_.emplace(entry.buffer, entryCount_);
  }
  ++entryCount_;
}

Operands::Entry* Operands::findEntry(const Buffer* buffer) {
  for (Entry& entry : std::span(inline_).first(std::min(entryCount_, kInlineCount))) {
    if (entry.buffer == buffer) return &entry;
  }
  if (overflow_.empty()) return nullptr;
  const auto found = overflowIndices_.find(buffer);
  return found == overflowIndices_.end() ? nullptr : &getEntry(found->second);
}

std::int32_t Operands::findArgument(const Array& array, std::int32_t start, std::int32_t step) {
  const std::int32_t known = findSlot(array.buffer());
  if (known == kNoSlot || known >= count()) return kNoSlot;
  for (std::int32_t i = 0; i < count(); ++i) {
    const std::int32_t slot = (start + i * step + count()) % count();
    const Array& given = *getEntry(slot).argument;
    if (given.buffer() == array.buffer() && given.dtype() == array.dtype() &&
        given.isWriteable() == array.isWriteable() && sameElements(given, array))
      return slot;
  }
  return kNoSlot;
}

void Operands::writeBack() {
  bool wroteBefore = false;
  for (HostMemory& memory : borrowed_) {
    const Array& array = memory.array;
    BufferRef outgoing(array.buffer());
    if (!outgoing->isDirty()) continue;
    const std::int64_t first = outgoing->first();
    const std::int64_t end = outgoing->end();
    const std::byte* original = outgoing->getOriginal();
    if (const std::optional<SparseLayout> sparse = memory.findSparseLayout(end - first)) {
      for (std::int64_t line = 0; line < sparse->lineCount; ++line) {
        const std::int64_t start = sparse->getLineStart(line);
        const auto stride = static_cast<double>(sparse->blockStride);
        hostWriteBlocks(memory.slot, static_cast<double>(first + start), stride,
                        outgoing->at(first + start), stride, sparse->blockCount, sparse->blockBytes,
                        original == nullptr ? nullptr : original + start);
      }
      wroteBefore = true;
      continue;
    }
    if (original != nullptr && memory.columnStride != 0) {
      memory.writePacked(first, end - first, outgoing->at(first), original);
      continue;
    }
    if (original != nullptr) {
      hostWriteChanges(memory.slot, static_cast<double>(first), static_cast<double>(end - first),
                       outgoing->at(first), original, getAlignment(array));
      continue;
    }
    if (std::exchange(wroteBefore, true)) {
      // Two outputs may interleave in one typed array, so the gaps in this one are read afresh.
      outgoing = Buffer::borrow(memory, first, end);
      copyInto(array.withBuffer(outgoing), copyOf(array));
    }
    memory.write(first, end - first, outgoing->at(first));
  }
}

void Operands::clear() {
  borrowed_.clear();
  entryCount_ = 0;
  argumentCount_ = 0;
  nextSlot_ = 0;
  if (overflow_.empty()) return;
  overflow_ = decltype(overflow_)();
  overflowIndices_ = decltype(overflowIndices_)();
}

Buffer* Operands::HostMemory::tryMakeResident(std::int64_t length) {
  if (columnStride != 0) {
    // The host may restore the buffer for later calls. This one still copies its elements.
    const std::int64_t cost = length / array.itemSize() * kMinColumnStride;
    hostTryMakeResident(slot, static_cast<double>(cost));
    return nullptr;
  }
  if (const std::optional<SparseLayout> sparse = findSparseLayout(length)) length = sparse->cost;
  std::byte* bytes = hostTryMakeResident(slot, static_cast<double>(length));
  return bytes == nullptr ? nullptr : Buffer::startingAt(bytes);
}

void Operands::HostMemory::read(std::int64_t offset, std::int64_t length, std::byte* target) {
  if (columnStride != 0) {
    const int width = array.itemSize();
    const std::int64_t start = columnOffset + offset / width * columnStride;
    return hostReadBlocks(slot, static_cast<double>(start), static_cast<double>(columnStride),
                          target, width, static_cast<int>(length / width), width);
  }
  const std::optional<SparseLayout> sparse = findSparseLayout(length);
  if (!sparse)
    return hostRead(slot, static_cast<double>(offset), static_cast<double>(length), target);
  for (std::int64_t line = 0; line < sparse->lineCount; ++line) {
    const std::int64_t start = sparse->getLineStart(line);
    const auto stride = static_cast<double>(sparse->blockStride);
    hostReadBlocks(slot, static_cast<double>(offset + start), stride, target + start, stride,
                   sparse->blockCount, sparse->blockBytes);
  }
}

void Operands::HostMemory::restrictTo(const Array& view) { array = view; }

void Operands::HostMemory::copyFetched(std::byte* target, const std::byte* source,
                                       std::int64_t length) {
  const std::optional<SparseLayout> sparse = findSparseLayout(length);
  if (!sparse) return ExternalMemory::copyFetched(target, source, length);
  for (std::int64_t line = 0; line < sparse->lineCount; ++line) {
    std::int64_t start = sparse->getLineStart(line);
    for (int i = 0; i < sparse->blockCount; ++i, start += sparse->blockStride)
      copyBytes(target + start, source + start, sparse->blockBytes);
  }
}

std::optional<SparseLayout> Operands::HostMemory::findSparseLayout(std::int64_t length) const {
  if (columnStride != 0 || length < 2 * kBytesPerExternalAccess ||
      length <= array.size() * array.itemSize())
    return std::nullopt;
  const auto [first, end] = array.extent();
  if (length != end - first) return std::nullopt;
  const SparseLayout layout(array);
  return layout.cost < length ? std::optional(layout) : std::nullopt;
}

void Operands::HostMemory::write(std::int64_t offset, std::int64_t length,
                                 const std::byte* source) {
  if (columnStride != 0) return writePacked(offset, length, source, nullptr);
  hostWrite(slot, static_cast<double>(offset), static_cast<double>(length), source);
}

void Operands::HostMemory::writePacked(std::int64_t offset, std::int64_t length,
                                       const std::byte* source, const std::byte* original) const {
  const int width = array.itemSize();
  const std::int64_t start = columnOffset + offset / width * columnStride;
  hostWriteBlocks(slot, static_cast<double>(start), static_cast<double>(columnStride), source,
                  width, static_cast<int>(length / width), width, original);
}

// Complex numbers are left out, because an operator may access their parts.
bool Operands::HostMemory::isColumn() const {
  return array.ndim() == 1 && array.size() > 1 && std::abs(array.stride(0)) >= kMinColumnStride &&
         !isComplex(array.dtype());
}

void Operands::HostMemory::pack() {
  const std::int64_t width = array.itemSize();
  const std::int64_t bytes = array.size() * width;
  const bool isReversed = array.stride(0) < 0;
  columnOffset = array.extent().first;
  columnStride = std::abs(array.stride(0));
  array = array.withBuffer(Buffer::borrow(*this, 0, bytes));
  array.advance((isReversed ? bytes - width : 0) - array.offset());
  array.setAxis(0, array.size(), isReversed ? -width : width);
  *argument = array;
}

bool Operands::HostMemory::isShared() { return hostIsShared(slot); }

std::optional<std::int64_t> Operands::HostMemory::distanceTo(const ExternalMemory& other) {
  const auto& memory = static_cast<const HostMemory&>(other);
  // Packed columns are read before any is written back, and share memory with no other operand.
  if (columnStride != 0 || memory.columnStride != 0) return std::nullopt;
  const double bytes = hostDistance(slot, memory.slot);
  if (std::isnan(bytes)) return std::nullopt;
  return static_cast<std::int64_t>(bytes);
}

}  // namespace numlane::binding
