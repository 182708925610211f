#include "ufunc/loops/scans.h"

#include <cmath>

#include "core/element.h"

namespace numlane {
namespace {

struct Sum {
  static constexpr bool kIgnoresSign = true;
  template <class T>
  static T apply(T accumulator, T item) {
    return accumulator + item;
  }
};

struct Product {
  static constexpr bool kIgnoresSign = true;
  template <class T>
  static T apply(T accumulator, T item) {
    return accumulator * item;
  }
};

template <bool kIsMax>
struct Extreme {
  static constexpr bool kIgnoresSign = false;
  template <class T>
  static T apply(T accumulator, T item) {
    return (kIsMax ? accumulator > item : accumulator < item) || std::isnan(accumulator)
               ? accumulator
               : item;
  }
};

template <class Op, class T>
void scan(std::byte* target, const std::byte* source, std::size_t count, std::size_t lag) {
  auto* out = reinterpret_cast<T*>(target);
  const auto* in = reinterpret_cast<const T*>(source);
  const T* earlier = out - lag;
  if (lag == 1) {
    T accumulator = *earlier;
#pragma clang loop unroll(disable)
    for (; count >= 4; count -= 4, in += 4, out += 4, earlier += 4) {
#pragma clang loop unroll(full)
      for (int i = 0; i < 4; ++i) out[i] = accumulator = Op::apply(accumulator, in[i]);
    }
  }
#pragma clang loop unroll(disable) vectorize(disable)
  for (std::size_t i = 0; i < count; ++i) out[i] = Op::apply(earlier[i], in[i]);
}

template <class Op>
Scan findScan(DType dtype) {
  constexpr DTypeSet kIntegerTypes = setOf(DType::Int32, DType::Int64)
                                     << (Op::kIgnoresSign ? 1U : 0U);
  constexpr DTypeSet kSupported = kIntegerTypes | setOf(DType::Float32, DType::Float64);
  if (Op::kIgnoresSign) dtype = toUnsigned(dtype);
  if (!contains(kSupported, dtype)) return nullptr;
  return withDType<kSupported>(dtype,
                               []<DType kDType>() -> Scan { return scan<Op, Element<kDType>>; });
}

}  // namespace

Scan findSumScan(DType dtype) { return findScan<Sum>(dtype); }
Scan findProductScan(DType dtype) { return findScan<Product>(dtype); }
Scan findMaximumScan(DType dtype) { return findScan<Extreme<true>>(dtype); }
Scan findMinimumScan(DType dtype) { return findScan<Extreme<false>>(dtype); }

}  // namespace numlane
