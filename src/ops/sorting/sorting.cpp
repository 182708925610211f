#include "ops/sorting/sorting.h"

#include <algorithm>

#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/bytes.h"
#include "kernels/key_sort.h"
#include "ops/indexing/take.h"
#include "ops/sorting/sort_keys.h"
#include "registry/operator.h"
#include "ufunc/loops/classify.h"

namespace numlane {
namespace {

using Axis = std::optional<std::int64_t>;
using Text = std::optional<std::string_view>;

// A whole sort, or a partition at some ranks.
struct SortPlan {
  bool stable = false;
  bool descending = false;
  std::span<const std::uint32_t> ranks{};
};

Array moveAxisLast(const Array& a, int axis) {
  return axis == a.ndim() - 1 ? a.view() : moveAxis(a, axis, a.ndim() - 1);
}

// The keys of -0.0 and 0.0 are -1 and 0, but a stable sort leaves the two in the order given.
template <class Key>
void sortKeepingZeros(Key* keys, std::size_t length) {
  if (countKey(keys, length, Key{-1}) == 0) return sortKeys(keys, length);
  std::vector<bool> signs;
  for (const Key key : std::span(keys, length)) {
    if (key == 0 || key == -1) signs.push_back(key != 0);
  }
  sortKeys(keys, length);
  Key* zero = std::lower_bound(keys, keys + length, -1);
  for (const bool negative : signs) *zero++ = negative ? -1 : 0;
}

// The sorted or partitioned keys of each slice along the last axis.
Array sortSliceKeys(const Array& slices, const SortPlan& plan) {
  Array keys = toKeys(slices, {.descending = plan.descending});
  if (keys.isSpec()) return keys;
  const auto length = static_cast<std::size_t>(keys.shape().back());
  const bool keepsZeros = plan.stable && isFloat(slices.dtype());
  withMutableKeys(keys, [&](auto* slice) {
    for (const auto* const end = slice + keys.size(); slice != end; slice += length) {
      if (!plan.ranks.empty()) partitionKeys(slice, length, plan.ranks);
      else if (keepsZeros) sortKeepingZeros(slice, length);
      else sortKeys(slice, length);
    }
  });
  return keys;
}

Array lexsort(std::span<const Array> keys, int axis = 0) {
  Array order = argsort(keys.front(), axis);
  for (const Array& key : keys.subspan(1)) order = reorderBy(key, order, axis);
  return order;
}

// Integers that order and tie as the complex elements do.
Array rankComplex(const Array& a, bool descending) {
  const Array flat = flatten(a);
  const KeyStyle style{.descending = descending, .mergeZeros = true};
  // A number with a NaN component sorts after all that have none.
  const std::array keys{toKeys(imaginaryPart(flat), style), toKeys(realPart(flat), style),
                        isNan(flat)};
  const Array order = lexsort(keys);
  Array ranks = Array::empty(a.shape(), DType::Int32);
  if (ranks.isSpec()) return ranks;
  const auto* const positions = order.data<std::int64_t>();
  auto* const out = ranks.mutableData<std::int32_t>();
  withKeys(keys[0], [&]<class Key>(const Key* imaginary) {
    const Key* const real = keys[1].data<Key>();
    for (std::int32_t i = 0, rank = 0; i < ranks.size(); ++i) {
      const std::int64_t current = positions[i];
      const std::int64_t previous = positions[std::max(i - 1, 0)];
      if (real[current] != real[previous] || imaginary[current] != imaginary[previous]) ++rank;
      out[current] = rank;
    }
  });
  return ranks;
}

Array argsortWithPlan(const Array& a, int axis, const SortPlan& plan) {
  if (isComplex(a.dtype()))
    return argsortWithPlan(rankComplex(a, plan.descending), axis, {.ranks = plan.ranks});
  const KeyStyle style{.descending = plan.descending, .mergeZeros = true};
  const bool isLast = axis == a.ndim() - 1;
  const Array keys = isLast ? toKeys(a, style) : toKeys(moveAxisLast(a, axis), style);
  Array order = Array::empty(keys.shape(), DType::Int64);
  const auto length = static_cast<std::size_t>(a.shape(axis));
  if (!order.isSpec()) {
    withKeys(keys, [&](const auto* slice) {
      auto* out = order.mutableData<std::int64_t>();
      for (const auto* const end = slice + keys.size(); slice != end;
           slice += length, out += length) {
        if (plan.ranks.empty()) argsortKeys(slice, length, out);
        else argpartitionKeys(slice, length, plan.ranks, out);
      }
    });
  }
  if (isLast) return order;
  return contiguous(moveAxis(order, a.ndim() - 1, axis));
}

// Long contiguous slices of bytes use a counting sort, with no conversion to keys.
bool canCountingSort(const Array& a, int axis) {
  return isInteger(a.dtype()) && a.itemSize() == 1 && axis == a.ndim() - 1 &&
         a.shape(axis) >= 256 && a.isCContiguous() && !InferenceScope::active();
}

void sortBytes(const Array& target, const Array& a, bool descending) {
  const auto length = static_cast<std::size_t>(a.shape().back());
  const unsigned flip = (isSigned(a.dtype()) ? 0x80U : 0U) ^ (descending ? 0xffU : 0U);
  const auto* slice = a.data<std::uint8_t>();
  std::byte* out = target.mutableData();
  for (const auto* const end = slice + a.size(); slice != end; slice += length) {
    const std::array<std::uint32_t, 256> counts = countBytes(slice, length);
    for (unsigned rank = 0; rank < 256; ++rank) {
      const auto value = static_cast<std::byte>(rank ^ flip);
      const std::uint32_t count = counts[rank ^ flip];
      if (count > 0) fillItems(out, &value, 1, count);
      out += count;
    }
  }
}

// The target has the shape and dtype of `a`, and may be `a` itself.
void sortInto(const Array& target, const Array& a, int axis, const SortPlan& plan) {
  if (isComplex(a.dtype()))
    return copyInto(target, takeAlongAxis(a, argsortWithPlan(a, axis, plan), axis));
  if (canCountingSort(a, axis)) return sortBytes(target, a, plan.descending);
  restoreKeys(moveAxisLast(target, axis), sortSliceKeys(moveAxisLast(a, axis), plan),
              {.descending = plan.descending});
}

Array sortWithPlan(const Array& a, int axis, const SortPlan& plan) {
  const bool hasKeyLayout = axis == a.ndim() - 1 && (axis == 0 || a.isCContiguous());
  if (hasKeyLayout && !isComplex(a.dtype()) && !canCountingSort(a, axis))
    return fromKeys(sortSliceKeys(a, plan), a.dtype(), {.descending = plan.descending});
  Array result = emptyLike(a, a.dtype());
  sortInto(result, a, axis, plan);
  return result;
}

void requireNullOrder(const Argument& order) {
  if (!order.isAbsent())
    fail(ErrorKind::Value,
         "order must be null, because structured dtypes are unsupported, but got {}", order.value);
}

SortPlan planSort(Text kind, const Argument& order, std::optional<bool> stable,
                  std::optional<bool> descending) {
  requireNullOrder(order);
  if (!kind) return {.stable = stable.value_or(false), .descending = descending.value_or(false)};
  // NumPy reads only the first letter.
  const int letter = kind->empty() ? 0 : kind->front() | 0x20;
  if (letter != 'q' && letter != 'h' && letter != 'm' && letter != 's') {
    fail(ErrorKind::Value,
         "kind must be 'quicksort', 'mergesort', 'heapsort' or 'stable', but got '{}'", *kind);
  }
  if (stable || descending)
    fail(ErrorKind::Value, "kind '{}' cannot be combined with stable or descending", *kind);
  return {.stable = letter == 'm' || letter == 's'};
}

std::vector<std::uint32_t> readRanks(const Array& a, int axis, const Argument& kth,
                                     std::string_view kind, const Argument& order) {
  requireNullOrder(order);
  if (kind != "introselect")
    fail(ErrorKind::Value, "kind must be 'introselect', but got '{}'", kind);
  if (!kth.is(Value::Kind::Number) &&
      (kth.array().dtype() == DType::Bool || kth.array().ndim() > 1))
    fail(ErrorKind::Value, "kth must be an integer or a list of them, but got {}", kth.value);
  std::vector<std::uint32_t> ranks;
  const std::int64_t length = a.shape(axis);
  for (const std::int64_t rank : kth.integers()) {
    if (a.size() == 0) break;
    if (rank < -length || rank >= length)
      fail(ErrorKind::Value, "kth {} is out of bounds for a length of {}", rank, length);
    ranks.push_back(static_cast<std::uint32_t>(rank < 0 ? rank + length : rank));
  }
  sortRanks(ranks);
  return ranks;
}

template <Array (*kSortFunction)(const Array&, int, const SortPlan&)>
bool isFlattened(const Array& a, Axis axis) {
  // NumPy's argsort accepts a scalar, but its sort does not.
  return !axis || (a.ndim() == 0 && kSortFunction == argsortWithPlan);
}

template <Array (*kSortFunction)(const Array&, int, const SortPlan&)>
Array sortOperator(const Array& a, Axis axis, Text kind, const Argument& order,
                   std::optional<bool> stable, std::optional<bool> descending) {
  if (isFlattened<kSortFunction>(a, axis))
    return sortOperator<kSortFunction>(flatten(a), axis.value_or(0), kind, order, stable,
                                       descending);
  const SortPlan plan = planSort(kind, order, stable, descending);
  return kSortFunction(a, normalizeAxis(*axis, a.ndim()), plan);
}

template <Array (*kSortFunction)(const Array&, int, const SortPlan&)>
Array partitionOperator(const Array& a, const Argument& kth, Axis axis, std::string_view kind,
                        const Argument& order) {
  if (isFlattened<kSortFunction>(a, axis))
    return partitionOperator<kSortFunction>(flatten(a), kth, axis.value_or(0), kind, order);
  const int sortAxis = normalizeAxis(*axis, a.ndim());
  return kSortFunction(a, sortAxis, {.ranks = readRanks(a, sortAxis, kth, kind, order)});
}

void sortInPlace(Destination self, std::int64_t axis, Text kind, const Argument& order,
                 std::optional<bool> stable, std::optional<bool> descending) {
  const SortPlan plan = planSort(kind, order, stable, descending);
  sortInto(self.array, self.array, normalizeAxis(axis, self.array.ndim()), plan);
}

void partitionInPlace(Destination self, const Argument& kth, std::int64_t axis,
                      std::string_view kind, const Argument& order) {
  const Array& a = self.array;
  const int sortAxis = normalizeAxis(axis, a.ndim());
  sortInto(a, a, sortAxis, {.ranks = readRanks(a, sortAxis, kth, kind, order)});
}

Value lexsortOperator(const std::vector<Array>& keys, std::int64_t axis) {
  if (keys.empty()) fail(ErrorKind::Type, "keys must not be empty");
  for (const Array& key : keys) {
    if (key.shape() == keys[0].shape()) continue;
    fail(ErrorKind::Value, "keys must have equal shapes, but got {} and {}", keys[0].shape(),
         key.shape());
  }
  const int sortAxis = normalizeAxis(axis, std::max(keys[0].ndim(), 1));
  if (keys[0].ndim() == 0) return 0;
  return lexsort(keys, sortAxis);
}

const Operator kSort{
    "sort(a, axis=-1, kind: SortKind=None, order: null=None, *, stable=None, descending=None)",
    sortOperator<sortWithPlan>,
    {.doc = "A copy that is sorted along an axis, with NaN last.", .isPure = true}};
const Operator kSortInPlace{
    "NDArray.sort(self, axis=-1, kind: SortKind=None, order: null=None, *, "
    "stable=None, descending=None)",
    sortInPlace,
    {.doc = "Sorts the array in place along an axis, with NaN last.", .role = Role::Method}};
const Operator kArgsort{
    "argsort(a, axis=-1, kind: SortKind=None, order: null=None, *, stable=None, descending=None)",
    sortOperator<argsortWithPlan>,
    {.doc = "The indices that sort an array along an axis. Ties keep their order.",
     .method = true,
     .isPure = true}};
const Operator kPartition{
    "partition(a, kth: Integers, axis=-1, kind='introselect', order: null=None)",
    partitionOperator<sortWithPlan>,
    {.doc = "A copy with each kth element where a sort puts it, and no larger one before it."}};
const Operator kPartitionInPlace{
    "NDArray.partition(self, kth: Integers, axis=-1, kind='introselect', order: null=None)",
    partitionInPlace,
    {.doc = "Partitions the array in place around each kth element.", .role = Role::Method}};
const Operator kArgpartition{
    "argpartition(a, kth: Integers, axis=-1, kind='introselect', order: null=None)",
    partitionOperator<argsortWithPlan>,
    {.doc = "The indices that partition an array around each kth element.", .method = true}};
const Operator kLexsort{"lexsort(keys, axis=-1)",
                        lexsortOperator,
                        {.doc = "The indices that sort by several keys, the last one first.",
                         .returns = "keys: readonly number[] => number; NDArray"}};
const Operator kSortComplex{"sort_complex(a)",
                            sortComplex,
                            {.doc = "A complex copy, sorted by real and then imaginary parts."}};

}  // namespace

Array sort(const Array& a, int axis) { return sortWithPlan(a, axis, {}); }

Array argsort(const Array& a, int axis) { return argsortWithPlan(a, axis, {}); }

Array reorderBy(const Array& key, const Array& order, int axis) {
  return takeAlongAxis(order, argsort(takeAlongAxis(key, order, axis), axis), axis);
}

Array sortComplex(const Array& a) {
  const bool isNarrow = isInteger(a.dtype()) && a.itemSize() <= 2;
  const DType complexDType = isNarrow ? DType::Complex64 : DType::Complex128;
  return convert(sort(a, normalizeAxis(-1, a.ndim())),
                 isComplex(a.dtype()) ? a.dtype() : complexDType);
}

}  // namespace numlane
