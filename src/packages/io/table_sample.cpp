#include "packages/io/table_sample.h"

#include <map>

#include "packages/io/number_text.h"

namespace numlane {
namespace {

// `list` has a space on both sides of each word.
bool isListed(std::string_view list, std::string_view word) {
  return word.size() < 16 && !word.contains(' ') &&
         list.contains(std::string(" ").append(word).append(" "));
}

std::string toLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = isLetter(c) ? static_cast<char>(c | 0x20) : c;
  return lower;
}

CellKind classifyCell(std::string_view cell, const TableOptions& options) {
  if (cell.empty()) return CellKind::Empty;
  const std::string_view number = cell.substr(cell.starts_with(kMinusSign) ? kMinusSign.size() : 0);
  if (const std::optional<double> real = parseReal(number))
    return *real == *real ? CellKind::Number : CellKind::Marker;
  if (parseComplex(number, '.', false) || (!cell.ends_with(',') && parseReal(number, ',')))
    return CellKind::Number;
  if (isMissingMarker(cell) || parseBool(cell) || options.allMissingValues.contains(cell))
    return CellKind::Marker;
  // U+FF10 to U+FF19 are full-width digits.
  if (cell >= "\uff10" && cell < "\uff1a") return CellKind::Formatted;
  const auto digitCount = std::ranges::count_if(cell, isDigit);
  // One character outside ASCII may be a currency sign; more are taken for letters.
  const bool hasLetters =
      std::ranges::any_of(cell, isLetter) ||
      std::ranges::count_if(cell, [](char c) { return (c & 0xc0) == 0xc0; }) > 1;
  const bool isTimestamp = digitCount >= 6 && isDigit(cell.front());
  if (isTimestamp || (digitCount > 0 && !hasLetters)) return CellKind::Formatted;
  double prefix = 0;
  const bool startsAsNumber =
      !isLetter(cell.front()) && scanReal(cell.data(), cell.data() + cell.size(), '.', prefix);
  return startsAsNumber && !cell.contains(' ') ? CellKind::Suffixed : CellKind::Word;
}

bool isUnitName(std::string_view name) {
  constexpr std::string_view kSymbols =
      " m g s A K mol cd Hz N Pa J W V F S Wb T H l L bar eV Wh Ah VA rad Ohm ohm B M ";
  constexpr std::string_view kWords =
      " sec second msec usec min minute h hr hour d day yr c degc degf deg degree celsius kelvin "
      "fahrenheit meter metre inch in ft feet mi mile mph kph kmh knot kt gram kilogram lb oz ton "
      "liter litre volt amp ampere watt joule newton pascal hertz psi atm torr mmhg rpm bpm ppm "
      "ppb "
      "db dbm lux lx percent pct count unit unitless byte kcal nm usd eur gbp utc ts rn rh ";
  if (isListed(kSymbols, name)) return true;
  if (std::string_view("pnumcdhkMG").contains(name.front()) && isListed(kSymbols, name.substr(1)))
    return true;
  const std::string lower = toLowerCase(name);
  return isListed(kWords, lower) ||
         (lower.size() > 2 && lower.ends_with('s') &&
          isListed(kWords, std::string_view(lower).substr(0, lower.size() - 1)));
}

}  // namespace

bool isMissingMarker(std::string_view cell) {
  return startsFormulaError(cell) ||
         isListed(" na n/a n.a. null none missing - -- ? ", toLowerCase(cell.substr(0, 16)));
}

bool isFailureWord(std::string_view cell) {
  return isListed(" err error fail failed fault invalid nd n.d. nil offline undefined unknown ",
                  toLowerCase(cell));
}

bool isUnit(std::string_view cell) {
  if (cell.empty()) return false;
  if (std::string_view("([<").contains(cell.front()) &&
      std::string_view(")]>").contains(cell.back()))
    return true;
  for (const std::string_view sign : {"°", "µ", "μ", "Ω", "€", "£", "℃", "％"}) {
    if (cell.starts_with(sign)) return true;
  }
  const std::string lower = toLowerCase(cell);
  if (lower.contains("yy") || lower.contains("h:mm")) return true;
  // Every run of letters must be a unit, as in "kg/m^3". Letters of other scripts are names.
  if (std::ranges::none_of(cell, isLetter))
    return std::ranges::all_of(cell, [](char c) { return (c & 0x80) == 0; });
  // "T1" and "m2" alike may number a column.
  if (cell.size() == 2 && isDigit(cell[1]) && cell[0] != 'm') return false;
  for (auto at = cell.begin(); (at = std::find_if(at, cell.end(), isLetter)) != cell.end();) {
    const auto runEnd = std::find_if_not(at, cell.end(), isLetter);
    if (!isUnitName({at, runEnd})) return false;
    at = runEnd;
  }
  return !cell.contains('_');
}

std::vector<bool> makeColumnMask(std::span<const std::int64_t> indices, std::size_t width) {
  std::vector<bool> mask(width);
  const auto count = static_cast<std::int64_t>(width);
  for (const std::int64_t index : indices) {
    if (index >= -count && index < count)
      mask[static_cast<std::size_t>(index < 0 ? index + count : index)] = true;
  }
  return mask;
}

SampleRow::SampleRow(const RowSplitter& row, const TableOptions& options)
    : start(row.rowStart), nextLine(row.position.line) {
  kinds.reserve(row.cells.size());
  for (const std::string_view padded : row.cells) {
    const std::string_view cell = trimSpace(padded);
    const CellKind kind = classifyCell(cell, options);
    kinds.push_back(kind);
    if (kind == CellKind::Empty) continue;
    if (filledWidth == 0) firstFilled = kinds.size() - 1;
    filledWidth = kinds.size();
    if (kind != CellKind::Number && kind != CellKind::Marker)
      textBytes += cell.size() - static_cast<std::size_t>(std::ranges::count(cell, ' '));
  }
}

TableSample::TableSample(Dialect candidate, TextPosition start, const char* end,
                         const TableOptions& options)
    : dialect(std::move(candidate)), textEnd(end) {
  // Rows without digits do not count as data rows, so that a long preamble is passed.
  constexpr std::size_t kMaxRows = 1U << 16U;
  // Of a very wide table, fewer rows are enough.
  constexpr std::size_t kMinDataRows = 8;
  constexpr std::ptrdiff_t kMaxBytes = 1 << 16;
  RowSplitter row(dialect, start, end);
  std::size_t digitRowCount = 0;
  while (digitRowCount < kMaxDataRows && rows.size() < kMaxRows && row.next()) {
    rows.emplace_back(row, options);
    if (std::any_of(row.rowStart.at, row.position.at, isDigit)) ++digitRowCount;
    if (digitRowCount >= kMinDataRows && row.position.at - start.at > kMaxBytes) break;
  }
  sampleEnd = row.position.at;
  columns.resize(findWidth());
  classifyColumns(options);
}

std::vector<std::string> TableSample::readCells(const SampleRow& row) const {
  RowSplitter splitter(dialect, row.start, textEnd);
  splitter.next();
  std::vector<std::string> cells;
  for (const std::string_view cell : splitter.cells) cells.emplace_back(trimSpace(cell));
  return cells;
}

// The width of the first row of numbers alone or, failing that, the one with the most values.
std::size_t TableSample::findWidth() const {
  // A row that starts with a word may be a "key, value" line of a preamble, so it weighs less,
  // and least if no row of words above has its width.
  constexpr std::size_t kUnlabeledWeight = 16, kUnderHeaderWeight = 4;
  std::size_t headerWidth = 0;
  std::map<std::size_t, std::size_t> scores;
  std::size_t bestWidth = rows.empty() ? 0 : rows.back().width(), bestScore = 0;
  for (const SampleRow& row : rows) {
    if (row.isNumeric()) return row.width();
    const std::size_t numbers = row.count(CellKind::Number);
    if (row.count(CellKind::Word) == row.width()) headerWidth = row.width();
    if (numbers == 0) continue;
    const bool isLabeled = row.kinds[row.firstFilled] == CellKind::Word;
    const std::size_t labeledWeight = row.width() == headerWidth ? kUnderHeaderWeight : 1;
    const std::size_t score = scores[row.width()] +=
        numbers * (isLabeled ? labeledWeight : kUnlabeledWeight);
    if (score < bestScore) continue;
    bestScore = score;
    bestWidth = row.width();
  }
  return bestWidth;
}

void TableSample::classifyColumns(const TableOptions& options) {
  const auto startsWithValue = [&](const SampleRow& row) {
    return row.width() == width() &&
           (row.kinds[0] == CellKind::Number || row.kinds[0] == CellKind::Formatted);
  };
  hasNumbers = std::ranges::any_of(rows, [&](const SampleRow& row) {
    return row.width() == width() && row.count(CellKind::Number) > 0;
  });
  // Rows above the first unlabeled one, or above a row of words, may be a preamble, so they do not
  // decide the kinds.
  auto firstVoter = std::ranges::find_if(rows, startsWithValue);
  if (firstVoter == rows.end()) {
    firstVoter = std::ranges::adjacent_find(rows, [&](const SampleRow& row, const SampleRow& next) {
      return row.count(CellKind::Word) == width() && row.width() == width() &&
             next.width() == width();
    });
  }
  if (firstVoter == rows.end()) firstVoter = rows.begin();
  std::vector<int> valueCounts(width()), wordCounts(width());
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (row->width() != width()) continue;
    const std::size_t words = row->count(CellKind::Word);
    const bool isData = row->hasValue() || words == 0 || (!hasNumbers && words < width());
    if (!isData) continue;
    hasData = true;
    filledWidth = std::max(filledWidth, row->filledWidth);
    if (row < firstVoter) continue;
    for (std::size_t column = 0; column < width(); ++column) {
      const CellKind kind = row->kinds[column];
      if (kind == CellKind::Word) ++wordCounts[column];
      else if (!hasNumbers || (kind != CellKind::Empty && kind != CellKind::Marker))
        ++valueCounts[column];
    }
  }
  // A converter may read words, so only the other columns show a header.
  const std::vector<bool> isConverted = makeColumnMask(options.converted, width());
  for (std::size_t column = 0; column < width(); ++column) {
    const bool convertsWords = options.convertsAll || (isConverted[column] && width() > 1);
    if (wordCounts[column] > valueCounts[column]) columns[column] = ColumnKind::Text;
    else if (valueCounts[column] > 0 && !convertsWords) columns[column] = ColumnKind::Numeric;
  }
}

}  // namespace numlane
