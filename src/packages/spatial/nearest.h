#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace numlane::spatial {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Neighbor {
  double distance;
  std::uint32_t index;

  // Ties go to the lower index.
  friend bool operator<(const Neighbor& a, const Neighbor& b) {
    return a.distance <= b.distance && (a.distance < b.distance || a.index < b.index);
  }
};

// The nearest neighbors inserted so far, in storage that the caller owns: a sorted list if they are
// few, and otherwise a heap.
class NeighborList {
 public:
  static constexpr std::size_t kMaxSorted = 128;

  // Nothing may be inserted if `capacity` is 0.
  NeighborList(Neighbor* storage, std::size_t capacity) : items_(storage), capacity_(capacity) {}

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] bool isFull() const { return size_ == capacity_; }
  // The farthest neighbor. Requires isFull().
  [[nodiscard]] const Neighbor& worst() const {
    return items_[capacity_ > kMaxSorted ? 0 : capacity_ - 1];
  }
  void clear() { size_ = 0; }

  [[gnu::always_inline]] void insert(Neighbor neighbor) {
    if (isFull() && !(neighbor < worst())) return;
    if (capacity_ > kMaxSorted) return pushToHeap(neighbor);
    if (!isFull()) ++size_;
    Neighbor* slot = items_ + size_ - 1;
    for (; slot != items_ && neighbor < slot[-1]; --slot) *slot = slot[-1];
    *slot = neighbor;
  }

  // Sorts the neighbors, after the last insertion.
  void finish() {
    if (capacity_ > kMaxSorted) sortHeap();
  }
  // `rank` counts from 0. Past the last, returns SciPy's sentinel: an infinite distance, with the
  // number of points as index.
  [[nodiscard]] Neighbor getByRank(std::int64_t rank, std::size_t points) const {
    if (rank < static_cast<std::int64_t>(size_)) return items_[rank];
    return {kInfinity, static_cast<std::uint32_t>(points)};
  }

 private:
  void pushToHeap(Neighbor neighbor);
  void sortHeap();

  Neighbor* items_;
  std::size_t capacity_;
  std::size_t size_ = 0;
};

}  // namespace numlane::spatial
