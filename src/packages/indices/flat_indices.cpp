// Between flat indices and coordinates. The shapes here are only numbers, so they may exceed the
// limit on an array's size.
#include <cstring>
#include <limits>

#include "core/layout.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/indexing/take.h"
#include "registry/operator.h"

namespace numlane {
namespace {

std::int64_t countElements(const Dims& shape) {
  std::int64_t count = 1;
  for (const std::int64_t length : shape) {
    if (length <= 0) return 0;
    if (count > std::numeric_limits<std::int64_t>::max() / length)
      fail(ErrorKind::Value, "shape {} must have fewer than 2^63 elements", shape);
    count *= length;
  }
  return count;
}

// The axis that is `rank` positions from the fastest.
int getAxisByRank(int rank, int ndim, Order order) {
  return order == Order::F ? rank : ndim - 1 - rank;
}

// Items may be unaligned.
std::uint64_t loadItem(const std::byte* items, std::size_t i) {
  std::uint64_t item = 0;
  std::memcpy(&item, items + sizeof item * i, sizeof item);
  return item;
}

// flat + resolvePosition(coordinate) * stride
void addCoordinate(const KernelArgs& args) {
  const IndexedAxis& axis = *static_cast<const IndexedAxis*>(args.context);
  const auto length = static_cast<std::uint64_t>(axis.length);
  const auto stride = static_cast<std::uint64_t>(axis.stride);
  const auto [flats, coordinates, out, unused] = args.data;
  const std::size_t flatMask = args.isBroadcast(0) ? 0 : ~std::size_t{0};
  const std::size_t coordinateMask = args.isBroadcast(1) ? 0 : ~std::size_t{0};
  for (std::size_t i = 0, count = args.count; i < count; ++i) {
    std::uint64_t position = loadItem(coordinates, i & coordinateMask);
    if (position >= length) position = axis.resolvePosition(static_cast<std::int64_t>(position));
    reinterpret_cast<std::uint64_t*>(out)[i] = loadItem(flats, i & flatMask) + position * stride;
  }
}

IndexMode readAxisMode(const Argument& mode, int axis, int ndim) {
  if (!mode.is(Value::Kind::List)) return parseIndexMode(mode.string(), IndexMode::RaiseStrict);
  if (std::ssize(mode.value.items) != ndim)
    fail(ErrorKind::Value, "mode must be a string or a list of length {}, but has length {}", ndim,
         std::ssize(mode.value.items));
  return parseIndexMode(Argument{mode.value.items[axis], mode.name}.string(),
                        IndexMode::RaiseStrict);
}

Value ravelMultiIndex(const Argument& multiIndex, const Dims& dims, const Argument& mode,
                      Order order) {
  requireCOrF(order);
  const bool hasElements = countElements(dims) != 0;
  std::vector<Value> coordinates = Value(multiIndex.arrays()).items;
  if (std::ssize(coordinates) != dims.size() || dims.empty()) {
    fail(ErrorKind::Value,
         "multi_index must have one array for each axis of non-empty dims {}, but has {}", dims,
         std::ssize(coordinates));
  }
  Dims shape;
  std::vector<const Array*> arrays;
  for (Value& value : coordinates)
    broadcastInto(shape, arrays.emplace_back(&readIndices({value, multiIndex.name}))->shape());
  const Array flat = emptyResult(shape, DType::Int64, arrays);
  if (!hasElements && flat.size() != 0)
    fail(ErrorKind::Value, "dims must be positive, but got {}", dims);

  constexpr Loop kLoop{addCoordinate, 2, 1, {DType::Int64, DType::Int64, DType::Int64}};
  const Array zero = scalarOf(std::int64_t{0});
  std::int64_t stride = 1;
  for (int rank = 0; rank < dims.size(); ++rank) {
    const int axis = getAxisByRank(rank, dims.size(), order);
    const IndexedAxis indexedAxis{dims[axis], stride, axis, readAxisMode(mode, axis, dims.size())};
    iterate(kLoop, {{rank == 0 ? &zero : &flat, arrays[axis], &flat}}, &indexedAxis);
    if (hasElements) stride *= dims[axis];
  }
  return scalarIfZeroDim(flat);
}

// Splits each item of `inner` into `outer * length + inner`.
template <class Unsigned>
void divideItems(std::int64_t* outer, std::int64_t* inner, std::size_t count, Unsigned length) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto flat = static_cast<Unsigned>(inner[i]);
    const Unsigned quotient = flat / length;
    outer[i] = static_cast<std::int64_t>(quotient);
    inner[i] = static_cast<std::int64_t>(flat - quotient * length);
  }
}

Value unravelIndex(const Argument& indices, const Dims& shape, Order order) {
  requireCOrF(order);
  const std::int64_t elementCount = countElements(shape);
  Array remaining = copyAs(readIndices(indices), DType::Int64, Order::C);
  if (shape.empty() && remaining.ndim() != 0)
    fail(ErrorKind::Value, "indices must be a scalar when shape is (), but has shape {}",
         remaining.shape());
  const std::size_t count = remaining.isSpec() ? 0 : static_cast<std::size_t>(remaining.size());
  if (count != 0) {
    const IndexedAxis flatAxis{elementCount, 0, 0, IndexMode::RaiseStrict};
    for (const std::int64_t index : std::span(remaining.data<std::int64_t>(), count)) {
      if (index < 0 || index >= elementCount) static_cast<void>(flatAxis.resolvePosition(index));
    }
  }
  std::vector<Value> coordinates(static_cast<std::size_t>(shape.size()));
  for (int rank = 0; rank < shape.size(); ++rank) {
    const int axis = getAxisByRank(rank, shape.size(), order);
    coordinates[axis] = scalarIfZeroDim(remaining);
    if (rank + 1 == shape.size()) break;
    const Array inner = std::exchange(remaining, Array::empty(remaining.shape(), DType::Int64));
    if (count == 0) continue;
    auto* quotients = remaining.mutableData<std::int64_t>();
    auto* items = inner.mutableData<std::int64_t>();
    if (elementCount <= kMaxElements)
      divideItems(quotients, items, count, static_cast<std::uint32_t>(shape[axis]));
    else divideItems(quotients, items, count, static_cast<std::uint64_t>(shape[axis]));
  }
  return coordinates;
}

const Operator kRavelMultiIndex{
    "ravel_multi_index(multi_index: ArraySequence | Vector, dims, "
    "mode: IndexMode | readonly IndexMode[]='raise', order='C')",
    ravelMultiIndex,
    {.doc = "The flat indices of coordinates, given as one array for each axis.",
     .dtypes = kBool | kIntegers,
     .returns = "multi_index: Vector => number; NDArray"}};
const Operator kUnravelIndex{"unravel_index(indices, shape, order='C')",
                             unravelIndex,
                             {.doc = "The coordinates of flat indices, one array for each axis.",
                              .dtypes = kBool | kIntegers,
                              .returns = "indices: number | bigint => number[]; NDArray[]"}};

}  // namespace
}  // namespace numlane
