#pragma once

#include <complex>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/dtype.h"

namespace numlane {

// Storage only: arithmetic on float16 goes through float32.
struct Half {
  std::uint16_t bits;
};

// The C++ type of one element. A bool is a byte in which any non-zero value is true.
template <DType kDType>
using Element = std::tuple_element_t<
    static_cast<std::size_t>(kDType),
    std::tuple<std::uint8_t, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
               std::uint32_t, std::int64_t, std::uint64_t, Half, float, double, std::complex<float>,
               std::complex<double>>>;

template <class T, int kCandidate = 1>
consteval DType dtypeOf() {
  constexpr auto kDType = static_cast<DType>(kCandidate);
  if constexpr (std::is_same_v<T, bool>) return DType::Bool;
  else if constexpr (std::is_same_v<T, Element<kDType>>) return kDType;
  else return dtypeOf<T, kCandidate + 1>();
}

// Calls `visit.template operator()<dtype>()` for each member of the set, in order.
template <DTypeSet kSet, class Visit>
constexpr void forEachDType(Visit&& visit) {
  if constexpr (kSet != 0) {
    visit.template operator()<getFirstDType(kSet)>();
    forEachDType<(kSet & (kSet - 1))>(visit);
  }
}

// Returns `visit.template operator()<dtype>()`, for a dtype that must be in the set.
template <DTypeSet kSet, class Visit>
constexpr decltype(auto) withDType(DType dtype, Visit&& visit) {
  constexpr DTypeSet kRest = kSet & (kSet - 1);
  if constexpr (kRest != 0) {
    if (dtype != getFirstDType(kSet)) return withDType<kRest>(dtype, visit);
  }
  return visit.template operator()<getFirstDType(kSet)>();
}

// Code that only moves elements is shared by width: one dtype of each stands for the others.
inline constexpr DTypeSet kWidths = kUnsigned | setOf(DType::Complex128);

constexpr DType getDTypeOfWidth(int bytes) {
  switch (bytes) {
    case 1: return DType::UInt8;
    case 2: return DType::UInt16;
    case 4: return DType::UInt32;
    case 8: return DType::UInt64;
    default: return DType::Complex128;
  }
}

}  // namespace numlane
