// Arrays of coordinates.
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/creation/arange.h"
#include "registry/lists.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// A view of a 1-d array that varies along `axis` of `shape`. If `sparse`, the other axes have
// length 1.
Array broadcastAlongAxis(const Array& vector, const Dims& shape, int axis, bool sparse) {
  Array view = vector.viewWithoutAxes();
  for (int i = 0; i < shape.size(); ++i)
    view.appendAxis(sparse && i != axis ? 1 : shape[i], i == axis ? vector.stride(0) : 0);
  return view;
}

std::vector<Array> meshgrid(std::vector<Array> xi, bool copy, bool sparse,
                            std::string_view indexing) {
  if (indexing != "xy" && indexing != "ij")
    fail(ErrorKind::Value, "indexing must be 'xy' or 'ij', but got '{}'", indexing);
  makeScalarsStrong(xi);
  const bool swapsAxes = indexing == "xy" && xi.size() > 1;
  Dims shape;
  for (const Array& x : xi) shape.push_back(x.size());
  if (swapsAxes) std::swap(shape[0], shape[1]);
  if (!sparse) checkShape(shape);
  std::vector<Array> grids;
  grids.reserve(xi.size());
  for (int i = 0; i < shape.size(); ++i) {
    Array grid = broadcastAlongAxis(flatten(xi[i]), shape, swapsAxes && i < 2 ? 1 - i : i, sparse);
    if (grid.size() != xi[i].size()) grid.makeReadOnly();
    grids.push_back(copy ? copyOf(grid) : grid);
  }
  return grids;
}

Value indices(const Dims& dimensions, std::optional<DType> givenDType, bool sparse) {
  const DType dtype = givenDType.value_or(DType::Int64);
  const auto makeAxisIndices = [&](int axis) {
    return broadcastAlongAxis(convert(makeIndexRange(dimensions[axis]), dtype), dimensions, axis,
                              sparse);
  };
  if (sparse) {
    std::vector<Array> vectors;
    for (int axis = 0; axis < dimensions.size(); ++axis) {
      checkShape({dimensions[axis]});
      vectors.push_back(makeAxisIndices(axis));
    }
    return vectors;
  }
  Dims shape = dimensions;
  shape.insert(0, dimensions.size());
  const Array grid = Array::empty(shape, dtype);
  for (int axis = 0; axis < dimensions.size() && grid.size() != 0; ++axis)
    copyInto(pickAxis(grid, 0, axis), makeAxisIndices(axis));
  return grid;
}

const Operator kMeshgrid{
    "meshgrid(*xi: ArrayInput, copy=True, sparse=False, indexing: 'xy' | 'ij'='xy')",
    meshgrid,
    {.doc =
         "For each vector of coordinates, its value at every point of the grid that they span."}};
const Operator kIndices{"indices(dimensions, dtype='int64', sparse=False)",
                        indices,
                        {.doc = "For each axis of a shape, every element's index along it.",
                         .returns = "sparse: true => NDArray[]; NDArray"}};

}  // namespace
}  // namespace numlane
