#pragma once

#include "ufunc/reduce.h"

// How the reductions are declared. They share parameters, in different orders, and most calls give
// few of them; so one reader takes those that were given, by name.
namespace numlane {

// Reads the arguments from position `first`, leaving the defaults in place of those not given.
void readReduceOptions(const Operator& op, Arguments& arguments, std::size_t first,
                       VarianceOptions& options);

// `out` itself if it was given, and otherwise a scalar or an array.
Value wrapReductionResult(const Array& result, const ReduceOptions& options);

using Reducer = Array (*)(const Array&, const ReduceOptions&);
using VarianceReducer = Array (*)(const Array&, const VarianceOptions&);

// An Operator whose first parameter is the array, and whose others are options.
struct ReductionOperator : Operator {
  ReductionOperator(const char* name, const char* parameters, Reducer function,
                    const OperatorMetadata& metadata) noexcept;
  ReductionOperator(const char* name, const char* parameters, VarianceReducer function,
                    const OperatorMetadata& metadata) noexcept;
};

// The TypeScript result: a scalar for a whole array.
#define NUMLANE_WHOLE_GIVES(type) \
  "-axis, -out, -keepdims => " type "; -axis, -out, keepdims: false => " type "; NDArray"

inline constexpr const char* kGivesNumber = NUMLANE_WHOLE_GIVES("number");

inline constexpr const char* kSumParameters =
    "(a: ArrayInput, axis: Integers=None, dtype: DTypeInput=None, out: ArrayOutput=None, "
    "keepdims: boolean=False, initial?: ArrayInput | null, where: ArrayInput=True)";
inline constexpr const char* kExtremeParameters =
    "(a: ArrayInput, axis: Integers=None, out: ArrayOutput=None, keepdims: boolean=False, "
    "initial?: ArrayInput | null, where: ArrayInput=True)";

}  // namespace numlane
