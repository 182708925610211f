#include "ufunc/reduce.h"

#include <cmath>
#include <cstring>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/bytes.h"
#include "kernels/cast.h"

namespace numlane {
namespace {

// A placeholder for type resolution, which reads only the dtype and the literal kind.
Array makePlaceholder(DType dtype, bool isWholeList = false) {
  Array array({}, dtype, 0);
  if (isWholeList) array.literal = Literal::WholeList;
  return array;
}

const Loop& resolveReduction(const Ufunc& ufunc, const Array& accumulator, const Array& item,
                             std::optional<DType> dtype) {
  const Loop& loop =
      ufunc.resolve({{&accumulator, &item}}, {.dtype = dtype, .casting = Casting::Unsafe});
  if (loop.types[0] != loop.resultType()) {
    fail(ErrorKind::Type, "the result dtype must equal the input dtype, but input {} gives {}",
         loop.types[0], loop.resultType());
  }
  return loop;
}

void fillAccumulators(const Array& accumulators, double value) {
  if (accumulators.isSpec()) return;
  alignas(16) std::byte item[2 * kPaddingBytes];
  std::memset(item, 0, 16);
  if (value != 0) {
    // Through an integer, so that -1 sets every bit of an unsigned dtype.
    const bool isWhole = std::isfinite(value);
    const std::int64_t bits =
        isWhole ? static_cast<std::int64_t>(value) : std::bit_cast<std::int64_t>(value);
    std::memcpy(item + 16, &bits, sizeof bits);
    castItems(item, accumulators.dtype(), item + 16, isWhole ? DType::Int64 : DType::Float64, 1);
  }
  fillItems(accumulators.mutableData(), item, accumulators.itemSize(),
            static_cast<std::size_t>(accumulators.size()));
}

// Initializes the accumulators from the first element along `axes`, and reduces the others.
void reduceFromFirst(const Reduction& reduction, const ReduceKernels& kernels,
                     const Array& accumulators, const Array& array, AxisSet axes, int axis = 0) {
  if (axis == array.ndim()) return copyInto(reduction.withAllAxes(accumulators), array);
  if (!hasAxis(axes, axis))
    return reduceFromFirst(reduction, kernels, accumulators, array, axes, axis + 1);
  reduceFromFirst(reduction, kernels, accumulators, sliceAxis(array, axis, {0, 1}), axes, axis + 1);
  reduction.reduce(kernels, accumulators, sliceAxis(array, axis, {1, array.shape(axis) - 1}));
}

// Kernels that ignore NaN leave their identity, an infinity, in the accumulator of an all-NaN
// slice.
template <class T>
void restoreNans(const Reduction& reduction, const ReduceKernels& kernels,
                 const Array& accumulators, const Array& array) {
  using Bits = Element<getDTypeOfWidth(sizeof(T))>;
  const std::span bits(accumulators.data<Bits>(), static_cast<std::size_t>(accumulators.size()));
  if (std::ranges::find(bits, static_cast<Bits>(kernels.identity)) == bits.end()) return;
  const Array counts = reduction.allocateAccumulators(dtypeOf<Bits>(), false);
  fillAccumulators(counts, 0);
  reduction.reduce(getNonNanCountKernels(dtypeOf<T>()), counts, array);
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (counts.data<Bits>()[i] == 0) accumulators.mutableData<T>()[i] = NAN;
  }
}

Array readInitial(const Array& initial, DType dtype) {
  if (initial.ndim() != 0) {
    const bool isListForInteger = initial.literal != Literal::None && isInteger(dtype);
    fail(isListForInteger ? ErrorKind::Type : ErrorKind::Value,
         "initial must be a scalar, but has shape {}", initial.shape());
  }
  return copyAs(initial, dtype);
}

void checkWithoutIdentity(const Ufunc& ufunc, const Reduction& reduction,
                          const ReduceOptions& options) {
  if (options.where != nullptr)
    fail(ErrorKind::Value, "initial is required with where, because {} has no identity here",
         ufunc.name());
  if (reduction.count() == 0) {
    fail(ErrorKind::Value,
         "initial is required to reduce an axis of length 0, because {} has no identity here",
         ufunc.name());
  }
}

// NumPy rounds float16 at each step, except along a row. An extreme is exact either way.
DType getWorkingDType(const ReductionRules& rules, const Reduction& reduction, DType dtype) {
  if (dtype != DType::Float16) return dtype;
  const bool isExtreme = rules.findKernels != nullptr && !rules.identity;
  return isExtreme || (rules.roundsHalfOnce && reduction.reducesFastestAxis()) ? DType::Float32
                                                                               : dtype;
}

Array runReduction(const Ufunc& ufunc, const Array& array, AxisSet axes, const Reduction& reduction,
                   DType dtype, const Array* initial, const ReduceOptions& options) {
  const ReductionRules& rules = ufunc.reduction();
  const ReduceKernels kernels = findReduceKernels(ufunc, array, dtype);
  const bool hasIdentity = rules.identity && !options.skipsIdentity;
  if (initial == nullptr && !hasIdentity) checkWithoutIdentity(ufunc, reduction, options);
  Array accumulators = reduction.allocateAccumulators(dtype, options.keepdims);
  if (accumulators.isSpec() || accumulators.size() == 0) return accumulators;

  const bool ignoresNan = rules.skipsNan && isFloat(dtype);
  if (ignoresNan && initial != nullptr && std::isnan(firstAs<double>(*initial))) initial = nullptr;
  if (initial != nullptr) {
    copyInto(accumulators, *initial);
  } else if (hasIdentity) {
    fillAccumulators(accumulators, *rules.identity);
  } else if (kernels.regroups() && kernels.merge != nullptr) {
    kernels.fillIdentity(accumulators.mutableData(), static_cast<std::size_t>(accumulators.size()));
  } else {
    reduceFromFirst(reduction, kernels, accumulators, array, axes);
    return accumulators;
  }
  reduction.reduce(kernels, accumulators, array);
  if (ignoresNan && initial == nullptr) {
    if (dtype == DType::Float32) restoreNans<float>(reduction, kernels, accumulators, array);
    else restoreNans<double>(reduction, kernels, accumulators, array);
  }
  return accumulators;
}

[[gnu::noinline]] Array reduceWithOptions(const Ufunc& ufunc, const Array& array, AxisSet axes,
                                          DType dtype, const ReduceOptions& options) {
  std::optional<Array> mask;
  if (options.where != nullptr) {
    mask = convert(*options.where, DType::Bool);
    if (!broadcastsTo(mask->shape(), array.shape())) {
      fail(ErrorKind::Value, "where must broadcast to shape {}, but has shape {}", array.shape(),
           mask->shape());
    }
  }
  const Reduction reduction(array, axes, mask ? &*mask : nullptr);
  requireOutShape(options.out, reduction.resultShape(options.keepdims));
  std::optional<Array> initial;
  if (options.initial != nullptr) initial = readInitial(*options.initial, dtype);
  const DType working = getWorkingDType(ufunc.reduction(), reduction, dtype);
  const Array accumulators =
      runReduction(ufunc, working == dtype ? array : convert(array, dtype), axes, reduction,
                   working, initial ? &*initial : nullptr, options);
  return copyToOutput(convert(accumulators, dtype), options.out);
}

}  // namespace

AxisSet resolveReducedAxes(const Array& array, const ReduceOptions& options) {
  if (!options.axes) return static_cast<AxisSet>((std::uint64_t{1} << array.ndim()) - 1);
  const Dims& requestedAxes = *options.axes;
  if (options.axisIsScalar) {
    if (array.ndim() == 0 && (requestedAxes[0] == 0 || requestedAxes[0] == -1)) return 0;
    return 1U << normalizeAxis(requestedAxes[0], array.ndim());
  }
  AxisSet axes = 0;
  for (const std::int64_t axis : normalizeAxes(requestedAxes, array.ndim())) axes |= 1U << axis;
  return axes;
}

Array copyToOutput(const Array& result, const Array* out) {
  if (out == nullptr) return result;
  requireOutShape(out, result.shape());
  copyInto(*out, result);
  return *out;
}

DType resolveReductionDType(const Ufunc& ufunc, const Array& array, const ReduceOptions& options) {
  const ReductionRules& rules = ufunc.reduction();
  if (options.dtype) {
    const Array accumulator = makePlaceholder(*options.dtype);
    return resolveReduction(ufunc, accumulator, accumulator, options.dtype).resultType();
  }
  if (rules.logical) return DType::Bool;
  const DType operandDType = array.dtype();
  if (options.out == nullptr) {
    if (rules.widens && !isInexact(operandDType))
      return isUnsigned(operandDType) ? DType::UInt64 : DType::Int64;
    // Ufuncs with specialized reduction kernels have a loop for every dtype.
    if (rules.findKernels != nullptr) return operandDType;
  }
  const Array item = makePlaceholder(operandDType, isWhole(array));
  return resolveReduction(ufunc,
                          options.out == nullptr ? item : makePlaceholder(options.out->dtype()),
                          item, std::nullopt)
      .resultType();
}

const Loop& resolveReductionLoop(const Ufunc& ufunc, const Array& array, DType resultDType) {
  // The second input has the accumulator's dtype too, except in ldexp.
  const bool isMixed = ufunc.loops()[0].types[0] != ufunc.loops()[0].types[1];
  return resolveReduction(ufunc, makePlaceholder(resultDType),
                          makePlaceholder(isMixed ? array.dtype() : resultDType), resultDType);
}

ReduceKernels findReduceKernels(const Ufunc& ufunc, const Array& array, DType resultDType) {
  const ReductionRules& rules = ufunc.reduction();
  if (rules.findKernels != nullptr) {
    if (const ReduceKernels* specialized = rules.findKernels(array.dtype(), resultDType))
      return *specialized;
  }
  const bool regroups = rules.reorderable && !isInexact(resultDType);
  return makeLoopReduceKernels(
      resolveReductionLoop(ufunc, array, resultDType),
      regroups ? ReduceKernels::Grouping::Any : ReduceKernels::Grouping::Sequential);
}

Array reduce(const Ufunc& ufunc, const Array& array, const ReduceOptions& options) {
  const AxisSet axes = resolveReducedAxes(array, options);
  const DType dtype = resolveReductionDType(ufunc, array, options);
  if (!ufunc.reduction().reorderable && std::popcount(axes) > 1) {
    fail(ErrorKind::Value,
         "{} is not reorderable, so axis must specify at most one axis, but specifies {}",
         ufunc.name(), std::popcount(axes));
  }
  if (options.where != nullptr || options.out != nullptr || options.initial != nullptr ||
      dtype == DType::Float16) {
    return reduceWithOptions(ufunc, array, axes, dtype, options);
  }
  return runReduction(ufunc, array, axes, Reduction(array, axes), dtype, nullptr, options);
}

Array sumTerms(const ReduceKernels& kernels, const Array& array, const ReduceOptions& options,
               const Array* centers) {
  const Reduction reduction(array, resolveReducedAxes(array, options));
  Array accumulators = reduction.allocateAccumulators(kernels.accumulator, options.keepdims);
  fillAccumulators(accumulators, 0);
  reduction.reduce(kernels, accumulators, array, centers);
  return accumulators;
}

}  // namespace numlane
