#include "core/casting.h"

#include "core/error.h"

namespace numlane {
namespace {

constexpr std::array<std::string_view, 5> kCastingNames{"no", "equiv", "safe", "same_kind",
                                                        "unsafe"};

}  // namespace

Casting parseCasting(std::string_view text) {
  for (std::size_t i = 0; i < kCastingNames.size(); ++i) {
    if (kCastingNames[i] == text) return static_cast<Casting>(i);
  }
  fail(ErrorKind::Value,
       "casting must be 'no', 'equiv', 'safe', 'same_kind' or 'unsafe', but got '{}'", text);
}

std::string toText(Casting casting) {
  return std::string(kCastingNames[static_cast<std::size_t>(casting)]);
}

bool canCast(DType from, DType to, Casting casting) {
  switch (casting) {
    case Casting::Unsafe: return true;
    case Casting::SameKind:
      return getCategory(from) <= getCategory(to) && !(isSigned(from) && isUnsigned(to));
    case Casting::Safe: return contains(safeTargets(from), to);
    default: return from == to;
  }
}

void requireCast(DType from, DType to, Casting casting, const char* what) {
  if (canCast(from, to, casting)) return;
  const bool showsHint = from == DType::Float64 && isInteger(to);
  fail(ErrorKind::Type, "cannot cast {} from {} to {} under the rule '{}'{}{}", what, from, to,
       casting, showsHint ? "; " : "", showsHint ? kFloatResultHint : "");
}

}  // namespace numlane
