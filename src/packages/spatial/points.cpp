#include "packages/spatial/points.h"

#include <cmath>

#include "core/error.h"
#include "iter/convert.h"
#include "kernels/simd.h"

namespace numlane::spatial {
namespace {

template <class T>
void requireFiniteItems(const T* items, std::size_t count, std::string_view name) {
  const Tag<T> d;
  std::size_t i = 0;
  while (i + kLanes<T> <= count && hn::AllTrue(d, hn::IsFinite(load(items + i)))) i += kLanes<T>;
  for (; i < count; ++i) {
    if (!std::isfinite(items[i]))
      fail(ErrorKind::Value, "{} must be finite, but holds {}", name, double{items[i]});
  }
}

}  // namespace

void requireReal(const Array& array, std::string_view name, ErrorKind kind) {
  if (isComplex(array.dtype())) fail(kind, "{} must be real, but is {}", name, array.dtype());
}

void requireTable(const Array& points, std::string_view name) {
  requireReal(points, name);
  if (points.ndim() != 2) {
    fail(ErrorKind::Value, "{} must have shape (points, dimensions), but has shape {}", name,
         points.shape());
  }
}

void requireFinite(const void* items, DType dtype, std::size_t count, std::string_view name) {
  if (dtype == DType::Float32) requireFiniteItems(static_cast<const float*>(items), count, name);
  else requireFiniteItems(static_cast<const double*>(items), count, name);
}

Queries::Queries(const Array& points, std::size_t dimensions, std::string_view name,
                 bool allowInfinite) {
  requireReal(points, name);
  if ((points.ndim() == 0 ? 1 : getLength(points, points.ndim() - 1)) != dimensions) {
    fail(ErrorKind::Value, "{} must have a last axis of length {}, but has shape {}", name,
         std::uint64_t{dimensions}, points.shape());
  }
  for (int axis = 0; axis + 1 < points.ndim(); ++axis) shape.push_back(points.shape(axis));
  count = static_cast<std::size_t>(checkShape(shape));
  if (InferenceScope::active()) return;
  const bool isReady = points.dtype() == DType::Float64 && points.isCContiguous();
  rows = (isReady ? points : converted_.emplace(copyAs(points, DType::Float64, Order::C)))
             .data<double>();
  if (!allowInfinite) requireFiniteItems(rows, count * dimensions, name);
}

}  // namespace numlane::spatial
