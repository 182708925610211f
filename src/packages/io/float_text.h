#pragma once

#include <cstdint>
#include <string>

#include "core/dtype.h"

// Decimal text for magnitudes, rounded exactly as C's printf rounds. Each function writes at `out`
// and returns the end. A float is finite and not negative.
namespace numlane {

// The maximum output length of these functions, excluding `precision` digits.
inline constexpr int kFloatTextBytes = 340;

char* writeUnsigned(char* out, std::uint64_t value);
// "%.*f", "%.*e" and "%.*g". `keepsPoint` is printf's flag "#".
char* writeFixed(char* out, double value, int precision, bool keepsPoint);
char* writeScientific(char* out, double value, int precision, bool keepsPoint);
char* writeGeneral(char* out, double value, int precision, bool keepsPoint);
// As NumPy's str() of a scalar: the fewest digits that read back as the same `dtype`.
char* writeShortest(char* out, double value, DType dtype);

}  // namespace numlane
