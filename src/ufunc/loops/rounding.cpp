#include "ufunc/loops/rounding.h"

#include "ufunc/loops/table.h"

namespace numlane {
namespace {

struct Floor {
  template <class V>
  V operator()(V x) const {
    return hn::Floor(x);
  }
};

struct Ceil {
  template <class V>
  V operator()(V x) const {
    return hn::Ceil(x);
  }
};

struct Trunc {
  template <class V>
  V operator()(V x) const {
    return hn::Trunc(x);
  }
};

struct Rint {
  template <class V>
  V operator()(V x) const {
    return hn::Round(x);
  }
};

template <class Op, Operation kOperation>
constexpr auto kRoundingLoops = withOperation(
    kOperation, join(unchangedRows<kBool | kIntegers>(), vectorRows<Op, 1, kFloats>()));
constexpr auto kRintLoops = withOperation(Operation::Rint, vectorRows<Rint, 1, kInexact>());

}  // namespace

const Ufunc floor{"floor", "Rounds each element down to a whole number.",
                  kRoundingLoops<Floor, Operation::Floor>};
const Ufunc ceil{"ceil", "Rounds each element up to a whole number.",
                 kRoundingLoops<Ceil, Operation::Ceil>};
const Ufunc trunc{"trunc", "Rounds each element toward zero.",
                  kRoundingLoops<Trunc, Operation::Trunc>};
const Ufunc rint{"rint", "Rounds to the nearest whole number, and halves to the even one.",
                 kRintLoops};

}  // namespace numlane
