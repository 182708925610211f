#pragma once

#include <memory>

#include "fusion/codegen/step_form.h"
#include "fusion/codegen/vector_graph.h"

namespace numlane {

// The engine's side of code generation. A native build has none.
struct LoopHost {
  // Places the module's function in the function table, or returns null if the engine refuses.
  GeneratedFunction (*compile)(std::span<const std::uint8_t> module);
  void (*release)(GeneratedFunction function);
};

// Null where nothing can be compiled, and after the first failed compilation.
inline constinit const LoopHost* loopHost = nullptr;

// A run of steps as one function.
class GeneratedLoop {
 public:
  GeneratedLoop() = default;
  GeneratedLoop(const GeneratedLoop&) = delete;
  GeneratedLoop& operator=(const GeneratedLoop&) = delete;
  ~GeneratedLoop();

  // Compiles `steps`, a run among the `schedule`'s. Returns false if the host refuses.
  bool compile(std::span<const StepForm> steps, std::span<const StepForm> schedule);

  // Writes exactly items [begin, end) of a result, and up to kPaddingBytes more of other streams.
  // `items` has the address of each stream. `isInPlace` says that a result overwrites an input, so
  // that no item may be computed twice.
  void run(std::byte** items, std::size_t begin, std::size_t end, bool isInPlace) const {
    if (!isInPlace && end - begin >= blockItems_) return function_(items, begin, end);
    const std::size_t blocksEnd = end - ((end - begin) & (blockItems_ - 1));
    if (blocksEnd != begin) function_(items, begin, blocksEnd);
    if (blocksEnd != end) runPartialBlock(items, blocksEnd, end);
  }

  // The streams that it reads from memory, with repetitions, and those that it stores.
  std::vector<int> inputs;
  std::vector<int> outputs;

 private:
  struct Result {
    int stream;
    std::size_t width;
  };

  void runPartialBlock(std::byte** items, std::size_t begin, std::size_t end) const;

  const LoopHost* host_ = loopHost;
  GeneratedFunction function_ = nullptr;
  std::size_t blockItems_ = 0;
  std::vector<Result> results_;
};

// How to run every schedule whose steps have these forms.
struct LoopPlan {
  struct Stage {
    // Null for a call of the kernel of the schedule's step `stepIndex`.
    std::unique_ptr<GeneratedLoop> loop;
    std::size_t stepIndex;
  };

  // Runs of fewer than `minRunLength` steps stay kernel calls. Returns false if the host refuses.
  bool compile(std::size_t minRunLength);

  std::vector<StepForm> forms;
  std::vector<Stage> stages;
};

}  // namespace numlane
