#pragma once

namespace numlane::testing {

// Wasm loads and stores at any address, so the engine uses unaligned arrays in place. Set this
// during a call with such an argument. Any other misaligned access aborts.
inline bool allowsMisalignedAccess = false;

}  // namespace numlane::testing
