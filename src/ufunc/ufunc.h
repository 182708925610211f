#pragma once

#include <span>

#include "core/promotion.h"
#include "kernels/kernel.h"
#include "registry/operator.h"
#include "ufunc/reduction_rules.h"

namespace numlane {

// NumPy's keyword arguments of a ufunc call.
struct UfuncOptions {
  std::array<const Array*, 2> out{};
  const Array* where = nullptr;
  std::optional<DType> dtype{};
  Casting casting = Casting::SameKind;
  Order order = Order::K;
};

// Where a ufunc departs from "the first loop to which all inputs cast safely".
struct UfuncRules {
  // The operations that can overflow read a whole number as a float.
  WholeNumbers wholeNumbers = WholeNumbers::ByContext;
  // May change the dtypes by which the loop is chosen, or reject them. Of a weak scalar's value, it
  // may ask only whether the other input's dtype holds it, because the choice is remembered.
  void (*adjustTypes)(std::span<DType> types, Arrays inputs) = nullptr;
  const char* aliases = "";
  // For kernels that reject some values of x2. Before anything is written to `out`, this rejects
  // them too, and may return a replacement for x2 that is harmless where the mask is false.
  std::optional<Array> (*validateX2)(const Array& x2, DType dtype, const UfuncOptions&) = nullptr;
  ReductionRules reduction{};
};

// An elementwise function: a table of typed loops. A constant of this type registers itself. It
// has up to three inputs, and its name may start with a namespace: "special.betainc".
class Ufunc {
 public:
  Ufunc(const char* name, const char* doc, std::span<const Loop> loops,
        const UfuncRules& rules = {}) noexcept;

  // These return the first output.
  Array operator()(const Array& x, const UfuncOptions& options = {}) const;
  Array operator()(const Array& x1, const Array& x2, const UfuncOptions& options = {}) const;

  // Returns the first output, and leaves any second in `second`.
  Array apply(Arrays inputs, const UfuncOptions& options,
              std::optional<Array>* second = nullptr) const;

  // Chooses the loop, and checks the casts into and out of it.
  [[nodiscard]] const Loop& resolve(Arrays inputs, const UfuncOptions& options) const;

  [[nodiscard]] int inputCount() const { return call_.metadata().inputCount; }
  [[nodiscard]] int outputCount() const { return call_.metadata().outputCount; }
  [[nodiscard]] const char* name() const { return name_; }
  [[nodiscard]] DTypeSet dtypes() const { return call_.metadata().dtypes; }
  [[nodiscard]] const ReductionRules& reduction() const { return rules_.reduction; }
  [[nodiscard]] std::span<const Loop> loops() const { return loops_; }
  [[nodiscard]] const UfuncRules& rules() const { return rules_; }

 private:
  [[nodiscard]] const Loop& search(Arrays inputs, const UfuncOptions& options) const;

  // The last choice that depended on nothing but the inputs' dtypes and kinds of literal.
  mutable std::uint64_t lastKinds_ = ~std::uint64_t{0};
  mutable const Loop* lastLoop_ = nullptr;
  const char* name_;
  std::span<const Loop> loops_;
  UfuncRules rules_;
  Operator call_;
};

// The ufunc of one output that `op` calls, or null.
const Ufunc* findUfunc(const Operator& op);

// Throws unless `out` is null or has the shape of a result.
void requireOutShape(const Array* out, const Dims& shape);

// Runs a loop that has been chosen, as a ufunc call does. Returns the first output.
Array applyLoop(const Loop& loop, Arrays inputs, const UfuncOptions& options,
                std::optional<Array>* second = nullptr);

// Registers a new ufunc's `reduce`, `at` and so on.
void declareMethods(const Ufunc& ufunc);

// Calls a ufunc on `inputs`, with `out` and the other keywords that follow them in `arguments`.
Value callWithKeywords(const Operator& op, Arguments& arguments, Arrays inputs);

// The keywords of a call, from the default of `out` to the end of the signature.
#define NUMLANE_UFUNC_KEYWORDS                                                                \
  "=None, *, where: ArrayInput=True, casting: Casting='same_kind', order: Order='K', dtype: " \
  "DTypeInput=None)"

// Reads a `where` argument: null for plain true, and otherwise an array to be taken as bool.
const Array* readMask(const Argument& where);

}  // namespace numlane
