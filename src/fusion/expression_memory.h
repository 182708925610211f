#pragma once

#include "fusion/expression.h"
#include "iter/computed_memory.h"

namespace numlane {

// One node of an expression, as the memory of an array. All those of a call share one expression.
class ExpressionMemory final : public ComputedMemory {
 public:
  // `layout` is a contiguous spec.
  ExpressionMemory(Expression& expression, int node, const Array& layout)
      : expression_(expression), node_(node), layout_(layout) {}

  // An array over this memory, which must outlive it.
  Array makeArray();

  bool tryIterate(const Loop& loop, Arrays operands, const void* context) override;
  std::unique_ptr<ItemStream> openStream() override;
  [[nodiscard]] bool isLaidOutAs(const Array& array) const override;

  Buffer* tryMakeResident(std::int64_t /*length*/) override { return nullptr; }
  void read(std::int64_t offset, std::int64_t length, std::byte* target) override;
  void write(std::int64_t offset, std::int64_t length, const std::byte* source) override;
  bool isShared() override { return false; }
  std::optional<std::int64_t> distanceTo(const ExternalMemory& /*other*/) override {
    return std::nullopt;
  }

  // Computes arrays of one shape, from `makeArray`, in one pass and into new arrays.
  static std::vector<Array> evaluate(std::span<const Array> arrays);

 private:
  int addInput(const Array& input, DType loopDType, const Dims& shape);
  [[nodiscard]] bool isOverwrittenBy(const Array& target) const;

  Expression& expression_;
  int node_;
  Array layout_;
};

}  // namespace numlane
