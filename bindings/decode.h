#pragma once

#include <cstring>
#include <forward_list>

#include "frame.h"
#include "fusion/expression_memory.h"
#include "operands.h"
#include "registry/value.h"

namespace numlane::binding {

// The expression of one call, and what it refers to.
struct CallExpression {
  Expression expression;
  std::forward_list<Value> leaves;
  std::forward_list<ExpressionMemory> results;
};

// Reads arguments out of the frame.
class Decoder {
 public:
  Decoder(const Word* words, Operands& operands) : next_(words), operands_(operands) {}

  // `graph` outlives the arguments.
  void readExpression(CallExpression& graph, std::uint32_t nodeCount);
  void read(Value& value);

  [[nodiscard]] bool sawSpec() const { return sawSpec_; }
  [[nodiscard]] bool sawPending() const { return sawPending_; }

 private:
  void readArray(Value& value, Word start);
  void readLiteral(Value& value, Word start);
  template <class T>
  T readOpaque() {
    static_assert(sizeof(T) == kOpaqueBytes);
    T value;
    std::memcpy(&value, std::exchange(next_, next_ + wordsFor(sizeof value)), sizeof value);
    return value;
  }
  std::int64_t readInteger() { return static_cast<std::int64_t>((next_++)->number); }

  const Word* next_;
  Operands& operands_;
  CallExpression* graph_ = nullptr;
  bool sawSpec_ = false;
  bool sawPending_ = false;
};

}  // namespace numlane::binding
