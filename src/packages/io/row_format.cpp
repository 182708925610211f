#include "packages/io/row_format.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/views.h"
#include "iter/convert.h"
#include "packages/io/file_bytes.h"
#include "packages/io/float_text.h"
#include "packages/io/number_text.h"

namespace numlane {
namespace {

constexpr int kMaxWidth = 4096;

// One "%" conversion, and the text that follows it.
struct Conversion {
  char type = 0;
  char positiveSign = 0;
  bool leftAligned = false;
  bool zeroPadded = false;
  bool alternate = false;
  int width = 0;
  int precision = -1;
  std::string after{};
};

int takeCount(std::string_view& rest) {
  int count = 0;
  for (; !rest.empty() && isDigit(rest.front()); rest.remove_prefix(1)) {
    count = count * 10 + (rest.front() - '0');
    if (count > kMaxWidth)
      fail(ErrorKind::Value, "a width or a precision in fmt can be at most {}", kMaxWidth);
  }
  return count;
}

Conversion takeConversion(std::string_view& rest) {
  const std::string_view original = rest;
  const auto take = [&](std::string_view choices) {
    const char c = rest.empty() || choices.find(rest.front()) == choices.npos ? '\0' : rest.front();
    if (c != 0) rest.remove_prefix(1);
    return c;
  };
  Conversion conversion;
  while (const char flag = take("-+ 0#")) {
    conversion.leftAligned |= flag == '-';
    conversion.zeroPadded |= flag == '0';
    conversion.alternate |= flag == '#';
    if (flag == '+' || flag == ' ')
      conversion.positiveSign = std::max(conversion.positiveSign, flag);
  }
  conversion.width = takeCount(rest);
  if (take(".") != 0) conversion.precision = takeCount(rest);
  take("hlL");
  conversion.type = take("diuoxXeEfFgGs");
  if (conversion.type == 0) {
    fail(ErrorKind::Value, "fmt must use one of the conversions diuoxXeEfFgGs, but got '%{}'",
         excerpt(original));
  }
  return conversion;
}

// The first has no type, and holds only the text before the others.
std::vector<Conversion> parseFormat(std::string_view rest) {
  std::vector<Conversion> conversions(1);
  while (!rest.empty()) {
    const char c = rest.front();
    const bool isEscaped = rest.starts_with("%%");
    rest.remove_prefix(isEscaped ? 2 : 1);
    if (c != '%' || isEscaped) conversions.back().after += c;
    else conversions.push_back(takeConversion(rest));
  }
  return conversions;
}

char* append(char* out, std::string_view text) {
  for (const char c : text) *out++ = c;
  return out;
}

// Inserts `count` copies of `fillCharacter` at `at`, and returns the new end.
char* insert(char* at, char* end, std::ptrdiff_t count, char fillCharacter) {
  if (count <= 0) return end;
  for (char* from = end; from != at; --from) from[count - 1] = from[-1];
  std::fill_n(at, count, fillCharacter);
  return end + count;
}

// Writes elements that have been widened to int64, uint64 or float64.
class ElementWriter {
 public:
  ElementWriter(DType dtype, bool wholeAreIntegers)
      : dtype_(dtype), wholeAreIntegers_(wholeAreIntegers) {}

  char* write(char* out, std::uint64_t bits, const Conversion& conversion) const {
    const char kind = static_cast<char>(conversion.type | 0x20);
    const bool isIntegral = kind != 'e' && kind != 'f' && kind != 'g' && kind != 's';
    bool negative = isSigned(dtype_) && bits >> 63 != 0;
    const std::uint64_t integer = negative ? -bits : bits;
    double real = 0;
    if (isFloat(dtype_)) {
      real = std::bit_cast<double>(bits);
      negative = isIntegral ? real <= -1 : std::signbit(real) && !std::isnan(real);
      real = std::abs(real);
    } else if (!isIntegral) {
      real = static_cast<double>(integer);
    }

    char* const start = out;
    if (negative) *out++ = '-';
    else if (conversion.positiveSign != 0 && kind != 's') *out++ = conversion.positiveSign;
    if (conversion.alternate && (kind == 'x' || kind == 'o'))
      out = append(out, kind == 'x' ? "0x" : "0o");
    char* const digits = out;
    const int precision = conversion.precision < 0 ? 6 : conversion.precision;
    if (isIntegral) {
      out = writeIntegral(out, integer, real, kind);
      out = insert(digits, out, conversion.precision - (out - digits), '0');
    } else if (!std::isfinite(real)) {
      out = append(out, std::isnan(real) ? "nan" : "inf");
    } else if (kind == 'e') {
      out = writeScientific(out, real, precision, conversion.alternate);
    } else if (kind == 'f') {
      out = writeFixed(out, real, precision, conversion.alternate);
    } else if (kind == 'g') {
      out = writeGeneral(out, real, precision, conversion.alternate);
    } else if (dtype_ == DType::Bool) {
      out = append(out, integer != 0 ? "True" : "False");
    } else {
      out = isFloat(dtype_) ? writeShortest(out, real, dtype_) : writeUnsigned(out, integer);
    }

    if (kind == 's' && conversion.precision >= 0) out = std::min(out, start + conversion.precision);
    if (kind != conversion.type) {
      for (char* c = start; c != out; ++c) *c = static_cast<char>(*c >= 'a' ? *c - 0x20 : *c);
    }
    const std::ptrdiff_t padding = conversion.width - (out - start);
    if (conversion.leftAligned) return insert(out, out, padding, ' ');
    if (conversion.zeroPadded && kind != 's') return insert(digits, out, padding, '0');
    return insert(start, out, padding, ' ');
  }

 private:
  char* writeIntegral(char* out, std::uint64_t integer, double real, char kind) const {
    const bool isDecimal = kind != 'x' && kind != 'o';
    const bool isExactInteger = wholeAreIntegers_ && real < 0x1p53 && real == std::trunc(real);
    if (!isDecimal && !isInteger(dtype_) && !(isFloat(dtype_) && isExactInteger))
      fail(ErrorKind::Type, "%x and %o in fmt require integers, but X has dtype {}", dtype_);
    if (isFloat(dtype_)) {
      if (!std::isfinite(real)) {
        fail(std::isnan(real) ? ErrorKind::Value : ErrorKind::Overflow,
             "an integer format in fmt requires finite numbers, but X contains {}", real);
      }
      if (real >= 0x1p64) return writeFixed(out, real, 0, false);
      integer = static_cast<std::uint64_t>(real);
    }
    if (isDecimal) return writeUnsigned(out, integer);
    const int step = kind == 'x' ? 4 : 3;
    for (int at = (static_cast<int>(std::bit_width(integer | 1)) - 1) / step * step; at >= 0;
         at -= step)
      *out++ = "0123456789abcdef"[integer >> at & ((1U << step) - 1)];
    return out;
  }

  DType dtype_;
  bool wholeAreIntegers_;
};

// As NumPy does in a row of complex numbers, whose format has a "+" of its own.
char* mergeSigns(char* start, const char* end) {
  char* out = start;
  for (const char* at = start; at != end; ++at) {
    if (*at != '+' || at + 1 == end || at[1] != '-') *out++ = *at;
  }
  return out;
}

// An array of bytes that grows as it is written.
class Output {
 public:
  explicit Output(std::int64_t capacity) : bytes_(Array::empty({capacity}, DType::UInt8)) {
    at = start_ = bytes_.mutableData<char>();
    end_ = at + capacity;
  }

  void reserve(std::size_t count) {
    if (static_cast<std::size_t>(end_ - at) >= count) return;
    const std::ptrdiff_t used = size();
    Output larger(2 * std::int64_t{used} + static_cast<std::int64_t>(count));
    larger.at = std::copy_n(start_, used, larger.at);
    *this = larger;
  }

  [[nodiscard]] std::ptrdiff_t size() const { return at - start_; }
  [[nodiscard]] char* start() const { return start_; }
  [[nodiscard]] Array written() const { return sliceAxis(bytes_, 0, {0, size()}); }

  char* at;

 private:
  Array bytes_;
  char* start_;
  char* end_;
};

}  // namespace

Array formatRows(const Array& rows, std::string_view format, std::string_view newline,
                 bool wholeAreIntegers) {
  if (rows.ndim() != 2)
    fail(ErrorKind::Value, "rows must have 2 dimensions, but has {}", rows.ndim());
  const DType dtype = rows.dtype();
  if (rows.shape(0) == 0) return toByteArray("");
  std::vector<Conversion> conversions = parseFormat(format);
  conversions.back().after += newline;
  const std::int64_t expectedCount = rows.shape(1) * (isComplex(dtype) ? 2 : 1);
  if (std::ssize(conversions) - 1 != expectedCount) {
    fail(ErrorKind::Type, "fmt must have {} conversions, but '{}' has {}", expectedCount,
         excerpt(format), std::ssize(conversions) - 1);
  }
  const DType wide = isComplex(dtype)  ? DType::Complex128
                     : isFloat(dtype)  ? DType::Float64
                     : isSigned(dtype) ? DType::Int64
                                       : DType::UInt64;
  const Array elements = convert(rows, wide, Order::C);
  const std::byte* element = elements.data();
  const ElementWriter writer(getComponentDType(dtype), wholeAreIntegers);
  constexpr std::int64_t kDefaultBytes = 26;
  Output out(std::min<std::int64_t>(rows.shape(0) * expectedCount * kDefaultBytes, 1 << 24) + 512);
  for (std::int64_t row = 0; row < rows.shape(0); ++row) {
    const std::ptrdiff_t rowStart = out.size();
    for (const Conversion& conversion : conversions) {
      out.reserve(
          static_cast<std::size_t>(kFloatTextBytes + conversion.width + conversion.precision) +
          conversion.after.size());
      if (conversion.type != 0) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, element, sizeof(bits));
        element += sizeof(bits);
        out.at = writer.write(out.at, bits, conversion);
      }
      out.at = append(out.at, conversion.after);
    }
    if (isComplex(dtype)) out.at = mergeSigns(out.start() + rowStart, out.at);
  }
  return out.written();
}

}  // namespace numlane
