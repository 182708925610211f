#pragma once

#include "fusion/codegen/instruction_table.h"
#include "fusion/codegen/vector_graph.h"

namespace numlane {

// Adds nodes to a graph. A node that exists already is reused.
class VectorBuilder {
 public:
  using NodeIndex = VectorGraph::NodeIndex;
  static constexpr NodeIndex kNoNode = VectorGraph::kNoNode;

  explicit VectorBuilder(VectorGraph& graph) : graph_(graph) {}

  [[nodiscard]] int getWidth(NodeIndex node) const { return graph_.nodes[node].width; }

  NodeIndex addNode(VectorGraph::Kind kind, wasm::Simd opcode, int width, NodeIndex a = kNoNode,
                    NodeIndex b = kNoNode, NodeIndex c = kNoNode, int immediate = 0);
  // `low` and `high` are the two halves of the vector.
  NodeIndex addLiteral(int width, std::uint64_t low, std::uint64_t high);
  // `value` in each lane, for a dtype that is not complex. An integer is not negative.
  NodeIndex addNumber(DType dtype, double value);

  NodeIndex apply(wasm::Simd opcode, NodeIndex a, NodeIndex b = kNoNode);
  NodeIndex apply(wasm::Instruction instruction, DType dtype, NodeIndex a, NodeIndex b = kNoNode);
  NodeIndex select(NodeIndex mask, NodeIndex ifTrue, NodeIndex ifFalse);
  // See Node::immediate for `lanes`. Those of `b` are 4 to 7.
  NodeIndex shuffle(int lanes, NodeIndex a, NodeIndex b);

  // A mask has all bits of an item set, or none.
  NodeIndex resizeMask(NodeIndex mask, int width);
  // Gives the bits of kernels/cast.cpp. Neither dtype is bool.
  NodeIndex cast(NodeIndex items, DType from, DType to);

 private:
  NodeIndex intern(const VectorGraph::Node& node);
  NodeIndex widenByShuffle(int lanes, NodeIndex a, NodeIndex b);
  NodeIndex narrowByShuffle(int lanes, NodeIndex items);
  NodeIndex resizeIntegers(NodeIndex items, int width, bool isSignedSource, bool isMask = false);
  NodeIndex castFloats(NodeIndex items, DType from, DType to);
  NodeIndex castFloatToInteger(NodeIndex items, DType from, DType to);
  NodeIndex castIntegerToFloat(NodeIndex items, DType from, DType to);

  VectorGraph& graph_;
};

}  // namespace numlane
