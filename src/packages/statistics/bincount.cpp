#include "packages/statistics/bincount.h"

#include <algorithm>

#include "core/views.h"
#include "iter/convert.h"
#include "kernels/key_sort.h"
#include "ops/sorting/searching.h"
#include "ops/sorting/sort_keys.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// With few bins, an increment would often wait for the one before it, so four tables are
// interleaved.
constexpr std::size_t kMaxInterleavedBins = 512;

template <class Index>
void countIndices(std::int64_t* out, std::size_t bins, const Index* indices, std::size_t count) {
  std::size_t i = 0;
  if (bins <= kMaxInterleavedBins && count >= 16 * bins + 256) {
    std::uint32_t counts[kMaxInterleavedBins][4];
    std::fill_n(counts[0], 4 * bins, 0);
    for (; i + 4 <= count; i += 4) {
      for (std::size_t table = 0; table < 4; ++table) ++counts[indices[i + table]][table];
    }
    for (std::size_t bin = 0; bin < bins; ++bin)
      out[bin] = counts[bin][0] + counts[bin][1] + counts[bin][2] + counts[bin][3];
  }
#pragma clang loop unroll_count(4)
  for (; i < count; ++i) ++out[indices[i]];
}

Array bincount(const Argument& given, const Array* weights, std::int64_t minlength) {
  requireVector(given.array(), "x");
  const Array x = given.integerArray(true);
  if (minlength < 0) fail(ErrorKind::Value, "minlength cannot be negative, but is {}", minlength);
  const auto count = static_cast<std::size_t>(x.size());
  if (count == 0) return filled({minlength}, DType::Int64, 0);
  if (x.dtype() == DType::UInt8 && weights == nullptr && count >= 256) {
    const Array counts = countOccurrences(x, nullptr, std::max<std::int64_t>(minlength, 256));
    std::int64_t used = counts.size();
    while (used > minlength && counts.data<std::int64_t>()[used - 1] == 0) --used;
    return sliceAxis(counts, 0, {0, used});
  }
  const DType wide = contains(safeTargets(x.dtype()), DType::Int32) ? DType::Int32 : DType::Int64;
  const Array indices = convert(x, wide, Order::C);
  std::int64_t highest = 0;
  withKeys(indices, [&](const auto* items) {
    const auto range = findKeyRange(items, count);
    if (range.low < 0) fail(ErrorKind::Value, "x cannot be negative, but holds {}", range.low);
    highest = std::min<std::int64_t>(range.high, kMaxElements);
  });
  if (weights != nullptr) requireCast(weights->dtype(), DType::Float64, Casting::Safe, "weights");
  requireWeightShape(weights, x.shape());
  return countOccurrences(indices, weights, std::max(highest + 1, minlength));
}

const Operator kBincount{"bincount(x, weights=None, minlength=0)",
                         bincount,
                         {.doc = "How often each integer from 0 occurs, or its total weight.",
                          .dtypes = kBool | kIntegers}};

}  // namespace

void requireWeightShape(const Array* weights, const Dims& shape) {
  if (weights == nullptr || weights->shape() == shape) return;
  fail(ErrorKind::Value, "weights must have shape {}, but have shape {}", shape, weights->shape());
}

Array countOccurrences(const Array& indices, const Array* weights, std::int64_t bins) {
  Array totals = filled({bins}, weights == nullptr ? DType::Int64 : DType::Float64, 0);
  const auto count = static_cast<std::size_t>(indices.size());
  if (indices.dtype() == DType::UInt8 && weights == nullptr && bins >= 256) {
    std::ranges::copy(countBytes(contiguous(indices).data<std::uint8_t>(), count),
                      totals.mutableData<std::int64_t>());
    return totals;
  }
  withKeys(convert(indices, getKeyDType(indices.dtype()), Order::C), [&](const auto* items) {
    if (weights == nullptr) {
      return countIndices(totals.mutableData<std::int64_t>(), static_cast<std::size_t>(bins), items,
                          count);
    }
    const Array contiguousWeights = convert(*weights, DType::Float64, Order::C);
    const auto* const weight = contiguousWeights.data<double>();
    auto* const out = totals.mutableData<double>();
#pragma clang loop unroll_count(4)
    for (std::size_t i = 0; i < count; ++i) out[items[i]] += weight[i];
  });
  return totals;
}

}  // namespace numlane
