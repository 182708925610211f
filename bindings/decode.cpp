#include "decode.h"

#include "kernels/bytes.h"
#include "registry/lists.h"

namespace numlane::binding {

void Decoder::readExpression(CallExpression& graph, std::uint32_t nodeCount) {
  graph_ = &graph;
  Expression& expression = graph.expression;
  expression.reserve(nodeCount);
  for (std::uint32_t i = 0; i < nodeCount; ++i) {
    const Word start = *next_++;
    if (getTag(start) == Tag::Constant) {
      expression.addConstant(getDType(start), readOpaque<std::array<std::byte, kOpaqueBytes>>());
    } else if (getTag(start) == Tag::Step) {
      const auto nodes = std::bit_cast<std::array<std::uint8_t, 4>>(start.payload);
      expression.addStep(readOpaque<Loop>(), {nodes[0], nodes[1], nodes[2]});
    } else {
      Value& leaf = graph.leaves.emplace_front();
      readArray(leaf, start);
      expression.addArray(*leaf.array);
    }
  }
}

void Decoder::read(Value& value) {
  using Kind = Value::Kind;
  const Word start = *next_++;
  switch (getTag(start)) {
    case Tag::Missing: return;
    case Tag::None: value.kind = Kind::None; return;
    case Tag::Bool:
      value.kind = Kind::Bool;
      value.number = start.payload;
      return;
    case Tag::Number:
      value.kind = Kind::Number;
      value.number = (next_++)->number;
      return;
    case Tag::String:
      value.kind = Kind::String;
      value.text.assign(reinterpret_cast<const char*>(next_), start.payload);
      next_ += wordsFor(start.payload);
      return;
    case Tag::List:
    case Tag::Slice:
      value.kind = getTag(start) == Tag::List ? Kind::List : Kind::Slice;
      value.items.resize(start.payload);
      for (Value& item : value.items) read(item);
      return;
    case Tag::Literal: return readLiteral(value, start);
    default: return readArray(value, start);
  }
}

void Decoder::readArray(Value& value, Word start) {
  const Tag tag = getTag(start);
  Buffer* buffer = tag == Tag::Resident ? Buffer::startingAt(toPointer(start.payload)) : nullptr;
  value.kind = Value::Kind::Array;
  Array& array = value.array.emplace(BufferRef(buffer), getDType(start), readInteger());
  const int ndim = getNdim(start);
  for (int axis = 0; axis < ndim; ++axis) {
    array.appendAxis(static_cast<std::int64_t>(next_[axis].number),
                     static_cast<std::int64_t>(next_[ndim + axis].number));
  }
  next_ += 2 * static_cast<std::ptrdiff_t>(ndim);
  if (isReadOnly(start)) array.makeReadOnly();

  if (tag == Tag::Computed) {
    array =
        graph_->results.emplace_front(graph_->expression, static_cast<int>(start.payload), array)
            .makeArray();
    return;
  }
  sawPending_ |= tag == Tag::Pending;
  if (tag == Tag::Spec) {
    sawSpec_ = true;
  } else if (tag != Tag::Resident) {
    operands_.borrow(array);
    if (start.payload != 0) array.literal = Literal::Bytes;
    else checkShape(array.shape());
  }
  operands_.add(array);
}

void Decoder::readLiteral(Value& value, Word start) {
  Dims shape;
  for (int axis = 0; axis < getNdim(start); ++axis) shape.push_back(readInteger());
  value.kind = Value::Kind::Array;
  Array& array = value.array.emplace(Array::empty(shape, getDType(start)));
  const auto bytes = static_cast<std::size_t>(array.size() * array.itemSize());
  copyBytes(array.mutableData(), reinterpret_cast<const std::byte*>(next_), bytes);
  next_ += wordsFor(bytes);
  classifyLiteral(array);
  if (start.payload == 0) return;
  array.literal = Literal::HugeScalar;
  Value digits;
  read(digits);
  value.text = std::move(digits.text);
}

}  // namespace numlane::binding
