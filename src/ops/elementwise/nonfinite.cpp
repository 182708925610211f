#include <limits>

#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ufunc/loops/classify.h"
#include "ufunc/loops/comparison.h"
#include "ufunc/loops/table.h"

namespace numlane {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Array equalsInfinity(const Array& x, double infinity, const Array* out = nullptr) {
  Array scalar = scalarOf(infinity);
  scalar.literal = Literal::Scalar;
  return equal(x, scalar, {.out = {out}});
}

template <int kSign>
Value isSignedInfinity(const Array& x, const Argument& out) {
  if (isComplex(x.dtype())) fail(ErrorKind::Type, "x must be real, but has dtype {}", x.dtype());
  if (out.isAbsent()) return scalarIfZeroDim(equalsInfinity(x, kSign * kInfinity));
  return makeOperandRef(equalsInfinity(x, kSign * kInfinity, &out.destination()));
}

// The replacements for NaN, +infinity and -infinity.
template <class T>
using Replacements = std::array<T, 3>;

template <class T>
void replaceKernel(const KernelArgs& args) {
  const auto& values = *static_cast<const Replacements<double>*>(args.context);
  const auto splat = [](double value) { return hn::Set(Tag<T>(), static_cast<T>(value)); };
  const auto nanValue = splat(values[0]);
  const auto posinfValue = splat(values[1]);
  const auto neginfValue = splat(values[2]);
  mapWith<2, T, T>(args, [&](Vector<T> x) {
    const auto withoutNan = hn::IfThenElse(x == x, x, nanValue);
    return hn::IfThenElse(x == splat(kInfinity), posinfValue,
                          hn::IfThenElse(x == splat(-kInfinity), neginfValue, withoutNan));
  });
}

constexpr auto kReplaceLoops = rows<kFloats>([]<DType kDType>() consteval {
  return row(replaceKernel<LaneOf<void, kDType>>, 1, kDType, kDType);
});

// The target has the shape and the float dtype of the source.
void replaceNonFinite(const Array& target, const Array& source,
                      const Replacements<const Array*>& replacements) {
  if (std::ranges::all_of(replacements,
                          [](const Array* value) { return value == nullptr || isWeak(*value); })) {
    const DType dtype = source.dtype();
    const double largest = dtype == DType::Float16   ? 65504
                           : dtype == DType::Float32 ? std::numeric_limits<float>::max()
                                                     : std::numeric_limits<double>::max();
    Replacements<double> values{0, largest, -largest};
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (replacements[i] != nullptr) values[i] = firstAs<double>(*replacements[i]);
    }
    const auto row = static_cast<std::size_t>(dtype) - static_cast<std::size_t>(DType::Float16);
    return iterate(kReplaceLoops[row], {{&source, &target}}, &values);
  }
  const Array result = emptyLike(source, source.dtype());
  replaceNonFinite(result, source, {});
  const Replacements<Array> masks{isNan(source), equalsInfinity(source, kInfinity),
                                  equalsInfinity(source, -kInfinity)};
  for (std::size_t i = 0; i < masks.size(); ++i) {
    if (replacements[i] != nullptr) selectInto(result, masks[i], *replacements[i], result);
  }
  copyInto(target, result);
}

Value nanToNum(const Argument& x, std::optional<bool> copy, const Array& nan, const Array* posinf,
               const Array* neginf) {
  const Array& source = x.array();
  const bool inPlace = !copy.value_or(false) && source.literal == Literal::None;
  if (copy == false && !inPlace)
    fail(ErrorKind::Value, "x must be an NDArray or a typed array when copy is false, but got {}",
         x.value);
  const auto wrapResult = [&](const Array& result) {
    return inPlace && result.ndim() != 0 ? makeOperandRef(result) : scalarIfZeroDim(result);
  };
  if (!isInexact(source.dtype())) return wrapResult(inPlace ? source : copyOf(source, Order::K));

  const Replacements<const Array*> replacements{&nan, posinf, neginf};
  for (std::size_t i = 0; i < replacements.size(); ++i) {
    const Array* value = replacements[i];
    const char* name = std::array{"nan", "posinf", "neginf"}[i];
    if (value == nullptr) continue;
    requireCast(value->dtype(), getComponentDType(source.dtype()), Casting::SameKind, name);
    if (!broadcastsTo(value->shape(), source.shape())) {
      fail(ErrorKind::Value, "{} of shape {} does not broadcast to x of shape {}", name,
           value->shape(), source.shape());
    }
  }
  const Array result = inPlace ? x.destination() : emptyLike(source, source.dtype());
  if (isComplex(source.dtype())) {
    for (const auto getComponent : {realPart, imaginaryPart})
      replaceNonFinite(getComponent(result), getComponent(source), replacements);
  } else {
    replaceNonFinite(result, source, replacements);
  }
  return wrapResult(result);
}

constexpr const char* kTestResult = "x: Scalar, -out => boolean; NDArray";

const Operator kIsPosInf{
    "isposinf(x, out: ArrayOutput=None)",
    isSignedInfinity<1>,
    {.doc = "Tests each element for +Infinity.", .dtypes = kBool | kReals, .returns = kTestResult}};
const Operator kIsNegInf{
    "isneginf(x, out: ArrayOutput=None)",
    isSignedInfinity<-1>,
    {.doc = "Tests each element for -Infinity.", .dtypes = kBool | kReals, .returns = kTestResult}};
const Operator kNanToNum{
    "nan_to_num(x, copy: boolean | null=True, nan=0, posinf=None, neginf=None)",
    nanToNum,
    {.doc = "Replaces NaN with zero and infinities with the largest finite numbers, or as given.",
     .returns = "x: number => number; x: Scalar => any; NDArray",
     .mayWriteFirstArgument = true}};

}  // namespace
}  // namespace numlane
