// What the fault tests need to see of the heap, and to do to it. Only their module has this.
#include <emscripten/bind.h>
#include <malloc.h>

#include <cstdint>
#include <utility>

namespace numlane::binding {
namespace {

std::uint32_t allowedLeft = 0;
std::uint32_t failuresLeft = 0;

bool mustFail() {
  if (failuresLeft == 0) return false;
  const bool fails = allowedLeft == 0;
  --(fails ? failuresLeft : allowedLeft);
  return fails;
}

// Lets `allowed` more allocations through, and then fails `failing` of them. Returns how many of
// the previous plan's failures were left.
std::uint32_t planAllocationFailures(std::uint32_t allowed, std::uint32_t failing) {
  allowedLeft = allowed;
  return std::exchange(failuresLeft, failing);
}

std::uint32_t allocatedBytes() { return mallinfo().uordblks; }

}  // namespace

EMSCRIPTEN_BINDINGS(heapProbe) {
  emscripten::function("planAllocationFailures", planAllocationFailures);
  emscripten::function("allocatedBytes", allocatedBytes);
}

}  // namespace numlane::binding

// The linker's --wrap sends every call of malloc here.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void* __real_malloc(std::size_t size);
extern "C" void* __wrap_malloc(std::size_t size) {
  return numlane::binding::mustFail() ? nullptr : __real_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
