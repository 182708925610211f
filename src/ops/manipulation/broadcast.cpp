// Views in which elements appear more than once.
#include "core/views.h"
#include "registry/lists.h"
#include "registry/operator.h"

namespace numlane {
namespace {

Value broadcastArrays(std::vector<Array> args) {
  makeScalarsStrong(args);
  Dims shape;
  for (const Array& array : args) broadcastInto(shape, array.shape());
  std::vector<Value> views;
  for (const Array& array : args)
    views.push_back(array.shape() == shape ? makeOperandRef(array)
                                           : Value(broadcastTo(array, shape)));
  return views;
}

Dims broadcastShapes(const Argument& args) {
  Dims shape;
  for (Value& item : args.value.items) {
    const Dims other = Argument{item, "a shape"}.dims();
    for (const std::int64_t length : other) checkShape({length});
    broadcastInto(shape, other);
  }
  return shape;
}

Array slidingWindowView(const Array& x, const Dims& window, const std::optional<Dims>& axis,
                        bool writeable) {
  Dims axes;
  const int count = axis ? axis->size() : x.ndim();
  for (int i = 0; i < count; ++i) axes.push_back(axis ? normalizeAxis((*axis)[i], x.ndim()) : i);
  if (window.size() != count)
    fail(ErrorKind::Value, "window_shape {} must have one length for each of {} axes", window,
         count);
  Array view = x.view();
  for (int i = 0; i < count; ++i) {
    const auto windowAxis = static_cast<int>(axes[i]);
    if (window[i] < 0 || window[i] > view.shape(windowAxis)) {
      fail(ErrorKind::Value, "window_shape along axis {} must be from 0 to {}, but got {}",
           windowAxis, view.shape(windowAxis), window[i]);
    }
    view.setAxis(windowAxis, view.shape(windowAxis) - window[i] + 1, x.stride(windowAxis));
    view.appendAxis(window[i], x.stride(windowAxis));
  }
  checkShape(view.shape());
  if (!writeable) view.makeReadOnly();
  return view;
}

const Operator kBroadcastArrays{
    "broadcast_arrays(*args: ArrayInput)",
    broadcastArrays,
    {.doc = "Views of the inputs with one common shape; those that it stretches are read-only.",
     .returns = "NDArray[]"}};
const Operator kBroadcastShapes{"broadcast_shapes(*args: Integers)",
                                broadcastShapes,
                                {.doc = "The shape to which these shapes broadcast."}};
const Operator kSlidingWindowView{
    "lib.stride_tricks.sliding_window_view(x, window_shape, axis=None, *, writeable=False)",
    slidingWindowView,
    {.doc = "A view of every window of a given shape, with the windows' axes last."}};

}  // namespace
}  // namespace numlane
