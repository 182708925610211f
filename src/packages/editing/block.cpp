#include <algorithm>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/iterate.h"
#include "registry/lists.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// Computes the layout of nested lists of blocks first, so that each block is copied only once.
class BlockAssembler {
 public:
  explicit BlockAssembler(const Argument& arrays) {
    depth_ = collectBlocks(arrays);
    ndim_ = std::max(ndim_, depth_);
    origins_.reserve(blocks_.size());
    shape_ = layOutBlocks(arrays.value, ndim_ - depth_);
  }

  [[nodiscard]] Array assemble() const {
    Array result = Array::empty(shape_, findCommonDType());
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const Dims shape = padShape(*blocks_[i]);
      Array window = result.viewWithoutAxes();
      for (int axis = 0; axis < ndim_; ++axis) {
        window.appendAxis(shape[axis], result.stride(axis));
        window.advance(origins_[i][axis] * result.stride(axis));
      }
      copyInto(window, *blocks_[i]);
    }
    return result;
  }

 private:
  // Returns how deep the lists nest. A regular list of numbers arrives as one array.
  int collectBlocks(const Argument& node) {
    if (!node.is(Value::Kind::List)) {
      const Array& block = *blocks_.emplace_back(&node.array());
      ndim_ = std::max(ndim_, block.ndim());
      if (block.literal == Literal::None) return 0;
      if (block.size() == 0) fail(ErrorKind::Value, "arrays must not contain an empty list");
      return block.ndim();
    }
    int depth = -1;
    replaceNullsBesideNumbers(node.value.items);
    for (Value& item : node.value.items) {
      const int itemDepth = collectBlocks({item, node.name});
      if (depth >= 0 && itemDepth != depth)
        fail(ErrorKind::Value,
             "the lists in arrays must have equal depth, but got depths {} and {}", depth,
             itemDepth);
      depth = itemDepth;
    }
    if (depth < 0) fail(ErrorKind::Value, "arrays must not contain an empty list");
    return depth + 1;
  }

  [[nodiscard]] Dims padShape(const Array& block) const {
    Dims shape = Dims::filled(ndim_ - block.ndim(), 1);
    for (const std::int64_t length : block.shape()) shape.push_back(length);
    return shape;
  }

  // Returns the shape of a node whose items join along `axis`, and notes where its blocks start.
  Dims layOutBlocks(const Value& node, int axis) {
    if (node.kind != Value::Kind::List) {
      origins_.push_back(Dims::filled(ndim_, 0));
      return padShape(*node.array);
    }
    Dims shape = layOutBlocks(node.items[0], axis + 1);
    for (const Value& item : std::span(node.items).subspan(1)) {
      const std::size_t first = origins_.size();
      const Dims itemShape = layOutBlocks(item, axis + 1);
      for (Dims& origin : std::span(origins_).subspan(first)) origin[axis] += shape[axis];
      for (int i = 0; i < ndim_; ++i) {
        if (i == axis || itemShape[i] == shape[i]) continue;
        fail(ErrorKind::Value,
             "the blocks in arrays must have equal shapes except along axis {}, but got {} and {}",
             axis, shape, itemShape);
      }
      shape[axis] += itemShape[axis];
    }
    return shape;
  }

  // The lists only arrange blocks, so an integral number in one is still promoted with the arrays.
  [[nodiscard]] DType findCommonDType() const {
    const bool readsIntegers = std::ranges::any_of(
        blocks_, [](const Array* block) { return makesWholeNumbersIntegers(*block); });
    DTypeSet candidates = kAllDTypes;
    for (const Array* block : blocks_)
      candidates &= safeTargets(readsIntegers && isWhole(*block) ? DType::Int64 : block->dtype());
    return getFirstDType(candidates);
  }

  std::vector<const Array*> blocks_;
  std::vector<Dims> origins_;
  int depth_ = 0;
  int ndim_ = 0;
  Dims shape_;
};

Array block(const Argument& arrays) { return BlockAssembler(arrays).assemble(); }

const Operator kBlock{
    "block(arrays)", block, {.doc = "Assembles an array from nested lists of blocks."}};

}  // namespace
}  // namespace numlane
