#pragma once

#include <optional>

#include "core/array.h"

namespace numlane {

struct LeastSquares {
  Array x;
  Array residuals;
  std::int64_t rank;
  Array s;
};

LeastSquares lstsq(const Array& a, const Array& b, std::optional<double> rcond);

double getEpsilon(DType inexact);

}  // namespace numlane
