#include "packages/spatial/candidate_buffer.h"

namespace numlane::spatial {

// The rank of a total is the number of those below it.
void CandidateBuffer::sortIfDistinct(std::size_t count) {
  if (count > kMaxNeighbors) return;
  using Count = std::int64_t;
  alignas(16) std::array<Count, kMaxNeighbors> ranks;
  alignas(16) std::array<double, kMaxNeighbors> totals;
  std::array<std::uint32_t, kMaxNeighbors> positions;
  for (std::size_t first = 0; first < count; first += 4) {
    const Pair front = load(&totals_[first]);
    const Pair back = load(&totals_[first + 2]);
    auto belowFront = hn::Zero(Tag<Count>());
    auto belowBack = belowFront;
    for (std::size_t i = 0; i < count; ++i) {
      const Pair total = splat(totals_[i]);
      belowFront = belowFront - bitCast<Count>(hn::VecFromMask(Tag<double>(), total < front));
      belowBack = belowBack - bitCast<Count>(hn::VecFromMask(Tag<double>(), total < back));
    }
    store(belowFront, &ranks[first]);
    store(belowBack, &ranks[first + 2]);
    store(front, &totals[first]);
    store(back, &totals[first + 2]);
    store(load(&positions_[first]), &positions[first]);
  }
  std::size_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += static_cast<std::size_t>(ranks[i]);
  if (sum != count * (count - 1) / 2) return;  // equal totals share a rank
  for (std::size_t i = 0; i < count; ++i) {
    const auto rank = static_cast<std::size_t>(ranks[i]);
    totals_[rank] = totals[i];
    positions_[rank] = positions[i];
  }
}

}  // namespace numlane::spatial
