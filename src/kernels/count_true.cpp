#include "kernels/count_true.h"

#include <bit>

#include "kernels/mask_bits.h"

namespace numlane {

std::int64_t countTrue(const std::uint8_t* mask, std::size_t count) {
  const Tag<std::uint8_t> bytes;
  const auto one = hn::Set(bytes, 1);
  std::int64_t total = 0;
  while (count >= 64) {
    auto sums = hn::Zero(bytes);
    // 63 rounds of four cannot overflow a byte.
    for (int round = 0; round < 63 && count >= 64; ++round, count -= 64, mask += 64) {
      unrolled<4>([&](std::size_t i) { sums += hn::Min(load(mask + 16 * i), one); });
    }
    total += static_cast<std::int64_t>(hn::ReduceSum(Tag<std::uint64_t>(), hn::SumsOf8(sums)));
  }
  for (; count >= 16; count -= 16, mask += 16) total += std::popcount(loadMaskBits(mask));
  return total + std::popcount(loadMaskBits(mask) & ((1U << count) - 1));
}

}  // namespace numlane
