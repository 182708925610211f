#include "fusion/codegen/step_form.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace numlane {
namespace {

using enum Operation;

constexpr DTypeSet kWithLanes = kAllDTypes & ~setOf(DType::Float16);

// The input dtypes in which an operation has a short form.
DTypeSet getSupportedDTypes(Operation operation) {
  switch (operation) {
    case Other: return 0;
    case Cast:
    case Select:
    case Positive:
    case Conjugate:
    case Add:
    case Subtract:
    case Multiply:
    case Square:
    case Power:
    case Negative:
    case Rint: return kWithLanes;
    case Divide:
    case Reciprocal:
    case IsNan:
    case IsFinite: return kWithLanes & kFloats;
    default: return kWithLanes & ~kComplexes;
  }
}

bool hasShortCast(DType from, DType to) {
  if (to == DType::Bool) return !isComplex(from);
  if (to == DType::UInt64) return !isInexact(from);
  if (getComponentDType(to) == DType::Float32) return toUnsigned(from) != DType::UInt64;
  return to != DType::Float16;
}

// NaN if the stream is not a real constant. A negative integer reads as a large one.
double readConstant(const Schedule::Stream& stream) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  if (stream.constant == nullptr) return kNan;
  const auto readAs = [&]<class T>() {
    std::array<T, 2> parts;
    std::memcpy(parts.data(), stream.constant, sizeof parts);
    return isComplex(stream.dtype) && parts[1] != 0 ? kNan : parts[0];
  };
  if (getComponentDType(stream.dtype) == DType::Float64) return readAs.operator()<double>();
  if (getComponentDType(stream.dtype) == DType::Float32) return readAs.operator()<float>();
  std::uint64_t bits = 0;
  std::memcpy(&bits, stream.constant, sizeof bits);
  return static_cast<double>(bits & ~std::uint64_t{0} >> (64 - 8 * itemSize(stream.dtype)));
}

// Follows the kernels that choose a formula by the value of a broadcast input.
void specializeForConstants(StepForm& form, const Schedule& schedule) {
  const auto readInput = [&](int i) { return readConstant(schedule.streams[form.streams[i]]); };
  const bool hasFloats = isFloat(form.inputDType);
  switch (form.operation) {
    case Power: {
      const double exponent = readInput(1);
      if (isComplex(form.inputDType) && exponent != 2) form.operation = Other;
      else if (exponent == 2 || exponent == 3 || exponent == 4)
        form.exponent = static_cast<std::uint8_t>(exponent);
      else form.operation = exponent == 0.5 ? Sqrt : exponent == -1 ? Reciprocal : Other;
      return;
    }
    case LeftShift:
    case RightShift:
      if (!(readInput(1) < 8 * itemSize(form.inputDType))) form.operation = Other;
      return;
    case Minimum:
    case Maximum: {
      const double limit = readInput(1);
      form.hasPlainConstants = !std::isnan(limit) && (limit != 0 || !std::signbit(limit));
      return;
    }
    case Clip:
      form.hasPlainConstants = !std::isunordered(readInput(1), readInput(2));
      if (hasFloats && !form.hasPlainConstants && form.isBroadcast(1) && form.isBroadcast(2))
        form.operation = Other;
      return;
    default: return;
  }
}

}  // namespace

StepForm describeStep(const Schedule& schedule, const Schedule::Step& step) {
  const Loop& loop = step.loop;
  StepForm form{};
  form.inputDType = loop.types[loop.inputs - 1];
  form.outputDType = loop.resultType();
  form.inputCount = loop.inputs;
  form.isResult = schedule.streams[step.getOutput()].isResult;
  for (int i = 0; i <= loop.inputs; ++i) {
    form.streams[i] = static_cast<std::uint16_t>(step.streams[i]);
    if (schedule.streams[step.streams[i]].isBroadcast) form.broadcastMask |= 1U << i;
  }
  if (contains(getSupportedDTypes(loop.operation), form.inputDType) &&
      (loop.operation == Select || loop.types[0] == form.inputDType) &&
      (loop.operation != Cast || hasShortCast(form.inputDType, form.outputDType)))
    form.operation = loop.operation;
  specializeForConstants(form, schedule);
  return form;
}

}  // namespace numlane
