#pragma once

#include <cstddef>
#include <cstdint>

#include "core/dtype.h"

// The call frame: 8-byte words in which JS leaves the arguments, and then finds the result.
// js/src/runtime/frame.ts is the other half of this format.
namespace numlane::binding {

// Each value starts with a word of two 32-bit halves. The low byte of the first is the tag. For an
// array, its next bytes hold the dtype, the number of axes, and 1 if it is read-only.
enum class Tag : std::uint8_t {
  Missing,
  None,
  Bool,    // second half: 0 or 1
  Number,  // then the number
  String,  // second half: the length; then the UTF-8 bytes
  List,    // second half: the length; then the items
  Slice,   // as a list of three
  // Arrays. Each is followed by its offset, its shape and its strides, as numbers.
  Resident,  // second half: the address of its buffer; in a result, its size comes next
  Borrowed,  // JS holds its bytes; second half: 1 if they are raw bytes with no dtype
  Spec,
  // Arguments only.
  Pending,   // an array that has not been computed, and that the call may not read
  Computed,  // the same, which it may; second half: its node in the call's expression
  // Then the shape, and the items. Second half: 1 for a bigint beyond 64 bits, which a String of
  // the binary digits of its magnitude follows.
  Literal,
  // Nodes of the expression that precedes the arguments, as are Resident and Borrowed arrays.
  Constant,  // has a dtype; then 16 bytes. Also an input of a Deferred result.
  Step,      // second half: the nodes of its inputs, a byte each; then its Loop
  // Results only.
  Deferred,  // second half: the number of inputs; then the Loop, the result as a Spec, the inputs
  NeedsValues,  // a call with a Pending argument cannot be deferred
  View,         // an array; second half: the slot whose buffer it shares
  OperandRef,   // second half: the operand's slot
  Int64,        // then the 64 bits
  UInt64,
  Complex,     // then the two parts
  Record,      // a string of names, then a list of their values
  NamedTuple,  // likewise
  Failure,     // second half: the ErrorKind; then the message
  HeapFull,
};

// The bits at which those facts of an array start.
enum Head : std::uint8_t { DTypeShift = 8, NdimShift = 16, ReadOnlyShift = 24 };

union Word {
  struct {
    std::uint32_t head;
    std::uint32_t payload;
  };
  double number;
  std::int64_t integer;
};

inline Tag getTag(Word start) { return static_cast<Tag>(start.head & 0xffU); }
inline DType getDType(Word start) { return static_cast<DType>(start.head >> DTypeShift & 0xffU); }
inline int getNdim(Word start) { return static_cast<int>(start.head >> NdimShift & 0xffU); }
inline bool isReadOnly(Word start) { return start.head >> ReadOnlyShift != 0; }
inline std::uint32_t packArrayHead(DType dtype, int ndim) {
  return static_cast<std::uint32_t>(dtype) << DTypeShift | static_cast<std::uint32_t>(ndim)
                                                               << NdimShift;
}

constexpr std::size_t wordsFor(std::size_t bytes) {
  return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

// Addresses cross the boundary as numbers.
inline std::byte* toPointer(std::uintptr_t address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}
inline std::uint32_t toAddress(const void* pointer) {
  return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(pointer));
}

// Of a Constant's item, and of a Loop.
inline constexpr std::size_t kOpaqueBytes = 16;

class Frame {
 public:
  static constexpr std::size_t kDefaultWords = 1 << 13;

  // Keeps the first `used` words. Returns false if the heap is full.
  bool resize(std::size_t words, std::size_t used);

  [[nodiscard]] Word* words() const { return words_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  // Always there, so that even a full heap can be reported.
  static inline Word defaultWords_[kDefaultWords];
  Word* words_ = defaultWords_;
  std::size_t capacity_ = kDefaultWords;
};

}  // namespace numlane::binding
