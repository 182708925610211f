#pragma once

#include "packages/random/bits.h"

// Each uses the bits exactly as NumPy's Generator does, so that the streams agree. The parameters
// have been checked.
namespace numlane::random {

double drawNormal(Pcg64& bits);
void fillNormal(Pcg64& bits, std::span<double> out);
void fillNormal(Pcg64& bits, std::span<float> out);
double drawExponential(Pcg64& bits);
double drawGamma(Pcg64& bits, double shape);
double drawBeta(Pcg64& bits, double a, double b);

std::int64_t drawPoisson(Pcg64& bits, double mean);
std::int64_t drawBinomial(Pcg64& bits, std::int64_t n, double p);
std::int64_t drawGeometric(Pcg64& bits, double p);

}  // namespace numlane::random
