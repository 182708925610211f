#include "iter/iterate.h"
#include "kernels/bytes.h"
#include "packages/spatial/pairwise.h"
#include "registry/operator.h"

namespace numlane::spatial {
namespace {

// SciPy rejects complex input with a ValueError here, and with a TypeError in its tree.
void requireRealTable(const Array& table, std::string_view name) {
  requireReal(table, name, ErrorKind::Value);
  requireTable(table, name);
}

Array getOutputArray(const Dims& shape, const std::optional<Destination>& out) {
  if (!out) return Array::empty(shape, DType::Float64);
  const Array& given = out->array;
  if (given.shape() != shape || given.dtype() != DType::Float64 || !given.isCContiguous()) {
    fail(ErrorKind::Value, "out must be contiguous float64 of shape {}, but is {}{} of shape {}",
         shape, given.isCContiguous() ? "" : "strided ", given.dtype(), given.shape());
  }
  return given;
}

// With `condensed`, only the pairs above the diagonal.
void fillDistances(const Array& result, const Metric& metric, const Array& a, const Array& b,
                   bool condensed) {
  if (InferenceScope::active() || result.size() == 0) return;
  if (mayOverlap(result, a) || mayOverlap(result, b)) {
    const Array temporary = Array::empty(result.shape(), DType::Float64);
    fillDistances(temporary, metric, a, b, condensed);
    return copyInto(result, temporary);
  }
  const Array rows = metric.prepare(a);
  const Array columns = condensed ? rows : metric.prepare(b);
  Pairwise pairwise(metric, rows, columns);
  auto* items = result.mutableData<double>();
  const std::uint64_t width = getLength(b, 0);
  pairwise.forEachStrip(
      condensed, [&](std::uint64_t row, std::size_t column, std::span<const double> distances) {
        const std::uint64_t skipped = condensed ? (row + 1) * (row + 2) / 2 : 0;
        double* target = items + static_cast<std::size_t>(row * width + column - skipped);
        copyBytes(reinterpret_cast<std::byte*>(target), std::as_bytes(distances).data(),
                  distances.size_bytes());
      });
}

Value cdist(const Array& a, const Array& b, std::string_view name, std::optional<Destination> out,
            std::optional<double> p, const Array* weights) {
  requireRealTable(a, "XA");
  requireRealTable(b, "XB");
  if (a.shape(1) != b.shape(1)) {
    fail(ErrorKind::Value,
         "XA and XB must have the same number of columns, but have shapes {} and {}", a.shape(),
         b.shape());
  }
  const Metric metric(name, p, weights, a.shape(1));
  const Array result = getOutputArray({a.shape(0), b.shape(0)}, out);
  fillDistances(result, metric, a, b, false);
  return makeOperandRef(result);
}

Value pdist(const Array& x, std::string_view name, std::optional<Destination> out,
            std::optional<double> p, const Array* weights) {
  requireRealTable(x, "X");
  const Metric metric(name, p, weights, x.shape(1));
  const Array result = getOutputArray({x.shape(0) * (x.shape(0) - 1) / 2}, out);
  fillDistances(result, metric, x, x, true);
  return makeOperandRef(result);
}

const Operator kCdist{
    "spatial.cdist(XA, XB, metric='euclidean', *, out=None, p=None, w=None)",
    cdist,
    {.doc = "The distance from each row of XA to each row of XB.", .dtypes = kBool | kReals}};
const Operator kPdist{"spatial.pdist(X, metric='euclidean', *, out=None, p=None, w=None)",
                      pdist,
                      {.doc = "The distance between each pair of rows, as a condensed vector.",
                       .dtypes = kBool | kReals}};

}  // namespace
}  // namespace numlane::spatial
