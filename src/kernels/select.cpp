#include "kernels/select.h"

#include "core/element.h"
#include "kernels/simd.h"

namespace numlane {
namespace {

template <class Item>
void selectKernel(const KernelArgs& args) {
  // A complex128 fills a vector, so each 64-bit mask lane is duplicated once more.
  using Lane = std::conditional_t<sizeof(Item) == 16, std::uint64_t, Item>;
  constexpr std::size_t kGroups = sizeof(Item) <= 2 ? 2 : 1;
  const auto selectBlock = [](Item* out, const std::uint8_t* condition, const Item* x,
                              const Item* y) {
    const auto blend = [&](std::size_t i, Mask<Lane> isFalse) {
      const auto chosen = hn::IfThenElse(isFalse, load(reinterpret_cast<const Lane*>(y + i)),
                                         load(reinterpret_cast<const Lane*>(x + i)));
      store(chosen, reinterpret_cast<Lane*>(out + i));
    };
    const auto blendGroup = [&](std::size_t first, Mask<Lane> isFalse) {
      if constexpr (sizeof(Item) == 16) {
        const auto lanes = hn::VecFromMask(Tag<Lane>(), isFalse);
        blend(first, hn::MaskFromVec(hn::DupEven(lanes)));
        blend(first + 1, hn::MaskFromVec(hn::DupOdd(lanes)));
      } else {
        blend(first, isFalse);
      }
    };
    unrolled<kGroups>([&](std::size_t group) {
      const Tag<std::uint8_t> bytes;
      widenMasks<Lane>(hn::VecFromMask(bytes, load(condition + 16 * group) == hn::Zero(bytes)),
                       blendGroup, 16 * group);
    });
  };
  forEachBlock<16 * kGroups, Item, std::uint8_t, Item, Item>(args, selectBlock);
}

}  // namespace

Loop getSelectLoop(DType dtype) {
  const Kernel kernel =
      withDType<kWidths>(getDTypeOfWidth(itemSize(dtype)),
                         []<DType kWidth>() -> Kernel { return selectKernel<Element<kWidth>>; });
  return {kernel, 3, 1, {DType::Bool, dtype, dtype, dtype}, Operation::Select};
}

}  // namespace numlane
