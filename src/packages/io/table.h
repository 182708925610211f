#pragma once

#include <limits>
#include <optional>
#include <set>

#include "core/array.h"
#include "packages/io/row_splitter.h"

// Text tables, as loadtxt and genfromtxt read them.
namespace numlane {

struct TableOptions {
  Dialect dialect;
  DType dtype = DType::Float64;
  bool decimalIsGiven = false;
  // Detect the dialect from the text, and skip a title and a header if `skipLines` is empty.
  bool detects = false;
  std::optional<std::int64_t> skipLines;
  std::int64_t skipFooter = 0;
  std::int64_t maxRows = std::numeric_limits<std::int64_t>::max();
  std::optional<std::vector<std::int64_t>> usecols;
  // Columns whose text the caller converts, as numbered in the file.
  std::vector<std::int64_t> converted;
  bool convertsAll = false;
  bool hasConverters = false;
  // Set when an option numbers the columns, since it counts the empty ones too.
  bool keepsEmptyColumns = false;

  // The rest is for genfromtxt.
  bool hasNames = false;
  bool readsHeaderOnly = false;  // the caller needs only the names and the number of columns
  bool infersTypes = false;
  bool autostrip = false;
  bool loose = false;
  bool fillsAnything = false;  // for a caller that keeps only the columns that parse as `dtype`
  bool dropsRaggedRows = false;
  // For each column of the result; the last also applies to later columns.
  std::vector<std::vector<std::string_view>> missingValues;
  std::set<std::string_view> allMissingValues;
  // As `missingValues`, with items of `dtype`. Without it, a missing cell is an error.
  std::optional<Array> filling;
};

// Where the data is, and how it is written.
struct TableLayout {
  Dialect dialect;
  TextPosition start;
  const char* end;
  std::vector<std::string> names{};
  // If not 0, the width that rows must keep even with usecols, so that no cell is shifted.
  std::size_t requiredWidth = 0;
  bool endsWithText = false;  // whether the last column is other than numeric
  // Columns at the edges that are empty in every row.
  std::size_t leftMargin = 0;
  std::size_t rightMargin = 0;
};

// table_layout.cpp
TableLayout findLayout(std::string_view text, const TableOptions& options);
// Fails if text that NumPy splits at whitespace is also a table with another delimiter and values.
void checkWhitespaceReading(std::string_view text, const TableOptions& options);

struct Table {
  Array values;  // 2-d
  std::vector<std::string> names{};
  std::int64_t fileColumns = 0;  // in the first row, without margins
  // The result's columns that the caller converts, and their cells row by row, each ended by NUL.
  std::vector<std::int64_t> convertedColumns{};
  std::string convertedCells{};
  // With `infersTypes`, the first of bool, int64, float64 and complex128 that holds each column.
  std::vector<std::optional<DType>> types{};
  std::int64_t droppedRows = 0;
};

// table.cpp
Table readTable(std::string_view text, const TableOptions& options);
// As text.find(byte, start), with SIMD, for searches through a whole file.
std::size_t findByte(std::string_view text, char byte, std::size_t start = 0);

}  // namespace numlane
