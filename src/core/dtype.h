#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace numlane {

// NumPy's order: among the dtypes to which several others cast safely, the first is their
// promotion.
enum class DType : std::uint8_t {
  Bool,
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Float16,
  Float32,
  Float64,
  Complex64,
  Complex128,
};
inline constexpr int kDTypeCount = 14;

// One bit for each dtype.
using DTypeSet = unsigned;

template <class... Members>
constexpr DTypeSet setOf(Members... dtypes) {
  return (0U | ... | (1U << static_cast<unsigned>(dtypes)));
}
constexpr bool contains(DTypeSet set, DType dtype) { return (set & setOf(dtype)) != 0; }
constexpr DType getFirstDType(DTypeSet set) { return static_cast<DType>(std::countr_zero(set)); }

inline constexpr DTypeSet kBool = setOf(DType::Bool);
inline constexpr DTypeSet kSigned = setOf(DType::Int8, DType::Int16, DType::Int32, DType::Int64);
inline constexpr DTypeSet kUnsigned = kSigned << 1U;
inline constexpr DTypeSet kIntegers = kSigned | kUnsigned;
inline constexpr DTypeSet kFloats = setOf(DType::Float16, DType::Float32, DType::Float64);
inline constexpr DTypeSet kComplexes = setOf(DType::Complex64, DType::Complex128);
inline constexpr DTypeSet kInexact = kFloats | kComplexes;
inline constexpr DTypeSet kReals = kIntegers | kFloats;
inline constexpr DTypeSet kNumbers = kIntegers | kInexact;
inline constexpr DTypeSet kAllDTypes = kBool | kNumbers;

constexpr bool isInteger(DType dtype) { return contains(kIntegers, dtype); }
constexpr bool isSigned(DType dtype) { return contains(kSigned, dtype); }
constexpr bool isUnsigned(DType dtype) { return contains(kUnsigned, dtype); }
constexpr bool isFloat(DType dtype) { return contains(kFloats, dtype); }
constexpr bool isComplex(DType dtype) { return contains(kComplexes, dtype); }
constexpr bool isInexact(DType dtype) { return contains(kInexact, dtype); }

inline constexpr std::array<std::uint8_t, kDTypeCount> kItemSizes{1, 1, 1, 2, 2, 4, 4,
                                                                  8, 8, 2, 4, 8, 8, 16};
constexpr int itemSize(DType dtype) { return kItemSizes[static_cast<std::size_t>(dtype)]; }

// The dtype of the real part.
constexpr DType getComponentDType(DType dtype) {
  if (dtype == DType::Complex64) return DType::Float32;
  return dtype == DType::Complex128 ? DType::Float64 : dtype;
}

constexpr DType toUnsigned(DType dtype) {
  return isSigned(dtype) ? static_cast<DType>(static_cast<int>(dtype) + 1) : dtype;
}

std::string_view getName(DType dtype);
std::string toText(DType dtype);

// Reads a name ("float32") or one of NumPy's codes ("f4", "<i2", "d").
DType parseDType(std::string_view text);

}  // namespace numlane
