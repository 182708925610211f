#pragma once

#include <string_view>

#include "core/array.h"

namespace numlane {

// The bytes of Python's `format % tuple(row) + newline` for each row of a 2-d array. A complex
// element takes two conversions. With `wholeAreIntegers`, "%x" and "%o" accept whole floats.
Array formatRows(const Array& rows, std::string_view format, std::string_view newline,
                 bool wholeAreIntegers);

}  // namespace numlane
