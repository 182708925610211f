#include <algorithm>

#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/simd.h"
#include "ops/creation/arange.h"
#include "ops/reduction/reductions.h"
#include "ops/sorting/searching.h"
#include "packages/sets/unique.h"
#include "packages/statistics/bin_edges.h"
#include "packages/statistics/bincount.h"
#include "registry/operator.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/comparison.h"

// A value's slot is 0 below the first edge, then one for each bin, and then one for what lies above
// the last edge or is NaN. The last bin includes its right edge.
namespace numlane {
namespace {

struct UniformBins {
  const double* edges;
  std::uint32_t count;
};

[[gnu::noinline]] std::uint32_t searchSlot(const UniformBins& bins, double value) {
  const double* const last = bins.edges + bins.count;
  if (value < bins.edges[0]) return 0;
  if (!(value <= *last)) return bins.count + 1;
  return static_cast<std::uint32_t>(std::upper_bound(bins.edges, last, value) - bins.edges);
}

// Estimates the bin arithmetically, and corrects it against the edges.
void uniformSlotKernel(const KernelArgs& args) {
  const UniformBins bins = *static_cast<const UniformBins*>(args.context);
  const Tag<double> tag;
  const auto first = hn::Set(tag, bins.edges[0]);
  const auto scale = hn::Set(tag, bins.count / (bins.edges[bins.count] - bins.edges[0]));
  const auto lastBin = hn::Set(tag, bins.count - 1);
  // Just under a half, so that rounding takes a value on an edge upward.
  const auto half = hn::Set(tag, 0.4999999);
  forEachBlock<4, std::uint32_t, double>(args, [&](std::uint32_t* out, const double* in) {
    auto isCorrect = hn::Not(hn::MaskFalse(tag));
    Vector<std::uint32_t> guesses[2];
    unrolled<2>([&](std::size_t i) {
      const auto values = load(in + 2 * i);
      auto position = (values - first) * scale - half;
      position = hn::Min(hn::IfThenElseZero(position > hn::Zero(tag), position), lastBin);
      // Adding 2^52 leaves the nearest integer in the low bits.
      guesses[i] = bitCast<std::uint32_t>(position + hn::Set(tag, 0x1p52));
      const auto low = load(bins.edges + hn::ExtractLane(guesses[i], 0));
      const auto high = load(bins.edges + hn::ExtractLane(guesses[i], 2));
      isCorrect = hn::And(isCorrect, hn::And(values >= hn::InterleaveLower(tag, low, high),
                                             values < hn::InterleaveUpper(tag, low, high)));
    });
    const Tag<std::uint32_t> words;
    store(hn::ConcatEven(words, guesses[1], guesses[0]) + hn::Set(words, 1), out);
    if (hn::AllTrue(tag, isCorrect)) return;
    for (std::size_t i = 0; i < 4; ++i) {
      const double value = in[i];
      const std::uint32_t slot = out[i];
      const bool isBelow = value < bins.edges[0];
      const bool isAbove = !(value <= bins.edges[bins.count]);
      const bool isInside = (value >= bins.edges[slot - 1]) & (value < bins.edges[slot]);
      out[i] = isBelow ? 0 : slot + (isAbove ? 1 : 0);
      if (!(isBelow | isInside | (isAbove & (slot == bins.count))))
        out[i] = searchSlot(bins, value);
    }
  });
}

std::int64_t getBinCount(const Bins& bins) {
  return std::max<std::int64_t>(bins.edges.size() - 1, 0);
}

Array findSlots(const Array& data, const Bins& bins) {
  if (!bins.isUniform) {
    Array slots = searchsorted(dropLast(bins.edges), data, Side::Right);
    if (getBinCount(bins) == 0) return slots;
    const Array isWithin = lessEqual(data, pickAxis(bins.edges, 0, getBinCount(bins)));
    const auto* const within = isWithin.data<std::uint8_t>();
    auto* const out = slots.mutableData<std::int64_t>();
    const std::int64_t above = getBinCount(bins) + 1;
    for (std::size_t i = 0, count = slots.size(); i < count; ++i)
      out[i] = within[i] != 0 ? out[i] : above;
    return slots;
  }
  const Array edges = convert(bins.edges, DType::Float64);
  const UniformBins context{edges.data<double>(), static_cast<std::uint32_t>(getBinCount(bins))};
  Array slots = Array::empty(data.shape(), DType::Int32);
  iterate({uniformSlotKernel, 1, 1, {DType::Float64, DType::Int32}}, {{&data, &slots}}, &context);
  return slots;
}

Array countInBins(const Array& data, const Bins& bins, const Array* weights) {
  const std::int64_t count = getBinCount(bins);
  const DType dtype = weights == nullptr ? DType::Int64 : weights->dtype();
  if (InferenceScope::active()) return Array::empty({count}, dtype);
  if (weights == nullptr && data.dtype() == DType::UInt8 && data.size() >= 1024) {
    const Array frequencies = countOccurrences(data, nullptr, 256);
    return countInBins(copyAs(makeIndexRange(256), DType::UInt8), bins, &frequencies);
  }
  const Array slots = findSlots(data, bins);
  const auto total = [&](const Array* part) {
    return sliceAxis(countOccurrences(slots, part, count + 2), 0, {1, count});
  };
  if (!isComplex(dtype)) return convert(total(weights), dtype);
  Array totals = Array::empty({count}, dtype);
  for (const auto getPart : {realPart, imaginaryPart}) {
    const Array part = getPart(*weights);
    copyInto(getPart(totals), total(&part));
  }
  return totals;
}

Array getBinWidths(const Bins& bins) {
  return subtract(dropFirst(bins.edges), dropLast(bins.edges));
}

Array flattenData(const Array& a, const Array* weights) {
  requireWeightShape(weights, a.shape());
  return a.dtype() == DType::Bool ? copyAs(flatten(a), DType::UInt8) : flatten(a);
}

Array histogramBinEdges(const Array& a, const Argument& bins, const Argument& range,
                        const Array* weights) {
  return readBins(flattenData(a, weights), bins, range, weights != nullptr).edges;
}

std::vector<Array> histogram(const Array& a, const Argument& given, const Argument& range,
                             std::optional<bool> density, const Array* weights) {
  const Array data = flattenData(a, weights);
  const Bins bins = readBins(data, given, range, weights != nullptr);
  const Array counts = countInBins(data, bins, weights);
  if (!density.value_or(false)) return {counts, bins.edges};
  return {divide(divide(counts, convert(getBinWidths(bins), DType::Float64)), sum(counts)),
          bins.edges};
}

// The length of a list or of an array's first axis, and -1 for anything else.
std::int64_t getLength(const Argument& argument) {
  if (argument.is(Value::Kind::List)) return std::ssize(argument.value.items);
  if (!argument.is(Value::Kind::Array) || argument.array().ndim() == 0) return -1;
  return argument.array().shape(0);
}

// The entry of `bins` or `range` for each dimension. One that is `shared` serves them all.
std::vector<Value> getEntries(const Argument& argument, std::size_t dimensions, bool shared) {
  if (shared) return std::vector<Value>(dimensions, argument.value);
  if (getLength(argument) < 0) argument.throwTypeError("a list");
  if (getLength(argument) != static_cast<std::int64_t>(dimensions)) {
    fail(ErrorKind::Value, "{} must have an entry for each of {} dimensions, but has {}",
         argument.name, dimensions, getLength(argument));
  }
  if (argument.is(Value::Kind::List)) return argument.value.items;
  const std::vector<Array> rows = argument.arrays();
  return {rows.begin(), rows.end()};
}

Array countInCells(std::span<const Array> coordinates, std::span<const Bins> bins,
                   const Array* weights) {
  Dims shape;
  for (const Bins& each : bins) shape.push_back(getBinCount(each));
  const std::int64_t cells = checkShape(shape);
  if (InferenceScope::active() || cells == 0) return Array::empty(shape, DType::Float64);
  // All points outside the grid share one cell past its end.
  const auto outside = static_cast<std::uint32_t>(cells);
  const Array flat = filled(coordinates[0].shape(), DType::Int32, 0);
  auto* const cell = flat.mutableData<std::uint32_t>();
  flat.buffer()->allowPaddingWrites(3 * sizeof(std::uint32_t));
  const auto points = static_cast<std::size_t>(flat.size());
  const Tag<std::uint32_t> words;
  auto stride = static_cast<std::uint32_t>(cells);
  for (int axis = 0; axis < shape.size(); ++axis) {
    const auto count = static_cast<std::uint32_t>(shape[axis]);
    stride /= count;
    const Array slots = convert(findSlots(coordinates[axis], bins[axis]), DType::Int32);
    const auto* const slot = slots.data<std::uint32_t>();
    // The last vector runs into the padding of both arrays.
    for (std::size_t i = 0; i < points; i += 4) {
      const auto bin = load(slot + i) - hn::Set(words, 1);
      const auto moved =
          hn::Min(load(cell + i) + bin * hn::Set(words, stride), hn::Set(words, outside));
      store(hn::IfThenElse(bin < hn::Set(words, count), moved, hn::Set(words, outside)), cell + i);
    }
  }
  const Array totals = convert(countOccurrences(flat, weights, cells + 1), DType::Float64);
  return reshape(sliceAxis(totals, 0, {0, cells}), shape);
}

// The histogram, and then the edges of each dimension.
std::vector<Array> histogramOfPoints(std::span<const Array> coordinates, const Argument& bins,
                                     bool sharesBins, const Argument& range, bool density,
                                     const Array* weights) {
  const std::size_t dimensions = coordinates.size();
  if (dimensions == 0 || dimensions > kMaxDims)
    fail(ErrorKind::Value, "sample must have from 1 to {} coordinates, but has {}", kMaxDims,
         dimensions);
  std::vector<Value> binEntries = getEntries(bins, dimensions, sharesBins);
  std::vector<Value> rangeEntries = getEntries(range, dimensions, range.isAbsent());
  std::vector<Bins> grid;
  grid.reserve(dimensions);
  for (std::size_t i = 0; i < dimensions; ++i)
    grid.push_back(
        readCoordinateBins(coordinates[i], {binEntries[i], "bins"}, {rangeEntries[i], "range"}));
  requireWeightShape(weights, coordinates[0].shape());
  if (weights != nullptr) requireCast(weights->dtype(), DType::Float64, Casting::Safe, "weights");

  std::vector<Array> results;
  results.reserve(dimensions + 1);
  results.push_back(countInCells(coordinates, grid, weights));
  for (const Bins& each : grid) results.push_back(each.edges);
  if (!density) return results;
  const Array total = sum(results[0]);
  for (std::size_t i = 0; i < dimensions; ++i) {
    const Array widths = withAtLeastDims(getBinWidths(grid[i]), std::ssize(grid));
    results[0] = divide(results[0], moveAxis(widths, widths.ndim() - 1, static_cast<int>(i)));
  }
  results[0] = divide(results[0], total);
  return results;
}

std::vector<Value> histogramdd(const Argument& given, const Argument& bins, const Argument& range,
                               std::optional<bool> density, const Array* weights) {
  const bool isList = given.is(Value::Kind::List);
  const Array& sample = given.array();
  if (sample.ndim() > 2)
    fail(ErrorKind::Value, "sample can have at most 2 axes, but has shape {}", sample.shape());
  // An array has a row for each point, but a list has an item for each coordinate.
  const bool hasPointRows = sample.ndim() == 2 && !isList && sample.literal == Literal::None;
  const Array rows = hasPointRows ? reverseAxes(sample) : withAtLeastDims(sample, 2);
  if (rows.shape(0) > kMaxDims)
    fail(ErrorKind::Value, "sample can have at most {} coordinates, but has {}", kMaxDims,
         rows.shape(0));
  std::vector<Array> coordinates;
  for (std::int64_t i = 0; i < rows.shape(0); ++i)
    coordinates.push_back(contiguous(pickAxis(rows, 0, i)));
  std::vector<Array> results = histogramOfPoints(coordinates, bins, getLength(bins) < 0, range,
                                                 density.value_or(false), weights);
  return {results[0], std::vector(results.begin() + 1, results.end())};
}

std::vector<Array> histogram2d(const Array& x, const Array& y, const Argument& bins,
                               const Argument& range, std::optional<bool> density,
                               const Array* weights) {
  if (x.ndim() != 1 || x.shape() != y.shape()) {
    fail(x.ndim() == 0 || y.ndim() == 0 ? ErrorKind::Type : ErrorKind::Value,
         "x and y must be 1-d and of equal length, but have shapes {} and {}", x.shape(),
         y.shape());
  }
  const DType dtype = promote(x.dtype(), y.dtype());
  const bool sharesBins = getLength(bins) != 1 && getLength(bins) != 2;
  return histogramOfPoints({{convert(x.view(), dtype), convert(y.view(), dtype)}}, bins, sharesBins,
                           range, density.value_or(false), weights);
}

const Operator kHistogram{
    "histogram(a, bins: ArrayInput | BinEstimator=10, range=None, density=None, weights=None)",
    histogram,
    {.doc = "The count in each bin, and the edges. Only the last bin includes its right edge.",
     .returns = "[NDArray, NDArray]"}};
const Operator kHistogramBinEdges{
    "histogram_bin_edges(a, bins: ArrayInput | BinEstimator=10, range=None, weights=None)",
    histogramBinEdges,
    {.doc = "The edges that histogram would use."}};
const Operator kHistogram2d{
    "histogram2d(x, y, bins=10, range: Ranges=None, density=None, weights=None)",
    histogram2d,
    {.doc = "The count of points in each cell of a grid, and the edges along x and y.",
     .returns = "[NDArray, NDArray, NDArray]"}};
const Operator kHistogramdd{
    "histogramdd(sample, bins=10, range: Ranges=None, density=None, weights=None)",
    histogramdd,
    {.doc = "The count of points in each cell of an n-d grid, and the list of its edges.",
     .returns = "[NDArray, NDArray[]]"}};

}  // namespace
}  // namespace numlane
