#include "packages/io/cell_reader.h"

#include <algorithm>
#include <cmath>

#include "core/buffer.h"
#include "kernels/cast.h"

namespace numlane {
namespace {

// Python allows one underscore between any two digits.
std::string removeUnderscores(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool joinsDigits = text[at] == '_' && at > 0 && at + 1 < text.size() &&
                             isDigit(text[at - 1]) && isDigit(text[at + 1]);
    if (!joinsDigits) kept += text[at];
  }
  return kept;
}

CellResult readInteger(std::string_view text, DType dtype, const Dialect& dialect,
                       std::byte* item) {
  std::optional<WideInteger> value = parseInteger(text);
  if (!value && dialect.asPython && itemSize(dtype) < 8) {
    // genfromtxt reads the narrower integers through float().
    const std::optional<double> real = parseReal(text, dialect.decimal);
    if (!real || std::isnan(*real)) return CellResult::Unreadable;
    value = {static_cast<std::uint64_t>(std::min(std::abs(*real), 0x1p40)), *real < 0};
  }
  if (!value) return CellResult::Unreadable;
  if (!value->fits(dtype == DType::Bool ? DType::Int64 : dtype)) return CellResult::OutOfRange;
  if (value->negative && isUnsigned(dtype) && !dialect.asPython) return CellResult::Unreadable;
  storeInteger(dtype == DType::Bool ? value->magnitude != 0 : value->bits(), itemSize(dtype), item);
  return CellResult::Parsed;
}

CellResult readTrimmed(std::string_view text, DType dtype, const Dialect& dialect,
                       std::byte* item) {
  if (!isInexact(dtype)) return readInteger(text, dtype, dialect, item);
  std::optional<std::complex<double>> value;
  if (isComplex(dtype)) value = parseComplex(text, dialect.decimal, dialect.asPython);
  else value = parseReal(text, dialect.decimal);
  if (!value) return CellResult::Unreadable;
  if (dtype == DType::Float64) {
    std::memcpy(item, &*value, sizeof(double));
  } else {
    alignas(16) std::byte wide[sizeof(*value) + kPaddingBytes]{};
    std::memcpy(wide, &*value, sizeof(*value));
    castItems(item, dtype, wide, isComplex(dtype) ? DType::Complex128 : DType::Float64, 1);
  }
  return CellResult::Parsed;
}

// True if a token that starts with `c` could be mistaken for part of a number.
bool mayBeInNumber(char c, char decimal) {
  return isDigit(c) || c == decimal || c == '+' || c == '-' || (c | 0x20) >= 'a' || c <= 0;
}

}  // namespace

CellResult readCell(std::string_view cell, DType dtype, const Dialect& dialect, std::byte* item) {
  if (dtype == DType::Bool && dialect.asPython) {
    const std::optional<bool> flag = parseBool(dialect.detected ? trimSpace(cell) : cell);
    if (flag) *item = static_cast<std::byte>(*flag);
    return flag ? CellResult::Parsed : CellResult::Unreadable;
  }
  const std::string_view text = trimSpace(cell);
  const CellResult result = readTrimmed(text, dtype, dialect, item);
  if (result != CellResult::Unreadable) return result;
  if (dialect.detected && text.starts_with(kMinusSign))
    return readTrimmed(std::string("-").append(text.substr(3)), dtype, dialect, item);
  // loadtxt, too, reads float16 through Python's float().
  if ((dialect.asPython || dtype == DType::Float16) && text.find('_') != std::string_view::npos)
    return readTrimmed(removeUnderscores(text), dtype, dialect, item);
  return result;
}

PlainRowReader::PlainRowReader(const Dialect& dialect, DType dtype, std::vector<int> slots,
                               bool allowsExtraCells)
    : slots_(std::move(slots)),
      dtype_(dtype),
      delimiter_(dialect.delimiter.empty() ? '\0' : dialect.delimiter.front()),
      decimal_(dialect.decimal),
      allowsExtraCells_(allowsExtraCells) {
  const auto isDistinct = [&](std::string_view token) {
    return token.empty() || (!mayBeInNumber(token.front(), decimal_) && token.front() > ' ' &&
                             token.front() != delimiter_);
  };
  const bool isDelimiterSupported =
      dialect.delimiter.empty() || dialect.delimiter == "|" ||
      (dialect.delimiter.size() == 1 && !mayBeInNumber(delimiter_, decimal_) &&
       (delimiter_ > ' ' || delimiter_ == '\t' || (delimiter_ == ' ' && !dialect.asPython)));
  const bool isSupported = contains(kIntegers | setOf(DType::Float32, DType::Float64), dtype) &&
                           dialect.widths.empty() && isDelimiterSupported &&
                           isDistinct(dialect.quote) &&
                           std::ranges::all_of(dialect.comments, isDistinct);
  if (!isSupported) slots_.clear();
}

// Returns the start of the next line, or null. The text ends in a newline, which stops every loop.
template <bool kIntegers>
const char* PlainRowReader::readRow(const RowSplitter& rows, const char* at, const char* end,
                                    std::byte* row) const {
  const char delimiter = delimiter_;
  const DType dtype = dtype_;
  const int size = itemSize(dtype);
  const auto skipPadding = [&] {
    while (*at != delimiter && (*at == ' ' || *at == '\t')) ++at;
  };
  const int* slot = slots_.data();
  const int* const lastSlot = slot + slots_.size();
  skipPadding();
  for (;;) {
    if (slot == lastSlot || *slot < 0) {
      if (slot == lastSlot && !allowsExtraCells_) return nullptr;
      const char* const first = at;
      while (!rows.isSpecial(*at)) ++at;
      if (delimiter == '\0' && at == first) return nullptr;
    } else if constexpr (kIntegers) {
      WideInteger value;
      at = scanInteger(at, end, value);
      if (at == nullptr || !value.fits(dtype) || (value.negative && value.magnitude == 0))
        return nullptr;
      storeInteger(value.bits(), size, row + *slot * size);
    } else {
      double value = 0;
      at = scanReal(at, end, decimal_, value);
      if (at == nullptr) return nullptr;
      if (size == 8) reinterpret_cast<double*>(row)[*slot] = value;
      else reinterpret_cast<float*>(row)[*slot] = static_cast<float>(value);
    }
    if (slot != lastSlot) ++slot;
    const char* const cellEnd = at;
    skipPadding();
    if (*at == '\n' || *at == '\r') break;
    if (delimiter == '\0' ? at == cellEnd : *at++ != delimiter) return nullptr;
    skipPadding();
  }
  if (slot != lastSlot) return nullptr;
  return *at == '\r' && at + 1 != end && at[1] == '\n' ? at + 2 : at + 1;
}

std::int64_t PlainRowReader::read(RowSplitter& rows, const char* end, std::byte* target,
                                  std::size_t rowBytes, std::int64_t count) const {
  if (slots_.empty()) return 0;
  const bool integers = isInteger(dtype_);
  const char* at = rows.position.at;
  std::int64_t rowCount = 0;
  for (; rowCount < count && at < end; ++rowCount, target += rowBytes) {
    const char* next =
        integers ? readRow<true>(rows, at, end, target) : readRow<false>(rows, at, end, target);
    if (next == nullptr) break;
    at = next;
  }
  rows.position = {at, rows.position.line + rowCount};
  return rowCount;
}

}  // namespace numlane
