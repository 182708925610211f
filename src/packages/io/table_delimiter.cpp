// Splits the first rows with each delimiter, and compares the resulting tables.
#include "packages/io/table_delimiter.h"

#include <ranges>

#include "core/error.h"
#include "packages/io/number_text.h"

namespace numlane {
namespace {

Candidate makeCandidate(const TableLayout& layout, std::string_view delimiter, bool hashIsText,
                        const TableOptions& options) {
  Dialect dialect = layout.dialect;
  dialect.delimiter = delimiter;
  dialect.hashIsText = hashIsText;
  TableSample sample(std::move(dialect), layout.start, layout.end, options);
  Heading heading = findHeading(sample, options);
  Candidate candidate{std::move(sample), std::move(heading)};
  const std::size_t width = candidate.sample.width();
  const std::vector<bool> isUsed =
      makeColumnMask(options.usecols.value_or(std::vector<std::int64_t>()), width);
  bool hasUsedCell = false;
  candidate.hasNumericUsecols =
      options.usecols && std::ranges::count(isUsed, true) == std::ssize(*options.usecols);
  for (const SampleRow& row :
       std::span(candidate.sample.rows).subspan(candidate.heading.firstDataRow)) {
    candidate.isRagged |= row.width() != width && row.hasValue();
    if (row.width() != width || row.count(CellKind::Word) == width) continue;
    ++candidate.rowCount;
    candidate.textBytes += row.textBytes;
    for (std::size_t column = 0; column < width; ++column) {
      if (!isUsed[column]) continue;
      const CellKind kind = row.kinds[column];
      hasUsedCell |= kind != CellKind::Empty;
      candidate.hasNumericUsecols &=
          kind == CellKind::Number || kind == CellKind::Empty || kind == CellKind::Marker;
    }
  }
  candidate.hasNumericUsecols &= hasUsedCell;
  return candidate;
}

std::string_view getDelimiter(const Candidate& candidate) {
  return candidate.sample.dialect.delimiter;
}

bool hasHeader(const Candidate& candidate) { return candidate.heading.headerRow.has_value(); }

// True for a table with no heading and no ragged rows.
bool isAllData(const Candidate& candidate) {
  const auto& rows = candidate.sample.rows;
  return !rows.empty() && candidate.rowCount == rows.size() &&
         (rows.front().hasValue() || rows.front().count(CellKind::Word) == 0);
}

// Compares the mean bytes per row outside numbers.
bool hasLessText(const Candidate& a, const Candidate& b) {
  return std::uint64_t{a.textBytes} * b.rowCount < std::uint64_t{b.textBytes} * a.rowCount;
}

[[noreturn]] void failAmbiguous(const Candidate& a, const Candidate& b,
                                const TableOptions& options) {
  const auto describe = [&](const Candidate& candidate) {
    const std::string_view delimiter = getDelimiter(candidate);
    const std::string width = toText(candidate.sample.width());
    if (delimiter.empty()) {
      return formatText("{} columns between spaces (pass {})",
                        {width, options.dialect.asPython ? "delimiter: ''" : "skiprows"});
    }
    return formatText("{} columns (pass delimiter: '{}')",
                      {width, delimiter == "\t" ? "\\t" : std::string(delimiter)});
  };
  const auto& rows = a.sample.rows;
  const bool mayHaveDecimalCommas = getDelimiter(a) == "," && b.textBytes == 0;
  fail(ErrorKind::Value, "line {} is ambiguous: it may have {} or {}{}",
       rows[std::min(a.heading.firstDataRow, rows.size() - 1)].start.line, describe(a), describe(b),
       mayHaveDecimalCommas ? "; for decimal commas, pass decimal: ','" : "");
}

// True if `a` splits more than twice as many rows evenly as `b` does.
bool hasFarMoreRows(const Candidate& a, const Candidate& b) { return a.rowCount > 2 * b.rowCount; }

// Between a tab, a semicolon and a comma. `first` is the earlier in that order.
bool prefersFirst(const Candidate& first, const Candidate& second, const TableOptions& options) {
  if (hasFarMoreRows(first, second)) return true;
  if (hasFarMoreRows(second, first)) return false;
  if (first.textBytes == 0 || second.textBytes == 0) return first.textBytes == 0;
  if (hasHeader(first) != hasHeader(second)) return hasHeader(first);
  if (first.rowCount != second.rowCount) return first.rowCount > second.rowCount;
  if (!hasHeader(first) && hasLessText(second, first)) failAmbiguous(first, second, options);
  return true;
}

// Tabs are whitespace too, so NumPy's reading stands unless it moves cells between columns.
bool prefersTabs(const Candidate& tabs, const Candidate& spaces, TableLayout layout,
                 const TableOptions& options) {
  const bool hasTabHeader = hasHeader(tabs) && !isAllData(spaces);
  const bool hasText = spaces.textBytes > 0;
  if (hasTabHeader && !tabs.isRagged) {
    const SampleRow& header = tabs.sample.rows[*tabs.heading.headerRow];
    const bool leavesGapsOrText = header.count(CellKind::Empty) > 0 || tabs.textBytes > 0;
    if (!leavesGapsOrText || hasText) return true;
  }
  if (hasFarMoreRows(spaces, tabs)) return false;
  if (hasTabHeader && !hasHeader(spaces)) return true;
  if (tabs.rowCount != spaces.rowCount) return tabs.rowCount > spaces.rowCount;
  // Where both give the same cells, tabs also locate the empty cells of later rows.
  if (tabs.sample.width() == spaces.sample.width() && tabs.textBytes == spaces.textBytes &&
      tabs.sample.rows.front().count(CellKind::Empty) == 0)
    return hasTabHeader || !hasHeader(spaces);
  const auto& rows = tabs.sample.rows;
  layout.start = rows[std::min(tabs.heading.firstDataRow, rows.size() - 1)].start;
  // Two tabs may align columns, or enclose a column that is filled only after the sample.
  const bool hasEmptyColumns = tabs.sample.width() > spaces.sample.width();
  if (findShiftedLine(layout, hasEmptyColumns ? SIZE_MAX : TableSample::kMaxDataRows, options))
    return true;
  if (tabs.hasNumericUsecols != spaces.hasNumericUsecols) return tabs.hasNumericUsecols;
  // Spaces that separate no numbers belong to the text of a cell.
  return hasText && tabs.sample.width() < spaces.sample.width() && !hasHeader(spaces) &&
         !hasLessText(spaces, tabs);
}

// Between a semicolon or a comma, and whitespace. Any title has spaces, so a header that fits
// whitespace is the weaker evidence.
bool prefersPunctuation(const Candidate& punctuation, const Candidate& spaces,
                        const TableOptions& options) {
  if (hasFarMoreRows(spaces, punctuation)) return false;
  if (punctuation.textBytes == 0 || punctuation.rowCount > spaces.rowCount) return true;
  if (hasHeader(punctuation)) {
    if (!hasHeader(spaces) || spaces.textBytes > 0) return true;
  } else if (hasLessText(spaces, punctuation)) {
    if (hasHeader(spaces) || spaces.rowCount > punctuation.rowCount) return false;
  } else if (!hasHeader(spaces)) {
    return true;
  }
  if (punctuation.hasNumericUsecols != spaces.hasNumericUsecols)
    return punctuation.hasNumericUsecols;
  failAmbiguous(punctuation, spaces, options);
}

// Counts the space-separated parts of a cell, up to a comment.
struct TokenCounts {
  explicit TokenCounts(std::string_view cell) {
    for (const auto part : std::views::split(cell.substr(0, cell.find('#')), ' ')) {
      const std::string_view token(part);
      if (parseReal(token)) ++numbers;
      else if (std::ranges::any_of(token, isLetter)) ++words;
    }
  }

  int numbers = 0;
  int words = 0;
};

bool mayBeValue(std::string_view cell) {
  if (cell.size() > 1 && cell.starts_with('"')) cell = cell.substr(1, cell.size() - 2);
  return parseReal(cell) || parseReal(cell, ',') || isMissingMarker(cell);
}

std::ptrdiff_t countEvenRows(const Candidate& candidate) {
  return std::ranges::count(candidate.sample.rows, candidate.sample.width(), &SampleRow::width);
}

}  // namespace

Candidate chooseDelimiter(const TableLayout& layout, std::string_view declared,
                          const TableOptions& options) {
  if (!declared.empty()) return makeCandidate(layout, declared, true, options);
  Candidate spaces = makeCandidate(layout, "", false, options);
  const std::string_view text(layout.start.at, spaces.sample.sampleEnd);
  // With a decimal comma, commas separate only quoted cells.
  const bool allowsCommas = layout.dialect.decimal != ',' || text.contains(layout.dialect.quote);
  std::vector<Candidate> candidates;
  for (const std::string_view delimiter : {"\t", ";", ","}) {
    if (text.contains(delimiter) && (delimiter != "," || allowsCommas))
      candidates.push_back(makeCandidate(layout, delimiter, true, options));
  }

  // A delimiter qualifies if it yields several columns, with numbers in some of them.
  const auto qualifies = [](const Candidate& candidate) {
    return candidate.sample.width() > 1 && candidate.sample.hasNumbers;
  };
  Candidate* best = nullptr;
  for (Candidate& candidate : candidates) {
    if (qualifies(candidate) && (best == nullptr || !prefersFirst(*best, candidate, options)))
      best = &candidate;
  }
  if (best != nullptr && getDelimiter(*best) == "\t") {
    if (!spaces.sample.hasNumbers || prefersTabs(*best, spaces, layout, options))
      return std::move(*best);
    return spaces;
  }
  if (best != nullptr && (!qualifies(spaces) || prefersPunctuation(*best, spaces, options)))
    return std::move(*best);

  // Without numbers, the header and the rows must still agree on the delimiter.
  Candidate* mostEven = nullptr;
  for (Candidate& candidate : candidates) {
    const TableSample& sample = candidate.sample;
    // Names may stand in a comment, which is no row.
    const bool isTable =
        options.hasNames ? sample.width() != 1 : sample.width() > 1 && sample.hasData;
    if (!isTable ||
        (isAllData(spaces) && (spaces.sample.hasNumbers || getDelimiter(candidate) == "\t")))
      continue;
    // Numbers between spaces yield only to a header with several names.
    const SampleRow* header =
        hasHeader(candidate) ? &sample.rows[*candidate.heading.headerRow] : nullptr;
    if (spaces.sample.hasNumbers &&
        (header == nullptr || header->filledWidth - header->firstFilled < 2))
      continue;
    if (spaces.sample.width() > 1 && countEvenRows(candidate) < countEvenRows(spaces)) continue;
    if (mostEven == nullptr || countEvenRows(candidate) > countEvenRows(*mostEven))
      mostEven = &candidate;
  }
  if (best == nullptr && mostEven != nullptr) return std::move(*mostEven);
  if (spaces.sample.width() != 1 || !(spaces.sample.hasData || options.hasNames)) return spaces;

  // One column, unless some row has several numbers: its delimiter then shows the rows as ragged.
  candidates.push_back(std::move(spaces));
  for (Candidate& candidate : candidates) {
    const auto hasSeveralNumbers = [](const SampleRow& row) {
      return row.isNumeric() && row.count(CellKind::Number) > 1;
    };
    if (std::ranges::any_of(candidate.sample.rows, hasSeveralNumbers)) return std::move(candidate);
  }
  return makeCandidate(layout, allowsCommas ? "," : ";", false, options);
}

void checkPunctuation(const TableLayout& layout, const TableOptions& options) {
  RowSplitter firstRow(layout.dialect, layout.start, layout.end);
  if (!options.usecols || !firstRow.next()) return;
  const std::string_view line(firstRow.rowStart.at, firstRow.position.at);
  const auto readUsedCells = [&](const auto& cells) {
    const std::vector<bool> isUsed = makeColumnMask(*options.usecols, cells.size());
    std::vector<std::string> used;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (isUsed[i]) used.emplace_back(cells[i]);
    }
    return used;
  };
  TableLayout detected = layout;
  detected.dialect.detected = true;
  if (detected.dialect.quote.empty()) detected.dialect.quote = "\"";
  for (const std::string_view delimiter : {";", ","}) {
    if (!line.contains(delimiter) || delimiter.front() == layout.dialect.decimal) continue;
    const Candidate other = makeCandidate(detected, delimiter, true, options);
    const TableSample& sample = other.sample;
    if (sample.width() < 2 || other.rowCount < sample.rows.size() || !other.hasNumericUsecols)
      continue;
    if (readUsedCells(sample.readCells(sample.rows[0])) != readUsedCells(firstRow.cells))
      failAmbiguous(other, makeCandidate(detected, "", false, options), options);
  }
}

std::optional<std::int64_t> findShiftedLine(const TableLayout& layout, std::size_t maxRows,
                                            const TableOptions& options) {
  Dialect tabs = layout.dialect, spaces = layout.dialect;
  tabs.delimiter = "\t";
  spaces.delimiter = "";
  tabs.hashIsText = true;
  tabs.detected = spaces.detected = true;
  RowSplitter tabRow(tabs, layout.start, layout.end), spaceRow(spaces, layout.start, layout.end);
  std::optional<std::int64_t> shiftedLine;
  std::vector<std::size_t> expected, actual;
  std::size_t width = 0;
  for (std::size_t count = 0; count < maxRows && tabRow.next() && spaceRow.next(); ++count) {
    if (count == 0) width = tabRow.cells.size();
    if (tabRow.cells.size() != width || width == 1) return std::nullopt;
    // Most files have one number between any two tabs, and need no further look.
    const bool isAligned = std::ranges::equal(tabRow.cells, spaceRow.cells);
    for (std::size_t column = 0; !isAligned && column < width; ++column) {
      const TokenCounts tokens(tabRow.cells[column]);
      // Spaces between numbers show that tabs are plain whitespace.
      if (tokens.numbers > 1 && tokens.words == 0) return std::nullopt;
    }
    const std::string_view line(spaceRow.rowStart.at, spaceRow.position.at);
    if (shiftedLine || (!spaces.quote.empty() && line.contains(spaces.quote))) continue;
    const std::size_t cellCount = spaceRow.cells.size();
    const std::vector<bool> isUsed = options.usecols ? makeColumnMask(*options.usecols, cellCount)
                                                     : std::vector<bool>(cellCount, true);
    // The index of the tab-separated column that holds each used whitespace-separated cell.
    actual.clear();
    bool splitsPhrase = false, isTabReadingValid = options.usecols.has_value();
    const char* at = line.data();
    for (std::size_t i = 0, column = 0; i < cellCount; ++i) {
      column += static_cast<std::size_t>(std::count(at, spaceRow.cells[i].data(), '\t'));
      at = spaceRow.cells[i].data();
      if (!isUsed[i] || column >= width) continue;
      actual.push_back(column);
      if (isAligned) continue;
      splitsPhrase |= column != i && TokenCounts(tabRow.cells[column]).words > 0;
      isTabReadingValid &= i < width && mayBeValue(trimSpace(tabRow.cells[i]));
    }
    if (expected.empty()) expected = actual;
    if (actual != expected || (splitsPhrase && isTabReadingValid))
      shiftedLine = spaceRow.rowStart.line;
  }
  return shiftedLine;
}

}  // namespace numlane
