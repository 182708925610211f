#include "fusion/codegen/vector_graph.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace numlane {
namespace {

using wasm::Opcode;
using wasm::Simd;
using Kind = VectorGraph::Kind;
using Node = VectorGraph::Node;

constexpr int kVectorBytes = 16;
constexpr int kMaxVectorsPerBlock = 16;
// A body of at most this many nodes is unrolled four times, and a longer one twice.
constexpr std::size_t kShortBodyNodes = 16;

enum Parameter : std::uint8_t { Items, Index, End, ParameterCount };
// The index of the last block's first item. Two locals for each stream follow.
constexpr int kLastBlockLocal = ParameterCount;

class LoopEmitter {
 public:
  LoopEmitter(const VectorGraph& graph, int streamCount)
      : graph_(graph), states_(graph.nodes.size()), firstVectorLocal_(getBaseLocal(streamCount)) {}

  LoopModule emitModule() {
    int narrowest = kVectorBytes;
    int widest = 1;
    for (int index = 0; const Node& node : graph_.nodes) {
      analyzeNode(index++);
      narrowest = std::min<int>(narrowest, node.width);
      widest = std::max<int>(widest, node.width);
    }
    const int unrollCount = graph_.nodes.size() <= kShortBodyNodes ? 4 : 2;
    const int blockItems = std::max(kVectorBytes / narrowest, unrollCount * kVectorBytes / widest);
    for (const VectorGraph::Store& store : graph_.stores) {
      ++states_[store.node].useCount;
      loadStreamAddress(store.stream);
    }
    for (int index = 0; const Node& node : graph_.nodes) emitPrologue(node, index++);
    emitBody(blockItems);
    return {
        code_.buildModule(ParameterCount, firstVectorLocal_ - ParameterCount, vectorLocalCount_),
        static_cast<std::size_t>(blockItems)};
  }

 private:
  struct NodeState {
    bool isInvariant;
    int useCount;
    // For each vector that has been computed and is used again; otherwise 0.
    std::array<int, kMaxVectorsPerBlock> locals;
  };

  static int getBaseLocal(int stream) { return kLastBlockLocal + 1 + 2 * stream; }
  // The address of the current block, or a broadcast stream's shift count.
  static int getCursorLocal(int stream) { return getBaseLocal(stream) + 1; }

  void analyzeNode(int index) {
    const Node& node = graph_.nodes[index];
    bool isInvariant = node.kind != Kind::Load;
    for (const int input : node.inputs) {
      if (input == VectorGraph::kNoNode) break;
      isInvariant &= states_[input].isInvariant;
      states_[input].useCount += node.kind == Kind::Widen || node.kind == Kind::Truncate ? 2 : 1;
    }
    states_[index].isInvariant = isInvariant;
  }

  [[gnu::noinline]] void loadStreamAddress(int stream) {
    code_.emit(Opcode::LocalGet, Items);
    code_.emit(Opcode::I32Load);
    code_.emitOffset(stream * sizeof(std::uint32_t));
    code_.emit(Opcode::LocalSet, getBaseLocal(stream));
  }

  void emitPrologue(const Node& node, int index) {
    if (node.kind == Kind::Load || node.kind == Kind::Splat || node.kind == Kind::Shift)
      loadStreamAddress(node.immediate);
    if (node.kind == Kind::Shift) {
      code_.emit(Opcode::LocalGet, getBaseLocal(node.immediate));
      code_.emit(Opcode::I32Load8U);
      code_.emitOffset(0);
      code_.emit(Opcode::LocalSet, getCursorLocal(node.immediate));
    }
    if (!states_[index].isInvariant) return;
    computeVector(node, 0);
    states_[index].locals.fill(addVectorLocal(Opcode::LocalSet));
  }

  [[gnu::noinline]] void setCursor(int stream, int width) {
    code_.emit(Opcode::LocalGet, getBaseLocal(stream));
    code_.emit(Opcode::LocalGet, Index);
    code_.emit(Opcode::I32Const, width);
    code_.emit(Opcode::I32Multiply);
    code_.emit(Opcode::I32Add);
    code_.emit(Opcode::LocalSet, getCursorLocal(stream));
  }

  void emitBody(int blockItems) {
    code_.emit(Opcode::LocalGet, End);
    code_.emit(Opcode::I32Const, blockItems);
    code_.emit(Opcode::I32Subtract);
    code_.emit(Opcode::LocalSet, kLastBlockLocal);
    code_.emitLoopStart();
    for (const Node& node : graph_.nodes) {
      if (node.kind == Kind::Load) setCursor(node.immediate, node.width);
    }
    // In the order of the items, so that few vectors are live at a time.
    for (int item = 0; item < blockItems; ++item) {
      for (const auto [node, stream] : graph_.stores) {
        const int width = graph_.nodes[node].width;
        if (item == 0) setCursor(stream, width);
        if ((item + 1) * width % kVectorBytes != 0) continue;
        const int vector = item * width / kVectorBytes;
        code_.emit(Opcode::LocalGet, getCursorLocal(stream));
        pushVector(node, vector);
        emitAccess(Simd::Store, vector);
      }
    }
    emitLoopEnd(blockItems);
  }

  // Advances by a block, but not past the last block, and repeats until that one has run.
  void emitLoopEnd(int blockItems) {
    code_.emit(Opcode::LocalGet, Index);
    code_.emit(Opcode::I32Const, blockItems);
    code_.emit(Opcode::I32Add);
    code_.emit(Opcode::LocalTee, Index);
    code_.emit(Opcode::LocalGet, kLastBlockLocal);
    code_.emit(Opcode::I32LessU);
    code_.emit(Opcode::BranchIf, 0);
    code_.emit(Opcode::LocalGet, Index);
    code_.emit(Opcode::LocalGet, End);
    code_.emit(Opcode::I32NotEqual);
    code_.emit(Opcode::LocalGet, kLastBlockLocal);
    code_.emit(Opcode::LocalSet, Index);
    code_.emit(Opcode::BranchIf, 0);
    code_.emit(Opcode::End);
  }

  void emitAccess(Simd opcode, int vector) {
    code_.emit(opcode);
    code_.emitOffset(static_cast<std::size_t>(vector) * kVectorBytes);
  }

  int addVectorLocal(Opcode assignment) {
    const int local = firstVectorLocal_ + vectorLocalCount_++;
    code_.emit(assignment, local);
    return local;
  }

  [[gnu::noinline]] void pushVector(int index, int vector) {
    int& local = states_[index].locals[vector];
    if (local != 0) return code_.emit(Opcode::LocalGet, local);
    computeVector(graph_.nodes[index], vector);
    if (states_[index].useCount > 1) local = addVectorLocal(Opcode::LocalTee);
  }

  [[gnu::noinline]] void computeVector(const Node& node, int vector) {
    switch (node.kind) {
      case Kind::Load:
        code_.emit(Opcode::LocalGet, getCursorLocal(node.immediate));
        return emitAccess(Simd::Load, vector);
      case Kind::Splat:
        code_.emit(Opcode::LocalGet, getBaseLocal(node.immediate));
        return emitAccess(node.width == kVectorBytes
                              ? Simd::Load
                              : offsetOpcode(Simd::Load8Splat, std::countr_zero(node.width)),
                          0);
      case Kind::Literal: code_.emit(Simd::Const); return code_.emitBytes(node.literal);
      case Kind::Truncate: return emitTruncation(node.inputs[0], vector);
      case Kind::Narrow:
        pushVector(node.inputs[0], 2 * vector);
        pushVector(node.inputs[0], 2 * vector + 1);
        return emitInstruction(node, 0);
      default:
        for (const int input : node.inputs) {
          if (input == VectorGraph::kNoNode) break;
          pushVector(input, node.kind == Kind::Widen ? vector / 2 : vector);
        }
        if (node.kind == Kind::Shift) code_.emit(Opcode::LocalGet, getCursorLocal(node.immediate));
        return emitInstruction(node, node.kind == Kind::Widen ? vector % 2 : 0);
    }
  }

  static Simd offsetOpcode(Simd opcode, int offset) {
    return static_cast<Simd>(std::to_underlying(opcode) + offset);
  }

  // `half` is 1 to read the high halves of the operands in place of the low ones.
  void emitInstruction(const Node& node, int half) {
    if (node.opcode != Simd::Shuffle) return code_.emit(offsetOpcode(node.opcode, half));
    code_.emit(Simd::Shuffle);
    for (int byte = 0; byte < kVectorBytes; ++byte) {
      const int lane = (node.immediate >> (12 - byte / 4 * 4) & 7) + 2 * half;
      code_.emitBytes({static_cast<std::uint8_t>(4 * lane + byte % 4)});
    }
  }

  // wasm has no vector form of it.
  void emitTruncation(int input, int vector) {
    for (std::uint8_t lane = 0; lane < 2; ++lane) {
      pushVector(input, vector);
      code_.emit(Simd::F64ExtractLane);
      code_.emitBytes({lane});
      code_.emitTruncateF64ToI64();
      code_.emit(lane == 0 ? Simd::I64Splat : Simd::I64ReplaceLane);
    }
    code_.emitBytes({1});
  }

  const VectorGraph& graph_;
  std::vector<NodeState> states_;
  int firstVectorLocal_;
  int vectorLocalCount_ = 0;
  wasm::Assembler code_;
};

}  // namespace

LoopModule emitLoop(const VectorGraph& graph, int streamCount) {
  return LoopEmitter(graph, streamCount).emitModule();
}

}  // namespace numlane
