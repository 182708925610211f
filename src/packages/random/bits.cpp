#include "packages/random/bits.h"

#include <algorithm>
#include <cmath>

namespace numlane::random {
namespace {

// A hash whose key changes with each use.
struct Hash {
  std::uint32_t key;
  std::uint32_t multiplier;

  std::uint32_t operator()(std::uint32_t value) {
    value ^= key;
    key *= multiplier;
    value *= key;
    return value ^ value >> 16U;
  }
};

void mixInto(std::uint32_t& target, std::uint32_t value) {
  target = 0xca01f9ddU * target - 0x4973f715U * value;
  target ^= target >> 16U;
}

}  // namespace

Pcg64 Pcg64::fromEntropy(std::span<const std::uint32_t> entropy) {
  std::array<std::uint32_t, 4> pool{};
  Hash absorb{0x43b0d7e5, 0x931e8875};
  for (std::size_t i = 0; i < pool.size(); ++i)
    pool[i] = absorb(i < entropy.size() ? entropy[i] : 0);
  for (std::size_t from = 0; from < std::max(pool.size(), entropy.size()); ++from) {
    for (std::size_t to = 0; to < pool.size(); ++to) {
      if (to != from) mixInto(pool[to], absorb(from < pool.size() ? pool[from] : entropy[from]));
    }
  }
  std::array<std::uint64_t, 4> words{};
  Hash squeeze{0x8b51f9dd, 0x58f38ded};
  for (std::size_t i = 0; i < 8; ++i)
    words[i / 2] |= std::uint64_t{squeeze(pool[i % 4])} << (32 * (i % 2));

  Pcg64 bits{{0, 0}, {words[3] << 1U | 1U, words[2] << 1U | words[3] >> 63U}, 0, 0};
  bits.step();
  bits.state = bits.state + Uint128{words[1], words[0]};
  bits.step();
  return bits;
}

void Mt19937::seed(std::uint32_t value) {
  for (std::uint32_t i = 0; i < kWords; ++i) {
    state_[i] = value;
    value = 1812433253U * (value ^ value >> 30U) + i + 1;
  }
  position_ = kWords;
  hasCachedNormal_ = false;
}

void Mt19937::seed(std::span<const std::uint32_t> key) {
  seed(19650218U);
  std::uint32_t i = 1;
  const auto mixWord = [&](std::uint32_t multiplier, std::uint32_t addend) {
    state_[i] = (state_[i] ^ (state_[i - 1] ^ state_[i - 1] >> 30U) * multiplier) + addend;
    if (++i < kWords) return;
    state_[0] = state_[kWords - 1];
    i = 1;
  };
  for (std::size_t round = 0; round < std::max(kWords, key.size()); ++round) {
    mixWord(1664525U, key[round % key.size()] + static_cast<std::uint32_t>(round % key.size()));
  }
  for (std::size_t round = 1; round < kWords; ++round) mixWord(1566083941U, 0 - i);
  state_[0] = 0x80000000U;
}

void Mt19937::refill() {
  constexpr std::size_t kLag = 397;
  const auto twist = [&](std::size_t i, std::size_t next, std::size_t lagged) {
    const std::uint32_t joined = (state_[i] & 0x80000000U) | (state_[next] & 0x7fffffffU);
    state_[i] = state_[lagged] ^ joined >> 1U ^ ((0 - (joined & 1U)) & 0x9908b0dfU);
  };
  for (std::size_t i = 0; i < kWords - kLag; ++i) twist(i, i + 1, i + kLag);
  for (std::size_t i = kWords - kLag; i < kWords - 1; ++i) twist(i, i + 1, i + kLag - kWords);
  twist(kWords - 1, 0, kLag - 1);
  for (std::size_t i = 0; i < kWords; ++i) {
    std::uint32_t word = state_[i] ^ state_[i] >> 11U;
    word ^= word << 7U & 0x9d2c5680U;
    word ^= word << 15U & 0xefc60000U;
    tempered_[i] = word ^ word >> 18U;
  }
  position_ = 0;
}

double Mt19937::normal() {
  hasCachedNormal_ = !hasCachedNormal_;
  if (!hasCachedNormal_) return cachedNormal_;
  for (;;) {
    const double x = 2 * uniform() - 1;
    const double y = 2 * uniform() - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double factor = std::sqrt(-2 * std::log(square) / square);
    cachedNormal_ = factor * x;
    return factor * y;
  }
}

}  // namespace numlane::random
