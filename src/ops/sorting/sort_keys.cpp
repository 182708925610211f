#include "ops/sorting/sort_keys.h"

#include "iter/iterate.h"
#include "kernels/simd.h"

namespace numlane {
namespace {

// Negative floats are in descending order as integers. This function is its own inverse.
template <class V>
HWY_INLINE V mirrorNegatives(V bits) {
  using Bits = hwy::MakeUnsigned<hn::TFromV<V>>;
  const auto sign = hn::VecFromMask(hn::DFromV<V>(), bits < hn::Zero(hn::DFromV<V>()));
  return hn::Xor(bits, bitCast<hn::TFromV<V>>(hn::ShiftRight<1>(bitCast<Bits>(sign))));
}

template <class Key, class Map>
HWY_INLINE void mapKeys(const KernelArgs& args, Map map) {
  forEachBlock<2 * kLanes<Key>, Key, Key>(args, [&](Key* out, const Key* in) {
    const auto first = map(load(in));
    const auto second = map(load(in + kLanes<Key>));
    store(first, out);
    store(second, out + kLanes<Key>);
  });
}

const KeyStyle& getKeyStyle(const KernelArgs& args) {
  return *static_cast<const KeyStyle*>(args.context);
}

template <class Key>
void encodeFloats(const KernelArgs& args) {
  using Float = FloatOfKey<Key>;
  const auto flip = hn::Set(Tag<Float>(), getKeyStyle(args).descending ? -0.0F : 0.0F);
  // Adding 0.0 turns -0.0 into 0.0, and adding -0.0 changes nothing.
  const auto zero = hn::Set(Tag<Float>(), getKeyStyle(args).mergeZeros ? 0.0F : -0.0F);
  const auto nan = bitCast<Float>(hn::Set(Tag<Key>(), kNanKey<Key>));
  mapKeys<Key>(args, [&](Vector<Key> bits) {
    const auto value = hn::Xor(bitCast<Float>(bits), flip) + zero;
    return mirrorNegatives(bitCast<Key>(hn::IfThenElse(value == value, value, nan)));
  });
}

template <class Key>
void decodeFloats(const KernelArgs& args) {
  using Float = FloatOfKey<Key>;
  const auto flip = hn::Set(Tag<Float>(), getKeyStyle(args).descending ? -0.0F : 0.0F);
  mapKeys<Key>(args, [&](Vector<Key> keys) {
    const auto value = bitCast<Float>(mirrorNegatives(keys));
    return bitCast<Key>(hn::Xor(value, hn::IfThenElseZero(value == value, flip)));
  });
}

// Encodes and decodes.
template <class Key>
void flipIntegers(const KernelArgs& args) {
  const bool isBiased = isUnsigned(args.loop->types[0]) || isUnsigned(args.loop->types[1]);
  const Key bias = isBiased ? std::numeric_limits<Key>::min() : 0;
  const auto flip = hn::Set(Tag<Key>(), getKeyStyle(args).descending ? ~bias : bias);
  mapKeys<Key>(args, [&](Vector<Key> bits) { return hn::Xor(bits, flip); });
}

Loop getEncoder(DType dtype) {
  const DType key = getKeyDType(dtype);
  if (dtype == DType::Float64) return {encodeFloats<std::int64_t>, 1, 1, {dtype, key}};
  if (isFloat(dtype)) return {encodeFloats<std::int32_t>, 1, 1, {DType::Float32, key}};
  if (key == DType::Int64) return {flipIntegers<std::int64_t>, 1, 1, {dtype, key}};
  return {flipIntegers<std::int32_t>, 1, 1, {itemSize(dtype) == 4 ? dtype : key, key}};
}

Loop getDecoder(DType dtype) {
  Loop loop = getEncoder(dtype);
  std::swap(loop.types[0], loop.types[1]);
  if (isFloat(dtype))
    loop.kernel = dtype == DType::Float64 ? decodeFloats<std::int64_t> : decodeFloats<std::int32_t>;
  return loop;
}

// Contiguous arrays of the loop's dtypes skip the iterator. `source` and `target` either alias
// exactly or do not overlap.
void recode(const Loop& loop, const Array& source, const Array& target, KeyStyle style) {
  if (target.isSpec() || source.dtype() != loop.types[0] || target.dtype() != loop.types[1] ||
      !source.isCContiguous() || !target.isCContiguous()) {
    return iterate(loop, {{&source, &target}}, &style);
  }
  loop.kernel({.data = {const_cast<std::byte*>(source.data()), target.mutableData()},
               .count = static_cast<std::size_t>(target.size()),
               .loop = &loop,
               .context = &style});
}

}  // namespace

Array toKeys(const Array& values, KeyStyle style) {
  Array keys = Array::empty(values.shape(), getKeyDType(values.dtype()));
  recode(getEncoder(values.dtype()), values, keys, style);
  return keys;
}

void restoreKeys(const Array& target, const Array& keys, KeyStyle style) {
  recode(getDecoder(target.dtype()), keys, target, style);
}

Array fromKeys(const Array& keys, DType dtype, KeyStyle style) {
  const bool inPlace = itemSize(dtype) == keys.itemSize();
  Array values = inPlace ? keys : Array::empty(keys.shape(), dtype);
  values.reinterpretAs(dtype);
  if (dtype != keys.dtype() || style.descending) restoreKeys(values, keys, style);
  return values;
}

}  // namespace numlane
