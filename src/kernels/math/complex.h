#pragma once

#include <complex>

// Elementary functions of one complex number, with the branch cuts and special values of C99.
namespace numlane::math {

using Complex = std::complex<double>;

Complex complexSqrt(Complex z);
Complex complexExp(Complex z);
Complex complexExp2(Complex z);
Complex complexExpm1(Complex z);
Complex complexLog(Complex z);
Complex complexLog2(Complex z);
Complex complexLog10(Complex z);
Complex complexLog1p(Complex z);
Complex complexSin(Complex z);
Complex complexCos(Complex z);
Complex complexTan(Complex z);
Complex complexSinh(Complex z);
Complex complexCosh(Complex z);
Complex complexTanh(Complex z);
Complex complexAsin(Complex z);
Complex complexAcos(Complex z);
Complex complexAtan(Complex z);
Complex complexAsinh(Complex z);
Complex complexAcosh(Complex z);
Complex complexAtanh(Complex z);

}  // namespace numlane::math
