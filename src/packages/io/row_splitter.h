#pragma once

#include <array>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace numlane {

// How a table is written.
struct Dialect {
  std::string_view delimiter{};  // empty for runs of whitespace
  std::string_view quote{};
  std::vector<std::string_view> comments{};
  // Cells of fixed widths, in characters, in place of a delimiter.
  std::vector<std::int64_t> widths{};
  bool repeatsWidth = false;
  char decimal = '.';
  // genfromtxt's rules, which are those of Python's str.split and float().
  bool asPython = false;
  // Detected from the text. Rows of empty cells are then blank, and "#N/A" is not a comment.
  bool detected = false;
  // "#" starts a comment only at the start of a line, or apart from the number that ends a row.
  bool hashIsText = false;
};

// True for what a spreadsheet writes for a failed formula, such as "#N/A".
bool startsFormulaError(std::string_view text);

struct TextPosition {
  const char* at;
  std::int64_t line = 1;
};

// Splits UTF-8 text into rows of cells. Lines end in LF, CRLF or CR.
class RowSplitter {
 public:
  RowSplitter(const Dialect& dialect, TextPosition start, const char* end);

  // Moves to the next row that is not blank, if there is one.
  bool next();
  void skipLines(std::int64_t count);
  // The rest of the current line, which is consumed.
  std::string_view takeLine();

  // True for a byte that may end a cell, or start a quote or a comment.
  [[nodiscard]] bool isSpecial(char c) const { return special_[static_cast<unsigned char>(c)]; }

  TextPosition position;  // of what is still unread
  TextPosition rowStart;
  std::vector<std::string_view> cells;  // valid until the next row
  bool hasOpenQuote = false;

 private:
  [[nodiscard]] bool startsComment(std::string_view rest) const;
  [[nodiscard]] bool isHashComment(std::string_view cell, std::string_view rest) const;
  [[nodiscard]] bool endsRow(std::string_view rest) const;
  [[nodiscard]] std::string_view takeUncommentedLine();
  std::string_view takeUnquoted(std::string_view& rest) const;
  std::string_view takeCell(std::string_view& rest);
  void splitDelimited(std::string_view& rest);
  void splitByWidths(std::string_view line, bool endsInNewline);

  const Dialect& dialect_;
  const char* end_;
  std::array<bool, 256> special_{};
  std::forward_list<std::string> unescaped_;
};

}  // namespace numlane
