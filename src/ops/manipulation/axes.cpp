// Views that add, drop and move axes, and shape queries.
#include "ops/manipulation/axes.h"

#include <algorithm>

#include "core/views.h"
#include "registry/operator.h"

namespace numlane {

void addUnitAxis(Array& array, int axis) {
  array.appendAxis(1, 0);
  for (int i = array.ndim() - 1; i > axis; --i)
    array.setAxis(i, array.shape(i - 1), array.stride(i - 1));
  array.setAxis(axis, 1, 0);
}

void expandToMinDims(Array& array, int ndim) {
  while (array.ndim() < ndim) addUnitAxis(array, array.ndim() == 2 ? 2 : 0);
}

namespace {

bool containsAxis(const Dims& axes, int axis) {
  return std::ranges::find(axes, axis) != axes.end();
}

Dims getShape(const Array& a) { return a.shape(); }
std::int64_t getNdim(const Array& a) { return a.ndim(); }

std::int64_t getSize(const Array& a, const std::optional<Dims>& axis) {
  if (!axis) return a.size();
  std::int64_t size = 1;
  for (const std::int64_t countedAxis : normalizeAxes(*axis, a.ndim()))
    size *= a.shape(static_cast<int>(countedAxis));
  return size;
}

Array squeeze(const Array& a, const std::optional<Dims>& axis) {
  // NumPy treats a 0-d array as 1-d here.
  const Dims squeezedAxes =
      axis ? normalizeAxes(*axis, a.ndim() == 0 && axis->size() == 1 ? 1 : a.ndim()) : Dims();
  Array view = a.viewWithoutAxes();
  for (int i = 0; i < a.ndim(); ++i) {
    if (axis ? !containsAxis(squeezedAxes, i) : a.shape(i) != 1)
      view.appendAxis(a.shape(i), a.stride(i));
    else if (a.shape(i) != 1)
      fail(ErrorKind::Value, "axis {} must have length 1 to be squeezed, but has length {}", i,
           a.shape(i));
  }
  return view;
}

Array expandDims(const Array& a, const Dims& axis) {
  const int ndim = a.ndim() + axis.size();
  Dims::filled(ndim, 0);  // throws for too many axes
  const Dims added = normalizeAxes(axis, ndim);
  Array view = a.view();
  for (int i = 0; i < ndim; ++i) {
    if (containsAxis(added, i)) addUnitAxis(view, i);
  }
  return view;
}

Array swapaxes(const Array& a, std::int64_t axis1, std::int64_t axis2) {
  return swapAxes(a, normalizeAxis(axis1, a.ndim()), normalizeAxis(axis2, a.ndim()));
}

Array moveaxis(const Array& a, const Dims& source, const Dims& destination) {
  const Dims from = normalizeAxes(source, a.ndim());
  const Dims to = normalizeAxes(destination, a.ndim());
  if (from.size() != to.size()) {
    fail(ErrorKind::Value, "destination {} and source {} must have equal length", destination,
         source);
  }
  Dims order = Dims::filled(a.ndim(), -1);
  for (int i = 0; i < from.size(); ++i) order[static_cast<int>(to[i])] = from[i];
  int unmoved = 0;
  for (std::int64_t& axis : order) {
    if (axis >= 0) continue;
    while (containsAxis(from, unmoved)) ++unmoved;
    axis = unmoved++;
  }
  return permuteAxes(a, order);
}

Array rollaxis(const Array& a, std::int64_t axis, std::int64_t start) {
  const int from = normalizeAxis(axis, a.ndim());
  const int before = start == a.ndim() ? a.ndim() : normalizeAxis(start, a.ndim());
  return moveAxis(a, from, from < before ? before - 1 : before);
}

Value expandAll(std::vector<Array>& arrays, int ndim) {
  std::vector<Value> results;
  for (Array& array : arrays) {
    const bool isUnchanged = array.ndim() >= ndim;
    expandToMinDims(array, ndim);
    results.push_back(isUnchanged ? makeOperandRef(array) : Value(array));
    if (arrays.size() == 1) return results[0];
  }
  return results;
}

template <int kDims>
Value atLeast(std::vector<Array> arys) {
  return expandAll(arys, kDims);
}

constexpr const char* kOneOrMany = "any";

const Operator kShape{"shape(a)", getShape, {.doc = "The length of each axis."}};
const Operator kNdim{"ndim(a)", getNdim, {.doc = "The number of axes."}};
const Operator kSize{
    "size(a, axis=None)", getSize, {.doc = "The number of elements, in all or along some axes."}};
const Operator kSqueeze{
    "squeeze(a, axis=None)",
    squeeze,
    {.doc = "A view without the axes of length 1, or without those given.", .method = true}};
const Operator kExpandDims{"expand_dims(a, axis)",
                           expandDims,
                           {.doc = "A view with new axes of length 1 at these positions."}};
const Operator kSwapaxes{"swapaxes(a, axis1, axis2)",
                         swapaxes,
                         {.doc = "A view with two axes exchanged.", .method = true}};
const Operator kMoveaxis{
    "moveaxis(a, source, destination)",
    moveaxis,
    {.doc = "A view with some axes moved to new positions, and the rest in their order."}};
const Operator kRollaxis{"rollaxis(a, axis, start=0)",
                         rollaxis,
                         {.doc = "A view with an axis moved to lie before another."}};
const Operator kMatrixTranspose{
    "matrix_transpose(x)", matrixTranspose, {.doc = "A view with the last two axes exchanged."}};
const Operator kAtleast1d{
    "atleast_1d(*arys: ArrayInput)",
    atLeast<1>,
    {.doc = "Each input as an array with at least one axis.", .returns = kOneOrMany}};
const Operator kAtleast2d{
    "atleast_2d(*arys: ArrayInput)",
    atLeast<2>,
    {.doc = "Each input as an array with at least two axes; a vector becomes a row.",
     .returns = kOneOrMany}};
const Operator kAtleast3d{
    "atleast_3d(*arys: ArrayInput)",
    atLeast<3>,
    {.doc = "Each input as an array with at least three axes; a matrix gains a last one.",
     .returns = kOneOrMany}};

}  // namespace

Array matrixTranspose(const Array& x) {
  if (x.ndim() < 2)
    fail(ErrorKind::Value, "x must have at least 2 dimensions, but has shape {}", x.shape());
  return swapAxes(x, x.ndim() - 2, x.ndim() - 1);
}

}  // namespace numlane
