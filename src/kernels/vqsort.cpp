// Slow to compile, so nothing else belongs here.
#include "kernels/vqsort.h"

#include <hwy/contrib/sort/vqsort-inl.h>

#include <cstring>

// A fixed pivot seed makes runs repeatable. Adversarial input reaches VQSort's depth limit, and is
// then heap-sorted.
bool hwy::Fill16BytesSecure(void* bytes) {
  constexpr std::uint64_t kSeed[2] = {0x9e3779b97f4a7c15, 0xd1b54a32d192ed03};
  std::memcpy(bytes, kSeed, sizeof kSeed);
  return true;
}

namespace numlane {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// wasm has no minimum of 64-bit lanes, and Highway's emulation is scalar.
struct Ascending64 : hn::detail::OrderAscending<std::int64_t> {
  template <class D, class V>
  HWY_INLINE V First(D, V a, V b) const {
    return hn::Xor(a, exchange(a, b));
  }
  template <class D, class V>
  HWY_INLINE V Last(D, V a, V b) const {
    return hn::Xor(b, exchange(a, b));
  }
  template <class V>
  static HWY_INLINE V exchange(V a, V b) {
    return hn::And(hn::VecFromMask(hn::DFromV<V>(), hn::Gt(a, b)), hn::Xor(a, b));
  }
};

constexpr hn::detail::MakeTraits<std::int32_t, hwy::SortAscending> kTraits32;
constexpr hn::detail::SharedTraits<hn::detail::TraitsLane<Ascending64>> kTraits64;

// The order that a selection leaves must not depend on the calls before it.
void resetPivotGenerator() { hwy::detail::GetGeneratorStateStatic()[2] = 0; }

}  // namespace

void quickSort(std::int32_t* keys, std::size_t count) {
  hn::Sort(hn::Full128<std::int32_t>(), kTraits32, keys, count);
}

void quickSort(std::int64_t* keys, std::size_t count) {
  hn::Sort(hn::Full128<std::int64_t>(), kTraits64, keys, count);
}

void quickSelect(std::int32_t* keys, std::size_t count, std::size_t rank) {
  resetPivotGenerator();
  hn::Select(hn::Full128<std::int32_t>(), kTraits32, keys, count, rank);
}

void quickSelect(std::int64_t* keys, std::size_t count, std::size_t rank) {
  resetPivotGenerator();
  hn::Select(hn::Full128<std::int64_t>(), kTraits64, keys, count, rank);
}

}  // namespace numlane
