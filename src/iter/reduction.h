#pragma once

#include <cstdint>
#include <optional>

#include "core/array.h"
#include "kernels/kernel.h"

// The reduction driver. It passes kernels blocks of rows in the order in which NumPy visits them,
// so that results round as NumPy's do.
namespace numlane {

struct ReduceKernels;

// Rows of consecutive items, and the consecutive accumulators that they are reduced into. A kernel
// may read kPaddingBytes past the end of either, and rewrite unchanged what follows the
// accumulators.
struct Block {
  std::byte* accumulators;
  const std::byte* items;
  std::size_t rows;
  std::size_t length;
  std::ptrdiff_t rowStride;
  const ReduceKernels* kernels;
  // One for each accumulator, for the kernels that measure deviations. The others ignore it.
  const std::byte* centers = accumulators;
};

using ReduceKernel = void (*)(const Block&);

// The kernels of one reduction for one dtype.
struct ReduceKernels {
  enum class Grouping : std::uint8_t {
    Sequential,
    Pairwise,
    Any,
    UntilChanged,  // as Any, and an accumulator that differs from `identity` is final
  };

  ReduceKernel reduceRows = nullptr;  // each row into one accumulator
  // Each column into one accumulator, from the first row to the last.
  ReduceKernel reduceColumns = nullptr;
  // `reduceColumns` for items that are themselves accumulators. It requires an `identity`.
  ReduceKernel merge = nullptr;
  DType item{};
  DType accumulator{};
  Grouping grouping = Grouping::Sequential;
  // Rows shorter than this are quicker to transpose and reduce as columns.
  std::uint16_t shortRow = 0;
  std::uint64_t identity = 0;  // the bits of the identity, or of each of its parts
  const Loop* loop = nullptr;  // see makeLoopReduceKernels

  [[nodiscard]] bool regroups() const { return grouping >= Grouping::Any; }
  void fillIdentity(std::byte* accumulators, std::size_t count) const;
};

// The kernels of any binary loop whose first input and result have one dtype.
ReduceKernels makeLoopReduceKernels(const Loop& loop, ReduceKernels::Grouping grouping);

// One bit for each axis.
using AxisSet = std::uint32_t;
inline bool hasAxis(AxisSet axes, std::int64_t axis) { return (axes >> axis & 1U) != 0; }

// Contiguous items, seen as three axes in C order.
struct ReductionShape {
  std::size_t outer = 1;
  std::size_t length = 1;
  std::size_t inner = 1;
};

// Around one axis of a non-empty array that is contiguous in some order of its axes.
ReductionShape getReductionShape(const Array& contiguous, int axis);

// Reduces the middle axis of items of dtype `kernels.item` into `outer * inner` accumulators.
void reduceContiguous(const ReduceKernels& kernels, std::byte* accumulators, const std::byte* items,
                      const ReductionShape& shape, const std::byte* centers = nullptr);

// How some axes of an array are reduced. The array and the mask must outlive it.
class Reduction {
 public:
  // `mask` is null, or bools that broadcast to the array.
  Reduction(const Array& array, AxisSet axes, const Array* mask = nullptr);

  // The number of elements reduced into each accumulator.
  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] Dims resultShape(bool keepdims) const;
  // True if the axis that is fastest in memory is one of those reduced.
  [[nodiscard]] bool reducesFastestAxis() const;

  // Uninitialized, and laid out as NumPy lays out the result.
  [[nodiscard]] Array allocateAccumulators(DType dtype, bool keepdims) const;
  // A view of such accumulators that has the reduced axes, with length 1.
  [[nodiscard]] Array withAllAxes(const Array& accumulators) const;

  // Reduces `source`, which may differ from the array in layout and in the lengths of the reduced
  // axes. `accumulators` and `centers` come from allocateAccumulators. During inference it does
  // nothing.
  void reduce(const ReduceKernels& kernels, const Array& accumulators, const Array& source,
              const Array* centers = nullptr) const;

 private:
  [[nodiscard]] int axisAt(int position) const {
    return order_.empty() ? position : static_cast<int>(order_[position]);
  }
  [[nodiscard]] std::optional<ReductionShape> findReductionShape(const Array& source) const;

  const Array& array_;
  AxisSet axes_;
  const Array* mask_;
  Dims order_;  // the axes from slowest to fastest, or none for C order
};

}  // namespace numlane
