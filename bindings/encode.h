#pragma once

#include "core/error.h"
#include "frame.h"
#include "operands.h"
#include "registry/elementwise_call.h"
#include "registry/value.h"

namespace numlane::binding {

// Writes a result over the arguments in the frame.
class Encoder {
 public:
  // New buffers get the slots after the arguments', in the order in which they appear.
  Encoder(Frame& frame, Operands& operands) : frame_(frame), operands_(operands) {}

  // The only step that can fail, so that no buffer is ever half handed over.
  void reserveFor(const Value& value);
  void write(const Value& value, bool isListItem = false);
  void writeDeferred(const ElementwiseCall& call);
  void writeFailure(const Error& error);
  void writeStart(Tag tag, std::uint32_t payload = 0, std::uint32_t details = 0);

 private:
  void writeNumber(double number) { frame_.words()[used_++].number = number; }
  void writeOpaque(const void* bytes);
  void writeString(std::string_view text);
  void writeArray(const Array& array);
  void writeOperandRef(const Array& array, bool isListItem);
  std::size_t measure(const Value& value);
  void writeScalar(const Array& array);

  Frame& frame_;
  std::size_t used_ = 0;
  Operands& operands_;
  std::int32_t lastMatch_ = Operands::kNoSlot;
};

}  // namespace numlane::binding
