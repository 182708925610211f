#include "packages/io/table.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/views.h"
#include "iter/convert.h"
#include "kernels/simd.h"
#include "packages/io/cell_reader.h"
#include "packages/io/table_sample.h"

namespace numlane {
namespace {

constexpr std::array kInferredTypes{DType::Bool, DType::Int64, DType::Float64, DType::Complex128};

// The line ends among the first `length` bytes, a multiple of 16. One more byte must follow.
[[gnu::noinline]] std::size_t countLineEnds(const std::uint8_t* bytes, std::size_t length) {
  const Tag<std::uint8_t> tag;
  const auto newline = hn::Set(tag, '\n');
  const auto carriageReturn = hn::Set(tag, '\r');
  std::size_t count = 0;
  for (std::size_t i = 0; i < length; i += 16) {
    const auto here = load(bytes + i);
    const auto isLoneReturn = hn::And(here == carriageReturn, load(bytes + i + 1) != newline);
    count += hn::CountTrue(tag, hn::Or(here == newline, isLoneReturn));
  }
  return count;
}

// At least the number of lines. It counts in blocks, because engines optimize code only between
// calls.
std::int64_t countLines(std::string_view text) {
  constexpr std::size_t kBlock = 1U << 14U;
  std::int64_t count = 2;
  while (text.size() > 16) {
    const std::size_t length = std::min(kBlock, (text.size() - 1) / 16 * 16);
    count += countLineEnds(reinterpret_cast<const std::uint8_t*>(text.data()), length);
    text.remove_prefix(length);
  }
  return count + std::ranges::count_if(text, [](char c) { return c == '\n' || c == '\r'; });
}

class TableReader {
 public:
  TableReader(std::string_view text, const TableOptions& options)
      : options_(options),
        layout_(findLayout(text, options)),
        dialect_(layout_.dialect),
        end_(layout_.end),
        rows_(dialect_, layout_.start, end_),
        maxRows_(options.maxRows) {}

  Table read() {
    const bool hasRows = maxRows_ > 0 && rows_.next();
    width_ = layout_.names.empty() ? std::ssize(rows_.cells) : std::ssize(layout_.names);
    firstLine_ = rows_.rowStart.line;
    chooseColumns(hasRows);
    if (options_.skipFooter > 0) excludeFooter();
    const std::int64_t capacity = hasRows ? estimateMaxRows() : 0;
    Table table{Array::empty({capacity, std::ssize(columns_)}, options_.dtype), layout_.names,
                width_ - static_cast<std::int64_t>(layout_.leftMargin + layout_.rightMargin)};
    if (!table.names.empty()) {
      table.names.resize(table.names.size() - layout_.rightMargin);
      table.names.erase(table.names.begin(),
                        table.names.begin() + static_cast<std::ptrdiff_t>(layout_.leftMargin));
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (isConverted_[i] != 0) table.convertedColumns.push_back(static_cast<std::int64_t>(i));
    }
    typeLevels_.assign(options_.infersTypes ? columns_.size() : 0, 0);
    hasCells_ = typeLevels_;
    const std::int64_t count = hasRows ? readRows(table, capacity) : 0;
    table.values = sliceAxis(table.values, 0, {0, count});
    if (count < capacity / 2) table.values = copyOf(table.values);
    for (const std::size_t level : typeLevels_) {
      table.types.emplace_back();
      if (level < kInferredTypes.size()) table.types.back() = kInferredTypes[level];
    }
    return table;
  }

 private:
  void chooseColumns(bool hasRows) {
    if (options_.usecols) {
      columns_ = *options_.usecols;
      // loadtxt counts from the end of each row, and genfromtxt from the end of the first.
      for (std::int64_t& column : columns_) column += dialect_.asPython && column < 0 ? width_ : 0;
    } else {
      const std::int64_t end = width_ - static_cast<std::int64_t>(layout_.rightMargin);
      for (auto column = static_cast<std::int64_t>(layout_.leftMargin); column < end; ++column)
        columns_.push_back(column);
      if (columns_.empty()) columns_.push_back(0);
    }
    isConverted_.assign(columns_.size(), options_.convertsAll ? 1 : 0);
    std::map<std::int64_t, std::size_t> resultIndices;
    if (options_.usecols && !options_.converted.empty()) {
      const auto& given = dialect_.asPython ? columns_ : *options_.usecols;
      for (std::size_t i = 0; i < given.size(); ++i) resultIndices.try_emplace(given[i], i);
    }
    for (const std::int64_t key : options_.converted) {
      const std::int64_t count = std::ssize(columns_);
      if (options_.usecols) {
        if (const auto found = resultIndices.find(key); found != resultIndices.end())
          isConverted_[found->second] = 1;
      } else if (key >= -count && key < count) {
        isConverted_[static_cast<std::size_t>(key < 0 ? key + count : key)] = 1;
      } else if (hasRows) {
        fail(dialect_.asPython ? ErrorKind::Index : ErrorKind::Value,
             "converters names column {}, but there are {} columns", key, count);
      }
    }
    if (!options_.usecols) minWidth_ = width_;
    for (const std::int64_t column : columns_)
      minWidth_ = std::max(minWidth_, std::min(column < 0 ? ~column : column, kMaxElements) + 1);
  }

  [[nodiscard]] std::int64_t estimateMaxRows() const {
    const std::string_view text(rows_.rowStart.at, end_);
    // Each cell but the last is followed by a delimiter, unless widths are fixed.
    const std::int64_t minRowBytes = dialect_.widths.empty() ? minWidth_ : 1;
    const std::int64_t bySize = std::ssize(text) / std::max<std::int64_t>(minRowBytes, 1) + 1;
    return std::min({maxRows_, bySize, countLines(text)});
  }

  [[nodiscard]] bool isRagged(const RowSplitter& row) const {
    const std::int64_t width = std::ssize(row.cells);
    if (!options_.usecols) return width != width_;
    if (width < minWidth_) return true;
    // Cells must not have moved: only text at the end of a row may add cells, and
    // only delimiters show which cells are absent.
    const auto expected = static_cast<std::int64_t>(layout_.requiredWidth);
    if (expected == 0 || width == expected) return false;
    const auto isNumber = [&](std::string_view cell) {
      return parseReal(trimSpace(cell), dialect_.decimal).has_value();
    };
    if (width > expected)
      return std::any_of(row.cells.begin() + expected, row.cells.end(), isNumber);
    return dialect_.delimiter.empty() && !layout_.endsWithText;
  }

  [[noreturn]] void throwRaggedRow(const RowSplitter& row) const {
    if (layout_.requiredWidth > 0 && std::ssize(row.cells) >= minWidth_ && options_.usecols) {
      fail(
          ErrorKind::Value,
          "line {} has {} columns, but the table has {}; pass delimiter and {} to read it as it is",
          row.rowStart.line, std::ssize(row.cells), layout_.requiredWidth, getSkipKeyword());
    }
    if (options_.usecols) {
      fail(ErrorKind::Value, "usecols requires {} columns, but line {} has {}{}", minWidth_,
           row.rowStart.line, std::ssize(row.cells), getHint(row.cells[0], row.rowStart.line));
    }
    fail(ErrorKind::Value,
         "line {} has {} columns, but {} has {}; pass {} to leave out a heading, {} to leave out a "
         "footer, or usecols",
         row.rowStart.line, std::ssize(row.cells),
         layout_.names.empty() ? "line " + toText(firstLine_) : "the header", width_,
         getSkipKeyword(), dialect_.asPython ? "skip_footer" : "max_rows");
  }

  // The footer may hold anything, so the rows are counted before any is validated.
  void excludeFooter() {
    std::vector<std::pair<std::int64_t, TextPosition>> ragged;
    std::int64_t count = 0;
    RowSplitter row(dialect_, layout_.start, end_);
    while (row.next()) {
      ++count;
      // NumPy counts lines here, blank ones too, from the names or the first row.
      const std::int64_t line =
          row.rowStart.line + 1 - (options_.hasNames ? layout_.start.line - 1 : firstLine_);
      if (isRagged(row)) ragged.emplace_back(dialect_.detected ? count : line, row.rowStart);
    }
    std::int64_t footer = options_.skipFooter;
    for (const auto& [rowNumber, start] : ragged) {
      if (rowNumber > count - options_.skipFooter) {
        --footer;
      } else if (!options_.dropsRaggedRows) {
        row.position = start;
        row.next();
        throwRaggedRow(row);
      }
    }
    maxRows_ =
        std::max<std::int64_t>(count - std::ssize(ragged) - std::max<std::int64_t>(footer, 0), 0);
  }

  [[nodiscard]] PlainRowReader makePlainReader(const Table& table) const {
    std::vector<int> slots;
    bool isSupported =
        table.convertedColumns.empty() && !options_.infersTypes && minWidth_ <= width_;
    if (isSupported)
      slots.assign(std::max(static_cast<std::size_t>(minWidth_), layout_.requiredWidth), -1);
    for (std::size_t i = 0; isSupported && i < columns_.size(); ++i) {
      const auto column = static_cast<std::size_t>(columns_[i]);
      isSupported = columns_[i] >= 0 && slots[column] < 0;
      if (isSupported) slots[column] = static_cast<int>(i);
    }
    if (!isSupported || columns_.empty()) slots.clear();
    return {dialect_, options_.dtype, std::move(slots),
            options_.usecols && layout_.requiredWidth == 0};
  }

  std::int64_t readRows(Table& table, std::int64_t capacity) {
    const PlainRowReader plain = makePlainReader(table);
    const char* plainEnd = end_;
    while (plainEnd != rows_.rowStart.at && plainEnd[-1] != '\n' && plainEnd[-1] != '\r')
      --plainEnd;
    const std::size_t rowBytes =
        columns_.size() * static_cast<std::size_t>(table.values.itemSize());
    std::byte* const first = table.values.mutableData();
    const auto target = [&](std::int64_t row) {
      return first + static_cast<std::size_t>(row) * rowBytes;
    };
    std::int64_t count = 0;
    do {
      if (dialect_.detected && rows_.hasOpenQuote)
        fail(ErrorKind::Value, "a quote on line {} is never closed", rows_.rowStart.line);
      if (!isRagged(rows_)) {
        if (count == capacity) break;
        readCells(table, target(count++));
      } else if (options_.dropsRaggedRows || options_.skipFooter > 0) {
        ++table.droppedRows;
      } else {
        throwRaggedRow(rows_);
      }
      count += plain.read(rows_, plainEnd, target(count), rowBytes, capacity - count);
    } while (count < maxRows_ && rows_.next());
    return count;
  }

  void readCells(Table& table, std::byte* item) {
    const auto size = static_cast<std::size_t>(itemSize(options_.dtype));
    for (std::size_t i = 0; i < columns_.size(); ++i, item += size) {
      const std::int64_t column = columns_[i] + (columns_[i] < 0 ? std::ssize(rows_.cells) : 0);
      std::string_view cell = rows_.cells[static_cast<std::size_t>(column)];
      if (options_.autostrip) cell = trimSpace(cell);
      if (isConverted_[i] != 0) {
        for (const char c : cell) table.convertedCells += c == '\0' ? ' ' : c;
        table.convertedCells += '\0';
        std::memset(item, 0, size);
      } else if (options_.infersTypes) {
        widenType(i, cell);
      } else if (const CellResult result = readCell(cell, options_.dtype, dialect_, item);
                 result != CellResult::Parsed) {
        if (!mayFill(i, cell, result)) throwInvalidCell(column, cell, result);
        const Array& filling = *options_.filling;
        const std::size_t at = std::min(i, static_cast<std::size_t>(filling.size() - 1));
        std::memcpy(item, filling.data() + at * size, size);
      }
    }
  }

  [[nodiscard]] bool isMissing(std::size_t i, std::string_view cell) const {
    cell = trimSpace(cell);
    if (cell.empty() || options_.missingValues.empty()) return cell.empty();
    const auto& columnValues =
        options_.missingValues[std::min(i, options_.missingValues.size() - 1)];
    return std::ranges::find(columnValues, cell) != columnValues.end();
  }

  // True for "1,234.5" and "1 234", and for "1.234" among decimal commas.
  [[nodiscard]] bool hasOtherSeparators(std::string_view cell) const {
    std::string digits(trimSpace(cell));
    if (isGroupedBySpaces(digits)) return true;
    if (digits.find(',') == std::string::npos)
      return dialect_.decimal == ',' && digits.find('.') != std::string::npos && parseReal(digits);
    std::erase_if(digits, [](char c) { return c == ',' || c == '.'; });
    return parseReal(digits).has_value();
  }

  [[nodiscard]] bool mayFill(std::size_t i, std::string_view cell, CellResult result) const {
    if (!options_.filling) return false;
    if (options_.fillsAnything || result == CellResult::OutOfRange) return options_.fillsAnything;
    if (isMissing(i, cell)) return true;
    return options_.loose && !(dialect_.detected && hasOtherSeparators(cell));
  }

  void widenType(std::size_t i, std::string_view cell) {
    if (isMissing(i, cell)) return;
    alignas(16) std::byte unused[16];
    std::uint8_t& level = typeLevels_[i];
    const bool hadBools = level == 0 && hasCells_[i] != 0;
    while (level < kInferredTypes.size() &&
           readCell(cell, kInferredTypes[level], dialect_, unused) != CellResult::Parsed) {
      level = hadBools ? kInferredTypes.size() : level + 1;
    }
    hasCells_[i] = 1;
  }

  [[nodiscard]] const char* getSkipKeyword() const {
    return dialect_.asPython ? "skip_header" : "skiprows";
  }

  [[nodiscard]] std::string getHint(std::string_view cell, std::int64_t line) const {
    if (isMissingMarker(trimSpace(cell)))
      return dialect_.asPython ? "; pass it in missing_values"
                               : "; genfromtxt reads missing cells as NaN";
    if (isGroupedBySpaces(trimSpace(cell))) return "; for thousands separators, pass converters";
    if (dialect_.detected && hasOtherSeparators(cell)) {
      return formatText("; the decimal mark is taken to be '{}', so pass decimal or converters",
                        {std::string(1, dialect_.decimal)});
    }
    if (cell.contains('|')) return "; pass delimiter: '|' if that separates the columns";
    const std::size_t at = cell.find_first_of(",;");
    if (at != std::string_view::npos && !dialect_.detected) {
      if (!dialect_.delimiter.empty() && parseReal(trimSpace(cell), ','))
        return "; for decimal commas, pass decimal: ','";
      return formatText("; pass delimiter: '{}' if that separates the columns",
                        {cell.find(';') == std::string_view::npos ? "," : ";"});
    }
    if (trimSpace(cell).starts_with('"')) return "; for quoted cells, pass quotechar";
    if (parseReal(trimSpace(cell), dialect_.decimal) || line != firstLine_) return "";
    return formatText("; pass {} to leave out a heading, or usecols to leave out a column",
                      {getSkipKeyword()});
  }

  [[noreturn]] void throwInvalidCell(std::int64_t column, std::string_view cell,
                                     CellResult result) const {
    const std::int64_t line = rows_.rowStart.line;
    if (trimSpace(cell).empty()) {
      fail(dialect_.asPython ? ErrorKind::Overflow : ErrorKind::Value,
           "line {}, column {} is empty; {}", line, column + 1,
           dialect_.asPython ? "an unsigned dtype requires filling_values"
                             : "genfromtxt reads missing cells as NaN");
    }
    if (result == CellResult::OutOfRange) {
      fail(dialect_.asPython ? ErrorKind::Overflow : ErrorKind::Value,
           "line {}, column {}: '{}' does not fit {}", line, column + 1, excerpt(cell),
           options_.dtype);
    }
    fail(ErrorKind::Value, "line {}, column {}: cannot read '{}' as {}{}", line, column + 1,
         excerpt(cell), options_.dtype, getHint(cell, line));
  }

  const TableOptions& options_;
  const TableLayout layout_;
  const Dialect& dialect_;
  const char* end_;
  RowSplitter rows_;
  std::int64_t maxRows_;
  std::int64_t firstLine_ = 0;
  std::int64_t width_ = 0;             // of the first row
  std::int64_t minWidth_ = 0;          // that a row needs
  std::vector<std::int64_t> columns_;  // of the file, for each of the result
  std::vector<std::uint8_t> isConverted_;
  std::vector<std::uint8_t> typeLevels_;  // indices of kInferredTypes
  std::vector<std::uint8_t> hasCells_;    // other than missing ones
};

}  // namespace

std::size_t findByte(std::string_view text, char byte, std::size_t start) {
  const Tag<std::uint8_t> tag;
  const auto target = hn::Set(tag, static_cast<std::uint8_t>(byte));
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  while (start + 16 <= text.size() && hn::AllFalse(tag, load(bytes + start) == target)) start += 16;
  return text.find(byte, start);
}

Table readTable(std::string_view text, const TableOptions& options) {
  return TableReader(text, options).read();
}

}  // namespace numlane
