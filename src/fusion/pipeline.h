#pragma once

#include "fusion/codegen/loop_plan.h"
#include "fusion/schedule.h"
#include "iter/tile_driver.h"

namespace numlane {

// Runs the steps of an expression tile by tile, so that what passes between them stays in the L1
// cache, or in registers where generated loops replace the kernels. All memory is allocated on
// construction, before anything is written.
class Pipeline {
 public:
  // Computes each of `results` into its target. The targets have one shape, which is not empty.
  // A lone target may be the same elements as an array of the expression, but may not otherwise
  // overlap one.
  static void run(const Expression& expression, std::span<const int> results, Arrays targets);

  // Computes one node in the memory order of `layout`, through `runTile`.
  Pipeline(const Expression& expression, int result, const Array& layout);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  // Writes the next tile's items at `output`, and returns their number.
  std::size_t runTile(std::byte* output);
  [[nodiscard]] std::size_t getMaxTileItems() const { return maxTileItems_; }

 private:
  Pipeline(const Expression& expression, std::span<const int> results, Arrays targets,
           const Array& layout);

  CoalescedAxes coalesceOperands(Arrays targets, const Array& layout);
  std::byte* takeScratch();
  void assignScratch();
  void runKernel(const Schedule::Step& step, std::size_t count);
  template <class Visit>
  void forEachStage(Visit visit) const;
  void runSteps(const Pointers& data, std::size_t count);
  void runRows(const GeneratedLoop& loop);
  void runAll();

  Schedule schedule_;
  std::size_t widestItem_ = 1;
  CoalescedAxes axes_;
  TileDriver driver_;
  BufferRef scratch_;
  int scratchCount_ = 0;
  std::size_t maxTileItems_;
  std::array<int, kMaxIterated> operandStreams_;
  Pointers origins_{};
  bool isInPlace_ = false;
  // By stream, the address of the current tile.
  std::vector<std::byte*> items_;
  std::shared_ptr<const LoopPlan> plan_;
};

}  // namespace numlane
