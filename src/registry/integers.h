#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "registry/argument.h"

// Integers from arguments that JS may hold as floats or as bigints.
namespace numlane {

// A float array or list as int64, for use as indices, counts or lengths; any other is returned as
// it is. An element that is not whole is an error of `kind`. The values are read even during
// inference.
Array convertWholeFloats(const Array& array, std::string_view name,
                         ErrorKind kind = ErrorKind::Type);

// An integer of any size, for the counts whose last digits matter however large they are.
struct BigInteger {
  // The remainder from 0 to `modulus - 1`, as Python's `%`. `modulus` is under 2**62.
  [[nodiscard]] std::int64_t modulo(std::int64_t modulus) const;

  bool isNegative = false;
  std::string bits;  // of the magnitude, as '0' and '1' from the highest 1; empty for zero
};

BigInteger readBigInteger(const Argument& argument);
// One integer or a 1-d sequence of them.
std::vector<BigInteger> readBigIntegers(const Argument& argument);

NUMLANE_READER(BigInteger, "Integer", readBigInteger(argument));
NUMLANE_READER(std::vector<BigInteger>, "Integers", readBigIntegers(argument));

}  // namespace numlane
