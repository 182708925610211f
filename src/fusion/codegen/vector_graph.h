#pragma once

#include <array>

#include "fusion/codegen/assembler.h"

namespace numlane {

// Computes items [begin, end) of some streams from others; `items` has the address of each stream.
// `end - begin` is at least the loop's block size. If it is no multiple, the last two blocks
// overlap.
using GeneratedFunction = void (*)(std::byte* const* items, std::size_t begin, std::size_t end);

// The body of a loop, as vector instructions. One iteration computes a block of items, so a node
// with wide items stands for more vectors than one with narrow items.
struct VectorGraph {
  using NodeIndex = std::int16_t;
  static constexpr NodeIndex kNoNode = -1;

  enum class Kind : std::uint8_t {
    Load,
    Splat,
    Literal,
    // Vector i is computed from vector i of each input.
    Map,
    // From the low or the high half of the inputs' vector i / 2.
    Widen,
    // From vectors 2i and 2i + 1 of one input.
    Narrow,
    // A Map, by the count in a broadcast stream.
    Shift,
    // float64 to int64, saturating.
    Truncate,
  };

  struct Node {
    Kind kind;
    wasm::Simd opcode{};
    // The bytes of an item.
    std::uint16_t width;
    std::array<NodeIndex, 3> inputs{kNoNode, kNoNode, kNoNode};
    // A stream, or for a shuffle the indices of four 32-bit lanes, the first in the top nibble.
    std::uint16_t immediate = 0;
    std::array<std::uint8_t, 16> literal{};
  };

  struct Store {
    NodeIndex node;
    std::uint16_t stream;
  };

  // Each follows its inputs.
  std::vector<Node> nodes;
  std::vector<Store> stores;
};

struct LoopModule {
  std::vector<std::uint8_t> bytes;
  // A power of two. A block of one stream takes at most kPaddingBytes.
  std::size_t blockItems;
};

// The module exports a GeneratedFunction over streams below `streamCount`.
LoopModule emitLoop(const VectorGraph& graph, int streamCount);

}  // namespace numlane
