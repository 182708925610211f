// Dtype queries.
#include <cmath>

#include "core/promotion.h"
#include "iter/convert.h"
#include "registry/operator.h"

namespace numlane {
namespace {

using Kind = Value::Kind;

// A dtype, or that of an NDArray or a typed array.
DType readDType(const Argument& argument) {
  const bool isArray = argument.is(Kind::Array) && argument.array().literal == Literal::None;
  return isArray ? argument.array().dtype() : argument.dtype();
}

DType resultTypeOperator(const Argument& operands) {
  if (operands.value.items.empty())
    fail(ErrorKind::Value, "arrays_and_dtypes must have at least one item");
  std::vector<const Array*> arrays;
  for (Value& item : operands.value.items) {
    const Argument operand{item, operands.name};
    arrays.push_back(item.kind == Kind::String
                         ? &item.array.emplace(BufferRef(), operand.dtype(), 0)
                         : &operand.array());
  }
  return resultType(arrays);
}

DType promoteTypes(DType a, DType b) { return promote(a, b); }

bool canCastTo(const Argument& from, DType to, Casting casting) {
  return canCast(readDType(from), to, casting);
}

DType minScalarType(const Array& a) {
  if (a.ndim() != 0 || a.dtype() == DType::Bool) return a.dtype();
  const InferenceScope needsValues(false);
  const auto value = firstAs<std::complex<double>>(a);
  if (isInteger(dtypePreferringIntegers(a)) && a.literal != Literal::HugeScalar) {
    for (DTypeSet candidates = value.real() < 0 ? kSigned : kUnsigned;;
         candidates &= candidates - 1) {
      const DType dtype = getFirstDType(candidates);
      if (itemSize(dtype) == 8 || fits(scalarOf(value.real()), dtype)) return dtype;
    }
  }
  // These are NumPy's bounds, a little inside the true ones.
  const auto isWithin = [&](double bound) {
    return std::abs(value.real()) < bound && std::abs(value.imag()) < bound;
  };
  if (isComplex(a.dtype())) return isWithin(3.4e38) ? DType::Complex64 : a.dtype();
  if (isWithin(65000) || !std::isfinite(value.real())) return DType::Float16;
  return isWithin(3.4e38) ? std::min(a.dtype(), DType::Float32) : a.dtype();
}

struct DTypeGroup {
  std::string_view name;
  DTypeSet members;
};

constexpr std::array<DTypeGroup, 6> kKinds{{{"signed integer", kSigned},
                                            {"unsigned integer", kUnsigned},
                                            {"integral", kIntegers},
                                            {"real floating", kFloats},
                                            {"complex floating", kComplexes},
                                            {"numeric", kNumbers}}};
constexpr std::array<DTypeGroup, 8> kAbstractTypes{{{"generic", kAllDTypes},
                                                    {"number", kNumbers},
                                                    {"integer", kIntegers},
                                                    {"signedinteger", kSigned},
                                                    {"unsignedinteger", kUnsigned},
                                                    {"inexact", kInexact},
                                                    {"floating", kFloats},
                                                    {"complexfloating", kComplexes}}};

DTypeSet findGroupMembers(std::string_view name, std::span<const DTypeGroup> groups) {
  for (const DTypeGroup& group : groups) {
    if (group.name == name) return group.members;
  }
  return setOf(parseDType(name));
}

bool isdtype(DType dtype, const Argument& kind) {
  if (!kind.is(Kind::List)) {
    try {
      // An empty list arrives as an array.
      return !(kind.is(Kind::Array) && kind.array().size() == 0) &&
             contains(findGroupMembers(kind.string(), kKinds), dtype);
    } catch (const Error&) {
      fail(kind.is(Kind::String) ? ErrorKind::Value : ErrorKind::Type,
           "kind must be a dtype or a name such as 'integral' or 'real floating', but got {}",
           kind.value);
    }
  }
  bool matches = false;
  for (Value& item : kind.value.items) matches |= isdtype(dtype, {item, kind.name});
  return matches;
}

bool issubdtype(std::string_view first, std::string_view second) {
  return (findGroupMembers(first, kAbstractTypes) & ~findGroupMembers(second, kAbstractTypes)) == 0;
}

Value iinfo(const Argument& type) {
  const DType dtype = readDType(type);
  if (!isInteger(dtype))
    fail(ErrorKind::Value, "int_type must be an integer dtype, but got {}", dtype);
  const int bits = 8 * itemSize(dtype);
  const std::uint64_t highest = ~std::uint64_t{0} >> (64 - bits + (isSigned(dtype) ? 1 : 0));
  const auto lowest = static_cast<std::int64_t>(isSigned(dtype) ? ~highest : 0);
  return Value::record("bits dtype min max", {bits, dtype, scalarIfZeroDim(scalarOf(lowest)),
                                              scalarIfZeroDim(scalarOf(highest))});
}

Value finfo(const Argument& type) {
  const DType dtype = getComponentDType(readDType(type));
  if (!isFloat(dtype))
    fail(ErrorKind::Value, "dtype must be a float or complex dtype, but got {}", dtype);
  struct Format {
    int exponentBits;
    int precision;
    double resolution;
  };
  constexpr std::array<Format, 3> kFormats{
      {{5, 3, 0x1.064p-10}, {8, 6, double{1e-6F}}, {11, 15, 1e-15}}};
  const auto [exponentBits, precision, resolution] =
      kFormats[static_cast<int>(dtype) - static_cast<int>(DType::Float16)];
  const int bits = 8 * itemSize(dtype);
  const int fractionBits = bits - 1 - exponentBits;
  const int maxExponent = 1 << (exponentBits - 1);
  const double eps = std::ldexp(1.0, -fractionBits);
  const double largest = std::ldexp(2 - eps, maxExponent - 1);
  const double tiny = std::ldexp(1.0, 2 - maxExponent);
  return Value::record(
      "bits dtype eps epsneg iexp machep max maxexp min minexp negep nexp nmant precision "
      "resolution smallest_normal smallest_subnormal tiny",
      {bits, dtype, eps, eps / 2, exponentBits, -fractionBits, largest, maxExponent, -largest,
       2 - maxExponent, -fractionBits - 1, exponentBits, fractionBits, precision, resolution, tiny,
       tiny * eps, tiny});
}

const Operator kResultType{"result_type(*arrays_and_dtypes: DTypeInput | ArrayInput)",
                           resultTypeOperator,
                           {.doc = "The dtype to which arrays, scalars and dtypes promote."}};
const Operator kPromoteTypes{"promote_types(type1, type2)",
                             promoteTypes,
                             {.doc = "The smallest dtype to which both cast safely."}};
const Operator kCanCast{"can_cast(from_: DTypeInput | ArrayOutput, to, casting='safe')",
                        canCastTo,
                        {.doc = "Whether the rule allows the cast."}};
const Operator kMinScalarType{
    "min_scalar_type(a)",
    minScalarType,
    {.doc = "The smallest dtype that holds a scalar, or an array's own."}};
const Operator kIsdtype{
    "isdtype(dtype, kind: string | readonly string[])",
    isdtype,
    {.doc = "Whether a dtype is of a kind, such as 'integral' or 'real floating'."}};
const Operator kIssubdtype{
    "issubdtype(arg1: DTypeInput, arg2: DTypeInput)",
    issubdtype,
    {.doc = "Whether a dtype is in a family, such as np.integer or np.floating."}};
const Operator kIinfo{
    "iinfo(int_type: DTypeInput | ArrayOutput)",
    iinfo,
    {.doc = "The limits of an integer dtype.", .dtypes = kIntegers, .returns = "IntegerInfo"}};
const Operator kFinfo{"finfo(dtype: DTypeInput | ArrayOutput)",
                      finfo,
                      {.doc = "The limits and the precision of a float dtype.",
                       .dtypes = kInexact,
                       .returns = "FloatInfo"}};
const Operator kIsscalar{
    "isscalar(element: unknown)",
    {.doc = "Whether a value is a number, a bigint, a boolean, a Complex or a string.",
     .returns = "boolean",
     .script = "lib/isscalar"}};

}  // namespace
}  // namespace numlane
