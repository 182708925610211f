#include "kernels/key_sort.h"

#include <bit>
#include <cstring>
#include <limits>

#include "kernels/simd.h"
#include "kernels/vqsort.h"

namespace numlane {
namespace {

// Up to this count, comparing every pair is fastest.
constexpr std::size_t kMaxSmallSortKeys = 8;
// From this count, radix passes amortize the clearing of their histograms.
constexpr std::size_t kMinRadixKeys = 512;
constexpr int kDigitBits = 11;
constexpr int kMaxPasses = 3;
// With more ranks than this, one sort is quicker than the selections.
constexpr std::size_t kMaxSelections = 24;

// Padded working memory, which is on the stack for up to kInline items.
template <class T>
class ScratchArray {
 public:
  explicit ScratchArray(std::size_t count) {
    if (count <= kInline) return;
    buffer_ = Buffer::allocate(static_cast<std::int64_t>(count) * std::int64_t{sizeof(T)});
    items = reinterpret_cast<T*>(buffer_->at(0));
  }
  ScratchArray(const ScratchArray&) = delete;
  ScratchArray& operator=(const ScratchArray&) = delete;

  T* items = inline_;

 private:
  static constexpr std::size_t kInline = kMinRadixKeys;
  BufferRef buffer_;
  T inline_[kInline + kPaddingBytes / sizeof(T)];
};

template <class Key>
HWY_INLINE auto getKeyDistance(Key low, Key key) {
  return KeyRange<Key>{low, key}.span();
}

template <class Key>
bool isAscending(const Key* keys, std::size_t count) {
  return std::is_sorted(keys, keys + count);
}

template <class Key>
HWY_INLINE std::size_t computeStableRank(const Key* keys, std::size_t count, std::size_t index) {
  std::size_t rank = 0;
  for (std::size_t i = 0; i < index; ++i) rank += keys[i] <= keys[index] ? 1 : 0;
  for (std::size_t i = index + 1; i < count; ++i) rank += keys[i] < keys[index] ? 1 : 0;
  return rank;
}

template <class Key>
void countingSort(Key* keys, std::size_t count, KeyRange<Key> range) {
  const auto valueCount = static_cast<std::size_t>(range.span()) + 1;
  const ScratchArray<std::uint32_t> histogram(valueCount);
  std::uint32_t* const counts = histogram.items;
  std::memset(counts, 0, valueCount * sizeof *counts);
  for (std::size_t i = 0; i < count; ++i) ++counts[getKeyDistance(range.low, keys[i])];
  const Key* const end = keys + count;
  for (std::size_t value = 0; value < valueCount; ++value) {
    const Key key = range.low + static_cast<Key>(value);
    Key* const next = keys + counts[value];
    // Writing past a run, which the next run then overwrites, saves a branch on each short run.
    if (end - next >= 4) {
      do {
        unrolled<4 / kLanes<Key>>(
            [&](std::size_t i) { store(hn::Set(Tag<Key>(), key), keys + i * kLanes<Key>); });
        keys += 4;
      } while (keys < next);
    } else {
      while (keys < next) *keys++ = key;
    }
    keys = next;
  }
}

// Stably sorts by `bits` bits of each key's distance from `low`, those from `shift` upward.
template <class Key>
void radixSort(Key* keys, std::size_t count, Key low, int shift, int bits) {
  const int passes = (bits + kDigitBits - 1) / kDigitBits;
  const int width = (bits + passes - 1) / passes;
  const std::uint32_t mask = (1U << width) - 1;
  const ScratchArray<Key> scratch(count);
  std::uint32_t bucketStarts[kMaxPasses][1U << kDigitBits];
  for (int pass = 0; pass < passes; ++pass) std::memset(bucketStarts[pass], 0, (mask + 1) * 4);
  const auto countDigits = [&]<std::size_t kPasses> {
    for (std::size_t i = 0; i < count; ++i) {
      auto digits = getKeyDistance(low, keys[i]) >> shift;
      unrolled<kPasses>([&](std::size_t pass) {
        ++bucketStarts[pass][static_cast<std::uint32_t>(digits) & mask];
        digits >>= width;
      });
    }
  };
  if (passes == 1) countDigits.template operator()<1>();
  else if (passes == 2) countDigits.template operator()<2>();
  else countDigits.template operator()<3>();

  Key* from = keys;
  Key* to = scratch.items;
  for (int pass = 0; pass < passes; ++pass, shift += width) {
    std::uint32_t* const nextIndex = bucketStarts[pass];
    for (std::uint32_t digit = 0, total = 0; digit <= mask; ++digit)
      total += std::exchange(nextIndex[digit], total);
#pragma clang loop unroll_count(4)
    for (std::size_t i = 0; i < count; ++i) {
      const Key key = from[i];
      to[nextIndex[static_cast<std::uint32_t>(getKeyDistance(low, key) >> shift) & mask]++] = key;
    }
    std::swap(from, to);
  }
  if (from != keys) std::memcpy(keys, from, count * sizeof(Key));
}

// Calls `visit(first, length)` for each run of several items of which `coarse(i)` is the same.
template <class Coarse, class Visit>
HWY_INLINE void forEachTie(std::size_t count, Coarse coarse, Visit visit) {
  auto previous = coarse(0);
  for (std::size_t i = 1; i < count; ++i) {
    const auto current = coarse(i);
    if (current == previous) [[unlikely]] {
      const std::size_t first = i - 1;
      while (i + 1 < count && coarse(i + 1) == current) ++i;
      visit(first, i + 1 - first);
    }
    previous = current;
  }
}

// Sorts a run of entries, whose low halves are positions, by their full keys.
template <class Key>
void refineOrder(const Key* keys, std::int64_t* entries, std::size_t count) {
  const ScratchArray<Key> tied(count);
  for (std::size_t i = 0; i < count; ++i)
    tied.items[i] = keys[static_cast<std::uint32_t>(entries[i])];
  if (isAscending(tied.items, count)) return;
  const ScratchArray<std::int64_t> order(count);
  argsortKeys(tied.items, count, order.items);
  for (std::size_t i = 0; i < count; ++i) order.items[i] = entries[order.items[i]];
  std::copy_n(order.items, count, entries);
}

// Orders entries that hold the leading bits of a key above its position. Returns the number of bits
// that were left out.
template <class Key>
int sortEntries(const Key* keys, std::size_t count, std::int64_t* entries) {
  const KeyRange<Key> range = findKeyRange(keys, count);
  const int bits = std::bit_width(range.span());
  if (count >= kMinRadixKeys || (bits <= 8 && range.span() < 2 * count)) {
    const int dropped = std::max(bits - 32, 0);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t leading = getKeyDistance(range.low, keys[i]) >> dropped;
      entries[i] = static_cast<std::int64_t>(leading << 32U | i);
    }
    radixSort<std::int64_t>(entries, count, 0, 32, bits - dropped);
    return dropped;
  }
  // Four entries to a vector sort much faster than two.
  const int positionBits = std::bit_width(count - 1);
  const int dropped = std::max(bits + positionBits - 31, 0);
  std::int32_t narrow[kMinRadixKeys];
  for (std::size_t i = 0; i < count; ++i) {
    const auto leading = static_cast<std::uint32_t>(getKeyDistance(range.low, keys[i]) >> dropped);
    narrow[i] = static_cast<std::int32_t>(leading << positionBits | i);
  }
  quickSort(narrow, count);
  for (std::size_t i = 0; i < count; ++i) {
    entries[i] =
        std::int64_t{narrow[i] >> positionBits} << 32U | (narrow[i] & ((1 << positionBits) - 1));
  }
  return dropped;
}

template <class Key>
void insertionSort(Key* keys, std::size_t count) {
  // Insertion with no branch on the keys.
  for (std::size_t i = 1; i < count; ++i) {
    Key inserted = keys[i];
    for (std::size_t index = i; index > 0; --index) {
      const Key before = keys[index - 1];
      keys[index] = before > inserted ? before : inserted;
      inserted = before > inserted ? inserted : before;
    }
    keys[0] = inserted;
  }
}

// Partitions `keys[first, end)` at ranks that all lie within it.
template <class Key>
void selectRanks(Key* keys, std::uint32_t first, std::uint32_t end,
                 std::span<const std::uint32_t> ranks) {
  while (!ranks.empty() && ranks.front() < first) ranks = ranks.subspan(1);
  while (!ranks.empty() && ranks.back() >= end) ranks = ranks.first(ranks.size() - 1);
  if (ranks.empty()) return;
  if (end - first <= 32) return sortKeys(keys + first, end - first);
  const std::size_t middle = (ranks.size() - 1) / 2;
  const std::uint32_t rank = ranks[middle];
  if (rank == first || rank == end - 1) {
    const KeyRange<Key> range = findKeyRange(keys + first, end - first);
    const Key target = rank == first ? range.low : range.high;
    Key* found = keys + rank;
    while (*found != target) found += rank == first ? 1 : -1;
    std::swap(*found, keys[rank]);
  } else {
    quickSelect(keys + first, end - first, rank - first);
  }
  selectRanks(keys, first, rank, ranks.first(middle));
  selectRanks(keys, rank + 1, end, ranks.subspan(middle + 1));
}

}  // namespace

template <class Key>
KeyRange<Key> findKeyRange(const Key* keys, std::size_t count) {
  KeyRange<Key> range{keys[0], keys[0]};
  std::size_t i = 0;
  if constexpr (sizeof(Key) == 4) {
    auto low = hn::Set(Tag<Key>(), keys[0]);
    auto high = low;
    for (; i + 8 <= count; i += 8) {
      low = hn::Min(low, hn::Min(load(keys + i), load(keys + i + 4)));
      high = hn::Max(high, hn::Max(load(keys + i), load(keys + i + 4)));
    }
    range = {hn::ReduceMin(Tag<Key>(), low), hn::ReduceMax(Tag<Key>(), high)};
  } else {
    // wasm has no minimum of 64-bit lanes, so this skips the blocks that do not extend `range`.
    for (; i + 8 <= count; i += 8) {
      const auto low = hn::Set(Tag<Key>(), range.low);
      const auto high = hn::Set(Tag<Key>(), range.high);
      auto outside = hn::MaskFalse(Tag<Key>());
      unrolled<4>([&](std::size_t part) {
        const auto block = load(keys + i + 2 * part);
        outside = hn::Or(outside, hn::Or(block<low, block> high));
      });
      if (hn::AllFalse(Tag<Key>(), outside)) continue;
      for (std::size_t index = i; index < i + 8; ++index)
        range = {std::min(range.low, keys[index]), std::max(range.high, keys[index])};
    }
  }
  for (; i < count; ++i) range = {std::min(range.low, keys[i]), std::max(range.high, keys[i])};
  return range;
}

template <class Key>
std::size_t countKey(const Key* keys, std::size_t count, Key target) {
  const Tag<Key> tag;
  auto totals = hn::Zero(tag);
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    unrolled<8 / kLanes<Key>>([&](std::size_t part) {
      totals -= hn::VecFromMask(tag, load(keys + i + part * kLanes<Key>) == hn::Set(tag, target));
    });
  }
  auto total = static_cast<std::size_t>(hn::ReduceSum(tag, totals));
  for (; i < count; ++i) total += keys[i] == target ? 1 : 0;
  return total;
}

template <class Key>
void sortKeys(Key* keys, std::size_t count) {
  if (count <= kMaxSmallSortKeys) return insertionSort(keys, count);
  if (count <= 32) return quickSort(keys, count);
  if (isAscending(keys, count)) return;
  const KeyRange<Key> range = findKeyRange(keys, count);
  if (range.span() < count) return countingSort(keys, count, range);
  if (count < kMinRadixKeys) return quickSort(keys, count);
  // The leading bits distinguish nearly all keys, so the other bits are compared only within ties.
  const int bits = std::bit_width(range.span());
  const int dropped = std::max(bits - kMaxPasses * kDigitBits, 0);
  radixSort(keys, count, range.low, dropped, bits - dropped);
  if (dropped == 0) return;
  forEachTie(
      count, [&](std::size_t i) { return getKeyDistance(range.low, keys[i]) >> dropped; },
      [&](std::size_t first, std::size_t length) { sortKeys(keys + first, length); });
}

template <class Key>
void argsortKeys(const Key* keys, std::size_t count, std::int64_t* order) {
  if (count <= kMaxSmallSortKeys) {
    for (std::size_t i = 0; i < count; ++i)
      order[computeStableRank(keys, count, i)] = static_cast<std::int64_t>(i);
    return;
  }
  if (isAscending(keys, count)) {
    for (std::size_t i = 0; i < count; ++i) order[i] = static_cast<std::int64_t>(i);
    return;
  }
  if (sortEntries(keys, count, order) > 0) {
    forEachTie(
        count, [&](std::size_t i) { return static_cast<std::uint32_t>(order[i] >> 32U); },
        [&](std::size_t first, std::size_t length) { refineOrder(keys, order + first, length); });
  }
  for (std::size_t i = 0; i < count; ++i) order[i] &= 0xffffffff;
}

template <class Key>
void partitionKeys(Key* keys, std::size_t count, std::span<const std::uint32_t> ranks) {
  if (ranks.size() > kMaxSelections) sortKeys(keys, count);
  else selectRanks(keys, 0, static_cast<std::uint32_t>(count), ranks);
}

template <class Key>
void argpartitionKeys(const Key* keys, std::size_t count, std::span<const std::uint32_t> ranks,
                      std::int64_t* order) {
  if (ranks.size() != 1 || count <= 32) return argsortKeys(keys, count, order);
  Key* const copy = reinterpret_cast<Key*>(order);
  std::copy_n(keys, count, copy);
  partitionKeys(copy, count, ranks);
  const Key pivot = copy[ranks[0]];
  // Each position is written at both ends. The remaining gap is for the keys equal to `pivot`.
  std::int64_t* front = order;
  std::int64_t* back = order + count - 1;
  for (std::size_t i = 0; i < count; ++i) {
    const Key key = keys[i];
    *front = *back = static_cast<std::int64_t>(i);
    front += key < pivot ? 1 : 0;
    back -= key > pivot ? 1 : 0;
  }
  for (std::size_t i = 0; front <= back; ++i) {
    if (keys[i] == pivot) *front++ = static_cast<std::int64_t>(i);
  }
}

void sortRanks(std::span<std::uint32_t> ranks) {
  // Ranks are below 2^31. No padding follows them, and these two sorts read none.
  auto* const keys = reinterpret_cast<std::int32_t*>(ranks.data());
  if (ranks.size() <= kMaxSmallSortKeys) insertionSort(keys, ranks.size());
  else quickSort(keys, ranks.size());
}

std::array<std::uint32_t, 256> countBytes(const std::uint8_t* bytes, std::size_t count) {
  // Separate tables keep a run of one value from waiting on a single counter.
  std::array<std::array<std::uint32_t, 256>, 4> counts{};
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8)
    unrolled<8>([&](std::size_t index) { ++counts[index % 4][bytes[i + index]]; });
  for (; i < count; ++i) ++counts[0][bytes[i]];
  for (std::size_t value = 0; value < 256; ++value)
    counts[0][value] += counts[1][value] + counts[2][value] + counts[3][value];
  return counts[0];
}

#define NUMLANE_ORDERING(Key)                                                             \
  template KeyRange<Key> findKeyRange(const Key*, std::size_t);                           \
  template std::size_t countKey(const Key*, std::size_t, Key);                            \
  template void sortKeys(Key*, std::size_t);                                              \
  template void argsortKeys(const Key*, std::size_t, std::int64_t*);                      \
  template void partitionKeys(Key*, std::size_t, std::span<const std::uint32_t>);         \
  template void argpartitionKeys(const Key*, std::size_t, std::span<const std::uint32_t>, \
                                 std::int64_t*)

NUMLANE_ORDERING(std::int32_t);
NUMLANE_ORDERING(std::int64_t);

}  // namespace numlane
