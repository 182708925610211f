#include "fusion/codegen/vector_builder.h"

#include <cstring>
#include <type_traits>
#include <utility>

namespace numlane {
namespace {

using wasm::Instruction;
using wasm::Simd;
using Kind = VectorGraph::Kind;
using NodeIndex = VectorGraph::NodeIndex;

constexpr int kEvenLanes32 = 0x0246;
constexpr int kEvenLanes64 = 0x0145;
constexpr int kInterleave32 = 0x0415;
constexpr int kInterleave64 = 0x0145;
constexpr int kSameLanes = 0x0123;

DType getIntegerDType(int width, bool isSignedType) {
  return static_cast<DType>(2 * std::countr_zero(static_cast<unsigned>(width)) +
                            (isSignedType ? 1 : 2));
}

}  // namespace

[[gnu::noinline]] NodeIndex VectorBuilder::intern(const VectorGraph::Node& node) {
  static_assert(std::has_unique_object_representations_v<VectorGraph::Node>);
  std::vector<VectorGraph::Node>& nodes = graph_.nodes;
  std::size_t index = 0;
  while (index < nodes.size() && std::memcmp(&nodes[index], &node, sizeof node) != 0) ++index;
  if (index == nodes.size()) nodes.push_back(node);
  return static_cast<NodeIndex>(index);
}

[[gnu::noinline]] NodeIndex VectorBuilder::addNode(Kind kind, Simd opcode, int width, NodeIndex a,
                                                   NodeIndex b, NodeIndex c, int immediate) {
  return intern({kind,
                 opcode,
                 static_cast<std::uint16_t>(width),
                 {a, b, c},
                 static_cast<std::uint16_t>(immediate)});
}

[[gnu::noinline]] NodeIndex VectorBuilder::addLiteral(int width, std::uint64_t low,
                                                      std::uint64_t high) {
  return intern({.kind = Kind::Literal,
                 .width = static_cast<std::uint16_t>(width),
                 .literal = std::bit_cast<std::array<std::uint8_t, 16>>(std::array{low, high})});
}

[[gnu::noinline]] NodeIndex VectorBuilder::addNumber(DType dtype, double value) {
  std::uint64_t bits = dtype == DType::Float64 ? std::bit_cast<std::uint64_t>(value)
                       : dtype == DType::Float32
                           ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : static_cast<std::uint64_t>(value);
  for (int shift = 8 * itemSize(dtype); shift < 64; shift *= 2) bits |= bits << shift;
  return addLiteral(itemSize(dtype), bits, bits);
}

[[gnu::noinline]] NodeIndex VectorBuilder::apply(Simd opcode, NodeIndex a, NodeIndex b) {
  return addNode(Kind::Map, opcode, getWidth(a), a, b);
}

[[gnu::noinline]] NodeIndex VectorBuilder::apply(Instruction instruction, DType dtype, NodeIndex a,
                                                 NodeIndex b) {
  return apply(getOpcode(instruction, dtype), a, b);
}

[[gnu::noinline]] NodeIndex VectorBuilder::select(NodeIndex mask, NodeIndex ifTrue,
                                                  NodeIndex ifFalse) {
  return addNode(Kind::Map, Simd::BitSelect, getWidth(ifTrue), ifTrue, ifFalse, mask);
}

NodeIndex VectorBuilder::shuffle(int lanes, NodeIndex a, NodeIndex b) {
  return addNode(Kind::Map, Simd::Shuffle, getWidth(a), a, b, kNoNode, lanes);
}

NodeIndex VectorBuilder::widenByShuffle(int lanes, NodeIndex a, NodeIndex b) {
  return addNode(Kind::Widen, Simd::Shuffle, 2 * getWidth(a), a, b, kNoNode, lanes);
}

NodeIndex VectorBuilder::narrowByShuffle(int lanes, NodeIndex items) {
  return addNode(Kind::Narrow, Simd::Shuffle, getWidth(items) / 2, items, kNoNode, kNoNode, lanes);
}

[[gnu::noinline]] NodeIndex VectorBuilder::resizeIntegers(NodeIndex items, int width,
                                                          bool isSignedSource, bool isMask) {
  for (int current = getWidth(items); current < width; current *= 2) {
    if (isMask && current >= 4) {
      items = widenByShuffle(current == 4 ? kInterleave32 : kInterleave64, items, items);
      continue;
    }
    const Simd extend = getOpcode(Instruction::Extend, getIntegerDType(current, isSignedSource));
    items = addNode(Kind::Widen, extend, 2 * current, items);
  }
  if (getWidth(items) == 8 && width < 8) items = narrowByShuffle(kEvenLanes32, items);
  if (getWidth(items) == width) return items;
  // Narrowing saturates, so the bits that a cast drops are cleared first.
  if (!isMask) {
    const DType dtype = getIntegerDType(getWidth(items), false);
    items = apply(Simd::And, items, addNumber(dtype, (1 << 8 * width) - 1));
  }
  for (int current = getWidth(items); current > width; current /= 2) {
    const Simd narrow = getOpcode(Instruction::Narrow, getIntegerDType(current, isMask));
    items = addNode(Kind::Narrow, narrow, current / 2, items);
  }
  return items;
}

NodeIndex VectorBuilder::resizeMask(NodeIndex mask, int width) {
  return resizeIntegers(mask, width, true, true);
}

// `from` and `to` are the dtypes of the lanes, which may be the components of the items.
[[gnu::noinline]] NodeIndex VectorBuilder::castFloats(NodeIndex items, DType from, DType to) {
  if (from == to) return items;
  if (to == DType::Float32) return narrowByShuffle(kEvenLanes64, apply(Simd::F32DemoteF64, items));
  return apply(Simd::F64PromoteF32, widenByShuffle(kSameLanes, items, items));
}

// NaN and values out of range give the minimum of int32, or of int64 where int32 is too small.
NodeIndex VectorBuilder::castFloatToInteger(NodeIndex items, DType from, DType to) {
  const bool usesInt64 = to >= DType::UInt32;
  if (usesInt64) items = castFloats(items, std::exchange(from, DType::Float64), DType::Float64);
  const double limit = usesInt64 ? 0x1p63 : 0x1p31;
  const NodeIndex isBelowLimit = apply(Instruction::Less, from, items, addNumber(from, limit));
  items = select(isBelowLimit, items, addNumber(from, -limit));
  if (usesInt64) {
    items = addNode(Kind::Truncate, {}, 8, items);
  } else {
    items = apply(Instruction::TruncateToInt32, from, items);
    if (from == DType::Float64) items = narrowByShuffle(kEvenLanes64, items);
  }
  return resizeIntegers(items, itemSize(to), true);
}

NodeIndex VectorBuilder::castIntegerToFloat(NodeIndex items, DType from, DType to) {
  if (itemSize(from) < 8) {
    items = resizeIntegers(items, 4, isSigned(from));
    if (to == DType::Float64) items = widenByShuffle(kSameLanes, items, items);
    return apply(from == DType::UInt32 ? Instruction::ConvertUInt32 : Instruction::ConvertInt32, to,
                 items);
  }
  // Each half of the integer becomes the low bits of a significand. Only the last sum rounds.
  const double signBias = isSigned(from) ? 0x1p63 : 0;
  const NodeIndex low = shuffle(0x0527, items, addNumber(to, 0x1p52));
  const NodeIndex highBits = shuffle(0x1537, items, addNumber(to, 0));
  const NodeIndex high = apply(Simd::Xor, highBits, addNumber(to, 0x1p84 + signBias));
  const NodeIndex bias = addNumber(to, 0x1p84 + 0x1p52 + signBias);
  return apply(Instruction::Add, to, apply(Instruction::Subtract, to, high, bias), low);
}

NodeIndex VectorBuilder::cast(NodeIndex items, DType from, DType to) {
  const DType fromLanes = getComponentDType(from);
  const DType toLanes = getComponentDType(to);
  if (isComplex(from) && !isComplex(to))
    items = narrowByShuffle(fromLanes == DType::Float32 ? kEvenLanes32 : kEvenLanes64, items);
  if (isInteger(from)) {
    items = isInteger(to) ? resizeIntegers(items, itemSize(to), isSigned(from))
                          : castIntegerToFloat(items, from, toLanes);
  } else {
    items = isInteger(to) ? castFloatToInteger(items, fromLanes, to)
                          : castFloats(items, fromLanes, toLanes);
  }
  if (isComplex(from) || !isComplex(to)) return items;
  return widenByShuffle(toLanes == DType::Float32 ? kInterleave32 : kInterleave64, items,
                        addNumber(toLanes, 0));
}

}  // namespace numlane
