#include "registry/lists.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"

namespace numlane {
namespace {

// Gathers the arrays at the tips of a list in C order, and returns the shape that they make.
Dims collectLeaves(const Argument& argument, std::vector<const Array*>& leaves, bool nullIsNan) {
  if (nullIsNan && argument.is(Value::Kind::None)) argument.value = Value(double{NAN});
  if (!argument.is(Value::Kind::List)) return leaves.emplace_back(&argument.array())->shape();
  std::optional<Dims> shape;
  for (Value& item : argument.value.items) {
    const Dims itemShape = collectLeaves({item, argument.name}, leaves, nullIsNan);
    if (!shape) shape.emplace(itemShape);
    if (itemShape != *shape) {
      fail(ErrorKind::Value, "{} is ragged: it has items of shape {} and of shape {}",
           argument.name, *shape, itemShape);
    }
  }
  Dims whole = shape.value_or(Dims());
  whole.insert(0, static_cast<std::int64_t>(argument.value.items.size()));
  return whole;
}

bool containsBoolean(const Value& value) {
  return value.kind == Value::Kind::Bool || (value.array && value.array->dtype() == DType::Bool) ||
         std::ranges::any_of(value.items, containsBoolean);
}

DType commonDType(Arrays leaves) {
  // tolist() gives int64 as a mix of numbers and bigints, which must read back exactly.
  DTypeSet bigints = 0;
  for (const Array* leaf : leaves) {
    if (leaf->literal != Literal::None) bigints |= setOf(leaf->dtype()) & kIntegers;
  }
  DTypeSet candidates = kAllDTypes;
  for (const Array* leaf : leaves) {
    DType dtype = leaf->dtype();
    const bool isIntegerLiteral =
        leaf->literal != Literal::None && isInteger(dtypePreferringIntegers(*leaf));
    if (isIntegerLiteral && (bigints != 0 || !isWhole(*leaf))) {
      dtype = contains(bigints, DType::UInt64) ? DType::UInt64 : DType::Int64;
    }
    candidates &= safeTargets(dtype);
  }
  return leaves.empty() ? DType::Float64 : getFirstDType(candidates);
}

}  // namespace

void classifyLiteral(Array& array) {
  const bool whole =
      array.dtype() == DType::Float64 &&
      std::ranges::all_of(std::span(array.data<double>(), static_cast<std::size_t>(array.size())),
                          isSafeInteger);
  if (array.ndim() == 0) array.literal = whole ? Literal::WholeScalar : Literal::Scalar;
  else array.literal = whole ? Literal::WholeList : Literal::List;
}

Array numberLiteral(double number) {
  Array array = scalarOf(number);
  array.literal = isSafeInteger(number) ? Literal::WholeScalar : Literal::Scalar;
  return array;
}

void replaceNullsBesideNumbers(std::span<Value> items) {
  if (std::ranges::find(items, Value::Kind::Number, &Value::kind) == items.end()) return;
  for (Value& item : items) {
    if (item.kind == Value::Kind::None) item = Value(double{NAN});
  }
}

Array stackList(const Argument& list, std::optional<DType> dtype) {
  std::vector<const Array*> leaves;
  // NaN is true, so a null in a mask stays an error.
  const bool nullIsNan = dtype ? isInexact(*dtype) : !containsBoolean(list.value);
  const Dims shape = collectLeaves(list, leaves, nullIsNan);
  const InferenceScope inference(std::ranges::any_of(leaves, &Array::isSpec));
  Array result = Array::empty(shape, dtype ? *dtype : commonDType(leaves));
  const Array flat = flatten(result);
  std::int64_t filled = 0;
  for (const Array* leaf : leaves) {
    assign(reshape(sliceAxis(flat, 0, {filled, leaf->size()}), leaf->shape()), *leaf);
    filled += leaf->size();
  }
  if (std::ranges::none_of(leaves,
                           [](const Array* leaf) { return leaf->literal == Literal::None; })) {
    classifyLiteral(result);
  }
  return result;
}

void convertWholeLists(std::span<Array> parts) {
  if (std::ranges::none_of(parts, [](const Array& part) { return isInteger(part.dtype()); }))
    return;
  const InferenceScope keepsValues(false);
  for (Array& part : parts) {
    if (part.literal != Literal::WholeList || part.size() == 0) continue;
    part = copyAs(part, DType::Int64);
    part.literal = Literal::List;
  }
}

void makeScalarsStrong(std::span<Array> operands) {
  if (std::ranges::none_of(operands, isWeak)) return;
  const bool exact = std::ranges::any_of(operands, makesWholeNumbersIntegers);
  for (Array& operand : operands) {
    if (!isWeak(operand)) continue;
    if (exact && isWhole(operand))
      operand = scalarOf(static_cast<std::int64_t>(*operand.data<double>()));
    operand.literal = isWhole(operand) ? Literal::WholeList : Literal::List;
  }
}

}  // namespace numlane
