#pragma once

#include <array>
#include <forward_list>
#include <unordered_map>
#include <vector>

#include "core/array.h"
#include "sparse_layout.h"

namespace numlane::binding {

// The array arguments of one call. A slot is an argument's number among them, by which JS knows it.
class Operands {
 public:
  static constexpr std::int32_t kNoSlot = -1;

  // `array` outlives the call.
  void add(const Array& array);
  // Gives `array`, which has no buffer yet, the bytes that JS holds for the next slot.
  void borrow(Array& array);
  // Replaces each borrowed column by a contiguous array, if every argument has at most one axis.
  // For an operator that returns no view of an argument.
  void packColumns();
  // Registers the buffer of a result, which may need memory.
  void addResult(const Buffer* buffer);

  // The slot of a registered buffer, or kNoSlot until `assignSlot` if JS does not know it yet.
  std::int32_t findSlot(const Buffer* buffer) { return findEntry(buffer)->slot; }
  void assignSlot(const Buffer* buffer) { findEntry(buffer)->slot = nextSlot_++; }
  // The slot of the argument that is this very view, searching onward from `start`, or kNoSlot.
  std::int32_t findArgument(const Array& array, std::int32_t start, std::int32_t step);
  [[nodiscard]] std::int32_t count() const { return argumentCount_; }

  // Copies back what the call wrote to borrowed buffers.
  void writeBack();
  void clear();

 private:
  static constexpr std::size_t kInlineCount = 16;

  struct Entry {
    const Buffer* buffer;
    const Array* argument;  // null for a result
    std::int32_t slot;
  };

  // An evicted buffer or a typed array.
  struct HostMemory final : ExternalMemory {
    HostMemory(Array& given, std::int32_t number) : argument(&given), array(given), slot(number) {}

    Buffer* tryMakeResident(std::int64_t length) override;
    void read(std::int64_t offset, std::int64_t length, std::byte* target) override;
    void write(std::int64_t offset, std::int64_t length, const std::byte* source) override;
    void restrictTo(const Array& view) override;
    void copyFetched(std::byte* target, const std::byte* source, std::int64_t length) override;
    bool isShared() override;
    std::optional<std::int64_t> distanceTo(const ExternalMemory& other) override;

    // Empty unless a span of `length` bytes is that of `array`, and is mostly gaps.
    [[nodiscard]] std::optional<SparseLayout> findSparseLayout(std::int64_t length) const;

    [[nodiscard]] bool isColumn() const;
    void pack();
    // Unless `original` is null, it writes only what differs from that.
    void writePacked(std::int64_t offset, std::int64_t length, const std::byte* source,
                     const std::byte* original) const;

    Array* argument;
    Array array;
    std::int32_t slot;
    // Once packed: where the lowest element is in JS, and the stride there. Otherwise the stride is
    // 0.
    std::int64_t columnOffset = 0;
    std::int64_t columnStride = 0;
  };

  Entry& getEntry(std::size_t index) {
    return index < kInlineCount ? inline_[index] : overflow_[index - kInlineCount];
  }
  void addEntry(const Entry& entry);
  Entry* findEntry(const Buffer* buffer);

  // The arguments by slot, and then the other buffers of the result.
  std::array<Entry, kInlineCount> inline_;
  std::vector<Entry> overflow_;
  std::unordered_map<const Buffer*, std::size_t> overflowIndices_;
  std::size_t entryCount_ = 0;
  std::int32_t argumentCount_ = 0;
  std::forward_list<HostMemory> borrowed_;
  std::int32_t nextSlot_ = 0;
};

}  // namespace numlane::binding
