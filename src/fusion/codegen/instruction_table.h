#pragma once

#include "core/dtype.h"
#include "fusion/codegen/assembler.h"

namespace numlane::wasm {

// The vector instructions whose opcode depends on the lane type.
enum class Instruction : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Negate,
  Absolute,
  Sqrt,
  Floor,
  Ceil,
  Trunc,
  Nearest,
  // A tie or a NaN gives the first operand.
  Minimum,
  Maximum,
  Equal,
  NotEqual,
  // These two compare uint64 lanes as signed.
  Less,
  LessEqual,
  ShiftLeft,
  ShiftRight,
  // From the low half of this type's lanes. The next opcode takes the high half.
  Extend,
  // From two vectors of this type, saturating.
  Narrow,
  // Between this float type and the low 32-bit integer lanes.
  TruncateToInt32,
  ConvertInt32,
  ConvertUInt32,
};

// The lanes of a complex dtype are its components, and those of bool are uint8.
Simd getOpcode(Instruction instruction, DType dtype);

}  // namespace numlane::wasm
