#include <algorithm>

#include "core/views.h"
#include "iter/iterate.h"
#include "ops/creation/linspace.h"
#include "ops/reduction/reductions.h"
#include "packages/statistics/quantile.h"
#include "registry/operator.h"
#include "ufunc/loops/rounding.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

enum class Mode : std::uint8_t {
  Constant,
  Empty,
  Edge,
  LinearRamp,
  Maximum,
  Minimum,
  Mean,
  Median,
  Reflect,
  Symmetric,
  Wrap
};

struct ModeName {
  std::string_view name;
  std::string_view keyword;  // the only keyword that the mode accepts
};

constexpr std::array<ModeName, 11> kModes{{{"constant", "constant_values"},
                                           {"empty", ""},
                                           {"edge", ""},
                                           {"linear_ramp", "end_values"},
                                           {"maximum", "stat_length"},
                                           {"minimum", "stat_length"},
                                           {"mean", "stat_length"},
                                           {"median", "stat_length"},
                                           {"reflect", "reflect_type"},
                                           {"symmetric", "reflect_type"},
                                           {"wrap", ""}}};

// A value for each side of each axis, from one value, one pair, or a pair for each axis.
class PerSideValues {
 public:
  PerSideValues(const Array& given, int ndim)
      : table_(broadcastTo(given.size() == 1  ? reshape(given, {})
                           : isOnePair(given) ? flatten(given)
                                              : given,
                           {ndim, 2})) {
    // NumPy turns only a full table into Python scalars, which must fit the dtype.
    if (given.size() > 2 || given.shape() == Dims{2, 1})
      literal_ =
          isInteger(given.dtype()) || isWhole(given) ? Literal::WholeScalar : Literal::Scalar;
  }

  [[nodiscard]] Array at(int axis, int side) const {
    Array value = table_.viewWithoutAxes();
    value.advance(axis * table_.stride(0) + side * table_.stride(1));
    if (table_.dtype() == DType::Float64) value.literal = literal_;
    return value;
  }

  [[nodiscard]] std::int64_t getLength(int axis, int side) const {
    const auto length = firstAs<double>(at(axis, side));
    if (!(length >= 0 && length <= 0x1p53))
      fail(ErrorKind::Value, "pad_width and stat_length must be from 0 to 2^53, but got {}",
           length);
    return static_cast<std::int64_t>(std::nearbyint(length));
  }

 private:
  static bool isOnePair(const Array& given) {
    return given.size() == 2 && given.ndim() < 3 && given.shape() != Dims{2, 1};
  }

  Array table_;
  Literal literal_ = Literal::None;
};

// The padded array along one axis, seen from one side: the margin comes first, then the data.
struct Side {
  Array view;
  int axis;
  bool isFlipped;
  std::int64_t margin;  // the number of elements still to fill

  [[nodiscard]] Array part(std::int64_t start, std::int64_t count, std::int64_t step = 1) const {
    return sliceAxis(view, axis, {start, count, step});
  }
  [[nodiscard]] Array edge() const { return part(margin, 1); }
  // In the order of the array itself, which is quicker to fill and decides how a sum rounds.
  [[nodiscard]] Array sliceUnflipped(std::int64_t start, std::int64_t count) const {
    return isFlipped ? part(start + count - 1, count, -1) : part(start, count);
  }
  [[nodiscard]] Array border() const { return sliceUnflipped(0, margin); }
};

Array computeStatistic(const Array& data, int axis, Mode mode) {
  const ReduceOptions reduceOptions{.axes = Dims{axis}, .keepdims = true};
  if (mode == Mode::Maximum) return amax(data, reduceOptions);
  if (mode == Mode::Minimum) return amin(data, reduceOptions);
  const Array average =
      mode == Mode::Mean ? mean(data, reduceOptions) : medianAlongAxis(data, axis);
  return isInteger(data.dtype()) ? rint(average) : average;
}

// Each iteration copies all complete periods written so far, so their number doubles.
void repeatOutward(std::array<Side, 2>& sides, std::int64_t length, Mode mode, bool isOdd) {
  const std::int64_t skipped = mode == Mode::Reflect ? 1 : 0;
  const std::int64_t period = length - skipped;
  while (sides[0].margin + sides[1].margin > 0) {
    const std::int64_t filledLength =
        sides[0].view.shape(sides[0].axis) - sides[0].margin - sides[1].margin;
    const std::int64_t copyableLength = (filledLength - skipped) / period * period;
    for (Side& side : sides) {
      const std::int64_t count = std::min(copyableLength, side.margin);
      if (count == 0) continue;
      const Array source = mode == Mode::Wrap
                               ? side.part(side.margin + copyableLength - count, count)
                               : side.part(side.margin + skipped + count - 1, count, -1);
      const Array target = side.part(side.margin - count, count);
      if (isOdd) copyInto(target, subtract(multiply(side.edge(), weakInteger(2)), source));
      else copyNonOverlapping(target, source);
      side.margin -= count;
    }
  }
}

void fillMargins(std::array<Side, 2>& sides, std::int64_t length, Mode mode,
                 const std::optional<PerSideValues>& option, bool isOdd) {
  const int axis = sides[0].axis;
  if (mode >= Mode::Reflect && length > 1) return repeatOutward(sides, length, mode, isOdd);
  for (int i = 0; i < 2; ++i) {
    const Side& side = sides[i];
    if (mode >= Mode::Maximum && mode <= Mode::Median) {
      const std::int64_t count = option ? std::min(option->getLength(axis, i), length) : length;
      copyInto(side.border(),
               computeStatistic(side.sliceUnflipped(side.margin, count), axis, mode));
    } else if (mode == Mode::Constant) {
      if (option) assign(side.border(), option->at(axis, i));
      else copyInto(side.border(), scalarOf(false));
    } else if (mode == Mode::LinearRamp) {
      const Array ramp =
          linspace(option ? option->at(axis, i) : scalarOf(0.0), pickAxis(side.edge(), axis, 0),
                   side.margin, false, side.view.dtype());
      copyInto(side.part(0, side.margin), moveAxis(ramp, 0, axis));
    } else {
      copyNonOverlapping(side.border(), side.edge());
    }
  }
}

// Returns the keyword that was given, if any, having checked that it belongs to the mode.
const Argument* findModeKeyword(const ModeName& mode,
                                std::initializer_list<const Argument*> keywords) {
  const Argument* result = nullptr;
  for (const Argument* keyword : keywords) {
    if (keyword->is(Value::Kind::Missing)) continue;
    if (keyword->name != mode.keyword)
      fail(ErrorKind::Value, "mode '{}' does not take {}", mode.name, keyword->name);
    if (!keyword->isAbsent()) result = keyword;
  }
  return result;
}

Array pad(const Array& array, const Argument& padWidth, std::string_view modeName,
          const Argument& statLength, const Argument& constantValues, const Argument& endValues,
          const Argument& reflectType) {
  const int ndim = array.ndim();
  const PerSideValues widths(padWidth.integerArray(), ndim);
  Dims before;
  Dims shape = array.shape();
  for (int axis = 0; axis < ndim; ++axis) {
    before.push_back(widths.getLength(axis, 0));
    shape[axis] += before[axis] + widths.getLength(axis, 1);
  }
  const auto modeEntry = std::ranges::find(kModes, modeName, &ModeName::name);
  if (modeEntry == kModes.end())
    fail(ErrorKind::Value,
         "mode must be constant, empty, edge, linear_ramp, maximum, minimum, mean, median, "
         "reflect, symmetric or wrap, but got '{}'",
         modeName);
  const auto mode = static_cast<Mode>(modeEntry - kModes.begin());
  const Argument* keyword =
      findModeKeyword(*modeEntry, {&statLength, &constantValues, &endValues, &reflectType});
  const bool isOdd = keyword == &reflectType && keyword->string() == "odd";
  std::optional<PerSideValues> option;
  if (keyword != nullptr && keyword != &reflectType) option.emplace(keyword->array(), ndim);

  Array padded = Array::empty(
      shape, array.dtype(), array.isFContiguous() && !array.isCContiguous() ? Order::F : Order::C);
  Array region = padded.view();
  for (int axis = 0; axis < ndim; ++axis)
    narrowAxis(region, axis, {before[axis], array.shape(axis)});
  // One fill of a small array costs less than one for each margin.
  const bool isZeroFilled =
      mode == Mode::Empty || (mode == Mode::Constant && !option && padded.size() < 4096);
  if (isZeroFilled) fillNew(padded, 0);
  copyInto(region, array);
  for (int axis = 0; axis < ndim && !isZeroFilled; ++axis) {
    const std::int64_t length = array.shape(axis);
    if (mode != Mode::Constant && length == 0 && shape[axis] > 0)
      fail(ErrorKind::Value, "mode '{}' cannot extend the empty axis {}", modeName, axis);
    if (mode != Mode::Constant && array.size() == 0) continue;
    region = padded.view();
    for (int later = axis + 1; later < ndim; ++later)
      narrowAxis(region, later, {before[later], array.shape(later)});
    std::array sides{Side{region, axis, false, before[axis]},
                     Side{flipAxis(region, axis), axis, true, shape[axis] - before[axis] - length}};
    fillMargins(sides, length, mode, option, isOdd);
  }
  return padded;
}

const Operator kPadByMode{
    "_pad(array, pad_width, mode='constant', stat_length?, constant_values?, end_values?, "
    "reflect_type?)",
    pad,
    {.doc = "pad, for a named mode.", .role = Role::Internal, .isPure = true}};
const Operator kPad{
    "pad(array: ArrayInput, pad_width: PadWidths, mode: PadMode | Callback='constant', *, "
    "stat_length?: ArrayInput | null, "
    "constant_values?: ArrayInput, end_values?: ArrayInput, reflect_type?: 'even' | 'odd', "
    "kwargs?: object)",
    {.doc = "Extends each axis at both ends. A function as the mode gets each line, its widths, "
            "its axis and kwargs.",
     .returns = "NDArray",
     .script = "packages/padding/pad"}};

}  // namespace
}  // namespace numlane
