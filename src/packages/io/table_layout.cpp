// Detects how a table was saved: its delimiter, heading, footer, decimal mark and margins, in that
// order. docs/files.md states the rules for users.
#include "core/error.h"
#include "packages/io/number_text.h"
#include "packages/io/table_delimiter.h"

namespace numlane {
namespace {

constexpr auto kNotFound = std::string_view::npos;

const char* getSkipKeyword(const TableOptions& options) {
  return options.dialect.asPython ? "skip_header" : "skiprows";
}

std::string_view removeByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

// The delimiter that Excel's first line "sep=;" declares, or empty.
std::string_view findDeclaredDelimiter(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (!text.starts_with("sep=") || text.size() < 5) return {};
  const std::string_view rest = text.substr(5, text.find_first_of("\r\n", 5) - 5);
  const bool isDelimiter = std::string_view(",;\t|:").contains(text[4]);
  return isDelimiter && rest.find_first_not_of("\",;\t") == kNotFound ? text.substr(4, 1) : "";
}

// As in NumPy, names may stand inside a comment.
std::vector<std::string> splitNames(std::string line, const Dialect& dialect) {
  for (const std::string_view comment : dialect.comments) {
    const std::size_t start = line.find(comment);
    if (start == kNotFound) continue;
    if (dialect.hashIsText && comment == "#") {
      if (trimSpace(std::string_view(line).substr(0, start)).empty())
        line.erase(0, line.find_first_not_of('#', start));
      continue;
    }
    std::string kept;
    std::string_view rest = std::string_view(line).substr(start);
    for (std::size_t at; (at = rest.find(comment)) != kNotFound;) {
      kept += rest.substr(0, at);
      rest.remove_prefix(at + comment.size());
    }
    line = kept.append(rest);
  }
  RowSplitter row(dialect, {line.data()}, line.data() + line.size());
  row.next();
  std::vector<std::string> names;
  for (const std::string_view cell : row.cells) names.emplace_back(trimSpace(cell));
  return names;
}

// Takes the names from the first line that holds anything.
void takeNames(TableLayout& layout) {
  RowSplitter lines(layout.dialect, layout.start, layout.end);
  while (layout.names.empty() && lines.position.at != layout.end)
    layout.names = splitNames(std::string(lines.takeLine()), layout.dialect);
  layout.start = lines.position;
}

// The first comment line above the data that has a name for each column.
std::vector<std::string> findCommentedNames(const TableLayout& layout, TextPosition top,
                                            const TableSample& sample) {
  RowSplitter lines(layout.dialect, top, layout.start.at);
  while (lines.position.at != layout.start.at) {
    const std::string_view line = lines.takeLine();
    if (RowSplitter(layout.dialect, {line.data()}, line.data() + line.size()).next()) continue;
    std::vector<std::string> names = splitNames(std::string(line), layout.dialect);
    if (names.size() >= sample.filledWidth && names.size() <= sample.width() && !names.empty())
      return names;
  }
  return {};
}

void findNames(TableLayout& layout, TextPosition top, const Candidate& table) {
  const TableSample& sample = table.sample;
  const Heading& heading = table.heading;
  const std::size_t dataRow = heading.firstDataRow;
  layout.names = heading.headerRow ? sample.readCells(sample.rows[*heading.headerRow])
                                   : findCommentedNames(layout, top, sample);
  if (!layout.names.empty()) {
    // The header and the rows may differ in trailing delimiters.
    if (layout.names.size() >= sample.filledWidth) layout.names.resize(sample.width());
    return;
  }
  if (dataRow == sample.rows.size()) {
    layout.start = top;
  } else if (const SampleRow& row = sample.rows[dataRow];
             row.count(CellKind::Marker) + row.count(CellKind::Empty) == row.width()) {
    fail(ErrorKind::Value,
         "names is true, but line {} holds only missing values; pass skip_header to use it as the "
         "header, or a list of names",
         row.start.line);
  } else if (dataRow > 0) {
    // The names may be numbers, such as years, under a title.
    const SampleRow& above = sample.rows[dataRow - 1];
    const bool startsWithName = row.kinds[0] == CellKind::Word && !sample.isTextColumn(0);
    const bool isSeparated = row.start.line > above.nextLine && row.count(CellKind::Word) > 0;
    if (!isSeparated && !(above.width() == 1 && startsWithName)) {
      fail(
          ErrorKind::Value,
          "line {} has {} names, but line {} has {} columns; pass skip_header, delimiter or a list "
          "of names",
          above.start.line, above.width(), row.start.line, row.width());
    }
  } else {
    layout.start = top;
  }
  takeNames(layout);
}

// Beside a column of labels, a line such as "#12,5" may be a row or a comment.
void checkCommentedRows(const TableLayout& layout, const TableSample& sample, const char* start,
                        const TableOptions& options) {
  if (!layout.dialect.hashIsText || !std::ranges::contains(layout.dialect.comments, "#")) return;
  if (sample.hasData && !sample.isTextColumn(0)) return;
  const std::string_view text(start, sample.textEnd);
  Dialect uncommented = layout.dialect;
  uncommented.comments.clear();
  for (std::size_t at = findByte(text, '#', 1); at != kNotFound; at = findByte(text, '#', at + 1)) {
    if (text[at - 1] != '\n' && text[at - 1] != '\r') continue;
    const std::string_view line = text.substr(at, text.find_first_of("\r\n", at) - at);
    RowSplitter splitter(uncommented, {line.data()}, line.data() + line.size());
    splitter.next();
    const SampleRow row(splitter, options);
    if (line.starts_with("# ") || startsFormulaError(line)) continue;
    if (row.width() != sample.width() || !row.hasValue()) continue;
    fail(ErrorKind::Value,
         "the line '{}' is ambiguous: it may be a row (pass comments: null) or a comment (pass "
         "delimiter and {})",
         excerpt(line), getSkipKeyword(options));
  }
}

// The first line that may be one number with commas or spaces in it, if every line may be.
std::optional<std::pair<std::int64_t, std::string>> findSplitNumber(const TableLayout& layout,
                                                                    bool hasSingleHeading) {
  const bool hasCommas = layout.dialect.delimiter == ",";
  if (!hasCommas && !(layout.dialect.delimiter.empty() && hasSingleHeading)) return std::nullopt;
  bool isGrouped = true, isFractional = hasCommas, suggestsOneColumn = hasSingleHeading;
  std::optional<std::pair<std::int64_t, std::string>> example;
  RowSplitter row(layout.dialect, layout.start, layout.end);
  while ((isGrouped || isFractional) && row.next()) {
    if (std::find(row.rowStart.at, row.position.at, layout.dialect.quote[0]) != row.position.at)
      return std::nullopt;
    if (row.cells.size() == 1) {
      suggestsOneColumn = true;
      continue;
    }
    const std::string_view last = row.cells.back();
    const std::string_view line = trimSpace({row.cells[0].data(), last.data() + last.size()});
    isGrouped &= hasCommas ? mayBeGrouped(line, ",") : isGroupedBySpaces(line);
    isFractional &= parseReal(line, ',') && !last.empty();
    suggestsOneColumn |= last.size() > 1 && last.front() == '0';
    if (!example) example.emplace(row.rowStart.line, excerpt(line));
  }
  return isGrouped || (isFractional && suggestsOneColumn) ? example : std::nullopt;
}

void chooseDecimal(TableLayout& layout, std::size_t width, const TableOptions& options) {
  Dialect& dialect = layout.dialect;
  const std::string_view text(layout.start.at, layout.end);
  if (options.decimalIsGiven || options.convertsAll || findByte(text, ',') == kNotFound) return;
  if (dialect.delimiter == "," && findByte(text, dialect.quote[0]) == kNotFound) return;
  const std::vector<bool> isConverted = makeColumnMask(options.converted, width);
  const std::vector<bool> isUsed =
      options.usecols ? makeColumnMask(*options.usecols, width) : std::vector<bool>(width, true);
  std::int64_t ambiguousLine = 0;
  std::string ambiguousCell;
  RowSplitter row(dialect, layout.start, layout.end);
  while (row.next()) {
    for (std::size_t column = 0; column < std::min(width, row.cells.size()); ++column) {
      if (!isUsed[column] || isConverted[column] || !row.cells[column].contains(',')) continue;
      std::string_view cell = trimSpace(row.cells[column]);
      if (cell.starts_with(kMinusSign)) cell.remove_prefix(kMinusSign.size());
      if (!parseComplex(cell, ',', false)) continue;
      // Semicolons are written where the comma is the decimal mark.
      if (dialect.delimiter == ";" || !mayBeGrouped(cell, ",")) {
        if (!dialect.delimiter.empty()) dialect.decimal = ',';
        return;
      }
      if (ambiguousLine != 0) continue;
      ambiguousLine = row.rowStart.line;
      ambiguousCell = excerpt(cell);
    }
  }
  if (ambiguousLine == 0) return;
  fail(ErrorKind::Value,
       "line {} is ambiguous: the comma in '{}' may be a decimal comma (pass decimal: ',') or "
       "group thousands (pass converters)",
       ambiguousLine, ambiguousCell);
}

// Counts the outer columns that are empty in `header` and in every row.
void findMargins(TableLayout& layout, std::size_t width, const std::vector<std::string>& header) {
  // In genfromtxt an empty column is missing data, unless a header or indentation says otherwise.
  if (layout.dialect.asPython && header.empty() && layout.dialect.delimiter != "\t") return;
  std::size_t first = width, end = 0, rowCount = 0;
  const auto includeRow = [&](const auto& cells) {
    const auto isEmpty = [&](std::size_t column) { return trimSpace(cells[column]).empty(); };
    std::size_t left = 0, right = cells.size();
    while (left < right && isEmpty(left)) ++left;
    while (left < right && isEmpty(right - 1)) --right;
    first = std::min(first, left);
    end = std::max(end, right);
    ++rowCount;
  };
  if (!header.empty()) includeRow(header);
  RowSplitter row(layout.dialect, layout.start, layout.end);
  while ((first > 0 || end < width) && row.next()) includeRow(row.cells);
  if (rowCount < 2 || first >= end || end > width) return;
  layout.leftMargin = first;
  layout.rightMargin = width - end;
}

// True for one column whose numbers contain the detected delimiter, and have a converter.
bool isSplitColumn(const TableLayout& layout, TextPosition top, const Candidate& table,
                   const TableOptions& options) {
  const std::size_t dataRow = table.heading.firstDataRow;
  const bool hasSingleHeading = dataRow > 0 && table.sample.rows[dataRow - 1].width() == 1;
  if (options.decimalIsGiven || (table.heading.headerRow && table.sample.width() > 1)) return false;
  if (options.hasNames && !hasSingleHeading) {
    TableLayout firstLine = layout;
    firstLine.start = top;
    takeNames(firstLine);
    if (firstLine.names.size() > 1) return false;
  }
  if (options.hasNames && findCommentedNames(layout, top, table.sample).size() > 1) return false;
  const auto example = findSplitNumber(layout, hasSingleHeading || options.hasNames);
  if (!example || options.hasConverters) return example.has_value();
  fail(ErrorKind::Value,
       layout.dialect.delimiter.empty()
           ? "line {} is ambiguous: the space in '{}' may separate columns (pass {}) or group "
             "thousands (pass converters)"
           : "line {} is ambiguous: the comma in '{}' may separate columns (pass delimiter: ',', "
             "and "
             "{} for a heading), be a decimal comma (pass decimal: ',') or group thousands (pass "
             "converters)",
       example->first, example->second, getSkipKeyword(options));
}

void detectLayout(TableLayout& layout, std::string_view declared, const TableOptions& options) {
  const TableLayout initial = layout;
  Candidate table = chooseDelimiter(layout, declared, options);
  if (options.skipLines) table.heading = {};
  const TableSample& sample = table.sample;
  const Heading& heading = table.heading;
  const bool hasRows = heading.firstDataRow < sample.rows.size();
  layout.dialect = sample.dialect;
  layout.start = hasRows ? sample.rows[heading.firstDataRow].start : TextPosition{sample.sampleEnd};
  if (hasRows && sample.hasNumbers && options.skipFooter == 0)
    layout.end = findFooter(sample, layout.start.at, options);

  if (declared.empty() && isSplitColumn(layout, initial.start, table, options)) {
    layout = initial;
    detectLayout(layout, ";", options);
    return;
  }
  if (!heading.ambiguity.empty()) {
    fail(ErrorKind::Value, "{}; pass {}{} to say where the table starts", heading.ambiguity,
         getSkipKeyword(options), options.dialect.asPython ? "" : " and delimiter");
  }
  if (heading.headerRow || hasRows) {
    const SampleRow& first = sample.rows[heading.headerRow.value_or(heading.firstDataRow)];
    checkCommentedRows(layout, sample, first.start.at, options);
  }

  std::vector<std::string> header;
  if (heading.headerRow) header = sample.readCells(sample.rows[*heading.headerRow]);
  const bool hasText = std::ranges::contains(sample.columns, ColumnKind::Text);
  if (sample.width() > 1 && (heading.headerRow || (heading.firstDataRow > 0 && hasText))) {
    layout.requiredWidth = sample.width();
    layout.endsWithText = sample.columns.back() != ColumnKind::Numeric;
  }
  if (options.hasNames) {
    if (options.skipLines) {
      layout.start = initial.start;
      takeNames(layout);
    } else {
      findNames(layout, initial.start, table);
    }
    header = layout.names;
  }
  RowSplitter firstRow(layout.dialect, layout.start, layout.end);
  firstRow.next();
  const std::size_t width = options.hasNames ? layout.names.size() : firstRow.cells.size();
  if (!options.readsHeaderOnly) chooseDecimal(layout, width, options);
  if (!options.keepsEmptyColumns) findMargins(layout, width, header);
}

// Names the encoding to pass for text that is not UTF-8.
void checkEncoding(std::string_view text) {
  using namespace std::string_view_literals;
  constexpr std::pair<std::string_view, const char*> kByteOrderMarks[] = {
      {"\xff\xfe\0\0"sv, "UTF-32 text; convert it to UTF-8"},
      {"\xff\xfe", "UTF-16 text; pass encoding: 'utf-16'"},
      {"\xfe\xff", "big-endian UTF-16 text; pass encoding: 'utf-16be'"},
      // U+FFFE, which a byte order mark becomes when it is decoded in the other order.
      {"\xef\xbf\xbe",
       "UTF-16 in the other byte order; pass encoding: 'utf-16be' for big-endian, or 'utf-16le'"},
  };
  for (const auto& [mark, description] : kByteOrderMarks) {
    if (text.starts_with(mark))
      fail(ErrorKind::Value, "fname must be UTF-8, but is {}", description);
  }
  if (text.substr(0, 64).contains('\0')) {
    fail(
        ErrorKind::Value,
        "fname must be UTF-8, but has zero bytes; if the file is UTF-16, pass encoding: 'utf-16{}'",
        text.front() == '\0' ? "be" : "");
  }
}

}  // namespace

TableLayout findLayout(std::string_view text, const TableOptions& options) {
  checkEncoding(text);
  text = removeByteOrderMark(text);
  const char* const end = text.data() + text.size();
  const std::string_view declared = options.detects ? findDeclaredDelimiter(text) : "";
  RowSplitter lines(options.dialect, {text.data()}, end);
  lines.skipLines(options.skipLines.value_or(declared.empty() ? 0 : 1));
  TableLayout layout{options.dialect, lines.position, end};
  if (options.detects) {
    layout.dialect.detected = true;
    if (layout.dialect.quote.empty()) layout.dialect.quote = "\"";
    detectLayout(layout, declared, options);
  } else if (options.hasNames) {
    takeNames(layout);
  }
  return layout;
}

void checkWhitespaceReading(std::string_view text, const TableOptions& options) {
  text = removeByteOrderMark(text);
  const TableLayout layout{options.dialect, {text.data()}, text.data() + text.size()};
  checkPunctuation(layout, options);
  const auto rowCount = std::min<std::int64_t>(options.maxRows, TableSample::kMaxDataRows);
  if (const auto line = findShiftedLine(layout, static_cast<std::size_t>(rowCount), options)) {
    fail(
        ErrorKind::Value,
        "line {} is ambiguous: tabs (pass delimiter: '\\t') and runs of whitespace (pass skiprows: "
        "0) put its cells in different columns",
        *line);
  }
}

}  // namespace numlane
