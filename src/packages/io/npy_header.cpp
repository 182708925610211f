#include "packages/io/npy_header.h"

#include "core/error.h"
#include "core/shape.h"
#include "packages/io/number_text.h"

namespace numlane {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

std::size_t getPreambleSize(std::string_view start) { return start[kMagic.size()] == 1 ? 10 : 12; }

// Reads the Python literal of a header.
class LiteralReader {
 public:
  explicit LiteralReader(std::string_view text) : whole_(text), rest_(text) {}

  [[noreturn]] void throwMalformed() const {
    fail(ErrorKind::Value, "the .npy header must have descr, fortran_order and shape, but got {}",
         excerpt(trimSpace(whole_)));
  }

  bool atEnd() {
    while (!rest_.empty() && static_cast<unsigned char>(rest_.front()) <= ' ')
      rest_.remove_prefix(1);
    return rest_.empty();
  }

  bool take(std::string_view token) {
    if (atEnd() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) throwMalformed();
  }

  std::string_view string() {
    const std::string_view quote = take("'") ? "'" : take("\"") ? "\"" : "";
    const std::size_t end = rest_.find(quote);
    if (quote.empty() || end == std::string_view::npos) throwMalformed();
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  Dims tuple() {
    Dims items;
    expect("(");
    while (!take(")")) {
      const std::string_view digits = rest_.substr(0, rest_.find_first_of(",)L"));
      const std::optional<WideInteger> item = parseInteger(trimSpace(digits));
      if (!item || !item->fits(DType::Int64)) throwMalformed();
      items.push_back(static_cast<std::int64_t>(item->bits()));
      rest_.remove_prefix(digits.size());
      take("L");  // as Python 2 wrote long integers
      if (!take(",") && (items.size() == 1 || !rest_.starts_with(')'))) throwMalformed();
    }
    return items;
  }

  void descr(NpyHeader& header) {
    if (take("[")) {
      fail(ErrorKind::Value, "file must hold a numeric array, but got the structured dtype [{}",
           excerpt(rest_.substr(0, rest_.rfind(']') + 1)));
    }
    const std::string_view text = string();
    header.bigEndian = text.starts_with('>');
    try {
      header.dtype = parseDType(text.substr(header.bigEndian ? 1 : 0));
    } catch (const Error&) {
      const auto has = [&](const char* codes) { return text.find_first_of(codes) < 2; };
      const char* kind = has("O")    ? "pickled object"
                         : has("US") ? "string"
                         : has("Mm") ? "date or time"
                                     : "unsupported";
      fail(ErrorKind::Value, "file must hold a numeric array, but got the {} dtype '{}'", kind,
           excerpt(text));
    }
  }

 private:
  std::string_view whole_;
  std::string_view rest_;
};

[[noreturn]] void throwTruncatedHeader() {
  fail(ErrorKind::Value, "the file is truncated: it ends inside its header");
}

}  // namespace

std::int64_t getNpyDataOffset(std::string_view start, std::int64_t maxHeaderSize) {
  if (start.empty()) fail(ErrorKind::Value, "file must be a .npy or .npz file, but is empty");
  if (!start.starts_with(kMagic.substr(0, start.size()))) {
    fail(ErrorKind::Value,
         "file must be a .npy or .npz file, but starts with '{}'; loadtxt reads text, and "
         "pickles are never read",
         excerpt(start));
  }
  if (start.size() < 8 || start.size() < getPreambleSize(start)) throwTruncatedHeader();
  const auto byte = [&](std::size_t at) { return std::int64_t{start[at] & 0xff}; };
  if (byte(6) < 1 || byte(6) > 3 || byte(7) != 0)
    fail(ErrorKind::Value, "file must have a .npy version from 1.0 to 3.0, but got {}.{}", byte(6),
         byte(7));
  std::int64_t length = 0;
  for (std::size_t at = getPreambleSize(start); at-- > 8;) length = length * 256 + byte(at);
  if (length > maxHeaderSize) {
    fail(ErrorKind::Value, "max_header_size allows a header of {} bytes, but this one has {}",
         maxHeaderSize, length);
  }
  return static_cast<std::int64_t>(getPreambleSize(start)) + length;
}

NpyHeader parseNpyHeader(std::string_view start, std::int64_t fileSize,
                         std::int64_t maxHeaderSize) {
  NpyHeader header;
  header.dataOffset = getNpyDataOffset(start, maxHeaderSize);
  if (header.dataOffset > std::min<std::int64_t>(std::ssize(start), fileSize))
    throwTruncatedHeader();
  LiteralReader reader(
      start.substr(0, static_cast<std::size_t>(header.dataOffset)).substr(getPreambleSize(start)));
  unsigned keysSeen = 0;
  reader.expect("{");
  while (!reader.take("}")) {
    const std::string_view key = reader.string();
    reader.expect(":");
    if (key == "descr") {
      keysSeen |= 1U;
      reader.descr(header);
    } else if (key == "fortran_order") {
      keysSeen |= 2U;
      header.fortranOrder = reader.take("True");
      if (!header.fortranOrder) reader.expect("False");
    } else if (key == "shape") {
      keysSeen |= 4U;
      header.shape = reader.tuple();
    } else {
      reader.throwMalformed();
    }
    if (reader.take(",")) continue;
    reader.expect("}");
    break;
  }
  if (keysSeen != 7 || !reader.atEnd()) reader.throwMalformed();

  // As a float, so that the product cannot overflow.
  double dataBytes = itemSize(header.dtype);
  for (const std::int64_t length : header.shape) dataBytes *= static_cast<double>(length);
  if (dataBytes > static_cast<double>(fileSize - header.dataOffset)) {
    fail(ErrorKind::Value,
         "the file is truncated: {} of shape {} needs more than the {} bytes of data that it holds",
         header.dtype, header.shape, fileSize - header.dataOffset);
  }
  checkShape(header.shape);
  return header;
}

std::string formatNpyHeader(DType dtype, const Dims& shape, bool fortranOrder) {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kGrowthDigits = 21;  // padding that lets the slowest axis grow in place
  std::string text(kMagic);
  text.append("\1\0\0\0", 4).append("{'descr': '");
  text += itemSize(dtype) == 1 ? '|' : '<';
  text += getName(dtype).front();
  text.append(toText(itemSize(dtype))).append("', 'fortran_order': ");
  text.append(fortranOrder ? "True" : "False").append(", 'shape': ");
  text.append(toText(shape)).append(", }");
  if (!shape.empty())
    text.append(kGrowthDigits - toText(fortranOrder ? shape.back() : shape[0]).size(), ' ');
  text.append(kAlignment - (text.size() + 1) % kAlignment, ' ') += '\n';
  const std::size_t length = text.size() - getPreambleSize(text);
  text[8] = static_cast<char>(length % 256);
  text[9] = static_cast<char>(length / 256);
  return text;
}

}  // namespace numlane
