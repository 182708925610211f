#include "fusion/codegen/loop_plan.h"

#include <algorithm>

#include "fusion/codegen/lowering.h"
#include "iter/strided_iterator.h"
#include "kernels/bytes.h"

namespace numlane {
namespace {

// The last step's output is the last stream.
int countStreams(std::span<const StepForm> schedule) { return schedule.back().getOutput() + 1; }

[[gnu::noinline]] int countReads(std::span<const StepForm> steps, int stream) {
  int readCount = 0;
  for (const StepForm& step : steps) {
    for (int i = 0; i < step.inputCount; ++i) readCount += step.streams[i] == stream ? 1 : 0;
  }
  return readCount;
}

// By stream, the phase in which it is computed, counted from the last. Steps with short forms have
// even phases and the others odd ones. Each runs as late as it can, to join the run of its reader.
std::vector<int> assignPhases(std::span<const StepForm> schedule) {
  std::vector<int> phases(countStreams(schedule));
  for (std::size_t index = schedule.size(); index-- > 0;) {
    const StepForm& step = schedule[index];
    int& phase = phases[step.getOutput()];
    if ((phase % 2 != 0) != (step.operation == Operation::Other)) ++phase;
    for (int i = 0; i < step.inputCount; ++i)
      phases[step.streams[i]] = std::max(phases[step.streams[i]], phase);
  }
  return phases;
}

}  // namespace

GeneratedLoop::~GeneratedLoop() {
  if (function_ != nullptr) host_->release(function_);
}

bool GeneratedLoop::compile(std::span<const StepForm> steps, std::span<const StepForm> schedule) {
  for (const StepForm& step : steps) {
    for (int i = 0; i < step.inputCount; ++i) {
      const int stream = step.streams[i];
      if (!std::ranges::contains(steps, stream, &StepForm::getOutput)) inputs.push_back(stream);
    }
    const int output = step.getOutput();
    if (step.isResult)
      results_.push_back({output, static_cast<std::size_t>(itemSize(step.outputDType))});
    if (step.isResult || countReads(schedule, output) > countReads(steps, output))
      outputs.push_back(output);
  }
  const int streamCount = countStreams(schedule);
  const LoopModule module = emitLoop(lowerSteps(steps, outputs, streamCount), streamCount);
  blockItems_ = module.blockItems;
  function_ = host_->compile(module.bytes);
  return function_ != nullptr;
}

// The results' last block goes to scratch memory, from which only its items are copied.
void GeneratedLoop::runPartialBlock(std::byte** items, std::size_t begin, std::size_t end) const {
  struct alignas(16) ScratchBlock {
    std::byte bytes[kPaddingBytes];
    std::byte* target;
  };
  std::array<ScratchBlock, kMaxIterated> blocks;
  for (ScratchBlock* block = blocks.data(); const auto [stream, width] : results_) {
    // The function adds the offset back, modulo the address space.
    const std::uintptr_t origin = reinterpret_cast<std::uintptr_t>(block->bytes) - begin * width;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    block++->target = std::exchange(items[stream], reinterpret_cast<std::byte*>(origin));
  }
  function_(items, begin, begin + blockItems_);
  for (const ScratchBlock* block = blocks.data(); const auto [stream, width] : results_) {
    items[stream] = block->target;
    copyBytes(items[stream] + begin * width, block++->bytes, (end - begin) * width);
  }
}

bool LoopPlan::compile(std::size_t minRunLength) {
  const std::vector<int> phases = assignPhases(forms);
  stages = std::vector<Stage>(forms.size());
  std::vector<StepForm> run(forms.size());
  std::size_t stageCount = 0;
  for (int phase = std::ranges::max(phases); phase >= 0; --phase) {
    std::size_t runLength = 0;
    for (std::size_t index = 0; index < forms.size(); ++index) {
      if (phases[forms[index].getOutput()] != phase) continue;
      stages[stageCount + runLength].stepIndex = index;
      run[runLength++] = forms[index];
    }
    if (phase % 2 != 0 || runLength < minRunLength) {
      stageCount += runLength;
      continue;
    }
    const auto& loop = stages[stageCount++].loop = std::make_unique<GeneratedLoop>();
    if (!loop->compile({run.data(), runLength}, forms)) return false;
  }
  while (stages.size() > stageCount) stages.pop_back();
  return true;
}

}  // namespace numlane
