#include <limits>

#include "core/layout.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "kernels/count_true.h"
#include "ufunc/loops/arithmetic.h"
#include "ufunc/loops/comparison.h"

namespace numlane {
namespace {

// A component of a JS scalar is a scalar, and that of any array is an array.
Value wrapComponent(const Array& source, const Array& part) {
  if (isWeak(source)) return scalarIfZeroDim(part);
  return part;
}

Array makeFilledLike(const Array& a, DType dtype, double value) {
  return filled(a.shape(), dtype, value, resolveOrderA(Order::A, {{&a}}));
}

Value real(const Array& val) {
  return wrapComponent(val, isComplex(val.dtype()) ? realPart(val) : val.view());
}

Value imag(const Array& val) {
  if (isComplex(val.dtype())) return wrapComponent(val, imaginaryPart(val));
  Array zeros = makeFilledLike(val, val.dtype(), 0);
  zeros.makeReadOnly();  // a write could not reach `val`
  return wrapComponent(val, zeros);
}

Value hasImaginaryPart(const Array& x) {
  if (!isComplex(x.dtype())) return scalarIfZeroDim(filled(x.shape(), DType::Bool, 0));
  return scalarIfZeroDim(notEqual(imaginaryPart(x), scalarOf(false)));
}

Value lacksImaginaryPart(const Array& x) {
  if (isComplex(x.dtype())) return scalarIfZeroDim(equal(imaginaryPart(x), scalarOf(false)));
  return scalarIfZeroDim(makeFilledLike(x, DType::Bool, 1));
}

bool isComplexObject(const Array& x) { return isComplex(x.dtype()); }
bool isRealObject(const Array& x) { return !isComplex(x.dtype()); }

Array realIfClose(const Array& a, double tol) {
  if (!isComplex(a.dtype())) return a.view();
  const double epsilon = a.dtype() == DType::Complex64 ? std::numeric_limits<float>::epsilon()
                                                       : std::numeric_limits<double>::epsilon();
  Array limit = scalarOf(tol > 1 ? tol * epsilon : tol);
  limit.literal = Literal::Scalar;
  const Array isNegligible = less(absolute(imaginaryPart(a)), limit, {.order = Order::C});
  const auto count = static_cast<std::size_t>(a.size());
  return countTrue(isNegligible.data<std::uint8_t>(), count) == a.size() ? realPart(a) : a.view();
}

constexpr const char* kPartResult = "val: number | Complex => number; val: Scalar => any; NDArray";
constexpr const char* kTestResult = "x: Scalar => boolean; NDArray";

const Operator kReal{
    "real(val)", real, {.doc = "A view of the real parts.", .returns = kPartResult}};
const Operator kImag{"imag(val)",
                     imag,
                     {.doc = "A view of the imaginary parts, or read-only zeros for a real array.",
                      .returns = kPartResult}};
const Operator kIsComplex{
    "iscomplex(x)",
    hasImaginaryPart,
    {.doc = "Tests each element for an imaginary part that is not zero.", .returns = kTestResult}};
const Operator kIsReal{
    "isreal(x)",
    lacksImaginaryPart,
    {.doc = "Tests each element for an imaginary part of zero.", .returns = kTestResult}};
const Operator kIsComplexObject{
    "iscomplexobj(x)", isComplexObject, {.doc = "Tests whether the dtype is complex."}};
const Operator kIsRealObject{
    "isrealobj(x)", isRealObject, {.doc = "Tests whether the dtype is not complex."}};
const Operator kRealIfClose{
    "real_if_close(a, tol=100)",
    realIfClose,
    {.doc = "The real parts if every imaginary part is within tol epsilons of zero, or else a."}};

}  // namespace
}  // namespace numlane
