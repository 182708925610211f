// Reversals, quarter turns and rolls.
#include "ops/manipulation/flip.h"
#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "registry/integers.h"
#include "registry/operator.h"

namespace numlane {
namespace {

Value flip(const Array& m, const std::optional<Dims>& axis) {
  Array view = m.view();
  if (axis) {
    for (const std::int64_t flippedAxis : normalizeAxes(*axis, m.ndim()))
      flipInPlace(view, static_cast<int>(flippedAxis));
  } else {
    for (int flippedAxis = 0; flippedAxis < m.ndim(); ++flippedAxis) flipInPlace(view, flippedAxis);
  }
  return scalarIfZeroDim(view);
}

template <int kAxis>
Array flipAlong(const Array& m) {
  if (m.ndim() <= kAxis)
    fail(ErrorKind::Value, "m must have at least {} dimensions, but has shape {}", kAxis + 1,
         m.shape());
  return flipAxis(m, kAxis);
}

Array rot90(const Array& m, const BigInteger& k, const std::optional<Dims>& requestedAxes) {
  Dims axes = requestedAxes.value_or(Dims{0, 1});
  bool isValid = axes.size() == 2;
  for (std::int64_t& axis : axes) {
    if (axis < 0) axis += m.ndim();
    isValid = isValid && axis >= 0 && axis < m.ndim();
  }
  if (!isValid || axes[0] == axes[1]) {
    fail(ErrorKind::Value,
         "axes must be two different axes of m, which has {} dimensions, but got {}", m.ndim(),
         requestedAxes.value_or(Dims{0, 1}));
  }
  const auto first = static_cast<int>(axes[0]);
  const auto second = static_cast<int>(axes[1]);
  const std::int64_t turns = k.modulo(4);
  Array view = turns % 2 == 0 ? m.view() : swapAxes(m, first, second);
  if (turns == 1 || turns == 2) flipInPlace(view, first);
  if (turns >= 2) flipInPlace(view, second);
  return view;
}

// Each shifted axis from `axis` on splits the copy in two. The views are left as they were.
void copyRolled(Array& target, Array& source, const Dims& shifts, int axis) {
  while (axis < shifts.size() && shifts[axis] == 0) ++axis;
  if (axis == shifts.size()) return copyInto(target, source);
  const std::int64_t length = source.shape(axis);
  const auto copySegment = [&](std::int64_t to, std::int64_t from, std::int64_t count) {
    const auto adjustView = [&](Array& view, std::int64_t offset, std::int64_t newLength) {
      view.advance(offset * view.stride(axis));
      view.setAxis(axis, newLength, view.stride(axis));
    };
    adjustView(target, to, count);
    adjustView(source, from, count);
    copyRolled(target, source, shifts, axis + 1);
    adjustView(target, -to, length);
    adjustView(source, -from, length);
  };
  copySegment(0, length - shifts[axis], shifts[axis]);
  copySegment(shifts[axis], 0, length - shifts[axis]);
}

Array rollAlong(const Array& a, const std::vector<BigInteger>& shift, const Dims& axes) {
  Dims count{std::ssize(shift)};
  broadcastInto(count, {axes.size()});
  Dims shifts = Dims::filled(a.ndim(), 0);
  for (int i = 0; i < count[0]; ++i) {
    const int axis = normalizeAxis(axes[axes.size() == 1 ? 0 : i], a.ndim());
    const std::int64_t length = std::max<std::int64_t>(a.shape(axis), 1);
    shifts[axis] = (shifts[axis] + shift[shift.size() == 1 ? 0 : i].modulo(length)) % length;
  }
  return rollAxes(a, shifts);
}

Array roll(const Array& a, const std::vector<BigInteger>& shift, const std::optional<Dims>& axis) {
  if (axis) return rollAlong(a, shift, *axis);
  return a.ndim() == 1 ? rollAlong(a, shift, {0})
                       : reshape(rollAlong(flatten(a), shift, {0}), a.shape());
}

const Operator kFlip{
    "flip(m, axis=None)", flip, {.doc = "A view with the order reversed along some axes, or all."}};
const Operator kFlipud{
    "flipud(m)", flipAlong<0>, {.doc = "A view with the rows in reverse order."}};
const Operator kFliplr{
    "fliplr(m)", flipAlong<1>, {.doc = "A view with the columns in reverse order."}};
const Operator kRot90{"rot90(m, k=1, axes?)",
                      rot90,
                      {.doc = "A view turned by k quarter turns from the first of two axes towards "
                              "the second, by default 0 and 1."}};
const Operator kRoll{"roll(a, shift, axis=None)",
                     roll,
                     {.doc = "A copy with the elements shifted along some axes; those that leave "
                             "one end enter at the other.",
                      .isPure = true}};

}  // namespace

Array rollAxes(const Array& a, const Dims& shifts) {
  Array result = emptyLike(a, a.dtype());
  Array source = a.view();
  if (!result.isSpec() && result.size() != 0) copyRolled(result, source, shifts, 0);
  return result;
}

}  // namespace numlane
