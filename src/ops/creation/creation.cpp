#include "ops/creation/creation.h"

#include "core/layout.h"
#include "core/promotion.h"
#include "iter/convert.h"
#include "registry/operator.h"

namespace numlane {

void fillWith(const Array& target, const Array& value) {
  const bool checksRange = isWeak(value) && isInteger(dtypePreferringIntegers(value));
  if (value.ndim() == 0) {
    if (checksRange) requireFit(value, target.dtype());
    return fillWithFirst(target, value);
  }
  // Casting first leaves a plain copy.
  assign(target, convert(value.view(), target.dtype()));
}

namespace {

Array empty(const Dims& shape, std::optional<DType> dtype, Order order) {
  return Array::empty(shape, dtype.value_or(DType::Float64), requireCOrF(order));
}

Array full(const Dims& shape, const Array& value, std::optional<DType> dtype, Order order) {
  Array result = empty(shape, dtype ? *dtype : resultType({{&value}}), order);
  fillWith(result, value);
  return result;
}

template <int kValue>
Array makeConstant(const Dims& shape, std::optional<DType> dtype, Order order) {
  return filled(shape, dtype.value_or(DType::Float64), kValue, requireCOrF(order));
}

Array makeEmptyLike(const Array& a, std::optional<DType> dtype, Order order,
                    const std::optional<Dims>& shape) {
  return emptyLike(a, dtype.value_or(a.dtype()), order, shape ? *shape : a.shape());
}

template <int kValue>
Array makeConstantLike(const Array& a, std::optional<DType> dtype, Order order,
                       const std::optional<Dims>& shape) {
  Array result = makeEmptyLike(a, dtype, order, shape);
  fillNew(result, kValue);
  return result;
}

Array fullLike(const Array& a, const Array& value, std::optional<DType> dtype, Order order,
               const std::optional<Dims>& shape) {
  Array result = makeEmptyLike(a, dtype, order, shape);
  fillWith(result, value);
  return result;
}

Array spec(const Dims& shape, std::optional<DType> dtype) {
  const InferenceScope inference(true);
  return empty(shape, dtype, Order::C);
}

const Operator kEmpty{"empty(shape, dtype=None, order='C')",
                      empty,
                      {.doc = "A new array whose elements are not set."}};
const Operator kZeros{"zeros(shape, dtype=None, order='C')",
                      makeConstant<0>,
                      {.doc = "A new array of zeros.", .isPure = true}};
const Operator kOnes{"ones(shape, dtype=None, order='C')",
                     makeConstant<1>,
                     {.doc = "A new array of ones.", .isPure = true}};
const Operator kFull{"full(shape, fill_value, dtype=None, order='C')",
                     full,
                     {.doc = "A new array filled with a value.", .isPure = true}};
const Operator kEmptyLike{
    "empty_like(prototype, dtype=None, order='K', *, shape=None)",
    makeEmptyLike,
    {.doc = "A new array with the shape and dtype of another, whose elements are not set."}};
const Operator kZerosLike{
    "zeros_like(a, dtype=None, order='K', *, shape=None)",
    makeConstantLike<0>,
    {.doc = "A new array of zeros with the shape and dtype of another.", .isPure = true}};
const Operator kOnesLike{
    "ones_like(a, dtype=None, order='K', *, shape=None)",
    makeConstantLike<1>,
    {.doc = "A new array of ones with the shape and dtype of another.", .isPure = true}};
const Operator kFullLike{
    "full_like(a, fill_value, dtype=None, order='K', *, shape=None)",
    fullLike,
    {.doc = "A new array with the shape and dtype of another, filled with a value.",
     .isPure = true}};
const Operator kSpec{"spec(shape, dtype=None)",
                     spec,
                     {.doc = "An array with a shape and a dtype but no data. Functions given one "
                             "run their checks and return specs."}};

}  // namespace
}  // namespace numlane
