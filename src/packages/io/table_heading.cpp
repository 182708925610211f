#include "packages/io/table_heading.h"

#include "core/error.h"
#include "packages/io/number_text.h"

namespace numlane {
namespace {

bool startsWithWord(const SampleRow& row) { return row.kinds[row.firstFilled] == CellKind::Word; }

std::size_t countFilled(const SampleRow& row) { return row.width() - row.count(CellKind::Empty); }

bool isProse(std::string_view cell) {
  return std::ranges::count(cell, ' ') >= 2 || cell.contains(": ") || cell.ends_with(':');
}

bool isCapitalized(std::string_view cell) {
  return !cell.empty() && cell[0] >= 'A' && cell[0] <= 'Z';
}

// True for "about 12".
bool endsWithNumber(std::string_view cell) {
  return parseReal(cell.substr(cell.rfind(' ') + 1)).has_value();
}

// True for "-----" and "=====".
bool isRule(std::string_view cell) {
  return cell.size() > 2 && cell.find_first_not_of("-=_*~`") == std::string_view::npos;
}

// True for a row such as "Serial,123456" or "End of data", which fits neither the table's width
// nor its first column. A blank line between it and the data stands in for the latter.
bool isNote(const TableSample& sample, const SampleRow& row, bool isSeparated) {
  if (row.width() == sample.width() || !startsWithWord(row)) return false;
  const bool isMostlyText = row.count(CellKind::Word) > row.count(CellKind::Number);
  if (sample.isTextColumn(row.firstFilled) && !isSeparated) return false;
  return row.width() < sample.width() || isMostlyText;
}

class HeadingFinder {
 public:
  HeadingFinder(const TableSample& sample, const TableOptions& options)
      : sample_(sample), rows_(sample.rows), options_(options) {}

  // The last block of header-like rows above the data holds the header; all before it is preamble.
  Heading find() {
    if (!sample_.hasData) return findHeaderOfText();
    const std::size_t limit = findCertainData();
    std::size_t blockEnd = limit;
    while (blockEnd > 0 && !mayBeHeader(rows_[blockEnd - 1])) --blockEnd;
    if (blockEnd > 0) {
      std::size_t first = blockEnd - 1;
      while (first > 0 && mayBeHeader(rows_[first - 1])) --first;
      chooseHeader(first, blockEnd);
    }
    if (heading_.firstDataRow == blockEnd) skipNotes(limit);
    if (!heading_.headerRow) checkRowsAroundStart();
    return heading_;
  }

 private:
  [[nodiscard]] std::int64_t getLine(std::size_t index) const { return rows_[index].start.line; }

  // True if more lines are blank below the row than below the next one.
  [[nodiscard]] bool isSeparated(std::size_t index) const {
    const auto countBlank = [&](std::size_t i) {
      return i + 1 < rows_.size() ? getLine(i + 1) - rows_[i].nextLine : 0;
    };
    return countBlank(index) > countBlank(index + 1);
  }

  // Trailing delimiters may differ, and text in the last column may contain the delimiter.
  [[nodiscard]] bool fitsAsHeader(const SampleRow& row) const {
    if (row.width() >= sample_.width()) return row.filledWidth <= sample_.width();
    if (row.width() >= sample_.filledWidth) return true;
    if (row.width() == 1) return false;
    for (std::size_t column = row.width() - 1; column < sample_.width(); ++column) {
      if (!sample_.isTextColumn(column)) return false;
    }
    return true;
  }

  // A header has no values, and has a word above a column of numbers.
  [[nodiscard]] bool mayBeHeader(const SampleRow& row) const {
    if (row.hasValue() || row.count(CellKind::Word) == 0 || !fitsAsHeader(row)) return false;
    for (std::size_t column = 0; column < std::min(row.width(), sample_.width()); ++column) {
      const bool isName =
          row.kinds[column] == CellKind::Word || row.kinds[column] == CellKind::Suffixed;
      if (isName && sample_.columns[column] == ColumnKind::Numeric) return true;
    }
    // Words in every cell also name the columns that are empty or have a converter.
    return row.count(CellKind::Word) == row.width() && options_.converted.size() < row.width() &&
           !options_.convertsAll && !std::ranges::contains(sample_.columns, ColumnKind::Numeric);
  }

  // A header after a blank line, if only rows that start with a word are between `index` and it.
  [[nodiscard]] std::optional<std::size_t> findSeparatedHeader(std::size_t index) const {
    for (; index + 2 < rows_.size() && startsWithWord(rows_[index]); ++index) {
      const SampleRow& next = rows_[index + 1];
      if (isSeparated(index) && mayBeHeader(next) && !isPadded(next)) return index + 1;
    }
    return std::nullopt;
  }

  void markAmbiguousHeaders(std::size_t first, std::size_t second) {
    heading_.ambiguity = formatText("lines {} and {} are ambiguous: either may be the header",
                                    {toText(getLine(first)), toText(getLine(second))});
  }

  // The index of the first row that no later header could turn into a preamble.
  std::size_t findCertainData() {
    std::optional<std::size_t> fullHeader;
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const SampleRow& row = rows_[index];
      if (row.isNumeric()) return index;
      if (mayBeHeader(row)) {
        const bool followsData = fullHeader && rows_[index - 1].hasValue();
        if (followsData && std::ranges::any_of(sample_.readCells(row), isFailureWord)) return index;
        fullHeader = isPadded(row) ? std::nullopt : std::optional(index);
        continue;
      }
      if (row.width() != sample_.width()) continue;
      if (!startsWithWord(row)) return index;
      // "Serial,123456" may be a key and its value, unless the table has labels in that column.
      if (!sample_.isTextColumn(row.firstFilled) || (isPadded(row) && !fullHeader)) continue;
      const std::optional<std::size_t> header = findSeparatedHeader(index);
      if (!header) return index;
      if (fullHeader) markAmbiguousHeaders(*fullHeader, *header);
      index = *header - 1;
    }
    // Every row is labeled and padded, so only one of the first can be the header.
    const auto data = std::ranges::find_if(rows_, [&](const SampleRow& row) {
      return row.width() == sample_.width() && row.hasValue();
    });
    return static_cast<std::size_t>(data - rows_.begin());
  }

  // A spreadsheet pads a title with empty cells to the width of the table.
  [[nodiscard]] bool isPadded(const SampleRow& row) const {
    return row.filledWidth < sample_.filledWidth && row.width() == sample_.width();
  }

  [[nodiscard]] bool isUnitsRow(const SampleRow& row) const {
    const auto unitCount = std::ranges::count_if(sample_.readCells(row), isUnit);
    return 2 * static_cast<std::size_t>(unitCount) > countFilled(row);
  }

  [[nodiscard]] bool hasSpaceAfterComma(std::size_t index) const {
    const char* const end =
        index + 1 < rows_.size() ? rows_[index + 1].start.at : sample_.sampleEnd;
    const std::string_view line(rows_[index].start.at, end);
    return sample_.dialect.delimiter == "," && line.contains(", ") &&
           !line.contains(sample_.dialect.quote);
  }

  // True for a row that is a title whatever follows it: "Title,," or "Readings, spring".
  [[nodiscard]] bool isCertainTitle(std::size_t index) const {
    const SampleRow& row = rows_[index];
    return (countFilled(row) == 1 && isPadded(row)) ||
           (hasSpaceAfterComma(index) && !hasSpaceAfterComma(index + 1));
  }

  [[nodiscard]] bool isLikelyTitle(std::size_t index) const {
    if (isSeparated(index) || countFilled(rows_[index]) < countFilled(rows_[index + 1]))
      return true;
    const std::vector<std::string> cells = sample_.readCells(rows_[index]);
    const std::string& first = cells[rows_[index].firstFilled];
    if (first.contains(':') || isRule(first)) return true;
    if (cells.size() == 1) return first.contains(' ');
    return sample_.dialect.delimiter.empty() && isCapitalized(first) &&
           (isSentence(index) || !isCapitalized(sample_.readCells(rows_[index + 1])[0]));
  }

  // True for "Spring run" where spaces separate the columns.
  [[nodiscard]] bool isSentence(std::size_t index) const {
    const std::vector<std::string> cells = sample_.readCells(rows_[index]);
    return sample_.dialect.delimiter.empty() && cells.size() > 1 && isCapitalized(cells[0]) &&
           std::ranges::none_of(std::span(cells).subspan(1), isCapitalized);
  }

  [[nodiscard]] bool areUsedColumnsMissing(const SampleRow& row) const {
    if (!options_.usecols) return false;
    const std::vector<bool> isUsed = makeColumnMask(*options_.usecols, row.width());
    for (std::size_t column = 0; column < row.width(); ++column) {
      if (isUsed[column] && row.kinds[column] != CellKind::Empty) return false;
    }
    return true;
  }

  // True if a text column has a word, as it would in a data row.
  [[nodiscard]] bool hasLabel(const SampleRow& row) const {
    for (std::size_t column = 0; column < row.width(); ++column) {
      if (sample_.isTextColumn(column) && row.kinds[column] == CellKind::Word) return true;
    }
    return false;
  }

  // True if `isMatch` holds for every filled cell of a numeric column.
  [[nodiscard]] bool matchesNumericColumns(const SampleRow& row,
                                           bool (*isMatch)(std::string_view)) const {
    const std::vector<std::string> cells = sample_.readCells(row);
    for (std::size_t column = 0; column < std::min(cells.size(), sample_.width()); ++column) {
      if (!sample_.isTextColumn(column) && !cells[column].empty() && !isMatch(cells[column]))
        return false;
    }
    return true;
  }

  // Divides consecutive rows of words into titles, the header, units rows and data.
  void chooseHeader(std::size_t header, std::size_t blockEnd) {
    bool hasUnits = false;
    std::size_t next = header + 1;
    for (; next < blockEnd; ++next) {
      const SampleRow& row = rows_[next];
      const bool isMissing =
          areUsedColumnsMissing(row) || matchesNumericColumns(row, isFailureWord);
      if (!hasUnits && isCertainTitle(header)) {
        header = next;
      } else if (isMissing && !isPadded(rows_[header])) {
        break;
      } else if (isUnitsRow(row)) {
        if (!hasUnits && options_.hasNames && isSentence(header))
          markAmbiguousHeaders(header, next);
        hasUnits = true;
      } else if (hasUnits) {
        if (hasLabel(row)) break;
      } else if (isLikelyTitle(header) || isPadded(rows_[header])) {
        if (isSeparated(header)) heading_.ambiguity.clear();
        header = next;
      } else if (row.count(CellKind::Empty) + row.count(CellKind::Marker) >
                 rows_[header].count(CellKind::Empty)) {
        break;
      } else {
        // Either row is left out, so it matters only for the names, or if this one may be data.
        if (options_.hasNames || hasLabel(row) || matchesNumericColumns(row, endsWithNumber))
          markAmbiguousHeaders(header, next);
        header = next;
      }
    }
    heading_.headerRow = header;
    heading_.firstDataRow = next;
  }

  // Skips the rows of text that do not fit the table.
  void skipNotes(std::size_t limit) {
    std::size_t& index = heading_.firstDataRow;
    std::size_t separatedEnd = index;
    for (std::size_t i = index; i < limit; ++i)
      separatedEnd = isSeparated(i) ? i + 1 : separatedEnd;
    for (; index < limit; ++index) {
      const SampleRow& row = rows_[index];
      const bool isText = !row.hasValue() && row.count(CellKind::Word) > 0;
      if (heading_.headerRow) {
        if (row.width() == sample_.width() || !isText) return;
        if (isUnitsRow(row)) continue;
        if (sample_.isTextColumn(0)) return;
        // More than a subtitle: the row that fits was a title.
        if (countFilled(row) > 1) heading_.headerRow.reset();
      } else if (row.width() == sample_.width()) {
        if (!isText || index >= separatedEnd) return;
      } else if (!isText && !isNote(sample_, row, index < separatedEnd)) {
        return;
      }
    }
  }

  // Without a header, the rows on both sides of the start of the data need a second look.
  void checkRowsAroundStart() {
    const std::size_t start = heading_.firstDataRow;
    if (start == rows_.size()) return;
    const SampleRow& first = rows_[start];
    if (!options_.hasNames && isPadded(first) && countFilled(first) == 1 && startsWithWord(first)) {
      heading_.ambiguity =
          formatText("line {} is ambiguous: it may be a title or a row of missing values",
                     {toText(getLine(start))});
    }
    if (start == 0 || sample_.dialect.delimiter.empty() || sample_.width() == 1) return;
    const SampleRow& above = rows_[start - 1];
    if (above.hasValue() || countFilled(above) < 2 || countFilled(above) == sample_.width()) return;
    if (isSeparated(start - 1) || isCertainTitle(start - 1)) return;
    heading_.ambiguity = formatText(
        "line {} is ambiguous: it may be a title or a header, but has {} columns where line {} has "
        "{}",
        {toText(getLine(start - 1)), toText(above.width()), toText(getLine(start)),
         toText(first.width())});
  }

  // With no values below them, rows of words are a heading only if names are asked for.
  [[nodiscard]] Heading findHeaderOfText() const {
    if (!options_.hasNames || rows_.empty()) return {};
    std::size_t header = 0;
    while (rows_[header].width() != sample_.width()) ++header;
    const bool hasUnits = header + 1 < rows_.size() && isUnitsRow(rows_[header + 1]);
    return {header + (hasUnits ? 2 : 1), header};
  }

  const TableSample& sample_;
  const std::vector<SampleRow>& rows_;
  const TableOptions& options_;
  Heading heading_;
};

// A row of the table's width is a footer only if it reads as prose, and has no values.
bool isFooter(const TableSample& sample, const SampleRow& row, std::string_view firstCell,
              bool isSeparated) {
  if (isFailureWord(firstCell)) return false;
  if (isNote(sample, row, isSeparated)) return true;
  if (!startsWithWord(row) || row.hasValue() || row.count(CellKind::Marker) > 0) return false;
  if (sample.dialect.delimiter.empty()) return row.width() > sample.width();
  if (row.width() != sample.width()) return isProse(firstCell) || isRule(firstCell);
  if (sample.isTextColumn(row.firstFilled)) return isSeparated && isProse(firstCell);
  if (sample.width() == 1) {
    const bool mayHoldValue = std::ranges::any_of(firstCell, isDigit) && !firstCell.contains(": ");
    return isSeparated ? firstCell.contains(' ') : isProse(firstCell) && !mayHoldValue;
  }
  return isSeparated || isProse(firstCell) || (countFilled(row) == 1 && firstCell.contains(' '));
}

// Removes the last line from `text`, with its line ending, and returns it.
std::string_view takeLastLine(std::string_view& text) {
  std::string_view rest = text;
  if (rest.ends_with('\n')) rest.remove_suffix(1);
  if (rest.ends_with('\r')) rest.remove_suffix(1);
  const std::size_t start = rest.find_last_of("\r\n") + 1;
  text = text.substr(0, start);
  return rest.substr(start);
}

}  // namespace

Heading findHeading(const TableSample& sample, const TableOptions& options) {
  return HeadingFinder(sample, options).find();
}

const char* findFooter(const TableSample& sample, const char* dataStart,
                       const TableOptions& options) {
  // The rows after the last blank line count as separated if all of them are then a footer.
  std::string_view text(dataStart, sample.textEnd);
  const char* footer = sample.textEnd;
  bool needsBlankLine = false;
  // More rows of values than the table has are not its footer.
  auto remainingValueRows = std::ranges::count(sample.rows, sample.width(), &SampleRow::width);
  for (;;) {
    const std::string_view line = takeLastLine(text);
    // An odd number of quotes ends a cell that began on an earlier line.
    if (text.empty() || std::ranges::count(line, sample.dialect.quote.front()) % 2 != 0) break;
    RowSplitter splitter(sample.dialect, {line.data()}, line.data() + line.size());
    if (splitter.next()) {
      const SampleRow row(splitter, options);
      const std::string_view firstCell = trimSpace(splitter.cells[row.firstFilled]);
      if (row.hasValue() && --remainingValueRows < 0) return sample.textEnd;
      if (!isFooter(sample, row, firstCell, false)) {
        if (!isFooter(sample, row, firstCell, true)) break;
        needsBlankLine = true;
      }
    } else {
      needsBlankLine = false;
    }
    if (!needsBlankLine) footer = line.data();
  }
  return footer;
}

}  // namespace numlane
