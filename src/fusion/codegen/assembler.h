#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

// The binary format of WebAssembly, as far as a module of one function needs it.
namespace numlane::wasm {

enum class Opcode : std::uint8_t {
  Loop = 0x03,
  End = 0x0b,
  BranchIf = 0x0d,
  LocalGet = 0x20,
  LocalSet = 0x21,
  LocalTee = 0x22,
  I32Load = 0x28,
  I32Load8U = 0x2d,
  I32Const = 0x41,
  I32NotEqual = 0x47,
  I32LessU = 0x49,
  I32Add = 0x6a,
  I32Subtract = 0x6b,
  I32Multiply = 0x6c,
};

// The byte after the prefix 0xfd. instruction_table.cpp has those that depend on the lane type.
enum class Simd : std::uint8_t {
  Load = 0x00,
  Load8Splat = 0x07,  // then those of 16, 32 and 64 bits
  Store = 0x0b,
  Const = 0x0c,
  Shuffle = 0x0d,
  I64Splat = 0x12,
  I64ReplaceLane = 0x1e,
  F64ExtractLane = 0x21,
  Not = 0x4d,
  And = 0x4e,
  Or = 0x50,
  Xor = 0x51,
  BitSelect = 0x52,
  F32DemoteF64 = 0x5e,
  F64PromoteF32 = 0x5f,
};

// Assembles the body of a function that takes i32 parameters and returns nothing.
class Assembler {
 public:
  void emit(Opcode opcode);
  void emit(Opcode opcode, int immediate);
  void emit(Simd opcode);
  void emitBytes(std::span<const std::uint8_t> bytes);
  void emitBytes(std::initializer_list<std::uint8_t> bytes) { emitBytes(std::span(bytes)); }
  // The immediates of a load or a store, which promise no alignment.
  void emitOffset(std::size_t offset);
  void emitLoopStart();
  void emitTruncateF64ToI64();

  // A module that imports `env.memory` and exports the function as `run`. Its locals are the
  // parameters, then the i32 locals, and then the v128 locals.
  [[nodiscard]] std::vector<std::uint8_t> buildModule(std::uint8_t parameterCount,
                                                      int i32LocalCount, int v128LocalCount) const;

 private:
  void emitByte(std::uint8_t byte);
  void emitInteger(std::size_t value);
  void emitSized(const Assembler& content);

  std::vector<std::uint8_t> bytes_;
};

}  // namespace numlane::wasm
