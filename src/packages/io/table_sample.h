#pragma once

#include <algorithm>
#include <span>

#include "packages/io/table.h"

// The first rows of a table under one dialect, reduced to the kinds of their cells.
namespace numlane {

enum class CellKind : std::uint8_t {
  Empty,
  Marker,  // a missing value, a formula error or a boolean
  Number,
  Formatted,  // a value in another notation: "2024-01-05", "5%"
  Suffixed,   // a value or a name: "12kg", "1st"
  Word,
};

struct SampleRow {
  SampleRow(const RowSplitter& row, const TableOptions& options);

  [[nodiscard]] std::size_t width() const { return kinds.size(); }
  [[nodiscard]] std::size_t count(CellKind kind) const {
    return static_cast<std::size_t>(std::ranges::count(kinds, kind));
  }
  [[nodiscard]] bool hasValue() const {
    return count(CellKind::Number) + count(CellKind::Formatted) > 0;
  }
  // True for a row that can only be data.
  [[nodiscard]] bool isNumeric() const {
    const std::size_t numbers = count(CellKind::Number);
    return numbers > 0 && numbers + count(CellKind::Empty) + count(CellKind::Marker) == width();
  }

  TextPosition start;
  std::int64_t nextLine;  // a quoted cell may span lines
  std::vector<CellKind> kinds;
  std::size_t firstFilled = 0;  // the index of the first cell that is not empty
  std::size_t filledWidth = 0;  // without trailing empty cells
  std::size_t textBytes = 0;    // outside numbers and markers, without spaces
};

enum class ColumnKind : std::uint8_t { Unknown, Numeric, Text };

struct TableSample {
  static constexpr std::size_t kMaxDataRows = 100;

  TableSample(Dialect candidate, TextPosition start, const char* end, const TableOptions& options);

  [[nodiscard]] std::size_t width() const { return columns.size(); }
  [[nodiscard]] bool isTextColumn(std::size_t column) const {
    return column < width() && columns[column] == ColumnKind::Text;
  }
  [[nodiscard]] std::vector<std::string> readCells(const SampleRow& row) const;

  Dialect dialect;
  const char* textEnd;
  const char* sampleEnd;
  std::vector<SampleRow> rows;
  std::vector<ColumnKind> columns;
  // Of the data rows that have the table's width:
  bool hasNumbers = false;
  bool hasData = false;  // numbers, other values or missing ones
  std::size_t filledWidth = 0;

 private:
  [[nodiscard]] std::size_t findWidth() const;
  void classifyColumns(const TableOptions& options);
};

// Which of `width` columns `indices` select. Negative indices count from the end.
std::vector<bool> makeColumnMask(std::span<const std::int64_t> indices, std::size_t width);

// True for "NA", "null", "-" and the like in any letter case, and for a formula error.
bool isMissingMarker(std::string_view cell);

// True for a word such as "ERR" or "offline", which may name a column or replace a value.
bool isFailureWord(std::string_view cell);

// True for "kg", "m/s", "(ms)" and "Volts", and for a rule such as "-----".
bool isUnit(std::string_view cell);

}  // namespace numlane
