#pragma once

#include <exception>

#include "packages/random/draws.h"

namespace numlane::random {

// Restores the state if the call throws, so that a retry gives the same numbers.
template <class Bits>
class StateRollbackGuard {
 public:
  explicit StateRollbackGuard(Bits& source) : bits(source), before_(source) {}
  StateRollbackGuard(const StateRollbackGuard&) = default;
  StateRollbackGuard& operator=(const StateRollbackGuard&) = delete;
  ~StateRollbackGuard() {
    if (std::uncaught_exceptions() > 0) bits = before_;
  }

  Bits& bits;

 private:
  Bits before_;
};

// The state of a Generator, which JS keeps in an array of its own.
using State = StateRollbackGuard<Pcg64>;

inline constexpr const char* kDrawOrDraws = "size: Integers => NDArray; any";

}  // namespace numlane::random

namespace numlane {

template <>
struct Reader<random::State> {
  static constexpr const char* kType = "Generator";
  static random::State read(const Argument& argument) {
    const Array& words = argument.destination();
    if (words.dtype() != DType::UInt64 || words.size() * 8 != sizeof(random::Pcg64) ||
        !words.isCContiguous())
      argument.throwTypeError("a generator's state");
    return random::State(*words.mutableData<random::Pcg64>());
  }
};

}  // namespace numlane
