#pragma once

#include "packages/io/table_heading.h"

namespace numlane {

// The table as one delimiter splits it.
struct Candidate {
  TableSample sample;
  Heading heading;
  // The rows below the heading that have the table's width, and their bytes outside numbers.
  std::size_t rowCount = 0;
  std::size_t textBytes = 0;
  bool isRagged = false;           // whether a row with numbers has another width
  bool hasNumericUsecols = false;  // whether usecols is given, and selects no text
};

// `declared` is the delimiter that a "sep=" line gives, or empty.
Candidate chooseDelimiter(const TableLayout& layout, std::string_view declared,
                          const TableOptions& options);

// Fails if a semicolon or a comma gives other numbers for usecols than whitespace does.
void checkPunctuation(const TableLayout& layout, const TableOptions& options);

// If the first `maxRows` rows have equally many tabs, the first line on which splitting at
// whitespace shifts a used cell to another column, or takes it from the middle of a phrase.
std::optional<std::int64_t> findShiftedLine(const TableLayout& layout, std::size_t maxRows,
                                            const TableOptions& options);

}  // namespace numlane
