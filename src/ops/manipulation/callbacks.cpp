// Functions that take a callback or an iterable. js/src/lib implements them.
#include "registry/operator.h"

namespace numlane {
namespace {

const Operator kFromfunction{
    "fromfunction(function: Callback, shape: Integers, *, dtype: DTypeInput=None)",
    {.doc = "Calls a function once, with an array of coordinates for each axis of a shape.",
     .returns = "NDArray",
     .script = "lib/fromfunction"}};
const Operator kFromiter{"fromiter(iter: Iterable<Scalar>, dtype: DTypeInput, count: Integer=-1)",
                         {.doc = "A 1-d array of the values of an iterable, or of its first few.",
                          .returns = "NDArray",
                          .script = "lib/fromiter"}};
const Operator kApplyAlongAxis{
    "apply_along_axis(func1d: Callback, axis: Integer, arr: ArrayInput, *args: unknown)",
    {.doc =
         "Calls a function on each 1-d slice along an axis, and puts its results in their place.",
     .returns = "NDArray",
     .script = "lib/apply-along-axis"}};
const Operator kApplyOverAxes{
    "apply_over_axes(func: Callback, a: ArrayInput, axes: Integers)",
    {.doc = "Applies func(array, axis) for each axis in turn, keeping the number of dimensions.",
     .returns = "NDArray",
     .script = "lib/apply-over-axes"}};

}  // namespace
}  // namespace numlane
