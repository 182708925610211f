#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/buffer.h"
#include "core/dtype.h"

namespace numlane {

inline constexpr int kMaxOperands = 4;

struct Loop;

// The arguments of one kernel call: `count` consecutive items of each operand, inputs first. A
// kernel may read up to kPaddingBytes past the end of an input, but writes exactly `count` items.
// An output either aliases an input exactly or does not overlap it.
struct KernelArgs {
  std::array<std::byte*, kMaxOperands> data;
  std::size_t count;
  // Bit i says that input i is one item, repeated over kPaddingBytes and at least four times.
  // A kernel does not advance in such an input.
  unsigned broadcastMask = 0;
  const Loop* loop = nullptr;
  const void* context = nullptr;

  [[nodiscard]] bool isBroadcast(std::size_t input) const {
    return (broadcastMask >> input & 1U) != 0;
  }
};

using Kernel = void (*)(const KernelArgs&);

// What a loop computes, where fusion has to know.
enum class Operation : std::uint8_t {
  Other,
  Cast,
  Select,
  Clip,
  Power,
  Add,
  Subtract,
  Multiply,
  Divide,
  Reciprocal,
  Square,
  Sqrt,
  Negative,
  Positive,
  Conjugate,
  Absolute,
  Floor,
  Ceil,
  Trunc,
  Rint,
  Minimum,
  Maximum,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  IsNan,
  IsFinite,
  LogicalAnd,
  LogicalOr,
  LogicalXor,
  LogicalNot,
  BitwiseAnd,
  BitwiseOr,
  BitwiseXor,
  Invert,
  LeftShift,
  RightShift,
};

// A kernel with the dtypes that it reads and writes.
struct Loop {
  Kernel kernel = nullptr;
  std::uint8_t inputs = 0;
  std::uint8_t outputs = 0;
  std::array<DType, kMaxOperands> types{};
  Operation operation = Operation::Other;
  Kernel inner = nullptr;  // what an adapter such as throughFloat32 runs

  [[nodiscard]] constexpr int operands() const { return inputs + outputs; }
  [[nodiscard]] constexpr DType resultType() const { return types[inputs]; }
};

// Stack scratch for one tile of one operand. Three of them fit in a 32 KiB L1 cache.
inline constexpr std::size_t kTileBytes = 8192;
struct alignas(16) Scratch {
  std::byte bytes[kTileBytes + kPaddingBytes];
};

}  // namespace numlane
