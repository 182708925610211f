#include "fusion/codegen/assembler.h"

#include <utility>

namespace numlane::wasm {
namespace {

constexpr std::uint8_t kI32 = 0x7f;
constexpr std::uint8_t kV128 = 0x7b;
constexpr std::uint8_t kFunctionType = 0x60;
constexpr std::uint8_t kEmptyBlockType = 0x40;

enum Section : std::uint8_t { Type = 1, Import = 2, Function = 3, Export = 7, Code = 10 };

}  // namespace

[[gnu::noinline]] void Assembler::emitByte(std::uint8_t byte) { bytes_.push_back(byte); }

// LEB128. The last byte's sign bit is clear, so a signed immediate reads the same value.
[[gnu::noinline]] void Assembler::emitInteger(std::size_t value) {
  for (; value >= 0x40; value >>= 7U) emitByte(static_cast<std::uint8_t>(value | 0x80U));
  emitByte(static_cast<std::uint8_t>(value));
}

[[gnu::noinline]] void Assembler::emitBytes(std::span<const std::uint8_t> bytes) {
  for (const std::uint8_t byte : bytes) emitByte(byte);
}

void Assembler::emit(Opcode opcode) { emitByte(std::to_underlying(opcode)); }

void Assembler::emit(Opcode opcode, int immediate) {
  emit(opcode);
  emitInteger(immediate);
}

void Assembler::emit(Simd opcode) {
  const std::uint8_t index = std::to_underlying(opcode);
  emitBytes({0xfd, index});
  if (index >= 0x80) emitByte(1);  // the second byte of its LEB128
}

void Assembler::emitOffset(std::size_t offset) {
  emitByte(0);
  emitInteger(offset);
}

void Assembler::emitLoopStart() { emitBytes({std::to_underlying(Opcode::Loop), kEmptyBlockType}); }

void Assembler::emitTruncateF64ToI64() { emitBytes({0xfc, 0x06}); }

void Assembler::emitSized(const Assembler& content) {
  emitInteger(content.bytes_.size());
  emitBytes(content.bytes_);
}

std::vector<std::uint8_t> Assembler::buildModule(std::uint8_t parameterCount, int i32LocalCount,
                                                 int v128LocalCount) const {
  Assembler body;
  body.emitByte(2);
  body.emitInteger(i32LocalCount);
  body.emitByte(kI32);
  body.emitInteger(v128LocalCount);
  body.emitByte(kV128);
  body.emitBytes(bytes_);
  body.emit(Opcode::End);
  Assembler functions;
  functions.emitByte(1);
  functions.emitSized(body);

  // A section is its id, its size, its entry count and its entries.
  Assembler module;
  module.emitBytes({0, 'a', 's', 'm', 1, 0, 0, 0, Type});
  module.emitInteger(parameterCount + 4U);
  module.emitBytes({1, kFunctionType, parameterCount});
  for (int i = 0; i < parameterCount; ++i) module.emitByte(kI32);
  module.emitByte(0);
  module.emitBytes({Import, 15, 1, 3, 'e', 'n', 'v', 6, 'm', 'e', 'm', 'o', 'r', 'y', 2, 0, 0});
  module.emitBytes({Function, 2, 1, 0, Export, 7, 1, 3, 'r', 'u', 'n', 0, 0, Code});
  module.emitSized(functions);
  return std::move(module.bytes_);
}

}  // namespace numlane::wasm
