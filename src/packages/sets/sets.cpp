
#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/key_sort.h"
#include "kernels/simd.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/take.h"
#include "ops/manipulation/concatenate.h"
#include "ops/sorting/searching.h"
#include "ops/sorting/sort_keys.h"
#include "ops/sorting/sorting.h"
#include "packages/sets/unique.h"
#include "registry/lists.h"
#include "registry/operator.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/loops/logical.h"

namespace numlane {
namespace {

// One flag for each integer from `low` to `low + span`, and then one for all others.
struct LookupTable {
  const std::uint8_t* flags;
  std::int64_t low;
  std::uint32_t span;
};

template <class T>
void lookUpKernel(const KernelArgs& args) {
  const LookupTable table = *static_cast<const LookupTable*>(args.context);
  using Distance = std::make_unsigned_t<T>;
  forEachBlock<4, std::uint8_t, T>(args, [&](std::uint8_t* out, const T* in) {
    unrolled<4>([&](std::size_t i) {
      const Distance distance = KeyRange<T>{static_cast<T>(table.low), in[i]}.span();
      out[i] = table.flags[std::min<Distance>(distance, table.span + 1)];
    });
  });
}

// For integers of one dtype, if the range of `candidates` is small enough for a table.
bool tryLookUp(const Array& found, const Array& element, const Array& candidates, bool invert) {
  // Unsigned values wrap, which keeps distinct ones distinct.
  const Array keys = convert(candidates, getKeyDType(candidates.dtype()), Order::C);
  const auto count = static_cast<std::size_t>(keys.size());
  const std::int64_t maxSpan = std::min<std::int64_t>(6 * (element.size() + keys.size()), 1 << 28);
  bool fitsTable = false;
  withKeys(keys, [&]<class Key>(const Key* items) {
    const KeyRange<Key> range = findKeyRange(items, count);
    fitsTable = range.span() < static_cast<std::uint64_t>(maxSpan);
    if (!fitsTable) return;
    const auto span = static_cast<std::uint32_t>(range.span());
    const Array table = filled({span + 2}, DType::Bool, invert ? 1 : 0);
    auto* const flags = table.mutableData<std::uint8_t>();
    for (std::size_t i = 0; i < count; ++i) flags[items[i] - range.low] = invert ? 0 : 1;
    const LookupTable context{flags, range.low, span};
    iterate({lookUpKernel<Key>, 1, 1, {keys.dtype(), DType::Bool}}, {{&element, &found}}, &context);
  });
  return fitsTable;
}

// As `dtype`, without those that it cannot hold.
Array keepRepresentable(const Array& integers, DType dtype) {
  if (integers.dtype() == dtype) return integers;
  const Array wrapped = copyAs(integers, dtype);
  return compress(equal(wrapped, integers), wrapped, 0);
}

Array isin(const Array& element, const Array& testElements, bool invert) {
  if (InferenceScope::active() || testElements.size() == 0)
    return filled(element.shape(), DType::Bool, invert ? 1 : 0);
  Array found = Array::empty(element.shape(), DType::Bool);
  Array candidates = flatten(testElements);
  if (isInteger(element.dtype()) && isInteger(candidates.dtype())) {
    candidates = keepRepresentable(candidates, element.dtype());
    if (candidates.size() == 0) return isin(element, candidates, invert);
    if (tryLookUp(found, element, candidates, invert)) return found;
  }
  const Array sorted = sort(candidates);
  const Array nearest = take(sorted, searchsorted(dropLast(sorted), element.view()), 0);
  (invert ? notEqual : equal)(nearest, element.view(), {.out = {&found}});
  return found;
}

// Calls a set function with whole numbers read as they are where arrays are joined.
template <auto kFunction, class... Options>
auto callWithJoinRules(const Array& ar1, const Array& ar2, Options... options) {
  std::array parts{ar1, ar2};
  convertWholeLists(parts);
  makeScalarsStrong(parts);
  return kFunction(parts[0], parts[1], options...);
}

// The method is chosen by the data, so `kind` is only checked.
Array isinOperator(const Array& element, const Array& testElements, bool /*assumeUnique*/,
                   bool invert, std::optional<std::string_view> kind) {
  if (kind && kind != "sort" && kind != "table")
    fail(ErrorKind::Value, "kind must be null, 'sort' or 'table', but got '{}'", *kind);
  if (kind == "table" && (isInexact(dtypePreferringIntegers(element)) ||
                          isInexact(dtypePreferringIntegers(testElements)))) {
    fail(ErrorKind::Value, "kind 'table' needs integers or bools, but got {} and {}",
         element.dtype(), testElements.dtype());
  }
  return callWithJoinRules<isin>(element, testElements, invert);
}

Array getDistinct(const Array& a, bool assumeUnique) {
  return assumeUnique ? flatten(a) : unique(a)[0];
}

Value intersect1d(const Array& ar1, const Array& ar2, bool assumeUnique, bool returnIndices) {
  if (!returnIndices) {
    const Array all =
        sort(concatenate({{getDistinct(ar1, assumeUnique), getDistinct(ar2, assumeUnique)}}));
    return compress(equal(dropFirst(all), dropLast(all)), dropLast(all), 0);
  }
  const auto getDistinctWithIndices = [&](const Array& a) {
    return assumeUnique ? std::vector{flatten(a)} : unique(a, {.index = true});
  };
  const std::vector<Array> first = getDistinctWithIndices(ar1);
  const std::vector<Array> second = getDistinctWithIndices(ar2);
  const Array joined = concatenate({{first[0], second[0]}});
  const Array order = argsort(joined);
  const Array all = take(joined, order, 0);
  const Array pairs = flatnonzero(equal(dropFirst(all), dropLast(all)));
  const Array inFirst = take(order, pairs, 0);
  const Array inSecond = subtract(take(dropFirst(order), pairs, 0), scalarOf(first[0].size()));
  return std::vector{take(all, pairs, 0), assumeUnique ? inFirst : take(first[1], inFirst, 0),
                     assumeUnique ? inSecond : take(second[1], inSecond, 0)};
}

Array union1d(const Array& ar1, const Array& ar2) {
  return unique(concatenate({{flatten(ar1), flatten(ar2)}}))[0];
}

Array setdiff1d(const Array& ar1, const Array& ar2, bool assumeUnique) {
  const Array first = getDistinct(ar1, assumeUnique);
  return compress(isin(first, ar2, true), first, 0);
}

Array setxor1d(const Array& ar1, const Array& ar2, bool assumeUnique) {
  Array all = sort(concatenate({{getDistinct(ar1, assumeUnique), getDistinct(ar2, assumeUnique)}}));
  const Array edge = scalarOf(true);
  const Array changes =
      concatenate({{flatten(edge), notEqual(dropFirst(all), dropLast(all)), flatten(edge)}});
  if (all.size() == 0) return all;
  return compress(logicalAnd(dropFirst(changes), dropLast(changes)), all, 0);
}

const Operator kIsin{
    "isin(element, test_elements, assume_unique=False, invert=False, *, kind: 'sort' | "
    "'table'=None)",
    isinOperator,
    {.doc = "Whether each element is among the test elements."}};
const Operator kIntersect1d{
    "intersect1d(ar1, ar2, assume_unique=False, return_indices=False)",
    callWithJoinRules<intersect1d, bool, bool>,
    {.doc = "The sorted values that are in both arrays, and on request where they first occur.",
     .returns = "return_indices: true => [NDArray, NDArray, NDArray];"
                "-return_indices => NDArray; any"}};
const Operator kUnion1d{"union1d(ar1, ar2)",
                        callWithJoinRules<union1d>,
                        {.doc = "The sorted values that are in either array."}};
const Operator kSetdiff1d{"setdiff1d(ar1, ar2, assume_unique=False)",
                          callWithJoinRules<setdiff1d, bool>,
                          {.doc = "The sorted values of the first array that the second lacks."}};
const Operator kSetxor1d{"setxor1d(ar1, ar2, assume_unique=False)",
                         callWithJoinRules<setxor1d, bool>,
                         {.doc = "The sorted values that are in just one of two arrays."}};

}  // namespace
}  // namespace numlane
