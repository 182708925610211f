#pragma once

#include <string_view>
#include <vector>

#include "registry/value.h"

namespace numlane {

// One entry of a signature, which reads like Python's:
//   a               required
//   axis=0          with a default: None, True, False, a number or a 'string'
//   x?              optional, with no default
//   axis: Type=0    with a TypeScript type in place of the one that the C++ type implies
//   *arrays: Type   takes the remaining positional arguments, as a list
//   *               makes the rest keyword-only
//   **kwds: Type    takes all other keywords, as an object; only for scripted functions
struct Parameter {
  std::string_view name;
  std::string_view type;
  std::string_view defaultText;
  Value defaultValue;
  bool required = false;
  bool variadic = false;
  bool keywordOnly = false;
  bool otherKeywords = false;
  bool isOutput = false;  // the operator may write to it
};

// `list` is the text between the parentheses.
std::vector<Parameter> parseParameters(std::string_view list);

std::string_view trimSpaces(std::string_view text);

}  // namespace numlane
