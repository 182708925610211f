// The methods of a Generator that draw single numbers. js/src/packages/random has the class.
#include <cmath>

#include "core/promotion.h"
#include "iter/iterate.h"
#include "packages/random/samplers.h"
#include "packages/random/state.h"
#include "registry/integers.h"
#include "ufunc/reduce.h"

namespace numlane::random {
namespace {

using Out = std::optional<Destination>;

Array createState(const Array& entropy) {
  Array words = Array::empty({sizeof(Pcg64) / 8}, DType::UInt64);
  *words.mutableData<Pcg64>() =
      Pcg64::fromEntropy(getElements<std::uint32_t>(copyAs(entropy, DType::UInt32)));
  return words;
}

// Calls `fill(items)` with floats or doubles.
template <class Fill>
Value fillFloats(const Size& size, DType dtype, const Out& out, Fill fill) {
  constexpr DTypeSet kSupportedDTypes = setOf(DType::Float32, DType::Float64);
  if (!contains(kSupportedDTypes, dtype))
    fail(ErrorKind::Type, "dtype must be float32 or float64, but got {}", dtype);
  if (out) {
    if (!out->array.isCContiguous() && !out->array.isFContiguous())
      fail(ErrorKind::Value, "out must be contiguous, but has strides {}", out->array.strides());
    if (out->array.dtype() != dtype)
      fail(ErrorKind::Type, "out must have dtype {}, but has {}", dtype, out->array.dtype());
    if (size) requireOutShape(&out->array, *size);
  }
  const Array draws = out ? out->array : Array::empty(size.value_or(Dims()), dtype);
  withDType<kSupportedDTypes>(dtype,
                              [&]<DType kDType>() { fill(getElements<Element<kDType>>(draws)); });
  return out ? makeOperandRef(draws) : makeResult(draws, size);
}

Value randomFloats(State self, const Size& size, DType dtype, Out out) {
  return fillFloats(size, dtype, out, [&]<class T>(std::span<T> items) {
    Pcg64 bits = self.bits;
    for (T& item : items) item = bits.uniform<T>();
    self.bits = bits;
  });
}

Value standardNormal(State self, const Size& size, DType dtype, Out out) {
  return fillFloats(size, dtype, out, [&](auto items) { fillNormal(self.bits, items); });
}

template <bool kExponentiates>
Value normal(State self, const Array& givenMean, const Array& givenScale, const Size& size) {
  const Array mean = readParameter(givenMean, Constraint::Any, kExponentiates ? "mean" : "loc");
  const Array scale =
      readParameter(givenScale, Constraint::NotNegative, kExponentiates ? "sigma" : "scale");
  Dims shape = mean.shape();
  broadcastInto(shape, scale.shape());
  const Array draws = Array::empty(getOutputShape(size, shape), DType::Float64);
  const BroadcastParameter means(mean, draws.shape());
  const BroadcastParameter scales(scale, draws.shape());
  const double* m = means.at(0);
  const double* s = scales.at(0);
  fillNormal(self.bits, getElements<double>(draws));
  for (double& item : getElements<double>(draws)) {
    item = kExponentiates ? std::exp(*m + *s * item) : *m + *s * item;
    m += means.step();
    s += scales.step();
  }
  return makeResult(draws, size);
}

// These share one loop for each type of result.
using Continuous = double (*)(Pcg64&, double, double);
using Discrete = std::int64_t (*)(Pcg64&, double, double);

Value exponential(State self, const Array& givenScale, const Size& size) {
  const Array scale = readParameter(givenScale, Constraint::NotNegative, "scale");
  return drawEach<Pcg64, Continuous>(
      self.bits, size, scale, scale,
      [](Pcg64& bits, double a, double) { return a * drawExponential(bits); });
}

Value gamma(State self, const Array& shape, const Array& scale, const Size& size) {
  return drawEach<Pcg64, Continuous>(
      self.bits, size, readParameter(shape, Constraint::NotNegative, "shape"),
      readParameter(scale, Constraint::NotNegative, "scale"),
      [](Pcg64& bits, double a, double b) { return b * drawGamma(bits, a); });
}

Value beta(State self, const Array& a, const Array& b, const Size& size) {
  return drawEach<Pcg64, Continuous>(self.bits, size, readParameter(a, Constraint::Positive, "a"),
                                     readParameter(b, Constraint::Positive, "b"), drawBeta);
}

Value chisquare(State self, const Array& givenDf, const Size& size) {
  const Array df = readParameter(givenDf, Constraint::Positive, "df");
  return drawEach<Pcg64, Continuous>(self.bits, size, df, df, [](Pcg64& bits, double a, double) {
    return 2 * drawGamma(bits, a / 2);
  });
}

Value binomial(State self, const Array& n, const Array& p, const Size& size) {
  if (n.ndim() > 0)
    requireCast(convertWholeFloats(n, "n").dtype(), DType::Int64, Casting::Safe, "n");
  return drawEach<Pcg64, Discrete>(self.bits, size, readParameter(n, Constraint::Count, "n"),
                                   readParameter(p, Constraint::Probability, "p"),
                                   [](Pcg64& bits, double a, double b) {
                                     return drawBinomial(bits, static_cast<std::int64_t>(a), b);
                                   });
}

Value poisson(State self, const Array& givenMean, const Size& size) {
  const Array mean = readParameter(givenMean, Constraint::Count, "lam");
  return drawEach<Pcg64, Discrete>(self.bits, size, mean, mean, [](Pcg64& bits, double a, double) {
    return drawPoisson(bits, a);
  });
}

Value geometric(State self, const Array& givenP, const Size& size) {
  const Array p = readParameter(givenP, Constraint::PositiveProbability, "p");
  return drawEach<Pcg64, Discrete>(
      self.bits, size, p, p, [](Pcg64& bits, double a, double) { return drawGeometric(bits, a); });
}

constexpr const char* kFloatOrFloats = "-size, -out => number; NDArray";

const Operator kDefaultRng{
    "random.default_rng(seed: RandomSeed=None)",
    {.doc = "A Generator with NumPy's stream for that seed, or with fresh entropy.",
     .returns = "RandomGenerator",
     .script = "packages/random/default-rng"}};
const Operator kSeededState{
    "_seeded_state(entropy)",
    createState,
    {.doc = "The state of a PCG64, from a SeedSequence's words.", .role = Role::Internal}};
const Operator kRandom{"Generator.random(self, size=None, dtype='float64', out=None)",
                       randomFloats,
                       {.doc = "Floats from 0 up to 1.",
                        .returns = kFloatOrFloats,
                        .role = Role::Method,
                        .isPure = true,
                        .advancesState = true}};
const Operator kStandardNormal{
    "Generator.standard_normal(self, size=None, dtype='float64', out=None)",
    standardNormal,
    {.doc = "Normal draws of mean 0 and deviation 1.",
     .returns = kFloatOrFloats,
     .role = Role::Method,
     .isPure = true,
     .advancesState = true}};
const Operator kIntegers{
    "Generator.integers(self, low, high=None, size=None, dtype='int64', endpoint=False)",
    +[](State self, const Array& low, const Array* high, const Size& size, DType dtype,
        bool endpoint) { return integers(self.bits, low, high, size, dtype, endpoint); },
    {.doc = "Integers from low up to high, or from 0 up to a lone bound.",
     .returns = kDrawOrDraws,
     .role = Role::Method,
     .isPure = true,
     .advancesState = true}};
const Operator kUniform{"Generator.uniform(self, low=0, high=1, size=None)",
                        +[](State self, const Array& low, const Array& high, const Size& size) {
                          return uniform(self.bits, low, high, size);
                        },
                        {.doc = "Floats from low up to high.",
                         .returns = kDrawOrDraws,
                         .role = Role::Method,
                         .isPure = true,
                         .advancesState = true}};
const Operator kNormal{"Generator.normal(self, loc=0, scale=1, size=None)",
                       normal<false>,
                       {.doc = "Normal draws.",
                        .returns = kDrawOrDraws,
                        .role = Role::Method,
                        .isPure = true,
                        .advancesState = true}};
const Operator kLognormal{
    "Generator.lognormal(self, mean=0, sigma=1, size=None)",
    normal<true>,
    {.doc = "Draws whose logarithms are normal.", .returns = kDrawOrDraws, .role = Role::Method}};
const Operator kExponential{"Generator.exponential(self, scale=1, size=None)",
                            exponential,
                            {.doc = "Exponential draws.",
                             .returns = kDrawOrDraws,
                             .role = Role::Method,
                             .isPure = true,
                             .advancesState = true}};
const Operator kGamma{"Generator.gamma(self, shape, scale=1, size=None)",
                      gamma,
                      {.doc = "Gamma draws.", .returns = kDrawOrDraws, .role = Role::Method}};
const Operator kBeta{"Generator.beta(self, a, b, size=None)",
                     beta,
                     {.doc = "Beta draws.", .returns = kDrawOrDraws, .role = Role::Method}};
const Operator kChisquare{
    "Generator.chisquare(self, df, size=None)",
    chisquare,
    {.doc = "Chi-square draws.", .returns = kDrawOrDraws, .role = Role::Method}};
const Operator kBinomial{
    "Generator.binomial(self, n, p, size=None)",
    binomial,
    {.doc = "The successes in n trials.", .returns = kDrawOrDraws, .role = Role::Method}};
const Operator kPoisson{"Generator.poisson(self, lam=1, size=None)",
                        poisson,
                        {.doc = "Poisson counts.", .returns = kDrawOrDraws, .role = Role::Method}};
const Operator kGeometric{
    "Generator.geometric(self, p, size=None)",
    geometric,
    {.doc = "The trials up to the first success.", .returns = kDrawOrDraws, .role = Role::Method}};
const Operator kChoice{
    "Generator.choice(self, a, size=None, replace=True, p=None, axis=0, shuffle=True)",
    +[](State self, const Array& a, const Size& size, bool replace, const Array* p,
        std::int64_t axis,
        bool shuffles) { return choice(self.bits, a, size, replace, p, axis, shuffles); },
    {.doc = "A sample of an array, or of the integers below a.",
     .returns = kDrawOrDraws,
     .role = Role::Method}};
const Operator kShuffle{
    "Generator.shuffle(self, x, axis=0)",
    +[](State self, const Destination& x, std::int64_t axis) { shuffle(self.bits, x.array, axis); },
    {.doc = "Shuffles an NDArray or a typed array in place.", .role = Role::Method}};
const Operator kPermutation{
    "Generator.permutation(self, x, axis=0)",
    +[](State self, const Array& x, std::int64_t axis) { return permutation(self.bits, x, axis); },
    {.doc = "A shuffled copy of an array, or of the integers below x.", .role = Role::Method}};

}  // namespace
}  // namespace numlane::random
