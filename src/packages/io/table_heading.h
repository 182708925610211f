#pragma once

#include "packages/io/table_sample.h"

// Separates the data rows of a table from the preamble, header and footer around them.
namespace numlane {

// Its indices refer to the rows of a TableSample.
struct Heading {
  std::size_t firstDataRow = 0;
  std::optional<std::size_t> headerRow{};
  // Why the rows could also be divided in another way, if they could.
  std::string ambiguity{};
};

Heading findHeading(const TableSample& sample, const TableOptions& options);

// Where the footer starts, or the end of the text. It is after the line at `dataStart`.
const char* findFooter(const TableSample& sample, const char* dataStart,
                       const TableOptions& options);

}  // namespace numlane
