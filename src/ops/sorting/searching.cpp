#include "ops/sorting/searching.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/element_reader.h"
#include "iter/iterate.h"
#include "kernels/simd.h"
#include "ops/indexing/take.h"
#include "registry/operator.h"
#include "ufunc/loops/arithmetic.h"

namespace numlane {
namespace {

using Complex = std::complex<double>;

struct SortedArray {
  const std::byte* items;
  std::size_t length;
  std::size_t nonNanLength;
};

bool componentPrecedes(double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

[[gnu::noinline]] bool precedes(const Complex& a, const Complex& b) {
  const bool aHasNan = std::isnan(a.real()) || std::isnan(a.imag());
  const bool bHasNan = std::isnan(b.real()) || std::isnan(b.imag());
  if (aHasNan != bHasNan) return bHasNan;
  if (componentPrecedes(a.real(), b.real())) return true;
  return !componentPrecedes(b.real(), a.real()) && componentPrecedes(a.imag(), b.imag());
}

// True if `value` is inserted after `item`, which is not a real NaN.
template <Side kSide, class T>
HWY_INLINE bool insertsAfter(const T& value, const T& item) {
  if constexpr (std::is_same_v<T, Complex>)
    return kSide == Side::Left ? precedes(item, value) : !precedes(value, item);
  else return kSide == Side::Left ? !(value <= item) : !(value < item);
}

// Several searches advance in step and without branches, so that their loads overlap.
template <Side kSide, class T>
void searchKernel(const KernelArgs& args) {
  constexpr std::size_t kBatchSize = std::is_same_v<T, Complex> ? 1 : 4;
  const auto& sortedArray = *static_cast<const SortedArray*>(args.context);
  const auto* const items = reinterpret_cast<const T*>(sortedArray.items);
  const std::size_t length = sortedArray.nonNanLength;
  forEachBlock<kBatchSize, std::int64_t, T>(args, [&](std::int64_t* out, const T* in) {
    T values[kBatchSize];
    const T* cursors[kBatchSize];
    unrolled<kBatchSize>([&](std::size_t i) {
      values[i] = in[i];
      cursors[i] = items;
    });
    for (std::size_t remaining = length; remaining > 0;) {
      const std::size_t middle = (remaining - 1) / 2;
      const std::size_t stepBytes = (remaining - remaining / 2) * sizeof(T);
      unrolled<kBatchSize>([&](std::size_t i) {
        const std::size_t advanceMask =
            0 - std::size_t{insertsAfter<kSide>(values[i], cursors[i][middle])};
        cursors[i] = reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(cursors[i]) +
                                                (stepBytes & advanceMask));
      });
      remaining /= 2;
    }
    unrolled<kBatchSize>([&](std::size_t i) {
      auto index = static_cast<std::size_t>(cursors[i] - items);
      if constexpr (std::is_floating_point_v<T> && kSide == Side::Right) {
        if (std::isnan(values[i])) index = sortedArray.length;
      }
      out[i] = static_cast<std::int64_t>(index);
    });
  });
}

// As searchKernel, with the same probes, for a few values in an array that is not copied.
template <class T>
void searchByElementReads(const Array& sorted, const Array& values, Side side,
                          const Array& indices) {
  const ElementReader<T> items{&sorted};
  const auto length = static_cast<std::size_t>(sorted.size());
  std::size_t numberCount = length;
  if constexpr (std::is_floating_point_v<T>) {
    const auto all = std::views::iota(std::size_t{0}, length);
    const auto isNumber = [&](std::size_t index) { return !std::isnan(items[index]); };
    if (!isNumber(length - 1))
      numberCount = std::ranges::partition_point(all, isNumber) - all.begin();
  }
  for (std::int64_t i = 0; i < values.size(); ++i) {
    const T value = values.data<T>()[i];
    std::size_t index = 0;
    for (std::size_t left = numberCount; left > 0; left /= 2) {
      const T item = items[index + (left - 1) / 2];
      if (side == Side::Left ? insertsAfter<Side::Left>(value, item)
                             : insertsAfter<Side::Right>(value, item))
        index += left - left / 2;
    }
    if constexpr (std::is_floating_point_v<T>) {
      if (side == Side::Right && std::isnan(value)) index = length;
    }
    indices.mutableData<std::int64_t>()[i] = static_cast<std::int64_t>(index);
  }
}

// The dtypes that have search kernels. The others are converted to a wider one.
constexpr DTypeSet kSearchDTypes = setOf(DType::Int32, DType::Int64, DType::UInt64, DType::Float32,
                                         DType::Float64, DType::Complex128);

DType chooseSearchDType(const Array& sorted, const Array& values) {
  const bool keepsIntegerDType = isInteger(sorted.dtype()) && isWhole(values) && !values.isSpec() &&
                                 fits(values, sorted.dtype());
  const DType common = keepsIntegerDType ? sorted.dtype() : promote(sorted.dtype(), values.dtype());
  return getFirstDType(safeTargets(common) & kSearchDTypes);
}

Side parseSide(std::string_view side) {
  if (side != "left" && side != "right")
    fail(ErrorKind::Value, "side must be 'left' or 'right', but got '{}'", side);
  return side == "left" ? Side::Left : Side::Right;
}

Array applySorter(const Array& a, const Argument& sorter) {
  const Array order = sorter.integerArray();
  if (order.ndim() != 1) sorter.throwTypeError("a 1-d array of integers");
  if (order.size() != a.size())
    fail(ErrorKind::Value, "sorter must have {} indices, but has {}", a.size(), order.size());
  if (InferenceScope::active()) return a;
  const Array indices = convert(order, DType::Int64, Order::C);
  for (const std::int64_t index :
       std::span(indices.data<std::int64_t>(), static_cast<std::size_t>(a.size()))) {
    if (index < 0 || index >= a.size())
      fail(ErrorKind::Value, "sorter must contain indices in [0, {}), but has {}", a.size(), index);
  }
  return take(a, indices, 0);
}

Value searchsortedOperator(const Array& a, const Array& v, std::string_view side,
                           const Argument& sorter) {
  const Side parsedSide = parseSide(side);
  requireVector(a, "a");
  if (sorter.isAbsent()) return scalarIfZeroDim(searchsorted(a, v, parsedSide));
  return scalarIfZeroDim(searchsorted(applySorter(a, sorter), v, parsedSide));
}

template <class T>
bool isDecreasing(const Array& bins) {
  const auto* const edges = bins.data<T>();
  std::int64_t i = 1;
  while (i < bins.size() && edges[i] == edges[0]) ++i;
  if (i >= bins.size()) return false;
  const bool decreasing = !(edges[0] < edges[i]);
  for (++i; i < bins.size(); ++i) {
    if (decreasing ? edges[i - 1] < edges[i] : edges[i - 1] > edges[i]) {
      fail(ErrorKind::Value, "bins must be monotonic, but bins[{}] = {} follows {}", i, edges[i],
           edges[i - 1]);
    }
  }
  return decreasing;
}

bool isDecreasing(const Array& bins) {
  const auto convertBins = [&](DType dtype) { return convert(bins, dtype, Order::C); };
  if (isSigned(bins.dtype())) return isDecreasing<std::int64_t>(convertBins(DType::Int64));
  if (isInteger(bins.dtype())) return isDecreasing<std::uint64_t>(convertBins(DType::UInt64));
  return isDecreasing<double>(convertBins(DType::Float64));
}

Value digitize(const Array& x, const Array& bins, bool right) {
  if (isComplex(x.dtype()) || isComplex(bins.dtype()))
    fail(ErrorKind::Type, "x and bins must be real, but have dtypes {} and {}", x.dtype(),
         bins.dtype());
  requireVector(bins, "bins");
  const Side side = right ? Side::Left : Side::Right;
  if (InferenceScope::active() || !isDecreasing(bins))
    return scalarIfZeroDim(searchsorted(bins, x, side));
  const Array increasing = sliceAxis(bins, 0, {bins.size() - 1, bins.size(), -1});
  return scalarIfZeroDim(subtract(scalarOf(bins.size()), searchsorted(increasing, x, side)));
}

const Operator kSearchsorted{"searchsorted(a, v, side: 'left' | 'right'='left', sorter=None)",
                             searchsortedOperator,
                             {.doc = "The indices at which values would go in a sorted array.",
                              .returns = "v: Scalar => number; NDArray",
                              .method = true,
                              .isPure = true}};
const Operator kDigitize{"digitize(x, bins, right=False)",
                         digitize,
                         {.doc = "The index of the bin that each value falls in.",
                          .dtypes = kBool | kReals,
                          .returns = "x: Scalar => number; NDArray"}};

}  // namespace

Array searchsorted(const Array& sorted, const Array& values, Side side) {
  Array indices = Array::empty(values.shape(), DType::Int64);
  if (indices.isSpec()) return indices;
  const DType dtype = chooseSearchDType(sorted, values);
  if (prefersElementReads(sorted, dtype, kMaxSearchProbes * (values.size() + 1))) {
    const Array converted = convert(values.view(), dtype, Order::C);
    withDType<kSearchDTypes>(dtype, [&]<DType kDType>() {
      searchByElementReads<Element<kDType>>(sorted, converted, side, indices);
    });
    return indices;
  }
  const Array items = convert(sorted, dtype, Order::C);
  const auto length = static_cast<std::size_t>(items.size());
  SortedArray sortedArray{items.data(), length, length};
  const Kernel kernel = withDType<kSearchDTypes>(dtype, [&]<DType kDType>() -> Kernel {
    using T = Element<kDType>;
    if constexpr (isFloat(kDType)) {
      const T* const first = items.data<T>();
      const auto isNumber = [](T item) { return !std::isnan(item); };
      if (length > 0 && !isNumber(first[length - 1]))
        sortedArray.nonNanLength = std::partition_point(first, first + length, isNumber) - first;
    }
    return side == Side::Left ? searchKernel<Side::Left, T> : searchKernel<Side::Right, T>;
  });
  iterate({kernel, 1, 1, {dtype, DType::Int64}}, {{&values, &indices}}, &sortedArray);
  return indices;
}

void requireVector(const Array& a, std::string_view name) {
  if (a.ndim() != 1) fail(ErrorKind::Value, "{} must be 1-d, but has shape {}", name, a.shape());
}

}  // namespace numlane
