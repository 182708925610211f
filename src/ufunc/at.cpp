#include "ufunc/at.h"

#include "core/promotion.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "kernels/cast.h"
#include "ufunc/loops/arithmetic.h"

namespace numlane {
namespace {

// The elements to change, in order, and the second operand of each.
struct Updates {
  std::byte* origin;
  std::span<const Offset> offsets;
  const std::byte* operands;
  std::size_t operandStep;
};

// The offset of every selected element, in the C order of the selection's shape.
Array computeSelectedOffsets(const Selection& selection) {
  Array indexOffsets = selection.offsets();
  const Array& subspace = selection.subspace;
  if (subspace.ndim() == 0) return contiguous(indexOffsets);
  Array subspaceOffsets = computeElementOffsets(subspace);
  for (int i = 0; i < indexOffsets.ndim(); ++i)
    subspaceOffsets = insertAxis(subspaceOffsets, selection.position);
  for (int i = selection.position; i < subspace.ndim(); ++i)
    indexOffsets = insertAxis(indexOffsets, indexOffsets.ndim());
  Array offsets = Array::empty(selection.shape(), kOffsetDType);
  iterate(makeAddOffsetsLoop(), {{&indexOffsets, &subspaceOffsets, &offsets}});
  return offsets;
}

template <class T>
void addEach(Updates updates) {
  for (const Offset offset : updates.offsets) {
    *reinterpret_cast<T*>(updates.origin + offset) += *reinterpret_cast<const T*>(updates.operands);
    updates.operands += updates.operandStep;
  }
}

void applyEach(const Loop& loop, DType targetDType, Updates updates) {
  alignas(16) std::byte item[2 * kPaddingBytes] = {};
  alignas(16) std::byte result[2 * kPaddingBytes] = {};
  KernelArgs args{{item}, 1, 0, &loop};
  args.data[loop.inputs] = result;
  for (const Offset offset : updates.offsets) {
    castItems(item, loop.types[0], updates.origin + offset, targetDType, 1);
    if (loop.inputs == 2) args.data[1] = const_cast<std::byte*>(updates.operands);
    loop.kernel(args);
    castItems(updates.origin + offset, targetDType, result, loop.resultType(), 1);
    updates.operands += updates.operandStep;
  }
}

// As in NumPy, a scalar operand is not weak here: values outside the target's range wrap.
Array makeOperandStrong(const Array& operand, DType targetDType) {
  return isWhole(operand) && !isInexact(targetDType) ? copyAs(operand, DType::Int64)
                                                     : operand.view();
}

constexpr DTypeSet kDirectAddDTypes = kUnsigned | setOf(DType::Float32, DType::Float64);

// True if adding in the target's own dtype gives what the loop and a cast would.
bool canAddDirectly(const Loop& loop, DType targetDType, const Array& operand) {
  if (!contains(kDirectAddDTypes, toUnsigned(targetDType))) return false;
  if (loop.resultType() == targetDType || (isInteger(targetDType) && isInteger(loop.resultType())))
    return true;
  if (targetDType != DType::Float32 || operand.size() != 1 || isComplex(operand.dtype()))
    return false;
  return firstAs<double>(operand) == firstAs<float>(operand);
}

}  // namespace

void applyAt(const Ufunc& ufunc, const Selection& selection, const Array* operand) {
  const Array target = selection.subspace.view();
  const DType targetDType = target.dtype();
  const Array second =
      operand != nullptr ? makeOperandStrong(*operand, targetDType) : scalarOf(false);
  const std::array inputs{&target, &second};
  const Loop& loop =
      ufunc.resolve({inputs.data(), static_cast<std::size_t>(ufunc.inputCount())}, {});
  const Dims shape = selection.shape();
  const Array broadcastOperand = broadcastTo(second, shape);
  if (InferenceScope::active()) return;
  const Array offsets = computeSelectedOffsets(selection);
  if (offsets.size() == 0) return;

  const bool isDirect = &ufunc == &add && canAddDirectly(loop, targetDType, second);
  const DType operandDType = isDirect ? targetDType : loop.types[loop.inputs - 1];
  const Array& source = second.size() == 1 ? second : broadcastOperand;
  // Operands that share the target's memory are read before any of it changes.
  const bool isShared = !source.isSpec() && source.buffer()->distanceTo(*target.buffer());
  const Array operands =
      isShared ? copyAs(source, operandDType, Order::C) : convert(source, operandDType, Order::C);
  // An integer loop may throw, as power does for a negative exponent, so run it before writing.
  if (!isDirect && operand != nullptr && isInteger(loop.resultType()))
    ufunc(gather(selection), broadcastOperand);

  const auto apply = [&](const Updates& updates) {
    if (!isDirect) return applyEach(loop, targetDType, updates);
    withDType<kDirectAddDTypes>(toUnsigned(targetDType),
                                [&]<DType kDType>() { addEach<Element<kDType>>(updates); });
  };
  const std::span allOffsets(offsets.data<Offset>(), static_cast<std::size_t>(offsets.size()));
  const std::byte* next = operands.data();
  const auto step = static_cast<std::size_t>(operands.size() == 1 ? 0 : operands.itemSize());
  Buffer& buffer = *target.buffer();
  if (buffer.end() - buffer.first() > kMaxElements ||
      !buffer.prefersRandomAccess(2 * offsets.size()))
    return apply({target.mutableData(), allOffsets, next, step});
  alignas(16) std::byte item[2 * kPaddingBytes] = {};
  const Offset origin = 0;
  for (const Offset offset : allOffsets) {
    buffer.read(target.offset() + offset, target.itemSize(), item);
    apply({item, {&origin, 1}, std::exchange(next, next + step), 0});
    buffer.write(target.offset() + offset, target.itemSize(), item);
  }
}

}  // namespace numlane
