#pragma once

#include <optional>
#include <vector>

#include "core/array.h"
#include "kernels/kernel.h"

namespace numlane {

// A graph of elementwise steps over arrays and constants. A node is known by its index, and follows
// its inputs.
class Expression {
 public:
  static constexpr std::size_t kMaxItemBytes = 16;

  struct Node {
    enum class Kind : std::uint8_t { Array, Constant, Step };

    Kind kind;
    DType dtype;
    const Array* array = nullptr;
    std::array<std::byte, kMaxItemBytes> constant{};
    // An input of another dtype is cast to the loop's.
    Loop loop{};
    std::array<int, kMaxOperands - 1> inputs{};
    const void* context = nullptr;
  };

  // `array` outlives the expression.
  int addArray(const Array& array) {
    return add({.kind = Node::Kind::Array, .dtype = array.dtype(), .array = &array});
  }
  int addConstant(DType dtype, const std::array<std::byte, kMaxItemBytes>& item) {
    return add({.kind = Node::Kind::Constant, .dtype = dtype, .constant = item});
  }
  int addStep(const Loop& loop, const std::array<int, kMaxOperands - 1>& inputs,
              const void* context = nullptr) {
    return add({.kind = Node::Kind::Step,
                .dtype = loop.resultType(),
                .loop = loop,
                .inputs = inputs,
                .context = context});
  }

  [[nodiscard]] const Node& operator[](int index) const { return nodes_[index]; }
  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
  void reserve(std::size_t nodeCount) { nodes_.reserve(nodeCount); }

 private:
  int add(const Node& node) {
    nodes_.push_back(node);
    return size() - 1;
  }

  std::vector<Node> nodes_;
};

}  // namespace numlane
