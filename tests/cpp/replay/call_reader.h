#pragma once

#include <deque>
#include <istream>
#include <list>

#include "core/error.h"
#include "registry/operator.h"

namespace numlane::testing {

// A typed array: a span of an ArrayBuffer's `bytes`. Access outside the span aborts.
class TypedArrayMemory final : public ExternalMemory {
 public:
  TypedArrayMemory(std::string& bytes, std::int64_t offset, std::int64_t length)
      : bytes_(bytes), offset_(offset), length_(length) {}

  Buffer* tryMakeResident(std::int64_t /*length*/) override { return nullptr; }
  void read(std::int64_t offset, std::int64_t length, std::byte* target) override;
  void write(std::int64_t offset, std::int64_t length, const std::byte* source) override;
  bool isShared() override { return false; }
  std::optional<std::int64_t> distanceTo(const ExternalMemory& other) override;

 private:
  std::byte* getSpan(std::int64_t offset, std::int64_t length);

  std::string& bytes_;
  std::int64_t offset_;
  std::int64_t length_;
};

struct RecordedCall {
  // The contents of one buffer or ArrayBuffer, which several arguments may view.
  struct Memory {
    std::string bytes;
    BufferRef resident;
  };

  std::deque<Memory> memories;
  std::list<TypedArrayMemory> typedArrays;
  const Operator* op = nullptr;
  std::vector<Value> arguments;
  bool hasSpecs = false;
  // Empty if the call succeeded in wasm.
  std::optional<ErrorKind> expectedError;
};

// Reads one call that recorder.mjs wrote into an empty `call`. Throws if `input` is truncated.
void readCall(std::istream& input, RecordedCall& call);

}  // namespace numlane::testing
