// Passes GCC's coverage callbacks to libFuzzer, which expects Clang's counters.
#include <cstdint>

namespace {

constexpr int kCounterBits = 16;

// libFuzzer reads and clears this section for each input.
[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] alignas(64) std::uint8_t counters[1 << kCounterBits];

}  // namespace

// Called in each basic block. libFuzzer's own definition only aborts, so the linker wraps it.
extern "C" [[gnu::no_sanitize("address", "undefined")]] void __wrap___sanitizer_cov_trace_pc() {
  // Relative to the image, so that address randomization does not change which blocks collide.
  const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) -
                               reinterpret_cast<std::uintptr_t>(counters);
  std::uint8_t& counter = counters[offset * 0x9e3779b97f4a7c15 >> (64 - kCounterBits)];
  if (counter != UINT8_MAX) ++counter;
}

// libFuzzer traces only integer comparisons.
extern "C" void __sanitizer_cov_trace_cmpf(float /*left*/, float /*right*/) {}
extern "C" void __sanitizer_cov_trace_cmpd(double /*left*/, double /*right*/) {}
