#pragma once

#include <array>
#include <bit>

#include "core/element.h"
#include "kernels/cast.h"
#include "kernels/simd.h"
#include "ufunc/ufunc.h"

// Builders of loop tables. Rows must be in dtype order, as the first that fits is chosen.
namespace numlane {

// One row for each dtype of the set, from `make.template operator()<dtype>()`.
template <DTypeSet kSet, class Make>
consteval auto rows(Make make) {
  std::array<Loop, std::popcount(kSet)> table{};
  std::size_t row = 0;
  forEachDType<kSet>([&]<DType kDType>() { table[row++] = make.template operator()<kDType>(); });
  return table;
}

template <std::size_t... kSizes>
consteval auto join(const std::array<Loop, kSizes>&... parts) {
  std::array<Loop, (kSizes + ...)> table{};
  auto next = table.begin();
  ((next = std::ranges::copy(parts, next).out), ...);
  return table;
}

template <std::size_t kSize>
consteval auto withOperation(Operation operation, std::array<Loop, kSize> table) {
  for (Loop& loop : table) loop.operation = operation;
  return table;
}

// A row whose inputs all have one dtype. For float16, `kernel` is the one for float32.
consteval Loop row(Kernel kernel, std::uint8_t inputs, DType input, DType output) {
  Loop loop{kernel, inputs, 1, {input, input, input}};
  loop.types[inputs] = output;
  if (input == DType::Float16) loop.inner = std::exchange(loop.kernel, throughFloat32);
  return loop;
}

consteval Loop withSecondOutput(Loop loop, DType dtype) {
  loop.types[loop.inputs + loop.outputs++] = dtype;
  return loop;
}

template <class Op>
concept IgnoresSign = Op::kIgnoresSign;

// The type that Op computes a dtype in. Where Op sets `kIgnoresSign`, integers share by width.
template <class Op, DType kDType>
using LaneOf = Element<kDType == DType::Float16 ? DType::Float32
                       : IgnoresSign<Op>        ? toUnsigned(kDType)
                                                : kDType>;

// T... -> T, on vectors. A complex dtype is handled part by part.
template <class Op, int kInputs, DTypeSet kSet>
consteval auto vectorRows() {
  return rows<kSet>([]<DType kDType>() consteval {
    using T = LaneOf<Op, getComponentDType(kDType)>;
    constexpr Kernel kKernel = [] {
      if constexpr (kInputs == 1) return mapKernel<Op, T, T>;
      else if constexpr (kInputs == 2) return mapKernel<Op, T, T, T>;
      else return mapKernel<Op, T, T, T, T>;
    }();
    if constexpr (isComplex(kDType))
      return row(componentwiseKernel<kKernel>, kInputs, kDType, kDType);
    else return row(kKernel, kInputs, kDType, kDType);
  });
}

// T... -> bool, on vectors.
template <class Op, int kInputs, DTypeSet kSet>
consteval auto predicateRows() {
  return rows<kSet>([]<DType kDType>() consteval {
    using T = LaneOf<Op, kDType>;
    if constexpr (kInputs == 1) return row(predicateKernel<Op, T>, 1, kDType, DType::Bool);
    else return row(predicateKernel<Op, T, T>, 2, kDType, DType::Bool);
  });
}

template <class Op, DType kDType, class... In>
consteval Loop scalarRow() {
  using Result = std::invoke_result_t<Op, In...>;
  const DType output = (std::is_same_v<Result, In> && ...) ? kDType : dtypeOf<Result>();
  return row(scalarKernel<Op, Result, In...>, sizeof...(In), kDType, output);
}

// T... -> whatever Op returns for them, one item at a time.
template <class Op, int kInputs, DTypeSet kSet>
consteval auto scalarRows() {
  return rows<kSet>([]<DType kDType>() consteval {
    using T = LaneOf<Op, kDType>;
    if constexpr (kInputs == 1) return scalarRow<Op, kDType, T>();
    else return scalarRow<Op, kDType, T, T>();
  });
}

inline void unchangedKernel(const KernelArgs& args) {
  getCastLoop(args.loop->types[0], args.loop->types[0]).kernel(args);
}

// T -> T, for dtypes whose values the function leaves as they are.
template <DTypeSet kSet>
consteval auto unchangedRows() {
  return rows<kSet>(
      []<DType kDType>() consteval { return Loop{unchangedKernel, 1, 1, {kDType, kDType}}; });
}

// An `adjustTypes` for functions that would otherwise take booleans as int8.
inline void rejectBooleans(std::span<DType> types, Arrays /*inputs*/) {
  if (types.front() == DType::Bool && types.back() == DType::Bool)
    fail(ErrorKind::Type, "{} must be numeric, but got bool; convert with astype",
         types.size() == 1 ? "x" : "x1 or x2");
}

}  // namespace numlane
