// Writing by flat position: put, put_along_axis, putmask, place and fill_diagonal.
#include "core/views.h"
#include "index/resolve_index.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/indexing/diagonal.h"
#include "ops/indexing/take.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// Values that broadcast to `count` elements: a 1-d array's first ones, repeated as needed.
Array cycleValues(const Array& values, std::int64_t count) {
  const std::int64_t size = values.size();
  if (size == 1 || size == count) return values;
  if (size > count) return sliceAxis(values, 0, {0, count});
  return cycleValues(flatten(broadcastTo(values, {(count + size - 1) / size, size})), count);
}

// Calls `write` on the array as 1-d: a view, or else a copy that is then written back.
template <class Write>
void writeFlat(const Array& array, Write write) {
  const Array flat = flatten(array);
  write(flat);
  if (flat.buffer() != array.buffer()) copyInto(array, reshape(flat, array.shape()));
}

Array readFlatValues(const Argument& values, DType dtype, Casting casting = Casting::Unsafe) {
  const Array& source = values.array(dtype);
  if (source.literal == Literal::None) requireCast(source.dtype(), dtype, casting, "the values");
  return flatten(convert(source, dtype));
}

void putFlat(const Array& array, const Array& indices, const Array& values, IndexMode mode) {
  writeFlat(array, [&](const Array& flat) {
    scatter(
        selectByIndices(flat.viewWithoutAxes(), indices, {flat.size(), flat.stride(0), 0, mode}, 0),
        cycleValues(values, indices.size()));
  });
}

void put(const Destination& a, const Argument& ind, const Argument& v, std::string_view mode) {
  const IndexMode indexMode = parseIndexMode(mode);
  const Array& indices = readIndices(ind);
  requireCast(indices.dtype(), DType::Int64, Casting::Safe, "the indices");
  if (indices.size() != 0 && a.array.size() == 0)
    fail(ErrorKind::Index, "a must not be empty when there are indices, but has shape {}",
         a.array.shape());
  const Array values = readFlatValues(v, a.array.dtype());
  if (values.size() == 0) return;
  const Array flat = [&] {
    const InferenceScope keepsValues(indices.isSpec());
    return flatten(indices);
  }();
  putFlat(a.array, flat, values, indexMode);
}

void putAlongAxis(const Destination& arr, const Argument& indices, const Argument& values,
                  std::optional<std::int64_t> axis) {
  const auto putAlong = [&](const Array& target, int targetAxis) {
    const Selection selection =
        selectAlongAxis(target, readIndicesAlongAxis(indices, target.ndim()), targetAxis);
    scatter(selection, values.array(target.dtype()));
  };
  if (axis) putAlong(arr.array, normalizeAxis(*axis, arr.array.ndim()));
  else writeFlat(arr.array, [&](const Array& flat) { putAlong(flat, 0); });
}

void requireSameSize(const Array& array, const Array& mask) {
  if (mask.size() != array.size())
    fail(ErrorKind::Value, "mask must have the array's size, {}, but has size {}", array.size(),
         mask.size());
}

void putmask(const Destination& a, const Array& mask, const Argument& values) {
  const Array& target = a.array;
  requireSameSize(target, mask);
  const Array flat = readFlatValues(values, target.dtype(), Casting::Safe);
  if (flat.size() == 0 || target.size() == 0) return;
  const Array shapedValues = flat.size() == 1
                                 ? pickAxis(flat, 0, 0)
                                 : reshape(cycleValues(flat, target.size()), target.shape());
  selectInto(target, reshape(mask, target.shape()), shapedValues, target);
}

void place(const Destination& arr, const Array& mask, const Argument& vals) {
  requireSameSize(arr.array, mask);
  const Array values = readFlatValues(vals, arr.array.dtype(), Casting::Safe);
  if (mask.isSpec()) return;
  writeFlat(arr.array, [&](const Array& flat) {
    const Selection selection = selectByMask(flat.viewWithoutAxes(), mask, flat.stride(0), 0);
    const std::int64_t count = selection.indexShape[0];
    if (count == 0) return;
    if (values.size() == 0)
      fail(ErrorKind::Value, "vals must not be empty, because mask selects {} elements", count);
    scatter(selection, cycleValues(values, count));
  });
}

void fillDiagonal(const Destination& a, const Argument& val, bool wrap) {
  const Array& array = a.array;
  Array line = diagonal(array);
  if (array.ndim() > 2) requireEqualLengths(array);
  while (line.ndim() > 1) line = diagonal(line);
  const Array values = readFlatValues(val, array.dtype());
  if (values.size() == 0 || array.size() == 0) return;
  if (!wrap || array.ndim() > 2) {
    line.restrictBorrowedSpan();
    return copyInto(line, cycleValues(values, line.size()));
  }
  // In a tall matrix, the diagonal starts again after skipping a row.
  writeFlat(array, [&](const Array& flat) {
    const Array diagonalView =
        sliceAxis(flat, 0, Slice{.step = array.shape(1) + 1}.within(flat.size()));
    copyInto(diagonalView, cycleValues(values, diagonalView.size()));
  });
}

constexpr const char* kPutDoc = "Writes values, repeated as needed, at flat indices.";
const Operator kPut{"put(a, ind, v, mode: IndexMode='raise')", put, {.doc = kPutDoc}};
const Operator kPutMethod{"NDArray.put(self, indices, values, mode: IndexMode='raise')",
                          put,
                          {.doc = kPutDoc, .role = Role::Method}};
const Operator kPutAlongAxis{
    "put_along_axis(arr, indices, values, axis: Integer | null)",
    putAlongAxis,
    {.doc = "Writes values at each line of indices, in the matching line of the array."}};
const Operator kPutmask{
    "putmask(a, mask, values)",
    putmask,
    {.doc = "Where the mask holds, writes the value at the same flat index, repeated as needed."}};
const Operator kPlace{"place(arr, mask, vals)",
                      place,
                      {.doc = "Where the mask holds, writes the next value, repeated as needed."}};
const Operator kFillDiagonal{"fill_diagonal(a, val, wrap=False)",
                             fillDiagonal,
                             {.doc = "Writes values, repeated as needed, on the main diagonal."}};

}  // namespace
}  // namespace numlane
