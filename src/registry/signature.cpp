#include "registry/signature.h"

#include <limits>

namespace numlane {
namespace {

// Removes the text up to the next `separator` outside brackets, and the separator, from `text`.
std::string_view takeUntil(std::string_view& text, char separator) {
  std::size_t end = 0;
  for (int depth = 0; end < text.size() && (depth > 0 || text[end] != separator); ++end) {
    if (std::string_view("([{<").find(text[end]) != std::string_view::npos) ++depth;
    if (std::string_view(")]}>").find(text[end]) != std::string_view::npos) --depth;
  }
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return trimSpaces(taken);
}

// Short decimals such as "-1", "0.5" and "1e-05", and "inf". One division rounds them correctly,
// and strtod would add 8 KB to the core.
double parseNumber(std::string_view text) {
  if (text.starts_with('-')) return -parseNumber(text.substr(1));
  if (text == "inf") return std::numeric_limits<double>::infinity();
  double digits = 0;
  int exponent = 0;
  for (bool isFraction = false; !text.empty() && text[0] != 'e'; text.remove_prefix(1)) {
    if (text[0] == '.') {
      isFraction = true;
    } else {
      digits = 10 * digits + (text[0] - '0');
      exponent -= isFraction ? 1 : 0;
    }
  }
  if (!text.empty()) exponent += static_cast<int>(parseNumber(text.substr(1)));
  double scale = 1;
  for (int i = 0; i < std::abs(exponent); ++i) scale *= 10;
  return exponent < 0 ? digits / scale : digits * scale;
}

Value parseDefault(std::string_view text) {
  if (text.empty()) return {};
  if (text == "None") return Value::none();
  if (text == "True" || text == "False") return text == "True";
  if (text.front() == '\'') return text.substr(1, text.size() - 2);
  return parseNumber(text);
}

}  // namespace

std::string_view trimSpaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

std::vector<Parameter> parseParameters(std::string_view list) {
  std::vector<Parameter> parameters;
  bool keywordOnly = false;
  while (!list.empty()) {
    std::string_view entry = takeUntil(list, ',');
    std::string_view declaration = takeUntil(entry, '=');
    std::string_view name = takeUntil(declaration, ':');
    const bool starred = name.starts_with('*');
    const bool optional = name.ends_with('?');
    const bool otherKeywords = name.starts_with("**");
    if (starred) name.remove_prefix(otherKeywords ? 2 : 1);
    if (optional) name.remove_suffix(1);
    if (!name.empty()) {
      const std::string_view defaultText = trimSpaces(entry);
      parameters.push_back({name, trimSpaces(declaration), defaultText, parseDefault(defaultText),
                            !starred && !optional && defaultText.empty(), starred && !otherKeywords,
                            keywordOnly || otherKeywords, otherKeywords});
    }
    keywordOnly |= starred;
  }
  return parameters;
}

}  // namespace numlane
