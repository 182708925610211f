#include "index/index_items.h"

#include <cmath>

#include "core/error.h"
#include "core/promotion.h"
#include "registry/integers.h"
#include "registry/signature.h"

namespace numlane {
namespace {

using Kind = IndexItem::Kind;

[[noreturn]] void throwInvalidIndexText(std::string_view item) {
  fail(ErrorKind::Index,
       "index string must contain integers, slices such as '1:-1:2', '...' or 'None', but got '{}'",
       item);
}

bool isNone(std::string_view text) { return text == "None" || text == "null" || text == "newaxis"; }

std::optional<std::int64_t> parseBound(std::string_view text, std::string_view item) {
  text = trimSpaces(text);
  if (text.empty() || isNone(text)) return std::nullopt;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) throwInvalidIndexText(item);
  std::int64_t value = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') throwInvalidIndexText(item);
    value = std::min(value, std::int64_t{1} << 58) * 10 + (digit - '0');  // saturates
  }
  return negative ? -value : value;
}

IndexItem parseItem(std::string_view item) {
  if (item.empty()) throwInvalidIndexText(item);
  if (item == "...") return {Kind::Ellipsis};
  if (isNone(item)) return {Kind::NewAxis};
  constexpr std::size_t kNotFound = std::string_view::npos;
  const std::size_t first = item.find(':');
  if (first == kNotFound) return {Kind::Integer, *parseBound(item, item)};
  const std::string_view rest = item.substr(first + 1);
  const std::size_t second = rest.find(':');
  return {Kind::Slice,
          0,
          {parseBound(item.substr(0, first), item), parseBound(rest.substr(0, second), item),
           second == kNotFound ? std::nullopt : parseBound(rest.substr(second + 1), item)}};
}

[[noreturn]] void throwInvalidIndexItem(const Value& value) {
  fail(ErrorKind::Index,
       "index must be an integer, a slice, '...', null, an integer array or a mask, but got {}",
       value);
}

IndexItem readArrayItem(const Argument& argument) {
  const Array& array = argument.array();
  if (array.dtype() == DType::Bool) return {Kind::Mask, 0, {}, &array};
  if (isComplex(array.dtype()) || array.literal == Literal::HugeScalar)
    throwInvalidIndexItem(argument.value);
  const bool isJsNumber = isWeak(array);
  if (isFloat(array.dtype()))
    argument.value.array = convertWholeFloats(array, "an index array", ErrorKind::Index);
  if (array.ndim() == 0 && !array.isSpec())
    return {Kind::Integer, argument.integer(), {}, isJsNumber ? nullptr : &array};
  return {Kind::Indices, 0, {}, &array};
}

IndexItem readItem(Value& value) {
  if (value.kind == Value::Kind::None) return {Kind::NewAxis};
  if (value.kind == Value::Kind::Slice) {
    const auto bound = [&](std::size_t i) {
      return Reader<std::optional<std::int64_t>>::read({value.items[i], "a slice's bound"});
    };
    return {Kind::Slice, 0, {bound(0), bound(1), bound(2)}};
  }
  if (value.kind == Value::Kind::Number && std::isfinite(value.number) &&
      std::trunc(value.number) == value.number) {
    return {Kind::Integer, Argument{value, "an index"}.integer()};
  }
  if (value.kind == Value::Kind::Number) throwInvalidIndexItem(value);
  return readArrayItem({value, "an index"});
}

}  // namespace

void parseIndexText(std::string_view text, std::vector<IndexItem>& items) {
  do {  // as in Python, a comma may end the list
    const std::size_t comma = std::min(text.find(','), text.size());
    items.push_back(parseItem(trimSpaces(text.substr(0, comma))));
    text = trimSpaces(text.substr(std::min(comma + 1, text.size())));
  } while (!text.empty());
}

std::vector<IndexItem> readIndex(std::span<Value> values) {
  std::vector<IndexItem> items;
  items.reserve(4);
  for (Value& value : values) {
    if (value.kind == Value::Kind::String) parseIndexText(value.text, items);
    else items.push_back(readItem(value));
  }
  return items;
}

}  // namespace numlane
