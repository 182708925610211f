// NumPy's a[index] and a[index] = value.
#include <algorithm>

#include "core/promotion.h"
#include "index/resolve_index.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/bytes.h"
#include "registry/operator.h"

namespace numlane {
namespace {

using Kind = IndexItem::Kind;

// The offset of the element that one JS number for each axis selects. This fast path skips the
// general rules, and returns nullopt to let them report any error.
std::optional<std::int64_t> findElementOffset(const Array& array, std::span<const Value> index) {
  if (std::cmp_not_equal(index.size(), array.ndim())) return std::nullopt;
  std::int64_t offset = array.offset();
  for (int axis = 0; axis < array.ndim(); ++axis) {
    const double number = index[axis].number;
    const auto length = static_cast<std::int32_t>(array.shape(axis));
    if (index[axis].kind != Value::Kind::Number || !(number >= -length && number < length))
      return std::nullopt;
    const auto integer = static_cast<std::int32_t>(number);
    if (integer != number) return std::nullopt;
    offset += (integer < 0 ? integer + length : integer) * array.stride(axis);
  }
  return offset;
}

Value readElement(const Array& array, std::int64_t offset) {
  Value element;
  element.kind = Value::Kind::Scalar;
  element.array.emplace(BufferRef(array.buffer()), array.dtype(), offset).restrictBorrowedSpan();
  return element;
}

void writeElement(const Array& array, std::int64_t offset, const Array& value) {
  if (value.ndim() != 0)
    fail(ErrorKind::Value, "value must be a scalar to set one element, but has shape {}",
         value.shape());
  requireFit(value, array.dtype());
  if (InferenceScope::active()) return;
  alignas(16) std::byte item[16];
  readFirst(value, array.dtype(), item);
  Buffer& buffer = *array.buffer();
  if (buffer.isFetched()) copyBytes(buffer.writableAt(offset), item, array.itemSize());
  else buffer.write(offset, array.itemSize(), item);
}

bool hasEllipsis(std::span<const IndexItem> items) {
  return std::ranges::find(items, Kind::Ellipsis, &IndexItem::kind) != items.end();
}

Value get(const Array& self, const Argument& index) {
  if (const auto offset = findElementOffset(self, index.value.items))
    return readElement(self, *offset);
  const std::vector<IndexItem> items = readIndex(index.value.items);
  if (hasIndexArrays(items)) {
    const Selection selection = resolveIndex(self, items);
    selection.restrictBorrowedSpan();
    return gather(selection);
  }
  const Array view = applyBasicIndex(self, items);
  view.restrictBorrowedSpan();
  if (view.ndim() == 0 && !hasEllipsis(items)) return scalarIfZeroDim(view);
  // A 0-d array selects what an integer does, but like any index array it gives a copy.
  return std::ranges::any_of(items, &IndexItem::array) ? Value(copyOf(view, Order::K))
                                                       : Value(view);
}

// a[mask] = value, where the mask covers every axis.
void setMasked(const Array& target, std::span<const IndexItem> items, const Array& value) {
  const Array& mask = *items[0].array;
  if (value.ndim() > 1)
    fail(ErrorKind::Type, "value must be 0-d or 1-d for a mask index, but has shape {}",
         value.shape());
  if (value.size() != 1) return scatter(resolveIndex(target, items), value);
  if (value.dtype() == target.dtype()) selectInto(target, mask, value, target);
  else selectInto(target, mask, copyAs(value, target.dtype()), target);
}

void set(const Destination& self, const Argument& indexAndValue) {
  const Array& array = self.array;
  const std::span<Value> given = indexAndValue.value.items;
  if (given.empty()) fail(ErrorKind::Type, "the argument 'value' is missing");
  const std::span<Value> index = given.first(given.size() - 1);
  const auto value = [&]() -> const Array& {
    return Argument{given.back(), "value"}.array(array.dtype());
  };
  if (const auto offset = findElementOffset(array, index))
    return writeElement(array, *offset, value());

  const std::vector<IndexItem> items = readIndex(index);
  if (items.size() == 1 && items[0].kind == Kind::Mask && array.ndim() != 0 &&
      items[0].array->shape() == array.shape()) {
    return setMasked(array, items, value());
  }
  if (hasIndexArrays(items)) {
    const Selection selection = resolveIndex(array, items);
    selection.restrictBorrowedSpan();
    return scatter(selection, value());
  }
  const Array target = applyBasicIndex(array, items);
  if (target.ndim() == 0 && !hasEllipsis(items))
    return writeElement(array, target.offset(), value());
  target.restrictBorrowedSpan();
  assign(target, value());
}

Value item(const Array& self, const Argument& index) {
  const bool isVariadic = index.value.items.size() != 1;
  Dims position = isVariadic ? index.dims() : Argument{index.value.items[0], index.name}.dims();
  if (position.empty()) {
    if (self.size() != 1)
      fail(ErrorKind::Value,
           "index is required unless the array has one element, but it has shape {}", self.shape());
    position.push_back(0);
  }
  Array element = self.viewWithoutAxes();
  if (position.size() == 1) {
    std::int64_t flat = normalizeIndex(position[0], self.size(), 0);
    for (int axis = self.ndim() - 1; axis >= 0; flat /= self.shape(axis--)) {
      element.advance(flat % self.shape(axis) * self.stride(axis));
    }
  } else {
    if (position.size() != self.ndim())
      fail(ErrorKind::Value, "index must have 1 or {} items, but has {}", self.ndim(),
           position.size());
    for (int axis = 0; axis < self.ndim(); ++axis) {
      element.advance(normalizeIndex(position[axis], self.shape(axis), axis) * self.stride(axis));
    }
  }
  element.restrictBorrowedSpan();
  static_cast<void>(element.data());  // throws for a spec
  return scalarIfZeroDim(element);
}

const Operator kGet{"NDArray.get(self, *index: Index)",
                    get,
                    {.doc = "NumPy's a[index]: integers, slice strings such as '1:, ::-1', '...', "
                            "null for a new axis, np.slice, integer arrays and masks.",
                     .returns = "index: Integer => any; NDArray",
                     .role = Role::Method,
                     .isPure = true}};
const Operator kSet{"NDArray.set(self, *index_and_value: Index | ArrayInput)",
                    set,
                    {.doc = "NumPy's a[index] = value. The value comes last.",
                     .role = Role::Method,
                     .isPure = true,
                     .fusesOperands = true}};
const Operator kItem{
    "NDArray.item(self, *index: Integers)",
    item,
    {.doc = "One element as a JS value: the only one, or that at a flat or a full index.",
     .returns = "any",
     .role = Role::Method}};

}  // namespace
}  // namespace numlane
