// The layout of the text is computed in js/src/printing.
#include <cmath>

#include "iter/convert.h"
#include "kernels/shortest_decimal.h"
#include "registry/operator.h"

namespace numlane {
namespace {

Array findShortestDecimals(const Array& x, DType dtype) {
  if (dtype != DType::Float16 && dtype != DType::Float32)
    fail(ErrorKind::Type, "dtype must be float16 or float32, but got {}", dtype);
  const Array values = convert(convert(x, dtype), DType::Float64, Order::C);
  Array result = Array::empty({values.size(), 2}, DType::Int32);
  if (result.isSpec()) return result;
  auto* out = result.mutableData<std::int32_t>();
  for (const double value : std::span(values.data<double>(), static_cast<std::size_t>(x.size()))) {
    if (!std::isfinite(value)) fail(ErrorKind::Value, "x must be finite, but contains {}", value);
    const Decimal decimal = findShortestDecimal(value, dtype);
    *out++ = static_cast<std::int32_t>(decimal.significand);
    *out++ = decimal.exponent;
  }
  return result;
}

const Operator kShortestDecimals{
    "_shortest_decimals(x, dtype)",
    findShortestDecimals,
    {.doc = "The significand and the exponent of the shortest decimal of each magnitude.",
     .role = Role::Internal}};

#define NUMLANE_LINE_OPTIONS \
  "max_line_width: number=None, precision: number=None, suppress_small: boolean=None"

const Operator kArray2string{
    "array2string(a: ArrayInput, " NUMLANE_LINE_OPTIONS
    ", separator: string=' ', prefix: string='', *, "
    "formatter: Formatters=None, threshold: number=None, edgeitems: number=None, sign: Sign=None, "
    "floatmode: FloatMode=None, suffix: string='', legacy: false=None)",
    {.doc = "The elements as text, in brackets.",
     .returns = "string",
     .script = "printing/array2string"}};
const Operator kArrayRepr{"array_repr(arr: ArrayInput, " NUMLANE_LINE_OPTIONS ")",
                          {.doc = "The text that console.log shows in Node.",
                           .returns = "string",
                           .script = "printing/array-repr"}};
const Operator kArrayStr{
    "array_str(a: ArrayInput, " NUMLANE_LINE_OPTIONS ")",
    {.doc = "The text that String(a) gives.", .returns = "string", .script = "printing/array-str"}};
const Operator kSetPrintOptions{
    "set_printoptions(precision: number=None, threshold: number=None, edgeitems: number=None, "
    "linewidth: number=None, suppress: boolean=None, nanstr: string=None, infstr: string=None, "
    "formatter: Formatters=None, sign: Sign=None, floatmode: FloatMode=None, *, legacy: "
    "false=None, "
    "override_repr: Callback=None)",
    {.doc = "Changes how arrays are written as text.",
     .returns = "void",
     .script = "printing/set-printoptions"}};
const Operator kGetPrintOptions{"get_printoptions()",
                                {.doc = "How arrays are written as text.",
                                 .returns = "PrintOptions",
                                 .script = "printing/get-printoptions"}};
const Operator kBinaryRepr{
    "binary_repr(num: Integer, width: Integer=None)",
    {.doc = "An integer in binary; with a width, a negative one is in two's complement.",
     .returns = "string",
     .script = "printing/binary-repr"}};
const Operator kBaseRepr{"base_repr(number: Integer, base: Integer=2, padding: Integer=0)",
                         {.doc = "An integer in a base from 2 to 36.",
                          .returns = "string",
                          .script = "printing/base-repr"}};

}  // namespace
}  // namespace numlane
