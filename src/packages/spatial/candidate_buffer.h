#pragma once

#include "packages/spatial/block.h"
#include "packages/spatial/nearest.h"

namespace numlane::spatial {

// The candidates of a search for a few neighbors. Inserting each one in order would mispredict
// a branch every time, and most are displaced later. So this only appends them, and keeps the k
// smallest totals, which takes no branch and is all that pruning needs.
class CandidateBuffer {
 public:
  static constexpr std::size_t kMaxNeighbors = NeighborList::kMaxSorted;

  void reset(std::size_t k) {
    k_ = k;
    count_ = 0;
#pragma clang loop unroll(disable)
    for (std::size_t i = 0; i < k; i += 2) store(splat(kInfinity), &smallestTotals_[i]);
  }

  [[nodiscard]] bool hasCapacityForBlock() const { return count_ + kBlock <= kCapacity; }
  [[nodiscard]] double kthTotal() const { return smallestTotals_[k_ - 1]; }

  HWY_INLINE void add(double total, std::size_t position) {
    totals_[count_] = total;
    positions_[count_++] = static_cast<std::uint32_t>(position);
    // Each slot takes its predecessor, the new total or its own, whichever is in the middle.
    const Pair added = splat(total);
    Pair before = splat(0);
    std::size_t i = 0;
#pragma clang loop unroll(disable)
    do {
      const Pair own = load(&smallestTotals_[i]);
      const Pair shifted = hn::CombineShiftRightBytes<8>(Tag<double>(), own, before);
      store(hn::Min(own, hn::Max(shifted, added)), &smallestTotals_[i]);
      before = own;
    } while ((i += 2) < k_);
  }

  // Moves the candidates into `nearest`, except for the totals above `limit`.
  template <class DistanceOf>
  HWY_INLINE void flushCandidates(double limit, const std::uint32_t* indices, NeighborList& nearest,
                                  DistanceOf toDistance) {
    std::size_t kept = 0;
    for (std::size_t i = 0, count = std::exchange(count_, 0); i < count; ++i) {
      const double total = totals_[i];
      totals_[kept] = total;
      positions_[kept] = positions_[i];
      kept += total <= limit ? 1 : 0;
    }
    if (kept > 2) sortIfDistinct(kept);
    for (std::size_t i = 0; i < kept; ++i)
      nearest.insert({toDistance(totals_[i]), indices[positions_[i]]});
  }

 private:
  static constexpr std::size_t kCapacity = 4 * kMaxNeighbors;

  // Only for speed: insertions in ascending order mispredict nothing.
  void sortIfDistinct(std::size_t count);

  std::size_t k_;
  std::size_t count_;
  alignas(16) std::array<double, kMaxNeighbors> smallestTotals_;
  alignas(16) std::array<double, kCapacity> totals_;
  std::array<std::uint32_t, kCapacity> positions_;
};

}  // namespace numlane::spatial
