#include "ops/indexing/where.h"

#include "core/layout.h"
#include "core/promotion.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/select.h"
#include "ops/indexing/nonzero.h"
#include "registry/operator.h"

namespace numlane {

Array where(const Array& condition, const Array& x, const Array& y) {
  const DType dtype = resultType({{&x, &y}});
  if (isWeak(x) && x.dtype() != dtype) return where(condition, copyAs(x, dtype), y);
  if (isWeak(y) && y.dtype() != dtype) return where(condition, x, copyAs(y, dtype));
  const Loop loop = getSelectLoop(dtype);
  if (isTrivialLoop(loop, {{&condition, &x, &y}}))
    return runTrivialLoop(loop, {{&condition, &x, &y}});
  Dims shape = condition.shape();
  broadcastInto(shape, x.shape());
  broadcastInto(shape, y.shape());
  Array result = emptyResult(shape, dtype, {{&condition, &x, &y}});
  selectInto(result, condition, x, y);
  return result;
}

namespace {

Value whereOrNonzero(const Array& condition, const Argument& x, const Argument& y) {
  const bool lacksX = x.is(Value::Kind::Missing);
  if (lacksX != y.is(Value::Kind::Missing))
    fail(ErrorKind::Value, "x and y must both be given or both omitted, but {} is missing",
         lacksX ? "x" : "y");
  if (lacksX) return nonzero(condition);
  return where(condition, x.array(), y.array());
}

std::optional<ElementwiseCall> planWhere(const Operator& op, Arguments& arguments) {
  if (!arguments.isGiven(1) || !arguments.isGiven(2)) return std::nullopt;
  std::array<const Array*, 3> inputs{};
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = &arguments.get(op, i).array();
  return makeElementwiseCall(getSelectLoop(resultType({{inputs[1], inputs[2]}})), inputs);
}

const Operator kWhere{"where(condition, x?, y?)",
                      whereOrNonzero,
                      {.doc = "Takes elements from x where the condition holds and from y "
                              "elsewhere; with no x and y, it is nonzero.",
                       .returns = "-x, -y => NDArray[]; NDArray",
                       .isPure = true,
                       .planElementwise = planWhere}};

}  // namespace
}  // namespace numlane
