#include "registry/elementwise_call.h"

#include <algorithm>

#include "core/layout.h"
#include "iter/convert.h"
#include "iter/iterate.h"

namespace numlane {

bool isFusible(const Loop& loop, Arrays inputs, const Dims& shape) {
  if (loop.operation != Operation::Power && loop.operation != Operation::Clip) return true;
  // A negative exponent must throw at the call.
  if (loop.operation == Operation::Power && isSigned(loop.types[1])) {
    const Array& exponent = *inputs[1];
    return exponent.ndim() == 0 && !exponent.isSpec() && firstAs<double>(exponent) >= 0 &&
           firstAs<double>(exponent) < 128;
  }
  return std::ranges::all_of(inputs.subspan(1), [&](const Array* input) {
    return input->ndim() == 0 || !isFloat(loop.resultType()) ||
           (input->shape() == shape && input->size() > 1 &&
            !std::ranges::contains(input->strides(), 0));
  });
}

std::optional<ElementwiseCall> makeElementwiseCall(const Loop& loop, Arrays inputs, Order order) {
  Dims shape;
  std::array<const Array*, kMaxOperands - 1> pointers{};
  for (int i = 0; i < loop.inputs; ++i) {
    pointers[i] = inputs[i];
    broadcastInto(shape, inputs[i]->shape());
    if (mustFit(*inputs[i], loop.types[i])) requireFit(*inputs[i], loop.types[i]);
  }
  if (loop.outputs != 1 || !isFusible(loop, inputs, shape)) return std::nullopt;
  const InferenceScope inference(true);
  return ElementwiseCall{loop, pointers, emptyResult(shape, loop.resultType(), inputs, order)};
}

std::array<std::byte, 16> readConstant(const Array& scalar, DType dtype) {
  std::array<std::byte, 16> item{};
  readFirst(scalar, dtype, item.data());
  return item;
}

}  // namespace numlane
