// np.random's functions, which share one Mersenne Twister.
#include <unistd.h>

#include "core/promotion.h"
#include "packages/random/state.h"

namespace numlane::random {
namespace {

constinit Mt19937 twister;
constinit bool isSeeded = false;

void seedFromEntropy() {
  std::array<std::uint32_t, 16> key{};
  // Under Emscripten this is crypto.getRandomValues.
  if (getentropy(key.data(), sizeof key) != 0)
    fail(ErrorKind::Value, "the system has no entropy; give a seed");
  twister.seed(key);
}

Mt19937& bits() {
  if (!isSeeded) seedFromEntropy();
  isSeeded = true;
  return twister;
}

void seed(const Argument& given) {
  if (given.isAbsent()) {
    isSeeded = false;
    return;
  }
  std::vector<std::uint32_t> key;
  for (const std::int64_t word : given.integers()) {
    if (word < 0 || word >> 32U != 0)
      fail(ErrorKind::Value, "seed must be from 0 to 2^32 - 1, but got {}", word);
    key.push_back(static_cast<std::uint32_t>(word));
  }
  if (key.empty()) fail(ErrorKind::Value, "seed cannot be empty");
  // NumPy squeezes an array of one element, but not a list.
  const bool isList = given.array().literal != Literal::None && given.array().ndim() > 0;
  if (key.size() == 1 && !isList) twister.seed(key[0]);
  else twister.seed(key);
  isSeeded = true;
}

template <double (Mt19937::*kDraw)()>
Value drawStandard(const Size& size) {
  const Array draws = Array::empty(size.value_or(Dims()), DType::Float64);
  Mt19937& source = bits();
  for (double& item : getElements<double>(draws)) item = (source.*kDraw)();
  return makeResult(draws, size);
}

template <double (Mt19937::*kDraw)()>
Value drawWithLengths(const Argument& lengths) {
  return drawStandard<kDraw>(lengths.value.items.empty() ? Size() : lengths.dims());
}

Value normal(const Array& mean, const Array& scale, const Size& size) {
  return drawEach(bits(), size, readParameter(mean, Constraint::Any, "loc"),
                  readParameter(scale, Constraint::NotNegative, "scale"),
                  [](Mt19937& source, double a, double b) { return a + b * source.normal(); });
}

Value chooseFromVector(const Array& a, const Size& size, bool replace, const Array* p) {
  if (a.ndim() > 1)
    fail(ErrorKind::Value, "a must be an integer or a 1-d array, but has shape {}", a.shape());
  return choice(StateRollbackGuard(bits()).bits, a, size, replace, p, 0, true);
}

constexpr const char* kByLengths = "-lengths => number; NDArray";

const Operator kSeed{"random.seed(seed: Integers=None)",
                     seed,
                     {.doc = "Seeds the stream that np.random's own functions share."}};
const Operator kRand{
    "random.rand(*lengths: Integer)",
    drawWithLengths<&Mt19937::uniform>,
    {.doc = "Floats from 0 up to 1, in a shape given length by length.", .returns = kByLengths}};
const Operator kRandn{
    "random.randn(*lengths: Integer)",
    drawWithLengths<&Mt19937::normal>,
    {.doc = "Standard normal draws, in a shape given length by length.", .returns = kByLengths}};
const Operator kRandom{"random.random(size=None)",
                       drawStandard<&Mt19937::uniform>,
                       {.doc = "Floats from 0 up to 1.", .returns = "-size => number; NDArray"}};
const Operator kRandint{"random.randint(low, high=None, size=None, dtype='int64')",
                        +[](const Array& low, const Array* high, const Size& size, DType dtype) {
                          return integers(bits(), low, high, size, dtype, false);
                        },
                        {.doc = "Integers from low up to high, or from 0 up to a lone bound.",
                         .returns = kDrawOrDraws}};
const Operator kUniform{"random.uniform(low=0, high=1, size=None)",
                        +[](const Array& low, const Array& high, const Size& size) {
                          return uniform(bits(), low, high, size);
                        },
                        {.doc = "Floats from low up to high.", .returns = kDrawOrDraws}};
const Operator kNormal{"random.normal(loc=0, scale=1, size=None)",
                       normal,
                       {.doc = "Normal draws.", .returns = kDrawOrDraws}};
const Operator kChoice{
    "random.choice(a, size=None, replace=True, p=None)",
    chooseFromVector,
    {.doc = "A sample of a 1-d array, or of the integers below a.", .returns = kDrawOrDraws}};
const Operator kShuffle{
    "random.shuffle(x)",
    +[](const Destination& x) { shuffle(StateRollbackGuard(bits()).bits, x.array, 0); },
    {.doc = "Shuffles an NDArray or a typed array in place, along its first axis."}};
const Operator kPermutation{
    "random.permutation(x)",
    +[](const Array& x) { return permutation(StateRollbackGuard(bits()).bits, x, 0); },
    {.doc = "A shuffled copy of an array, or of the integers below x."}};

}  // namespace
}  // namespace numlane::random
