#include "ufunc/resolve.h"

#include <algorithm>

#include "core/promotion.h"

namespace numlane {
namespace {

using Types = std::array<DType, kMaxOperands>;

const Loop* findFirstSafeLoop(std::span<const Loop> loops, const Types& types,
                              std::optional<DType> result) {
  const int inputs = loops[0].inputs;
  for (const Loop& loop : loops) {
    bool fits =
        !result || (loop.resultType() == *result && loop.types[loop.operands() - 1] == *result);
    for (int i = 0; fits && i < inputs; ++i) fits = contains(safeTargets(types[i]), loop.types[i]);
    if (fits) return &loop;
  }
  return nullptr;
}

bool asksForIntegers(const UfuncOptions& options) {
  if (options.dtype) return isInteger(*options.dtype);
  return options.out[0] != nullptr && isInteger(options.out[0]->dtype());
}

// A weak scalar stands for the dtype that it would promote to.
Types getPromotedTypes(Arrays inputs, WholeNumbers reading) {
  Types types{};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    types[i] = isWeak(*inputs[i]) ? resultType(inputs, reading) : strongDType(*inputs[i], reading);
  }
  return types;
}

// For mixed signatures such as ldexp(float, int), where a scalar cannot follow the other input.
Types getOwnTypes(Arrays inputs) {
  Types types{};
  for (std::size_t i = 0; i < inputs.size(); ++i) types[i] = dtypePreferringIntegers(*inputs[i]);
  return types;
}

void requireInputCast(const Array& input, DType to, Casting casting, WholeNumbers reading) {
  if (input.dtype() == to) return;
  const DType asInteger = dtypePreferringIntegers(input);
  if (isWeak(input) && getCategory(asInteger) <= getCategory(to)) return;
  if (reading == WholeNumbers::AsIntegers && canCast(asInteger, to, casting)) return;
  requireCast(input.dtype(), to, casting, "an input");
}

unsigned getKind(const Array& input) {
  return static_cast<unsigned>(input.dtype()) << 4U | static_cast<unsigned>(input.literal);
}

bool overflowsBeside(const Array& scalar, const Array& other) {
  return isWeak(scalar) && isInteger(other.dtype()) && isInteger(dtypePreferringIntegers(scalar)) &&
         !fits(scalar, other.dtype());
}

[[noreturn]] void throwUnsupportedTypes(Arrays inputs, std::optional<DType> result) {
  std::string given = toText(inputs[0]->dtype());
  for (const Array* input : inputs.subspan(1))
    given.append(" and ").append(getName(input->dtype()));
  if (result) given.append(" with the result dtype ").append(getName(*result));
  const bool hasFloat64Array = std::ranges::any_of(inputs, [](const Array* input) {
    return input->dtype() == DType::Float64 && input->literal == Literal::None;
  });
  fail(ErrorKind::Type, "is not defined for {}; {}", given,
       hasFloat64Array ? kFloatResultHint : "np.ops() lists the dtypes that it accepts");
}

}  // namespace

const Loop& Ufunc::resolve(Arrays inputs, const UfuncOptions& options) const {
  if (options.dtype || options.casting != Casting::SameKind) return search(inputs, options);
  const Array& first = *inputs.front();
  const Array& last = *inputs.back();
  std::uint64_t kinds = 0;
  for (const Array* input : inputs) kinds = kinds << 8U | getKind(*input);
  for (const Array* out : options.out)
    kinds = kinds << 4U | (out == nullptr ? 15U : static_cast<unsigned>(out->dtype()));
  if (rules_.adjustTypes != nullptr && inputs.size() > 2) return search(inputs, options);
  if (rules_.adjustTypes != nullptr && (isWeak(first) || isWeak(last))) {
    if (isWeak(first) && isWeak(last)) return search(inputs, options);
    if (overflowsBeside(first, last) || overflowsBeside(last, first))
      kinds |= std::uint64_t{1} << 32U;
  }
  if (kinds != lastKinds_) {
    lastLoop_ = &search(inputs, options);
    lastKinds_ = kinds;
  }
  return *lastLoop_;
}

const Loop& Ufunc::search(Arrays inputs, const UfuncOptions& options) const {
  return chooseLoop(loops_, rules_, inputs, options);
}

[[gnu::noinline]] const Loop& chooseLoop(std::span<const Loop> loops, const UfuncRules& rules,
                                         Arrays inputs, const UfuncOptions& options) {
  const auto find = [&](Types types) {
    if (rules.adjustTypes != nullptr && (!options.dtype || *options.dtype == DType::Bool)) {
      rules.adjustTypes({types.data(), inputs.size()}, inputs);
    }
    return findFirstSafeLoop(loops, types, options.dtype);
  };
  WholeNumbers reading = asksForIntegers(options) ? WholeNumbers::AsIntegers : rules.wholeNumbers;
  const Loop* loop = find(getPromotedTypes(inputs, reading));
  if (loop == nullptr) {
    reading = WholeNumbers::AsIntegers;
    loop = find(getPromotedTypes(inputs, reading));
  }
  if (loop == nullptr) loop = find(getOwnTypes(inputs));
  if (loop == nullptr && options.dtype) {
    // Bool casts to every loop, so this finds the one with that result.
    loop = findFirstSafeLoop(loops, Types{}, options.dtype);
    // NumPy forces inputs only into a loop that takes them all as one dtype.
    if (loop != nullptr && loop->types[0] != loop->types[loop->inputs - 1]) loop = nullptr;
  }
  if (loop == nullptr) throwUnsupportedTypes(inputs, options.dtype);

  // The logical functions take the truth of any input, whatever the caller's rule.
  const bool takesTruths = rules.adjustTypes != nullptr && loop->types[0] == DType::Bool;
  if (!takesTruths && (options.dtype || options.casting < Casting::Safe)) {
    for (int i = 0; i < loop->inputs; ++i)
      requireInputCast(*inputs[i], loop->types[i], options.casting, reading);
  }
  for (int i = 0; i < loop->outputs; ++i) {
    if (options.out[i] == nullptr) continue;
    requireCast(loop->types[loop->inputs + i], options.out[i]->dtype(), options.casting,
                "the result into out");
  }
  return *loop;
}

}  // namespace numlane
