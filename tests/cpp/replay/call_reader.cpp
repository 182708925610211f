#include "call_reader.h"

#include <iostream>

#include "../operators.h"
#include "registry/lists.h"

namespace numlane::testing {
namespace {

class CallReader {
 public:
  CallReader(std::istream& input, RecordedCall& call) : input_(input), call_(call) {}

  void read() {
    call_.op = &getOperator(readString());
    call_.arguments = readValues();
    if (const std::int64_t kind = readInteger(); kind >= 0)
      call_.expectedError = static_cast<ErrorKind>(kind);
  }

 private:
  void readBytes(char* target, std::streamsize length) {
    if (!input_.read(target, length)) throw std::runtime_error("the recording is truncated");
  }

  double readNumber() {
    double number = 0;
    readBytes(reinterpret_cast<char*>(&number), sizeof(number));
    return number;
  }

  std::int64_t readInteger() { return static_cast<std::int64_t>(readNumber()); }

  std::string readString() {
    std::string text(readInteger(), '\0');
    readBytes(text.data(), std::ssize(text));
    return text;
  }

  Dims readDims() {
    Dims dims;
    for (std::int64_t count = readInteger(); count > 0; --count) dims.push_back(readInteger());
    return dims;
  }

  RecordedCall::Memory& readMemory() {
    const std::int64_t index = readInteger();
    if (index == std::ssize(call_.memories)) call_.memories.emplace_back(readString());
    return call_.memories.at(index);
  }

  BufferRef readBuffer(Extent extent) {
    const std::string location = readString();
    if (location == "spec") {
      call_.hasSpecs = true;
      return {};
    }
    auto& [bytes, resident] = readMemory();
    if (location == "external") {
      const std::int64_t offset = readInteger();
      return Buffer::borrow(call_.typedArrays.emplace_back(bytes, offset, readInteger()),
                            extent.first, extent.end);
    }
    if (resident.get() == nullptr) {
      resident = Buffer::allocate(std::ssize(bytes));
      std::memcpy(resident->at(0), bytes.data(), bytes.size());
    }
    return resident;
  }

  Array readArray(Literal literal) {
    const auto dtype = static_cast<DType>(readInteger());
    Array layout({}, dtype, readInteger());
    const Dims shape = readDims();
    const Dims strides = readDims();
    for (int axis = 0; axis < shape.size(); ++axis) layout.appendAxis(shape[axis], strides[axis]);
    const bool isReadOnly = readInteger() != 0;
    Array array = layout.withBuffer(readBuffer(layout.extent()));
    if (isReadOnly) array.makeReadOnly();
    array.literal = literal;
    return array;
  }

  Value readLiteral() {
    const auto dtype = static_cast<DType>(readInteger());
    Array array = Array::empty(readDims(), dtype);
    readString().copy(array.mutableData<char>(), std::string::npos);
    classifyLiteral(array);
    const std::string hugeIntegerDigits = readString();
    if (!hugeIntegerDigits.empty()) array.literal = Literal::HugeScalar;
    Value value(array);
    value.text = hugeIntegerDigits;
    return value;
  }

  std::vector<Value> readValues() {
    std::vector<Value> values(readInteger());
    for (Value& value : values) value = readValue();
    return values;
  }

  Value readValue() {
    const std::string tag = readString();
    if (tag == "array") return readArray(Literal::None);
    if (tag == "bytes") return readArray(Literal::Bytes);
    if (tag == "literal") return readLiteral();
    if (tag == "undefined") return {};
    if (tag == "null") return Value::none();
    if (tag == "boolean") return readNumber() != 0;
    if (tag == "number") return readNumber();
    if (tag == "string") return readString();
    if (tag != "list" && tag != "slice") throw std::runtime_error("unknown tag '" + tag + "'");
    Value list(readValues());
    if (tag == "slice") list.kind = Value::Kind::Slice;
    return list;
  }

  std::istream& input_;
  RecordedCall& call_;
};

}  // namespace

std::byte* TypedArrayMemory::getSpan(std::int64_t offset, std::int64_t length) {
  if (length < 0 || (length > 0 && (offset < 0 || offset + length > length_))) {
    std::cerr << length << " bytes at offset " << offset << " are outside a typed array of "
              << length_ << " bytes\n";
    std::abort();
  }
  return reinterpret_cast<std::byte*>(bytes_.data()) + offset_ + offset;
}

void TypedArrayMemory::read(std::int64_t offset, std::int64_t length, std::byte* target) {
  std::copy_n(getSpan(offset, length), length, target);
}

void TypedArrayMemory::write(std::int64_t offset, std::int64_t length, const std::byte* source) {
  std::copy_n(source, length, getSpan(offset, length));
}

std::optional<std::int64_t> TypedArrayMemory::distanceTo(const ExternalMemory& other) {
  const auto& typedArray = static_cast<const TypedArrayMemory&>(other);
  if (&typedArray.bytes_ != &bytes_) return std::nullopt;
  return typedArray.offset_ - offset_;
}

void readCall(std::istream& input, RecordedCall& call) { CallReader(input, call).read(); }

}  // namespace numlane::testing
