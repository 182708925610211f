#include "encode.h"

#include <cstring>
#include <new>

#include "iter/convert.h"

namespace numlane::binding {

using Kind = Value::Kind;

// An upper bound on a value's words. Also fetches each scalar and registers each buffer, which may
// need memory.
std::size_t Encoder::measure(const Value& value) {
  std::size_t words = 4 + wordsFor(value.text.size());
  if (value.fields != nullptr) words += wordsFor(std::strlen(value.fields));
  if (value.array) words += 2 * static_cast<std::size_t>(value.array->ndim());
  if (value.kind == Kind::Scalar && !value.array->isSpec()) static_cast<void>(value.array->data());
  if (value.array && value.kind != Kind::Scalar) operands_.addResult(value.array->buffer());
  for (const Value& item : value.items) words += measure(item);
  return words;
}

void Encoder::reserveFor(const Value& value) {
  const std::size_t words = measure(value);
  if (words > frame_.capacity() && !frame_.resize(words, 0)) throw std::bad_alloc();
}

void Encoder::writeStart(Tag tag, std::uint32_t payload, std::uint32_t details) {
  Word& word = frame_.words()[used_++];
  word.head = static_cast<std::uint32_t>(tag) | details;
  word.payload = payload;
}

void Encoder::writeString(std::string_view text) {
  writeStart(Tag::String, text.size());
  text.copy(reinterpret_cast<char*>(frame_.words() + used_), text.size());
  used_ += wordsFor(text.size());
}

void Encoder::writeArray(const Array& array) {
  const std::uint32_t details =
      packArrayHead(array.dtype(), array.ndim()) | (array.isWriteable() ? 0U : 1U << ReadOnlyShift);
  Buffer* buffer = InferenceScope::active() ? nullptr : array.buffer();
  const std::int32_t slot = buffer == nullptr ? 0 : operands_.findSlot(buffer);
  if (slot == Operands::kNoSlot) {
    operands_.assignSlot(buffer);
    buffer->retain();  // JS's reference, which `release` drops
    writeStart(Tag::Resident, toAddress(buffer->at(0)), details);
    writeNumber(static_cast<double>(buffer->end()));
  } else {
    writeStart(buffer == nullptr ? Tag::Spec : Tag::View, slot, details);
  }
  writeNumber(static_cast<double>(array.offset()));
  for (const std::int64_t length : array.shape()) writeNumber(static_cast<double>(length));
  for (const std::int64_t stride : array.strides()) writeNumber(static_cast<double>(stride));
}

void Encoder::writeScalar(const Array& array) {
  const DType dtype = array.dtype();
  if (dtype == DType::Bool) return writeStart(Tag::Bool, firstAs<bool>(array) ? 1 : 0);
  const bool isWide = dtype == DType::Int64 || dtype == DType::UInt64;
  const DType sent = isWide ? dtype : isComplex(dtype) ? DType::Complex128 : DType::Float64;
  writeStart(isWide             ? (isSigned(dtype) ? Tag::Int64 : Tag::UInt64)
             : isComplex(dtype) ? Tag::Complex
                                : Tag::Number);
  readFirst(array, sent, frame_.words() + used_);
  used_ += wordsFor(itemSize(sent));
}

// Arguments may be equal views. A list repeats them in order, and `out` follows the inputs.
void Encoder::writeOperandRef(const Array& array, bool isListItem) {
  lastMatch_ = isListItem ? operands_.findArgument(array, lastMatch_ + 1, 1)
                          : operands_.findArgument(array, operands_.count() - 1, -1);
  if (lastMatch_ == Operands::kNoSlot) writeArray(array);
  else writeStart(Tag::OperandRef, lastMatch_);
}

void Encoder::write(const Value& value, bool isListItem) {
  switch (value.kind) {
    case Kind::Missing: return writeStart(Tag::Missing);
    case Kind::None: return writeStart(Tag::None);
    case Kind::Bool: return writeStart(Tag::Bool, value.number != 0 ? 1 : 0);
    case Kind::Number: writeStart(Tag::Number); return writeNumber(value.number);
    case Kind::String: return writeString(value.text);
    case Kind::Array: return writeArray(*value.array);
    case Kind::Scalar:
      return InferenceScope::active() ? writeArray(*value.array) : writeScalar(*value.array);
    case Kind::OperandRef:
      return InferenceScope::active() ? writeArray(*value.array)
                                      : writeOperandRef(*value.array, isListItem);
    default: break;
  }
  if (value.fields != nullptr) {
    writeStart(value.kind == Kind::Record ? Tag::Record : Tag::NamedTuple);
    writeString(value.fields);
  }
  writeStart(value.kind == Kind::Slice ? Tag::Slice : Tag::List, value.items.size());
  for (const Value& item : value.items) write(item, true);
}

void Encoder::writeOpaque(const void* bytes) {
  std::memcpy(frame_.words() + used_, bytes, kOpaqueBytes);
  used_ += wordsFor(kOpaqueBytes);
}

// This always fits the default frame.
void Encoder::writeDeferred(const ElementwiseCall& call) {
  const Loop& loop = call.loop;
  std::array<std::array<std::byte, kOpaqueBytes>, kMaxOperands - 1> constants;
  for (int i = 0; i < loop.inputs; ++i) {
    const Array& input = *call.inputs[i];
    if (input.ndim() == 0) constants[i] = readConstant(input, loop.types[i]);
    else operands_.addResult(input.buffer());
  }
  writeStart(Tag::Deferred, loop.inputs);
  writeOpaque(&loop);
  writeArray(call.result);
  for (int i = 0; i < loop.inputs; ++i) {
    if (call.inputs[i]->ndim() != 0) {
      writeOperandRef(*call.inputs[i], true);
      continue;
    }
    writeStart(Tag::Constant, 0, static_cast<std::uint32_t>(loop.types[i]) << DTypeShift);
    writeOpaque(constants[i].data());
  }
}

void Encoder::writeFailure(const Error& error) {
  constexpr std::size_t kMaxMessageLength = 1000;  // it may quote the user's text
  writeStart(Tag::Failure, static_cast<std::uint32_t>(error.kind));
  writeString(std::string_view(error.message).substr(0, kMaxMessageLength));
}

}  // namespace numlane::binding
