#include "ufunc/reduction_call.h"

namespace numlane {
namespace {

void readAxis(const Argument& axis, bool acceptsMultiple, ReduceOptions& options) {
  if (axis.isAbsent()) return options.axes.reset();
  options.axisIsScalar = !acceptsMultiple || axis.is(Value::Kind::Number) ||
                         (axis.is(Value::Kind::Array) && axis.array().ndim() == 0);
  if (options.axisIsScalar) options.axes.emplace().push_back(axis.integer());
  else options.axes = axis.dims();
}

const Array* readOut(const Argument& out) {
  if (out.is(Value::Kind::List) && out.value.items.size() == 1)
    return readOut({out.value.items[0], out.name});
  return out.isAbsent() ? nullptr : &out.destination();
}

void readCorrection(const Argument& correction, VarianceOptions& options) {
  if (options.ddof != 0)
    fail(ErrorKind::Value,
         "ddof and correction are mutually exclusive, but got ddof = {} and correction = {}",
         options.ddof, correction.value);
  options.ddof = correction.real();
}

template <class Function>
Value callReduction(const Operator& op, Arguments& arguments) {
  const Array& array = arguments.get(op, 0).array();
  VarianceOptions options;
  readReduceOptions(op, arguments, 1, options);
  const auto function = reinterpret_cast<Function>(const_cast<void*>(op.userData()));
  return wrapReductionResult(function(array, options), options);
}

}  // namespace

void readReduceOptions(const Operator& op, Arguments& arguments, std::size_t first,
                       VarianceOptions& options) {
  for (std::size_t i = first; i < arguments.count(); ++i) {
    if (!arguments.isGiven(i)) continue;
    const Argument argument = arguments.get(op, i);
    const std::string_view name = argument.name;
    if (name == "axis") {
      readAxis(argument, op.parameters()[i].type.starts_with("Integers"), options);
    } else if (name == "keepdims") {
      options.keepdims = argument.boolean();
    } else if (name == "dtype") {
      options.dtype = Reader<std::optional<DType>>::read(argument);
    } else if (name == "out") {
      options.out = readOut(argument);
    } else if (name == "where") {
      options.where = readMask(argument);
    } else if (name == "initial") {
      options.initial = Reader<const Array*>::read(argument);
      options.skipsIdentity = argument.isAbsent();
    } else if (name == "ddof") {
      options.ddof = argument.real();
    } else if (name == "correction") {
      readCorrection(argument, options);
    } else if (name == "mean") {
      options.mean = Reader<const Array*>::read(argument);
    }
  }
}

Value wrapReductionResult(const Array& result, const ReduceOptions& options) {
  return options.out != nullptr ? makeOperandRef(*options.out) : scalarIfZeroDim(result);
}

ReductionOperator::ReductionOperator(const char* name, const char* parameters, Reducer function,
                                     const OperatorMetadata& metadata) noexcept
    : Operator(name, parameters, callReduction<Reducer>, reinterpret_cast<const void*>(function),
               metadata) {}

ReductionOperator::ReductionOperator(const char* name, const char* parameters,
                                     VarianceReducer function,
                                     const OperatorMetadata& metadata) noexcept
    : Operator(name, parameters, callReduction<VarianceReducer>,
               reinterpret_cast<const void*>(function), metadata) {}

}  // namespace numlane
