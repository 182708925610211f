// Selecting each element from one of several arrays: choose, select and piecewise.
#include "core/promotion.h"
#include "core/views.h"
#include "index/resolve_index.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ops/indexing/take.h"
#include "registry/operator.h"

namespace numlane {
namespace {

DType findCommonDType(const std::vector<Array>& arrays) {
  std::vector<const Array*> operands;
  operands.reserve(arrays.size());
  for (const Array& array : arrays) operands.push_back(&array);
  return resultType(operands);
}

// The choices along the first axis of one array.
Array stackChoices(const Argument& choices) {
  if (choices.is(Value::Kind::Array) && choices.array().ndim() != 0) return choices.array();
  const std::vector<Array> list = choices.arrays();
  Dims shape;
  for (const Array& choice : list) broadcastInto(shape, choice.shape());
  shape.insert(0, std::ssize(list));
  Array stacked = Array::empty(shape, findCommonDType(list));
  for (std::size_t i = 0; i < list.size(); ++i)
    assign(pickAxis(stacked, 0, static_cast<std::int64_t>(i)), list[i]);
  return stacked;
}

Value choose(const Argument& a, const Argument& choices, const std::optional<Destination>& out,
             std::string_view mode) {
  const IndexMode indexMode = parseIndexMode(mode, IndexMode::RaiseStrict);
  Array stacked = stackChoices(choices);
  if (stacked.shape(0) == 0) fail(ErrorKind::Value, "choices must not be empty");
  const Array& indices = readIndices(a);
  requireCast(indices.dtype(), DType::Int64, Casting::Safe, "a");
  Dims shape = indices.shape();
  broadcastInto(shape, pickAxis(stacked, 0, 0).shape());
  if (out && out->array.shape() != shape)
    fail(ErrorKind::Type, "out must have shape {}, but has shape {}", shape, out->array.shape());
  if (stacked.ndim() == 1) return copyToOutput(take(stacked, indices, 0, indexMode), out);
  while (stacked.ndim() <= shape.size()) stacked = insertAxis(stacked, 1);
  const Selection selection =
      selectAlongAxis(stacked, withAtLeastDims(indices, stacked.ndim()), 0, indexMode);
  return copyToOutput(pickAxis(gatherInCOrder(selection), 0, 0), out);
}

Array select(const Argument& condlist, const Argument& choicelist, const Array& defaultValue) {
  const std::vector<Array> conditions = condlist.arrays();
  std::vector<Array> choices = choicelist.arrays();
  if (conditions.size() != choices.size() || conditions.empty()) {
    fail(ErrorKind::Value,
         "choicelist and condlist must have equal, nonzero length, but have {} and {}",
         std::ssize(choices), std::ssize(conditions));
  }
  choices.push_back(defaultValue);
  const DType dtype = findCommonDType(choices);
  Dims shape;
  for (Array& choice : choices) {
    broadcastInto(shape, choice.shape());
    if (isWeak(choice) && choice.dtype() != dtype) choice = copyAs(choice, dtype);
  }
  for (const Array& condition : conditions) {
    broadcastInto(shape, condition.shape());
    if (condition.dtype() != DType::Bool)
      fail(ErrorKind::Type, "condlist must contain bool arrays, but one has dtype {}",
           condition.dtype());
  }
  // In reverse order, so that the first true condition takes precedence.
  Array result = Array::empty(shape, dtype);
  const Array* fallback = &choices.back();
  for (std::size_t i = conditions.size(); i-- > 0; fallback = &result)
    selectInto(result, conditions[i], choices[i], *fallback);
  return result;
}

const Operator kChoose{
    "choose(a, choices: ArraySequence | Vector, out=None, mode: IndexMode='raise')",
    choose,
    {.doc = "Takes each element from the choice that `a` numbers there.",
     .returns = "a: number | bigint => any; NDArray",
     .method = true}};
const Operator kSelect{
    "select(condlist: ArraySequence, choicelist: ArraySequence, default=0)",
    select,
    {.doc = "Takes each element from the choice of the first condition that holds there."}};
const Operator kPiecewise{
    "piecewise(x: ArrayInput, condlist: ArrayInput, funclist: readonly (Callback | Scalar)[], "
    "*args: unknown)",
    {.doc = "Applies each function, or constant, to the elements at which its condition holds.",
     .returns = "NDArray",
     .script = "lib/piecewise"}};

}  // namespace
}  // namespace numlane
