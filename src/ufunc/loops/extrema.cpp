#include "ufunc/loops/extrema.h"

#include "ufunc/loops/lanes.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

enum class NanPolicy : std::uint8_t { Propagate, Ignore };

// Relation is std::greater_equal<> or std::less_equal<>.
template <class Relation, NanPolicy kNanPolicy>
struct Extreme {
  template <class V>
  V operator()(V a, V b) const {
    const V extreme = extremeOf<Relation>(a, b);
    if constexpr (!hwy::IsFloat<hn::TFromV<V>>()) return extreme;
    else return hn::IfThenElse(kNanPolicy == NanPolicy::Propagate ? a == a : b == b, extreme, a);
  }
  template <class T>
  std::complex<T> operator()(std::complex<T> a, std::complex<T> b) const {
    return hasNan(kNanPolicy == NanPolicy::Propagate ? a : b) || Compare<Relation>()(a, b) ? a : b;
  }
};

// With a broadcast x2, as in a ReLU, a NaN in x1 propagates without a test.
template <class Relation, class T>
void floatExtremeKernel(const KernelArgs& args) {
  const T limit = *reinterpret_cast<const T*>(args.data[1]);
  if (!args.isBroadcast(1) || std::isnan(limit) || (limit == 0 && std::signbit(limit)))
    return mapKernel<Extreme<Relation, NanPolicy::Propagate>, T, T, T>(args);
  const auto limits = hn::Set(Tag<T>(), limit);
  // A tie goes to the limit: adding 0 turns -0 into 0, and adding -0 changes nothing.
  const auto tieBreak = hn::Set(Tag<T>(), limit == 0 ? T{0} : -T{0});
  mapWith<8, T, T, T>(args, [&](Vector<T> x, Vector<T> /*limits*/) {
    return extremeOf<Relation>(limits, x) + tieBreak;
  });
}

template <class Relation, NanPolicy kNanPolicy>
consteval auto extremeRows() {
  using Op = Extreme<Relation, kNanPolicy>;
  using BoolOp = std::conditional_t<Relation()(1, 0), LogicalOr, LogicalAnd>;
  // Between 0 and -0, NumPy returns the first for float16 and the second for wider floats.
  auto halves = vectorRows<Op, 2, setOf(DType::Float16)>();
  halves[0].inner = swappedKernel<mapKernel<Op, float, float, float>>;
  const auto floats = rows<setOf(DType::Float32, DType::Float64)>([]<DType kDType>() consteval {
    using T = Element<kDType>;
    if constexpr (kNanPolicy == NanPolicy::Propagate)
      return row(floatExtremeKernel<Relation, T>, 2, kDType, kDType);
    else return row(mapKernel<Op, T, T, T>, 2, kDType, kDType);
  });
  return join(vectorRows<BoolOp, 2, kBool>(),
              vectorRows<Extreme<Relation, NanPolicy::Propagate>, 2, kIntegers>(), halves, floats,
              scalarRows<Op, 2, kComplexes>());
}

constexpr auto kMaximumLoops =
    withOperation(Operation::Maximum, extremeRows<std::greater_equal<>, NanPolicy::Propagate>());
constexpr auto kMinimumLoops =
    withOperation(Operation::Minimum, extremeRows<std::less_equal<>, NanPolicy::Propagate>());
constexpr auto kFmaxLoops = extremeRows<std::greater_equal<>, NanPolicy::Ignore>();
constexpr auto kFminLoops = extremeRows<std::less_equal<>, NanPolicy::Ignore>();

}  // namespace

const Ufunc maximum{
    "maximum",
    "The greater of x1 and x2, or NaN if either is.",
    kMaximumLoops,
    {.reduction = {
         .reorderable = true, .findKernels = findMaximumKernels, .scan = findMaximumScan}}};
const Ufunc minimum{
    "minimum",
    "The lesser of x1 and x2, or NaN if either is.",
    kMinimumLoops,
    {.reduction = {
         .reorderable = true, .findKernels = findMinimumKernels, .scan = findMinimumScan}}};
const Ufunc fmax{
    "fmax",
    "The greater of x1 and x2, ignoring NaN.",
    kFmaxLoops,
    {.reduction = {.reorderable = true, .skipsNan = true, .findKernels = findFmaxKernels}}};
const Ufunc fmin{
    "fmin",
    "The lesser of x1 and x2, ignoring NaN.",
    kFminLoops,
    {.reduction = {.reorderable = true, .skipsNan = true, .findKernels = findFminKernels}}};

}  // namespace numlane
