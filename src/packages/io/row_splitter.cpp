#include "packages/io/row_splitter.h"

#include <algorithm>
#include <utility>

#include "packages/io/number_text.h"

namespace numlane {
namespace {

bool isNewline(char c) { return c == '\n' || c == '\r'; }

}  // namespace

bool startsFormulaError(std::string_view text) {
  for (const char* name : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
    if (text.starts_with(name)) return true;
  }
  return false;
}

RowSplitter::RowSplitter(const Dialect& dialect, TextPosition start, const char* end)
    : position(start), rowStart(start), dialect_(dialect), end_(end) {
  const auto mark = [&](std::string_view token) {
    if (!token.empty()) special_[static_cast<unsigned char>(token.front())] = true;
  };
  for (const std::string_view comment : dialect.comments) mark(comment);
  mark(dialect.delimiter);
  mark(dialect.quote);
  // With the first byte of each kind of whitespace, where that is the delimiter.
  const std::string_view bytes =
      dialect.delimiter.empty() ? "\n\r\t\v\f\x1c\x1d\x1e\x1f \xc2\xe1\xe2\xe3" : "\n\r";
  for (const char c : bytes) special_[static_cast<unsigned char>(c)] = true;
}

std::string_view RowSplitter::takeLine() {
  const char* at = std::find_if(position.at, end_, isNewline);
  const std::string_view line(position.at, at);
  if (at != end_ && *at++ == '\r' && at != end_ && *at == '\n') ++at;
  position = {at, position.line + 1};
  return line;
}

void RowSplitter::skipLines(std::int64_t count) {
  for (; count > 0 && position.at != end_; --count) takeLine();
}

bool RowSplitter::startsComment(std::string_view rest) const {
  for (const std::string_view comment : dialect_.comments) {
    if (dialect_.hashIsText && comment == "#") continue;
    if (rest.starts_with(comment)) return !(dialect_.detected && startsFormulaError(rest));
  }
  return false;
}

// With `hashIsText`, whether `rest` is a comment after `cell`, the text since the last delimiter.
bool RowSplitter::isHashComment(std::string_view cell, std::string_view rest) const {
  if (!dialect_.hashIsText || !rest.starts_with('#') || startsFormulaError(rest)) return false;
  if (!std::ranges::contains(dialect_.comments, "#")) return false;
  const bool precedesSpace = rest.starts_with("# ");
  if (trimSpace(cell).empty()) {
    const auto isIndentation = [&](char c) { return c == ' ' || (c == '\t' && precedesSpace); };
    return std::all_of(rowStart.at, rest.data(), isIndentation);
  }
  std::string_view lastToken = trimSpace(cell);
  if (precedesSpace) lastToken.remove_prefix(lastToken.find_last_of(" \t") + 1);
  if (!parseReal(lastToken) && !parseReal(lastToken, ',')) return false;
  if (precedesSpace) return true;
  const std::string_view line(rest.begin(), std::ranges::find_if(rest, isNewline));
  return cell.ends_with(' ') && !line.contains(dialect_.delimiter);
}

bool RowSplitter::endsRow(std::string_view rest) const {
  return rest.empty() ||
         (isSpecial(rest.front()) && (isNewline(rest.front()) || startsComment(rest)));
}

std::string_view RowSplitter::takeUnquoted(std::string_view& rest) const {
  const std::string_view delimiter = dialect_.delimiter;
  const char* const first = rest.data();
  bool hasHash = false;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    if (!isSpecial(rest.front())) continue;
    if (delimiter.empty() ? getSpaceLength(rest) != 0 : rest.starts_with(delimiter)) break;
    if (endsRow(rest)) break;
    if (rest.front() != '#' || std::exchange(hasHash, true)) continue;
    if (const std::string_view cell(first, rest.data()); isHashComment(cell, rest)) {
      rest = {std::ranges::find_if(rest, isNewline), rest.end()};
      return cell;
    }
  }
  return {first, rest.data()};
}

std::string_view RowSplitter::takeUncommentedLine() {
  const std::string_view line = takeLine();
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (isSpecial(line[at]) && startsComment(line.substr(at))) return line.substr(0, at);
  }
  return line;
}

std::string_view RowSplitter::takeCell(std::string_view& rest) {
  const std::string_view quote = dialect_.quote;
  while (dialect_.detected && rest.starts_with(' ')) rest.remove_prefix(1);
  if (quote.empty() || !rest.starts_with(quote)) return takeUnquoted(rest);

  std::string* joined = nullptr;
  for (;;) {
    rest.remove_prefix(quote.size());
    const std::string_view part = rest.substr(0, rest.find(quote));
    position.line += std::ranges::count(part, '\n');
    hasOpenQuote = part.size() == rest.size();
    rest.remove_prefix(std::min(rest.size(), part.size() + quote.size()));
    const bool isDoubled = rest.starts_with(quote);
    const std::string_view tail = isDoubled ? quote : takeUnquoted(rest);
    if (joined == nullptr && tail.empty()) return part;
    if (joined == nullptr) joined = &unescaped_.emplace_front();
    joined->append(part).append(tail);
    if (!isDoubled) return *joined;
  }
}

void RowSplitter::splitDelimited(std::string_view& rest) {
  const std::string_view delimiter = dialect_.delimiter;
  if (delimiter.empty()) {
    while (!endsRow(rest)) {
      if (const std::size_t length = getSpaceLength(rest)) rest.remove_prefix(length);
      else cells.push_back(takeCell(rest));
    }
  } else if (!endsRow(rest)) {
    for (;; rest.remove_prefix(delimiter.size())) {
      cells.push_back(takeCell(rest));
      if (endsRow(rest)) break;
    }
  }
}

void RowSplitter::splitByWidths(std::string_view line, bool endsInNewline) {
  const auto take = [&](std::int64_t width) {
    std::size_t length = 0;
    for (; length < line.size(); ++length) {
      const bool continuesCharacter = (line[length] & 0xc0) == 0x80;
      if (!continuesCharacter && width-- <= 0) break;
    }
    cells.push_back(line.substr(0, length));
    line.remove_prefix(length);
  };
  if (dialect_.repeatsWidth) {
    while (!line.empty()) take(dialect_.widths.front());
  } else if (!line.empty() || endsInNewline) {  // NumPy reads an empty line as missing cells
    for (const std::int64_t width : dialect_.widths) take(width);
  }
}

bool RowSplitter::next() {
  while (position.at != end_) {
    cells.clear();
    unescaped_.clear();
    rowStart = position;
    if (!dialect_.widths.empty()) {
      const std::string_view line = takeUncommentedLine();
      splitByWidths(line, isNewline(*rowStart.at));
    } else if (dialect_.asPython && dialect_.quote.empty()) {
      std::string_view line = takeUncommentedLine();
      while (line.starts_with(' ')) line.remove_prefix(1);
      while (line.ends_with(' ')) line.remove_suffix(1);
      splitDelimited(line);
    } else {
      std::string_view rest(position.at, end_);
      splitDelimited(rest);
      position.at = rest.data();
      takeLine();
    }
    for (const std::string_view cell : cells) {
      if (!dialect_.detected || !trimSpace(cell).empty()) return true;
    }
  }
  cells.clear();
  return false;
}

}  // namespace numlane
