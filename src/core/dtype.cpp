#include "core/dtype.h"

#include "core/error.h"

namespace numlane {
namespace {

struct Spellings {
  std::string_view name;
  std::string_view codes;    // may follow a byte-order mark
  std::string_view aliases;  // may not
};

constexpr std::array<Spellings, kDTypeCount> kSpellings{{
    {"bool", "b1 ?", "bool_"},
    {"int8", "i1 b", "byte"},
    {"uint8", "u1 B", "ubyte"},
    {"int16", "i2 h", "short"},
    {"uint16", "u2 H", "ushort"},
    {"int32", "i4 i", "intc"},
    {"uint32", "u4 I", "uintc"},
    {"int64", "i8 l q n p", "int int_ intp long longlong"},
    {"uint64", "u8 L Q N P", "uint uintp ulong ulonglong"},
    {"float16", "f2 e", "half"},
    {"float32", "f4 f", "single"},
    {"float64", "f8 d", "float double"},
    {"complex64", "c8 F", "csingle"},
    {"complex128", "c16 D", "complex cdouble"},
}};

bool hasWord(std::string_view words, std::string_view word) {
  for (;;) {
    const std::size_t space = words.find(' ');
    if (words.substr(0, space) == word) return true;
    if (space == std::string_view::npos) return false;
    words.remove_prefix(space + 1);
  }
}

}  // namespace

std::string_view getName(DType dtype) { return kSpellings[static_cast<std::size_t>(dtype)].name; }
std::string toText(DType dtype) { return std::string(getName(dtype)); }

DType parseDType(std::string_view text) {
  for (int i = 0; i < kDTypeCount; ++i) {
    if (kSpellings[i].name == text) return static_cast<DType>(i);
  }
  const bool hasByteOrder = text.find_first_of("<>=|") == 0;
  const std::string_view code = text.substr(hasByteOrder ? 1 : 0);
  for (int i = 0; i < kDTypeCount; ++i) {
    if (!hasWord(kSpellings[i].codes, code) && !hasWord(kSpellings[i].aliases, text)) continue;
    if (text.starts_with('>') && kItemSizes[i] > 1) {
      fail(ErrorKind::Type, "arrays are little-endian, but got the big-endian dtype '{}'", text);
    }
    return static_cast<DType>(i);
  }
  fail(ErrorKind::Type, "dtype must be a numeric dtype such as 'float64' or 'u1', but got '{}'",
       text);
}

}  // namespace numlane
