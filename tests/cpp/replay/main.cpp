// Replays the calls that record.mjs recorded, and checks that each has the outcome it had in wasm.
// Usage: replay_calls <recording> [index of the first call to replay]
#include <sanitizer/common_interface_defs.h>

#include <fstream>
#include <iostream>
#include <set>

#include "../alignment.h"
#include "../operators.h"
#include "call_reader.h"
#include "core/cache.h"

using namespace numlane;
using namespace numlane::testing;

// Every failure then ends in ASan, which prints the stack and runs the death callback.
extern "C" const char* __asan_default_options() { return "handle_abort=1:malloc_context_size=6"; }
extern "C" const char* __ubsan_default_options() { return "abort_on_error=1"; }

namespace {

std::int64_t callIndex = 0;
std::string callDescription;

// The one entry point into the engine.
void replayCall(const Operator& op, const std::vector<Value>& arguments) {
  callOperator(op, arguments);
}

std::string describeValue(const Value& value) {
  if (value.kind != Value::Kind::Array) return toText(value);
  const Array& array = *value.array;
  return formatText("{} {} strides {} offset {}",
                    {toText(getName(array.dtype())), toText(array.shape()), toText(array.strides()),
                     toText(array.offset())});
}

void printCall() { std::cerr << "call " << callIndex << ": " << callDescription << '\n'; }

bool isUnaligned(const Value& value) {
  if (!value.array) return std::ranges::any_of(value.items, isUnaligned);
  const Array& array = *value.array;
  const auto isMisaligned = [&](std::int64_t bytes) { return bytes % array.itemSize() != 0; };
  return isMisaligned(array.offset()) || std::ranges::any_of(array.strides(), isMisaligned);
}

// Returns whether the outcome is the expected one.
bool checkCall(const RecordedCall& call) {
  callDescription = call.op->name();
  for (const Value& argument : call.arguments) callDescription += "; " + describeValue(argument);
  allowsMisalignedAccess = std::ranges::any_of(call.arguments, isUnaligned);
  std::optional<ErrorKind> actualError;
  std::string message = "no error";
  try {
    const InferenceScope inference(call.hasSpecs);
    replayCall(*call.op, call.arguments);
  } catch (const Error& error) {
    actualError = error.kind;
    message = error.message;
  }
  if (actualError == call.expectedError) return true;
  printCall();
  if (call.expectedError)
    std::cerr << "  expected ErrorKind " << static_cast<int>(*call.expectedError);
  else std::cerr << "  expected no error";
  std::cerr << ", but got: " << message << '\n';
  return false;
}

// Prints and counts the public operators that are not in `replayed`.
int reportMissingOperators(const std::set<const Operator*>& replayed) {
  int count = 0;
  for (const Operator* op = Operator::first(); op != nullptr; op = op->next()) {
    const Role role = op->metadata().role;
    if (op->isImplementedInJs() || (role != Role::Function && role != Role::Ufunc)) continue;
    if (replayed.contains(op)) continue;
    std::cerr << "no call of " << op->name() << " succeeded\n";
    ++count;
  }
  return count;
}

}  // namespace

int main(int argc, char** argv) {
  std::ifstream input(argc > 1 ? argv[1] : "", std::ios::binary);
  if (!input) {
    std::cerr << "the first argument must be the path of a recording\n";
    return 2;
  }
  const std::int64_t firstIndex = argc > 2 ? std::stoll(argv[2]) : 0;
  __sanitizer_set_death_callback(printCall);
  std::set<const Operator*> replayed;
  int failureCount = 0;
  for (; input.peek() != EOF; ++callIndex) {
    RecordedCall call;
    readCall(input, call);
    if (!call.expectedError) replayed.insert(call.op);
    if (callIndex >= firstIndex && !checkCall(call)) ++failureCount;
  }
  callDescription = "after the last call";
  Cache::dropAll();  // checks the canaries of cached buffers
  const char* filter = std::getenv("NUMLANE_ONLY");
  if (filter == nullptr) failureCount += reportMissingOperators(replayed);
  std::cout << callIndex << " calls of " << replayed.size() << " operators, " << failureCount
            << " failures\n";
  return failureCount == 0 && callIndex > 0 ? 0 : 1;
}
