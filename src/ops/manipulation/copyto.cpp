// Writes into an existing array.
#include "ops/manipulation/copyto.h"

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "ufunc/ufunc.h"

namespace numlane {

void requireStorable(const Array& source, DType dtype, Casting casting, const char* name) {
  if (source.dtype() == dtype) return;
  const DType sourceDType = dtypePreferringIntegers(source);
  const bool adoptsDType = isWeak(source) && getCategory(sourceDType) <= getCategory(dtype);
  if (!adoptsDType && !canCast(source.dtype(), dtype, casting))
    requireCast(sourceDType, dtype, casting, name);
  // Fractions get this far only under the rule 'unsafe', which casts them as it does arrays.
  if (isInteger(sourceDType)) requireFit(source, dtype);
}

namespace {

void copyto(const Argument& dst, const Array& src, Casting casting, const Argument& where) {
  const Array* mask = readMask(where);
  const Array& target = dst.destination();
  requireStorable(src, target.dtype(), casting, "src");
  if (mask == nullptr)
    return src.ndim() == 0 ? fillWithFirst(target, src) : assign(target, src.view());
  Array source = src.view();
  while (source.ndim() > target.ndim() && source.shape(0) == 1) source = pickAxis(source, 0, 0);
  selectInto(target, broadcastTo(*mask, target.shape()), broadcastTo(source, target.shape()),
             target);
}

void fill(Destination self, const Array& value) {
  if (value.ndim() != 0)
    fail(ErrorKind::Value, "value must be a scalar, but has shape {}", value.shape());
  requireFit(value, self.array.dtype());
  fillWithFirst(self.array, value);
}

const Operator kCopyto{
    "copyto(dst: ArrayOutput, src, casting='same_kind', where=True)",
    copyto,
    {.doc = "Copies values into an array, broadcasting them, and only where a mask is true.",
     .isPure = true,
     .fusesOperands = true}};
const Operator kFill{
    "NDArray.fill(self, value: Scalar | NDArray)",
    fill,
    {.doc = "Sets every element to a value.", .role = Role::Method, .isPure = true}};

}  // namespace
}  // namespace numlane
