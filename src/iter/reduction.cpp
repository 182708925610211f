#include "iter/reduction.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/layout.h"
#include "iter/computed_memory.h"
#include "iter/reduction_blocks.h"
#include "iter/strided_iterator.h"
#include "kernels/cast.h"
#include "kernels/strided_copy.h"

namespace numlane {
namespace {

// The size of NumPy's buffer. A sum that needs one is pairwise only within it.
constexpr std::size_t kBufferItems = 8192;
// Engines switch to optimized code only between calls, so even contiguous work is split.
constexpr std::size_t kMaxItemsPerCall = 1U << 16U;
// A contiguous line this long is reduced in place, without gathering its neighbors.
constexpr std::size_t kLongLineBytes = 256;

enum Operand : std::uint8_t { kSource, kAccumulators, kMask };

// Which of 0 and -0 is an extreme depends on where the tiles end, so a computed source must have
// the tiles of a source in memory. Other results do not, and are faster from smaller tiles.
bool dependsOnTiling(const ReduceKernels& kernels) {
  return kernels.regroups() && isInexact(kernels.item);
}

// Reduces coalesced axes tile by tile. A tile is the fastest axes that are all reduced or all kept,
// and a chunk of the next. That chunk either lengthens the tile's one row or gives it several.
class TiledReduction {
 public:
  TiledReduction(const ReduceKernels& kernels, CoalescedAxes& coalesced, DType sourceDType,
                 const std::byte* accumulators, const std::byte* centers, ItemStream* stream)
      : kernels_(kernels),
        coalesced_(coalesced),
        sourceDType_(sourceDType),
        accumulators_(accumulators),
        centers_(centers),
        stream_(stream),
        reducesRows_(coalesced.strides[kAccumulators][0] == 0),
        hasMask_(coalesced.operands > kMask) {}

  void run(const Pointers& start) {
    origin_ = start[kSource];
    if (sumsLongLinesWhole()) {
      StridedIterator lines(coalesced_, 1, start);
      do {
        std::byte* accumulator = lines.pointer(kAccumulators);
        sumLine(accumulator, getCenter(accumulator), lines.pointer(kSource), coalesced_.extents[0]);
      } while (lines.advance());
      return;
    }
    chooseTile();
    const std::size_t extent = coalesced_.extents[chunkAxis_];
    StridedIterator outer(coalesced_, chunkAxis_ + 1, start);
    do {
      for (std::size_t done = 0; done < extent; done += chunk_) {
        extents_[chunkAxis_] = std::min(chunk_, extent - done);
        Pointers tile{};
        for (int i = 0; i < coalesced_.operands; ++i) {
          tile[i] = outer.pointer(i) +
                    static_cast<std::ptrdiff_t>(done) * coalesced_.strides[i][chunkAxis_];
        }
        if (isFinal(tile[kAccumulators])) break;
        reduceTile(tile);
      }
    } while (outer.advance());
  }

 private:
  [[nodiscard]] const std::byte* getCenter(const std::byte* accumulator) const {
    return centers_ + (accumulator - accumulators_);
  }
  [[nodiscard]] bool hasRoleOfFirstAxis(int axis) const {
    return (coalesced_.strides[kAccumulators][axis] == 0) == reducesRows_;
  }
  [[nodiscard]] bool isPairwise() const {
    return reducesRows_ && kernels_.grouping == ReduceKernels::Grouping::Pairwise;
  }
  [[nodiscard]] bool canReadLinesInPlace() const {
    return (stream_ == nullptr || dependsOnTiling(kernels_)) && !hasMask_ &&
           castIsCopy(sourceDType_, kernels_.item) &&
           coalesced_.strides[kSource][0] == itemSize(sourceDType_);
  }
  [[nodiscard]] bool isFinal(const std::byte* accumulator) const {
    // The rest of a chunked axis that is kept has other accumulators.
    if (kernels_.grouping != ReduceKernels::Grouping::UntilChanged || reducesRows_ != isOneRow_)
      return false;
    return std::memchr(accumulator, static_cast<int>(kernels_.identity),
                       reducesRows_ ? 1 : rowItems_) == nullptr;
  }

  // NumPy buffers a long line only to cast it. It reads float16 as it is, and takes deviations from
  // an array that it has already cast.
  [[nodiscard]] bool sumsLongLinesWhole() const {
    return isPairwise() && !hasMask_ && coalesced_.extents[0] > kBufferItems &&
           (sourceDType_ == kernels_.item || sourceDType_ == DType::Float16 ||
            centers_ != accumulators_);
  }

  // Splits as the kernel would, until the parts fit in the cache.
  void sumLine(std::byte* accumulator, const std::byte* center, std::byte* items,
               std::size_t length) {
    const std::size_t width = itemSize(kernels_.item);
    const bool isInPlace = canReadLinesInPlace();
    if (isInPlace || length * width <= 2 * kTileBytes) {
      extents_[0] = length;
      kernels_.reduceRows(
          {accumulator, isInPlace ? items : gather(items, 1), 1, length, 0, &kernels_, center});
      return;
    }
    const std::size_t half = length / 2 - length / 2 % (isComplex(kernels_.item) ? 4 : 8);
    alignas(16) std::byte sum[2 * kPaddingBytes];
    kernels_.fillIdentity(sum, 1);
    sumLine(sum, center, items, half);
    sumLine(sum, center, items + static_cast<std::ptrdiff_t>(half) * coalesced_.strides[kSource][0],
            length - half);
    kernels_.merge({accumulator, sum, 1, 1, 0, &kernels_});
  }

  void chooseTile() {
    const std::size_t widest = std::max(itemSize(sourceDType_), itemSize(kernels_.item));
    std::size_t limit = isPairwise() ? kBufferItems : kTileBytes / widest;
    const std::size_t longLine = isPairwise() ? kBufferItems / 2 + 1 : kLongLineBytes / widest;
    const bool hasRows = coalesced_.ndim > 1 && !hasRoleOfFirstAxis(1);
    isInPlace_ = canReadLinesInPlace() &&
                 (hasRows || coalesced_.ndim == 1 || coalesced_.extents[0] >= longLine);
    if (isInPlace_)
      limit = hasRows ? std::max(kMaxItemsPerCall, coalesced_.extents[0]) : kMaxItemsPerCall;
    const int lastAxis = isInPlace_ && !hasRows ? 0 : coalesced_.ndim - 1;
    while (chunkAxis_ < lastAxis && hasRoleOfFirstAxis(chunkAxis_) &&
           coalesced_.extents[chunkAxis_] <= limit / rowItems_) {
      extents_[chunkAxis_] = coalesced_.extents[chunkAxis_];
      rowItems_ *= extents_[chunkAxis_++];
    }
    isOneRow_ = hasRoleOfFirstAxis(chunkAxis_);
    chunk_ = limit / rowItems_;
  }

  void reduceTile(const Pointers& tile) {
    const std::size_t chunk = extents_[chunkAxis_];
    Block block{tile[kAccumulators],
                tile[kSource],
                isOneRow_ ? 1 : chunk,
                isOneRow_ ? rowItems_ * chunk : rowItems_,
                coalesced_.strides[kSource][chunkAxis_],
                &kernels_,
                getCenter(tile[kAccumulators])};
    if (!isInPlace_) {
      block.items = gather(tile[kSource], chunkAxis_ + 1);
      block.rowStride = static_cast<std::ptrdiff_t>(block.length * itemSize(kernels_.item));
    } else if (stream_ != nullptr) {
      block.items = readStream(tile[kSource], block.rows * block.length);
    }
    if (hasMask_)
      reduceBlockMasked(block, reducesRows_,
                        makeContiguous(kMask, tile[kMask], chunkAxis_ + 1, 1, mask_));
    else if (reducesRows_) reduceBlockRows(block);
    else reduceBlockColumns(block);
  }

  // Returns the tile itself if it is already contiguous, and otherwise its copy in `scratch`.
  std::byte* makeContiguous(Operand operand, std::byte* tile, int ndim, std::size_t width,
                            std::byte* scratch) {
    std::array<std::ptrdiff_t, kMaxDims + 1> strides;
    bool isContiguous = true;
    gatheredItems_ = 1;
    for (int axis = 0; axis < ndim; gatheredItems_ *= extents_[axis++]) {
      strides[axis] = static_cast<std::ptrdiff_t>(gatheredItems_ * width);
      isContiguous &= extents_[axis] == 1 || strides[axis] == coalesced_.strides[operand][axis];
    }
    if (isContiguous) return tile;
    copyStrided({scratch, strides.data()}, {tile, coalesced_.strides[operand].data()},
                extents_.data(), ndim, width);
    return scratch;
  }

  const std::byte* readStream(const std::byte* tile, std::size_t count) {
    gatheredItems_ = count;
    return stream_->read(static_cast<std::size_t>(tile - origin_) / itemSize(sourceDType_), count);
  }

  const std::byte* gather(std::byte* tile, int ndim) {
    const std::byte* contiguous =
        stream_ == nullptr ? makeContiguous(kSource, tile, ndim, itemSize(sourceDType_), gathered_)
                           : readStream(tile, std::reduce(extents_.begin(), extents_.begin() + ndim,
                                                          std::size_t{1}, std::multiplies()));
    if (castIsCopy(sourceDType_, kernels_.item)) return contiguous;
    castItems(cast_, kernels_.item, contiguous, sourceDType_, gatheredItems_);
    return cast_;
  }

  const ReduceKernels& kernels_;
  CoalescedAxes& coalesced_;
  DType sourceDType_;
  const std::byte* accumulators_;
  const std::byte* centers_;
  ItemStream* stream_;  // null unless the source is computed; its addresses then only count bytes
  const std::byte* origin_ = nullptr;
  bool reducesRows_;
  bool hasMask_;
  bool isInPlace_ = false;
  bool isOneRow_ = false;
  int chunkAxis_ = 0;
  std::size_t chunk_ = 0;
  std::size_t rowItems_ = 1;
  std::size_t gatheredItems_ = 0;
  std::array<std::size_t, kMaxDims + 1> extents_;
  alignas(16) std::byte mask_[kBufferItems + kPaddingBytes];
  alignas(16) std::byte gathered_[kBufferItems * 16 + kPaddingBytes];
  alignas(16) std::byte cast_[kBufferItems * 16 + kPaddingBytes];
};

[[gnu::noinline]] void reduceStrided(const ReduceKernels& kernels, const Array& accumulators,
                                     const Array& source, const Array* mask, const Dims& order,
                                     const std::byte* centers) {
  const std::array operands{&source, &accumulators, mask};
  CoalescedAxes coalesced(source.shape(), {operands.data(), mask == nullptr ? 2U : 3U}, order);
  // A mask may give the axes another order than the one in memory.
  ComputedMemory* computed = mask == nullptr ? findComputedMemory(source) : nullptr;
  const std::unique_ptr<ItemStream> stream = computed == nullptr ? nullptr : computed->openStream();
  TiledReduction(kernels, coalesced, source.dtype(), accumulators.data(), centers, stream.get())
      .run({stream ? accumulators.mutableData() : const_cast<std::byte*>(source.data()),
            accumulators.mutableData(),
            mask == nullptr ? nullptr : const_cast<std::byte*>(mask->data())});
}

}  // namespace

ReductionShape getReductionShape(const Array& contiguous, int axis) {
  const auto size = static_cast<std::size_t>(contiguous.size());
  const auto length = static_cast<std::size_t>(contiguous.shape(axis));
  const std::size_t inner =
      length == 1 ? size
                  : static_cast<std::size_t>(contiguous.stride(axis)) / contiguous.itemSize();
  return {size / (length * inner), length, inner};
}

void reduceContiguous(const ReduceKernels& kernels, std::byte* accumulators, const std::byte* items,
                      const ReductionShape& shape, const std::byte* centers) {
  if (centers == nullptr) centers = accumulators;
  const std::size_t width = itemSize(kernels.item);
  const std::size_t sliceBytes = shape.length * shape.inner * width;
  if (shape.inner == 1) {
    return reduceBlockRows({accumulators, items, shape.outer, shape.length,
                            static_cast<std::ptrdiff_t>(sliceBytes), &kernels, centers});
  }
  for (std::size_t slice = 0; slice < shape.outer; ++slice) {
    const std::size_t offset = slice * shape.inner * itemSize(kernels.accumulator);
    reduceBlockColumns({accumulators + offset, items + slice * sliceBytes, shape.length,
                        shape.inner, static_cast<std::ptrdiff_t>(shape.inner * width), &kernels,
                        centers + offset});
  }
}

Reduction::Reduction(const Array& array, AxisSet axes, const Array* mask)
    : array_(array), axes_(axes), mask_(mask) {
  if (array.ndim() <= 1 || array.isCContiguous()) return;
  const std::array operands{&array, mask};
  order_ = memoryOrder({operands.data(), mask == nullptr ? 1U : 2U}, array.ndim());
}

std::int64_t Reduction::count() const {
  std::int64_t count = 1;
  for (int axis = 0; axis < array_.ndim(); ++axis) {
    if (hasAxis(axes_, axis)) count *= array_.shape(axis);
  }
  return count;
}

Dims Reduction::resultShape(bool keepdims) const {
  Dims shape;
  for (int axis = 0; axis < array_.ndim(); ++axis) {
    if (!hasAxis(axes_, axis)) shape.push_back(array_.shape(axis));
    else if (keepdims) shape.push_back(1);
  }
  return shape;
}

bool Reduction::reducesFastestAxis() const {
  for (int position = array_.ndim() - 1; position >= 0; --position) {
    if (array_.shape(axisAt(position)) != 1) return hasAxis(axes_, axisAt(position));
  }
  return false;
}

Array Reduction::allocateAccumulators(DType dtype, bool keepdims) const {
  const Dims shape = resultShape(keepdims);
  if (order_.empty() || shape.size() <= 1) return Array::empty(shape, dtype);
  if (keepdims) return Array::emptyWithAxisOrder(shape, dtype, order_);
  Dims kept;
  for (const std::int64_t axis : order_) {
    if (!hasAxis(axes_, axis)) kept.push_back(std::popcount(~axes_ & ((1U << axis) - 1)));
  }
  return Array::emptyWithAxisOrder(shape, dtype, kept);
}

Array Reduction::withAllAxes(const Array& accumulators) const {
  if (accumulators.ndim() == array_.ndim()) return accumulators.view();
  Array view = accumulators.viewWithoutAxes();
  for (int axis = 0, kept = 0; axis < array_.ndim(); ++axis) {
    if (hasAxis(axes_, axis)) view.appendAxis(1, 0);
    else view.appendAxis(array_.shape(axis), accumulators.stride(kept++));
  }
  return view;
}

std::optional<ReductionShape> Reduction::findReductionShape(const Array& source) const {
  ReductionShape shape;
  std::int64_t stride = source.itemSize();
  for (int position = source.ndim() - 1; position >= 0; --position) {
    const int axis = axisAt(position);
    const auto extent = static_cast<std::size_t>(source.shape(axis));
    if (extent == 1) continue;
    if (source.stride(axis) != stride) return std::nullopt;
    stride *= source.shape(axis);
    if (!hasAxis(axes_, axis)) (shape.length == 1 ? shape.inner : shape.outer) *= extent;
    else if (shape.outer == 1) shape.length *= extent;
    else return std::nullopt;
  }
  return shape;
}

void Reduction::reduce(const ReduceKernels& kernels, const Array& accumulators, const Array& source,
                       const Array* centers) const {
  const std::int64_t size = source.size();
  if (InferenceScope::active() || size == 0) return;
  const std::byte* firstCenter = (centers == nullptr ? accumulators : *centers).data();
  if (mask_ == nullptr && std::cmp_less_equal(size, kMaxItemsPerCall) &&
      castIsCopy(source.dtype(), kernels.item) &&
      (findComputedMemory(source) == nullptr || dependsOnTiling(kernels))) {
    if (const std::optional<ReductionShape> shape = findReductionShape(source))
      return reduceContiguous(kernels, accumulators.mutableData(), source.data(), *shape,
                              firstCenter);
  }
  Dims order;
  for (int position = 0; position < source.ndim(); ++position) order.push_back(axisAt(position));
  reduceStrided(kernels, withAllAxes(accumulators), source, mask_, order, firstCenter);
}

}  // namespace numlane
