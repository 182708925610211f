#include "fusion/expression_memory.h"

#include <algorithm>
#include <cstring>

#include "core/layout.h"
#include "fusion/pipeline.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/cast.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// Keeps the items from the start of the last read to the end of the last tile.
class PipelineStream final : public ItemStream {
 public:
  PipelineStream(const Expression& expression, int node, const Array& layout)
      : pipeline_(expression, node, layout), itemSize_(layout.itemSize()) {}

  const std::byte* read(std::size_t first, std::size_t count) override {
    if (first + count > end_) {
      reserve(count + pipeline_.getMaxTileItems());
      while (end_ < first + count) {
        discardBefore(std::min(first, end_));
        end_ += pipeline_.runTile(getAddress(end_));
      }
    }
    return getAddress(first);
  }

 private:
  [[nodiscard]] std::int64_t countBytes(std::size_t itemCount) const {
    return static_cast<std::int64_t>(itemCount) * static_cast<std::int64_t>(itemSize_);
  }

  [[nodiscard]] std::byte* getAddress(std::size_t index) const {
    return window_->at(countBytes(index - start_));
  }

  // A read may start within the tile that is computed for it, hence the second tile.
  void reserve(std::size_t itemCount) {
    itemCount += pipeline_.getMaxTileItems();
    if (itemCount <= capacity_) return;
    BufferRef larger = Buffer::allocate(countBytes(itemCount));
    if (end_ > start_) std::memcpy(larger->at(0), getAddress(start_), (end_ - start_) * itemSize_);
    window_ = std::move(larger);
    capacity_ = itemCount;
  }

  void discardBefore(std::size_t index) {
    if (index == start_) return;
    if (end_ > index) std::memmove(window_->at(0), getAddress(index), (end_ - index) * itemSize_);
    start_ = index;
  }

  Pipeline pipeline_;
  std::size_t itemSize_;
  BufferRef window_;
  std::size_t capacity_ = 0;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
};

ExpressionMemory* findExpressionMemory(const Array& array) {
  return static_cast<ExpressionMemory*>(findComputedMemory(array));
}

Value evaluateOperator(const Argument& arrays) {
  return ExpressionMemory::evaluate(arrays.arrays());
}

const Operator kEvaluate{
    "_evaluate(*arrays)",
    evaluateOperator,
    {.doc = "Computes nodes of the call's expression.", .role = Role::Internal}};

}  // namespace

Array ExpressionMemory::makeArray() {
  return layout_.withBuffer(Buffer::borrow(*this, 0, layout_.size() * layout_.itemSize()));
}

bool ExpressionMemory::isLaidOutAs(const Array& array) const {
  return array.dtype() == layout_.dtype() && array.shape() == layout_.shape() &&
         array.strides() == layout_.strides() && array.offset() == 0;
}

std::unique_ptr<ItemStream> ExpressionMemory::openStream() {
  return std::make_unique<PipelineStream>(expression_, node_, layout_);
}

void ExpressionMemory::read(std::int64_t offset, std::int64_t length, std::byte* target) {
  constexpr std::size_t kChunkItems = 1024;
  const std::size_t width = layout_.itemSize();
  PipelineStream stream(expression_, node_, layout_);
  auto position = static_cast<std::size_t>(offset);
  for (const std::size_t end = position + static_cast<std::size_t>(length); position < end;) {
    const std::size_t skipped = position % width;
    const std::size_t bytes = std::min(end - position, kChunkItems * width - skipped);
    std::memcpy(target,
                stream.read(position / width, (skipped + bytes + width - 1) / width) + skipped,
                bytes);
    target += bytes;
    position += bytes;
  }
}

void ExpressionMemory::write(std::int64_t /*offset*/, std::int64_t /*length*/,
                             const std::byte* /*source*/) {
  fail(ErrorKind::Value, "an array that has not been computed cannot be written");
}

int ExpressionMemory::addInput(const Array& input, DType loopDType, const Dims& shape) {
  if (input.ndim() == 0) return expression_.addConstant(loopDType, readConstant(input, loopDType));
  const ExpressionMemory* computed = findExpressionMemory(input);
  if (computed != nullptr && input.shape() == shape) return computed->node_;
  // An expression that is broadcast is computed once, and not for each repetition.
  static_cast<void>(input.data());
  return expression_.addArray(input);
}

bool ExpressionMemory::isOverwrittenBy(const Array& target) const {
  for (int i = 0; i < expression_.size(); ++i) {
    const Array* array = expression_[i].array;
    if (array != nullptr && mayOverlap(target, *array) && !sameElements(target, *array))
      return true;
  }
  return false;
}

bool ExpressionMemory::tryIterate(const Loop& loop, Arrays operands, const void* context) {
  const Array& target = *operands.back();
  if (target.shape() != layout_.shape() || target.ndim() == 0 ||
      !isFusible(loop, operands.first(loop.inputs), target.shape()))
    return false;
  // The added nodes refer to the operands, so they must not outlive this call.
  Expression extended = expression_;
  ExpressionMemory builder(extended, node_, layout_);
  std::array<int, kMaxOperands - 1> inputs{};
  for (int i = 0; i < loop.inputs; ++i)
    inputs[i] = builder.addInput(*operands[i], loop.types[i], target.shape());
  const bool isCopy = loop.operation == Operation::Cast &&
                      castIsCopy(operands[0]->dtype(), loop.types[0]) &&
                      castIsCopy(loop.types[0], loop.resultType());
  int result = isCopy ? inputs[0] : extended.addStep(loop, inputs, context);
  if (!castIsCopy(loop.resultType(), target.dtype()))
    result = extended.addStep(getCastLoop(loop.resultType(), target.dtype()), {result});

  if (!builder.isOverwrittenBy(target)) {
    Pipeline::run(extended, {&result, 1}, {{&target}});
    return true;
  }
  const Array temporary = emptyLike(target, target.dtype());
  Pipeline::run(extended, {&result, 1}, {{&temporary}});
  copyNonOverlapping(target, temporary);
  return true;
}

std::vector<Array> ExpressionMemory::evaluate(std::span<const Array> arrays) {
  std::vector<Array> results;
  std::vector<int> nodes;
  std::vector<const Array*> targets;
  results.reserve(arrays.size());
  for (const Array& array : arrays) {
    const ExpressionMemory* memory = findExpressionMemory(array);
    if (memory == nullptr) fail(ErrorKind::Value, "arrays must be nodes of an expression");
    nodes.push_back(memory->node_);
    targets.push_back(
        &results.emplace_back(array.withBuffer(Buffer::allocate(array.size() * array.itemSize()))));
  }
  if (!arrays.empty()) Pipeline::run(findExpressionMemory(arrays[0])->expression_, nodes, targets);
  return results;
}

}  // namespace numlane
