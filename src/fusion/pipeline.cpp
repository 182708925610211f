#include "fusion/pipeline.h"

#include <algorithm>

#include "core/error.h"
#include "core/layout.h"
#include "fusion/codegen/plan_cache.h"
#include "kernels/bytes.h"

namespace numlane {
namespace {

// Small enough for many streams to share the L1 cache, and for the prefetcher to fetch the next
// tile while this one is computed.
constexpr std::size_t kStreamBytes = 4096;
constexpr std::int64_t kScratchBytes = kStreamBytes + kPaddingBytes;
// For a lone generated loop. Engines switch to optimized code only between calls.
constexpr std::size_t kMaxItemsPerCall = 1U << 14U;

}  // namespace

Pipeline::Pipeline(const Expression& expression, std::span<const int> results, Arrays targets,
                   const Array& layout)
    : schedule_(expression, results),
      axes_(coalesceOperands(targets, layout)),
      driver_(axes_, widestItem_, axes_.operands - static_cast<int>(targets.size())),
      scratch_(Buffer::allocate(std::ssize(schedule_.streams) * kScratchBytes)),
      maxTileItems_(kStreamBytes / widestItem_),
      items_(schedule_.streams.size()) {
  const int inputCount = axes_.operands - static_cast<int>(targets.size());
  for (int i = 0; i < axes_.operands; ++i) {
    const Array& array = *schedule_.arrays[i];
    driver_.attach(i, array.dtype(), array.dtype(), takeScratch());
    schedule_.streams[operandStreams_[i]].isBroadcast = driver_.isBroadcast(i);
    origins_[i] = i < inputCount ? const_cast<std::byte*>(array.data())
                                 : array.buffer()->overwritableAt(array.offset(),
                                                                  array.size() * array.itemSize());
  }
  for (int i = 0; i < inputCount; ++i)
    isInPlace_ |= !targets.empty() && origins_[i] == origins_[inputCount];
  plan_ = findLoopPlan(schedule_, layout.size());
  assignScratch();
}

Pipeline::Pipeline(const Expression& expression, int result, const Array& layout)
    : Pipeline(expression, {&result, 1}, {}, layout) {
  driver_.start(origins_, kStreamBytes, nullptr, TileOrder::Sequential);
}

CoalescedAxes Pipeline::coalesceOperands(Arrays targets, const Array& layout) {
  std::vector<const Array*>& arrays = schedule_.arrays;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    schedule_.streams[schedule_.resultStreams[i]].operand = static_cast<int>(arrays.size());
    arrays.push_back(targets[i]);
  }
  if (arrays.size() > kMaxIterated)
    fail(ErrorKind::Value, "one pass has at most {} arrays, but got {}", kMaxIterated,
         arrays.size());
  for (int index = 0; const Schedule::Stream& stream : schedule_.streams) {
    widestItem_ = std::max<std::size_t>(widestItem_, itemSize(stream.dtype));
    if (stream.operand >= 0) operandStreams_[stream.operand] = index;
    ++index;
  }
  return {layout.shape(), arrays, memoryOrder({{&layout}}, layout.ndim())};
}

std::byte* Pipeline::takeScratch() { return scratch_->at(scratchCount_++ * kScratchBytes); }

// Calls `visit(inputs, outputs, isKernel)` with the streams of each kernel or generated loop.
template <class Visit>
void Pipeline::forEachStage(Visit visit) const {
  const std::size_t stageCount = plan_ ? plan_->stages.size() : schedule_.steps.size();
  for (std::size_t i = 0; i < stageCount; ++i) {
    const GeneratedLoop* loop = plan_ ? plan_->stages[i].loop.get() : nullptr;
    const Schedule::Step& step = schedule_.steps[plan_ ? plan_->stages[i].stepIndex : i];
    const std::span<const int> streams = step.streams;
    visit(loop != nullptr ? loop->inputs : streams.first(step.loop.inputs),
          loop != nullptr ? loop->outputs : streams.subspan(step.loop.inputs, 1), loop == nullptr);
  }
}

// A temporary stream's scratch memory passes to a later one as soon as its last reader has run.
void Pipeline::assignScratch() {
  using Streams = std::span<const int>;
  std::vector<Schedule::Stream>& streams = schedule_.streams;
  forEachStage([&](Streams inputs, Streams /*outputs*/, bool /*isKernel*/) {
    for (const int input : inputs) ++streams[input].pendingReadCount;
  });
  std::vector<std::byte*> unused;
  forEachStage([&](Streams inputs, Streams outputs, bool isKernel) {
    for (const int output : outputs) {
      if (streams[output].isResult) continue;
      if (unused.empty()) {
        items_[output] = takeScratch();
      } else {
        items_[output] = unused.back();
        unused.pop_back();
      }
    }
    for (const int input : inputs) {
      Schedule::Stream& stream = streams[input];
      if (stream.constant == nullptr) {
        if (--stream.pendingReadCount == 0 && stream.operand < 0 && !stream.isResult)
          unused.push_back(items_[input]);
      } else if (items_[input] == nullptr || items_[input] == stream.constant) {
        // A generated loop splats the item itself.
        items_[input] = isKernel ? takeScratch() : const_cast<std::byte*>(stream.constant);
        if (isKernel) fillPadding(items_[input], stream.constant, itemSize(stream.dtype));
      }
    }
  });
}

void Pipeline::runKernel(const Schedule::Step& step, std::size_t count) {
  KernelArgs args{{}, count, 0, &step.loop, step.context};
  for (int i = 0; i <= step.loop.inputs; ++i) {
    args.data[i] = items_[step.streams[i]];
    args.broadcastMask |= (schedule_.streams[step.streams[i]].isBroadcast ? 1U : 0U) << i;
  }
  step.loop.kernel(args);
}

void Pipeline::runSteps(const Pointers& data, std::size_t count) {
  for (int i = 0; i < axes_.operands; ++i) items_[operandStreams_[i]] = data[i];
  if (!plan_) {
    for (const Schedule::Step& step : schedule_.steps) runKernel(step, count);
    return;
  }
  for (const auto& [loop, stepIndex] : plan_->stages) {
    if (loop) loop->run(items_.data(), 0, count, isInPlace_);
    else runKernel(schedule_.steps[stepIndex], count);
  }
}

// Each operand is contiguous or broadcast along the first axis, so `loop` reads it in place.
void Pipeline::runRows(const GeneratedLoop& loop) {
  const std::size_t rowLength = axes_.extents[0];
  const std::size_t rowCount = axes_.ndim > 1 ? axes_.extents[1] : 1;
  const int operandCount = axes_.operands;
  std::byte** const items = items_.data();
  StridedIterator planes(axes_, std::min(axes_.ndim, 2), origins_);
  do {
    for (int i = 0; i < operandCount; ++i) items[operandStreams_[i]] = planes.pointer(i);
    for (std::size_t row = 1;; ++row) {
      for (std::size_t begin = 0; begin < rowLength; begin += kMaxItemsPerCall)
        loop.run(items, begin, std::min(begin + kMaxItemsPerCall, rowLength), isInPlace_);
      if (row == rowCount) break;
      for (int i = 0; i < operandCount; ++i) items[operandStreams_[i]] += axes_.strides[i][1];
    }
  } while (planes.advance());
}

void Pipeline::runAll() {
  if (plan_ && plan_->stages.size() == 1 && !driver_.needsScratch())
    return runRows(*plan_->stages[0].loop);
  driver_.start(origins_, kStreamBytes, nullptr);
  while (driver_.runTile([&](const Pointers& data, std::size_t count) { runSteps(data, count); })) {
  }
}

void Pipeline::run(const Expression& expression, std::span<const int> results, Arrays targets) {
  Pipeline(expression, results, targets, *targets[0]).runAll();
}

std::size_t Pipeline::runTile(std::byte* output) {
  items_[schedule_.resultStreams[0]] = output;
  std::size_t itemCount = 0;
  driver_.runTile([&](const Pointers& data, std::size_t count) {
    runSteps(data, count);
    itemCount = count;
  });
  return itemCount;
}

}  // namespace numlane
