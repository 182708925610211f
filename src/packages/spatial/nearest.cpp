#include "packages/spatial/nearest.h"

#include <algorithm>

namespace numlane::spatial {

void NeighborList::pushToHeap(Neighbor neighbor) {
  if (isFull()) std::pop_heap(items_, items_ + size_--);
  items_[size_++] = neighbor;
  std::push_heap(items_, items_ + size_);
}

void NeighborList::sortHeap() { std::sort_heap(items_, items_ + size_); }

}  // namespace numlane::spatial
