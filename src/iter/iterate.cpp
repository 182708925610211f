#include "iter/iterate.h"

#include <vector>

#include "core/layout.h"
#include "core/views.h"
#include "iter/computed_memory.h"
#include "iter/tile_driver.h"
#include "kernels/bytes.h"
#include "kernels/cast.h"
#include "kernels/select.h"
#include "kernels/strided_copy.h"

namespace numlane {
namespace {

using Operands = std::array<const Array*, kMaxOperands>;

// Past this, the general path's setup is negligible, and its short calls let the engine tier up.
constexpr std::int64_t kSmallItems = 1 << 16;

// Inputs come first: an output that is overwritten whole is not fetched from external memory.
template <class Addresses = Pointers>
Addresses getPointers(Arrays operands, std::size_t inputs) {
  Addresses pointers{};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Array& operand = *operands[i];
    pointers[i] = i < inputs ? const_cast<std::byte*>(operand.data())
                             : operand.buffer()->overwritableAt(
                                   operand.offset(), operand.size() * operand.itemSize());
  }
  return pointers;
}

// The input whose shape the others broadcast to, if any one is.
const Array& findLargest(Arrays inputs) {
  const Array* largest = inputs[0];
  for (const Array* input : inputs.subspan(1)) {
    if (input->ndim() == 0 || input->ndim() < largest->ndim()) continue;
    if (input->ndim() > largest->ndim() || input->size() > largest->size()) largest = input;
  }
  return *largest;
}

// Whether runSingleTile can present these inputs to the kernel: each is a scalar, is ready as it
// is, or is small enough to be cast or gathered whole.
bool fitsSingleTile(const Loop& loop, Arrays inputs, const Dims& shape) {
  const std::int64_t size = shape.product();
  for (int i = 0; i < loop.inputs; ++i) {
    const Array& input = *inputs[i];
    if (input.ndim() == 0) continue;
    const bool isContiguous = input.shape() == shape && input.isCContiguous();
    if (isContiguous && input.dtype() == loop.types[i]) continue;
    const int width = std::max(input.itemSize(), itemSize(loop.types[i]));
    if (std::cmp_greater(size * width, kTileBytes)) return false;
    if (!isContiguous && (shape.size() > 2 || !broadcastsTo(input.shape(), shape))) return false;
  }
  return size <= kSmallItems;
}

// Copies an input, broadcast to a shape of one or two axes, into consecutive items.
void gatherWhole(std::byte* target, const Array& input, const Dims& shape) {
  const int ndim = shape.size();
  const std::array extents{static_cast<std::size_t>(shape.back()),
                           static_cast<std::size_t>(shape[0])};
  const std::array strides{static_cast<std::ptrdiff_t>(broadcastStride(input, ndim - 1, ndim)),
                           static_cast<std::ptrdiff_t>(broadcastStride(input, 0, ndim))};
  const std::array<std::ptrdiff_t, 2> contiguousStrides{
      input.itemSize(), static_cast<std::ptrdiff_t>(input.itemSize() * extents[0])};
  copyStrided({target, contiguousStrides.data()},
              {const_cast<std::byte*>(input.data()), strides.data()}, extents.data(), ndim,
              input.itemSize());
}

// The usual small call, in one kernel call with no iterator. The outputs are contiguous and of the
// loop's dtypes.
void runSingleTile(const Loop& loop, Arrays inputs, const Dims& shape, KernelArgs& args) {
  std::array<Scratch, kMaxOperands> scratch;
  std::byte* const staging = scratch.back().bytes;
  for (int i = 0; i < loop.inputs; ++i) {
    const Array& input = *inputs[i];
    const DType loopDType = loop.types[i];
    const bool casts = input.dtype() != loopDType;
    const bool isScalar = input.ndim() == 0;
    std::byte* const converted = scratch[i].bytes;
    const auto replaceOperand = [&](std::byte* address) {
      return std::exchange(args.data[i], address);
    };
    if (!isScalar && (std::cmp_not_equal(input.size(), args.count) || !input.isCContiguous())) {
      replaceOperand(casts ? staging : converted);
      gatherWhole(args.data[i], input, shape);
    }
    if (casts)
      castItems(converted, loopDType, replaceOperand(converted), input.dtype(),
                isScalar ? 1 : args.count);
    if (isScalar) {
      fillPadding(converted, replaceOperand(converted), itemSize(loopDType));
      args.broadcastMask |= 1U << i;
    }
  }
  loop.kernel(args);
}

std::size_t findWidestItem(const Loop& loop, Arrays operands) {
  int widest = 1;
  for (int i = 0; i < loop.operands(); ++i) {
    widest = std::max({widest, itemSize(loop.types[i]), operands[i]->itemSize()});
  }
  return widest;
}

// For `rowAxes`, see TileDriver.
void runTiles(const Loop& loop, Arrays operands, CoalescedAxes& axes, int rowAxes,
              const void* context) {
  const std::size_t widest = findWidestItem(loop, operands);
  const std::size_t rowLength = rowAxes == 0 ? 1 : axes.extents[0];
  std::array<Scratch, kMaxOperands + 1> scratch;
  std::vector<BufferRef> longRows;
  const auto getScratch = [&](int i) {
    // A broadcast row is held four times.
    const auto bytes = static_cast<std::int64_t>(rowLength) * 4 * static_cast<std::int64_t>(widest);
    if (std::cmp_less_equal(bytes, kTileBytes)) return scratch[i].bytes;
    return longRows.emplace_back(Buffer::allocate(bytes))->at(0);
  };

  TileDriver driver(axes, widest, loop.inputs, rowAxes);
  KernelArgs args{{}, 0, 0, &loop, context};
  for (int i = 0; i < loop.operands(); ++i) {
    driver.attach(i, operands[i]->dtype(), loop.types[i], getScratch(i));
    if (driver.isBroadcast(i)) args.broadcastMask |= 1U << i;
  }
  std::byte* staging = getScratch(kMaxOperands);
  driver.start(getPointers(operands, loop.inputs), driver.needsScratch() ? kTileBytes : 0, staging);
  while (driver.runTile([&](const Pointers& data, std::size_t count) {
    for (int i = 0; i < kMaxOperands; ++i) args.data[i] = data[i];
    args.count = count;
    loop.kernel(args);
  })) {
  }
}

CoalescedAxes coalesceByOutput(Arrays operands) {
  const Array* output = operands.back();
  return {output->shape(), operands, memoryOrder({{output}}, output->ndim())};
}

// Reading an element and then writing that same element is copiedOperands; any other overlap is
// not.
bool overwritesUnread(const Array& output, const Array& input) {
  return mayOverlap(output, input) && !sameElements(output, input);
}

Array makeTemporaryCopy(const Array& array) {
  Array copy = emptyLike(array, array.dtype());
  copyInto(copy, array);
  return copy;
}

// Inference runs no kernel.
bool hasWork(const Array& output) { return !InferenceScope::active() && output.size() != 0; }

}  // namespace

void iterate(const Loop& loop, Arrays operands, const void* context) {
  if (!hasWork(*operands.back())) return;
  for (const Array* input : operands.first(loop.inputs)) {
    ComputedMemory* computed = findComputedMemory(*input);
    if (computed != nullptr && loop.outputs == 1 && computed->tryIterate(loop, operands, context))
      return;
  }
  for (int input = 0; input < loop.inputs; ++input) {
    for (const Array* output : operands.subspan(loop.inputs)) {
      if (!overwritesUnread(*output, *operands[input])) continue;
      const Array copy = makeTemporaryCopy(*operands[input]);
      Operands copiedOperands{};
      std::ranges::copy(operands, copiedOperands.begin());
      copiedOperands[input] = &copy;
      return iterate(loop, {copiedOperands.data(), operands.size()}, context);
    }
  }
  const Dims& shape = operands.back()->shape();
  bool outputsAreReady = true;
  for (int i = loop.inputs; i < loop.operands(); ++i)
    outputsAreReady &= operands[i]->dtype() == loop.types[i] && operands[i]->isCContiguous();
  if (outputsAreReady && fitsSingleTile(loop, operands, shape)) {
    KernelArgs args{getPointers<decltype(args.data)>(operands, loop.inputs),
                    static_cast<std::size_t>(shape.product()), 0, &loop, context};
    return runSingleTile(loop, operands, shape, args);
  }
  CoalescedAxes axes = coalesceByOutput(operands);
  runTiles(loop, operands, axes, 0, context);
}

bool isTrivialLoop(const Loop& loop, Arrays inputs) {
  const Array& largest = findLargest(inputs);
  return (largest.ndim() <= 1 || largest.isCContiguous()) &&
         fitsSingleTile(loop, inputs, largest.shape()) && !InferenceScope::active();
}

Array runTrivialLoop(const Loop& loop, Arrays inputs, const void* context) {
  const Dims& shape = findLargest(inputs).shape();
  Array result = Array::empty(shape, loop.resultType());
  KernelArgs args{{}, static_cast<std::size_t>(result.size()), 0, &loop, context};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (mustFit(*inputs[i], loop.types[i])) requireFit(*inputs[i], loop.types[i]);
    args.data[i] = const_cast<std::byte*>(inputs[i]->data());
  }
  args.data[inputs.size()] = result.mutableData();
  if (args.count != 0) runSingleTile(loop, inputs, shape, args);
  return result;
}

void iterateRows(const Loop& loop, Arrays operands, const void* context) {
  if (!hasWork(*operands.back())) return;
  std::array<std::optional<Array>, kMaxOperands> firstColumns;
  Operands leading{};
  for (int i = 0; i < loop.operands(); ++i) {
    const Array& operand = *operands[i];
    leading[i] = i < loop.inputs
                     ? &firstColumns[i].emplace(pickAxis(operand, operand.ndim() - 1, 0))
                     : &operand;
  }
  CoalescedAxes axes = coalesceByOutput({leading.data(), operands.size()});
  axes.prependAxis(static_cast<std::size_t>(operands[0]->shape().back()));
  for (int i = 0; i < loop.inputs; ++i) {
    axes.strides[i][0] = static_cast<std::ptrdiff_t>(operands[i]->strides().back());
  }
  runTiles(loop, operands, axes, 1, context);
}

void copyInto(const Array& target, const Array& source) {
  if (!castIsCopy(source.dtype(), target.dtype()) || findComputedMemory(source) != nullptr) {
    return iterate(getCastLoop(source.dtype(), target.dtype()), {{&source, &target}});
  }
  if (!hasWork(target) || sameElements(target, source)) return;
  const std::int64_t bytes = target.size() * target.itemSize();
  if (source.size() == target.size() && source.isCContiguous() && target.isCContiguous() &&
      !mayOverlap(target, source)) {
    return source.buffer()->read(source.offset(), bytes,
                                 target.buffer()->overwritableAt(target.offset(), bytes));
  }
  if (mayOverlap(target, source)) return copyInto(target, makeTemporaryCopy(source));
  copyNonOverlapping(target, source);
}

void copyNonOverlapping(const Array& target, const Array& source) {
  if (!hasWork(target)) return;
  CopyPlan plan(target.itemSize());
  for (int axis = 0; axis < target.ndim(); ++axis)
    plan.addAxis(target.shape(axis), target.stride(axis),
                 broadcastStride(source, axis, target.ndim()));
  const auto pointers = getPointers<std::array<std::byte*, 2>>({{&source, &target}}, 1);
  plan.run(pointers[1], pointers[0]);
}

void selectInto(const Array& target, const Array& condition, const Array& x, const Array& y) {
  iterate(getSelectLoop(target.dtype()), {{&condition, &x, &y, &target}});
}

}  // namespace numlane
