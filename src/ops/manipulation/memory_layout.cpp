// Memory layout queries.
#include <algorithm>
#include <numeric>

#include "core/layout.h"
#include "core/views.h"
#include "iter/convert.h"
#include "iter/iterate.h"
#include "registry/operator.h"

namespace numlane {
namespace {

// Any multiple of `step` from 0 to `maxMultiple` times it.
struct Term {
  std::int64_t step;
  std::int64_t maxMultiple;
};

// Two arrays share a byte if an offset from the start of one and an offset from the end of the
// other can sum to the distance between those addresses. That is a bounded Diophantine equation.
class OverlapSearch {
 public:
  OverlapSearch(const Array& a, const Array& b, std::int64_t work) : remainingWork_(work) {
    std::vector<Term> terms{{1, a.itemSize() + b.itemSize() - 2}};
    for (const Array* array : {&a, &b}) {
      for (int axis = 0; axis < array->ndim(); ++axis) {
        const Term term{std::abs(array->stride(axis)), array->shape(axis) - 1};
        if (term.step == 0 || term.maxMultiple == 0) continue;
        terms.insert(std::ranges::upper_bound(terms, term.step, {}, &Term::step), term);
      }
    }
    for (const Term& term : terms) add(term);
  }

  // nullopt if the work limit was exceeded.
  std::optional<bool> isReachable(std::int64_t distance) {
    const bool found = search(levels_.size(), distance);
    return found || remainingWork_ >= 0 ? std::optional(found) : std::nullopt;
  }

 private:
  struct Level {
    Term term;
    // Of the smaller terms together:
    std::int64_t maxSum;
    std::int64_t divisor;
  };

  void add(Term term) {
    if (levels_.empty()) return levels_.push_back({term, 0, 0});
    Level& last = levels_.back();
    const std::int64_t ratio = term.step / last.term.step;
    // If the last term fills the gaps between multiples of this one, the two merge.
    if (term.step % last.term.step == 0 && ratio <= last.term.maxMultiple + 1)
      last.term.maxMultiple += ratio * term.maxMultiple;
    else
      levels_.push_back({term, last.maxSum + last.term.step * last.term.maxMultiple,
                         std::gcd(last.divisor, last.term.step)});
  }

  bool search(std::size_t count, std::int64_t distance) {
    if (count == 0) return distance == 0;
    const auto& [term, maxSum, divisor] = levels_[count - 1];
    if (distance % std::gcd(divisor, term.step) != 0) return false;
    std::int64_t multiple = std::min(term.maxMultiple, distance / term.step);
    for (; multiple >= 0 && distance - multiple * term.step <= maxSum && --remainingWork_ >= 0;
         --multiple) {
      if (search(count - 1, distance - multiple * term.step)) return true;
    }
    return false;
  }

  std::vector<Level> levels_;
  std::int64_t remainingWork_;
};

std::optional<bool> solveOverlap(const Array& a, const Array& b, std::int64_t maxWork) {
  constexpr std::int64_t kMaxWork = std::int64_t{1} << 28;  // some seconds
  if (maxWork < -2) fail(ErrorKind::Value, "max_work must be at least -1, but got {}", maxWork);
  if (!mayOverlap(a, b)) return false;
  if (maxWork == 0) return std::nullopt;
  const std::int64_t distance =
      *a.buffer()->distanceTo(*b.buffer()) + b.extent().end - 1 - a.extent().first;
  return OverlapSearch(a, b, maxWork < 0 ? kMaxWork : std::min(maxWork, kMaxWork))
      .isReachable(distance);
}

bool sharesMemory(const Array& a, const Array& b, std::optional<std::int64_t> maxWork) {
  const std::optional<bool> result = solveOverlap(a, b, maxWork.value_or(-1));
  if (!result && maxWork != 0)
    fail(ErrorKind::Value, "the overlap search exceeded the work limit for max_work = {}",
         maxWork.value_or(-1));
  return result.value_or(true);
}

bool mayShareMemory(const Array& a, const Array& b, std::optional<std::int64_t> maxWork) {
  return solveOverlap(a, b, maxWork.value_or(0)).value_or(true);
}

// The bytes of each real number, along one more axis.
Array viewAsBytes(const Array& array) {
  Array bytes = array.view();
  bytes.reinterpretAs(DType::UInt8);
  const int width = itemSize(getComponentDType(array.dtype()));
  if (isComplex(array.dtype())) bytes.appendAxis(2, width);
  bytes.appendAxis(width, 1);
  checkShape(bytes.shape());
  return bytes;
}

Value byteswap(const Array& self, bool inplace) {
  if (inplace) self.requireWriteable();
  const Array result = inplace ? self : emptyLike(self, self.dtype(), Order::A);
  const Array bytes = viewAsBytes(self);
  copyInto(viewAsBytes(result), sliceAxis(bytes, bytes.ndim() - 1,
                                          {bytes.shape().back() - 1, bytes.shape().back(), -1}));
  return makeOperandRef(result);
}

const Operator kSharesMemory{"shares_memory(a, b, max_work=-1)",
                             sharesMemory,
                             {.doc = "Whether two arrays have a byte in common."}};
const Operator kMayShareMemory{"may_share_memory(a, b, max_work=0)",
                               mayShareMemory,
                               {.doc = "Whether the spans of memory of two arrays overlap."}};
const Operator kByteswap{"NDArray.byteswap(self, inplace=False)",
                         byteswap,
                         {.doc = "The elements with their bytes reversed.",
                          .role = Role::Method,
                          .mayWriteFirstArgument = true}};
const Operator kIsInOrder{
    "_is_in_order(a, order)",
    isInOrder,
    {.doc = "Whether the array is contiguous in that order.", .role = Role::Internal}};

}  // namespace
}  // namespace numlane
