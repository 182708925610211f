// np.add.reduce and the like, declared once for all ufuncs.
#include <algorithm>

#include "core/promotion.h"
#include "core/views.h"
#include "index/resolve_index.h"
#include "iter/convert.h"
#include "registry/lists.h"
#include "ufunc/at.h"
#include "ufunc/reduction_call.h"

namespace numlane {
namespace {

const Ufunc& getUfunc(const Operator& op) { return *static_cast<const Ufunc*>(op.userData()); }

VarianceOptions readAlongFirstAxis(const Operator& op, Arguments& arguments, std::size_t first) {
  VarianceOptions options{{.axes = Dims{0}, .axisIsScalar = true}};
  readReduceOptions(op, arguments, first, options);
  return options;
}

template <auto kMethod>
Value callAlongAxis(const Operator& op, Arguments& arguments) {
  const Array& array = arguments.get(op, 0).array();
  const VarianceOptions options = readAlongFirstAxis(op, arguments, 1);
  return wrapReductionResult(kMethod(getUfunc(op), array, options), options);
}

Value callReduceAt(const Operator& op, Arguments& arguments) {
  const Array& array = arguments.get(op, 0).array();
  const Array indices = arguments.get(op, 1).integerArray(true);
  const VarianceOptions options = readAlongFirstAxis(op, arguments, 2);
  return wrapReductionResult(reduceAt(getUfunc(op), array, indices, options), options);
}

Value callOuter(const Operator& op, Arguments& arguments) {
  std::array operands{arguments.get(op, 0).array(), arguments.get(op, 1).array()};
  auto& [first, second] = operands;
  // NumPy makes an array of each. Where a whole number is read as a float, it already is one.
  const WholeNumbers wholeNumbers = getUfunc(op).rules().wholeNumbers;
  const bool readsAsFloat = wholeNumbers != WholeNumbers::ByContext &&
                            isInexact(resultType({{&first, &second}}, wholeNumbers));
  if (!readsAsFloat) makeScalarsStrong(operands);
  for (Array& operand : operands) {
    if (isWeak(operand)) operand.literal = isWhole(operand) ? Literal::WholeList : Literal::List;
  }
  for (int axis = 0; axis < second.ndim(); ++axis) first.appendAxis(1, 0);
  return callWithKeywords(op, arguments, {{&first, &second}});
}

// JS has no tuples: a list of numbers is an index array, and any other list is an index tuple.
std::vector<Value> readIndexTuple(const Argument& indices) {
  const auto isScalar = [](const Value& item) {
    return item.kind == Value::Kind::Number || item.kind == Value::Kind::Bool;
  };
  if (indices.is(Value::Kind::List) && !std::ranges::all_of(indices.value.items, isScalar))
    return indices.value.items;
  const bool isNested = indices.is(Value::Kind::Array) &&
                        indices.array().literal != Literal::None && indices.array().ndim() > 1;
  return isNested ? Value(indices.arrays()).items : std::vector{indices.value};
}

Value callAt(const Operator& op, Arguments& arguments) {
  const Ufunc& ufunc = getUfunc(op);
  const Array& target = arguments.get(op, 0).destination();
  std::vector<Value> index = readIndexTuple(arguments.get(op, 1));
  const Array* operand = nullptr;
  if (ufunc.inputCount() == 2) {
    operand = Reader<const Array*>::read(arguments.get(op, 2));
    if (operand == nullptr) fail(ErrorKind::Value, "b is required for a binary ufunc");
  }
  applyAt(ufunc, resolveIndex(target, readIndex(index)), operand);
  return {};
}

struct Method {
  const char* signature;
  Operator::Invoke invoke;
  const char* doc;
  const char* returns;
};

constexpr const char* kAtDoc =
    "Applies the ufunc in place at the indices, once for each time that one occurs.";
constexpr const char* kOuterDoc =
    "Applies the ufunc to every pair of an element of A and one of B.";

constexpr Method kUnaryMethods[] = {
    {".at(a: ArrayOutput, indices: Index | readonly Index[])", callAt, kAtDoc, "void"}};

constexpr Method kBinaryMethods[] = {
    {".reduce(array: ArrayInput, axis: Integers | null=0, dtype: DTypeInput=None, out: "
     "UfuncOutput=None, keepdims: boolean=False, initial?: ArrayInput | null, where: "
     "ArrayInput=True)",
     callAlongAxis<reduce>, "Combines the elements along the axes with the ufunc.",
     "keepdims: true => NDArray; any"},
    {".accumulate(array: ArrayInput, axis: Integers=0, dtype: DTypeInput=None, out: "
     "UfuncOutput=None)",
     callAlongAxis<accumulate>, "The running results of the ufunc along an axis.", "NDArray"},
    {".reduceat(array: ArrayInput, indices: ArrayInput, axis: Integers=0, dtype: DTypeInput=None, "
     "out: UfuncOutput=None)",
     callReduceAt, "Reduces each slice from one index up to the next.", "NDArray"},
    {".outer(A: ArrayInput, B: ArrayInput, *, out: UfuncOutput" NUMLANE_UFUNC_KEYWORDS, callOuter,
     kOuterDoc, "A: Scalar, B: Scalar, -out => any; NDArray"},
    {".at(a: ArrayOutput, indices: Index | readonly Index[], b?: ArrayInput)", callAt, kAtDoc,
     "void"}};

constexpr Method kTwoOutputMethods[] = {
    {".outer(A: ArrayInput, B: ArrayInput, *, out: UfuncOutputs" NUMLANE_UFUNC_KEYWORDS, callOuter,
     kOuterDoc, "A: Scalar, B: Scalar, -out => [any, any]; [NDArray, NDArray]"}};

std::span<const Method> getMethods(const Loop& arity) {
  if (arity.inputs == 3) return {};
  if (arity.outputs == 1)
    return arity.inputs == 1 ? std::span<const Method>(kUnaryMethods) : kBinaryMethods;
  return arity.inputs == 1 ? std::span<const Method>() : kTwoOutputMethods;
}

}  // namespace

void declareMethods(const Ufunc& ufunc) {
  for (const Method& method : getMethods(ufunc.loops()[0])) {
    // Owned by the registry, and never freed.
    new Operator(ufunc.name(), method.signature, method.invoke, &ufunc,
                 {.doc = method.doc,
                  .dtypes = ufunc.dtypes(),
                  .returns = method.returns,
                  .role = Role::UfuncMethod,
                  .fusesOperands = method.invoke == callAlongAxis<reduce>});
  }
}

}  // namespace numlane
