#pragma once

#include <memory>

#include "core/array.h"
#include "kernels/kernel.h"

namespace numlane {

// Computes the items of an array in the order in which they lie in memory.
class ItemStream {
 public:
  virtual ~ItemStream() = default;
  // `first` never falls from one call to the next. The items are valid until then, and are padded.
  virtual const std::byte* read(std::size_t first, std::size_t count) = 0;
};

// The bytes of a contiguous array that exist only as an expression. Any code may read them, which
// computes them all; the iterator and the reduction driver compute them a tile at a time.
class ComputedMemory : public ExternalMemory {
 public:
  // Runs `loop`, which has one output and reads this memory, in the same pass as the expression.
  // Returns false, having done nothing, if it cannot.
  virtual bool tryIterate(const Loop& loop, Arrays operands, const void* context) = 0;
  virtual std::unique_ptr<ItemStream> openStream() = 0;
  // True if `array` has the layout that the expression is computed in.
  [[nodiscard]] virtual bool isLaidOutAs(const Array& array) const = 0;

  [[nodiscard]] bool isComputed() const final { return true; }

 protected:
  ~ComputedMemory() = default;
};

// Null unless `array` is the whole of an array that has not been computed.
inline ComputedMemory* findComputedMemory(const Array& array) {
  if (array.isSpec()) return nullptr;
  auto* memory = static_cast<ComputedMemory*>(array.buffer()->getComputedSource());
  return memory != nullptr && memory->isLaidOutAs(array) ? memory : nullptr;
}

}  // namespace numlane
