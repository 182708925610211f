// Tests of the registry, and a generic call of every operator under the sanitizers.
#include "core/views.h"
#include "registry/describe.h"
#include "registry/operator.h"
#include "support.h"
#include "ufunc/ufunc.h"

using namespace numlane;
using namespace numlane::testing;

namespace {

// Fills the required parameters by their types, and leaves the rest at their defaults.
bool tryCall(const Operator& op, DType dtype, const Dims& shape) {
  if (op.isImplementedInJs() || &op == &kDescribe) return false;
  Arguments arguments;
  for (const Parameter& parameter : op.parameters()) {
    Value& value = arguments.append();
    const Array array = reverseAxes(filled(shape, dtype, 1));
    if (parameter.variadic) value = std::vector<Value>();
    else if (!parameter.required) continue;
    else if (parameter.type.starts_with("Integer") || parameter.type == "number") value = 1;
    else if (parameter.type == "DTypeInput") value = dtype;
    else if (parameter.type == "ArraySequence") value = std::vector{array, array};
    else value = array;
  }
  return !catchErrorKind([&] { op(arguments); });
}

}  // namespace

TEST_CASE("no operator reads or writes out of bounds") {
  int acceptedCount = 0;
  int operatorCount = 0;
  for (const Operator* op = Operator::first(); op != nullptr; op = op->next(), ++operatorCount) {
    bool hasSucceeded = false;
    for (int dtype = 0; dtype < kDTypeCount; ++dtype) {
      for (const Dims& shape :
           {Dims{}, Dims{0}, Dims{3}, Dims{67}, Dims{3, 3}, Dims{2, 0}, Dims{5, 1, 2}}) {
        hasSucceeded |= tryCall(*op, static_cast<DType>(dtype), shape);
      }
    }
    acceptedCount += hasSucceeded ? 1 : 0;
  }
  // Most operators must accept some call, or this would test only argument validation.
  CHECK(acceptedCount > operatorCount * 3 / 4);
}

TEST_CASE("a signature gives names, defaults and kinds") {
  const auto parameters = parseParameters("a, axis: [A, B]=-1, x?, *, mode='wrap'");
  REQUIRE(parameters.size() == 4);
  CHECK((parameters[0].required && !parameters[2].required && parameters[3].keywordOnly));
  CHECK((parameters[1].type == "[A, B]" && parameters[1].defaultValue.number == -1));
  CHECK(parameters[3].defaultValue.text == "wrap");
}

namespace {

void multiplyAddKernel(const KernelArgs& args) {
  const auto read = [&](std::size_t input, std::size_t i) {
    return reinterpret_cast<const double*>(args.data[input])[args.isBroadcast(input) ? 0 : i];
  };
  for (std::size_t i = 0; i < args.count; ++i)
    reinterpret_cast<double*>(args.data[3])[i] = read(0, i) * read(1, i) + read(2, i);
}

constexpr std::array kMultiplyAddLoops{Loop{
    multiplyAddKernel, 3, 1, {DType::Float64, DType::Float64, DType::Float64, DType::Float64}}};

}  // namespace

TEST_CASE("a ufunc may have three inputs and a namespace") {
  static const Ufunc ufunc{"example.multiply_add", "x1 * x2 + x3.", kMultiplyAddLoops};
  const Operator& op = *Operator::first();
  CHECK((op.name() == "example.multiply_add" && op.metadata().role == Role::Ufunc));
  CHECK((op.metadata().inputCount == 3 && !op.metadata().method));
  Arguments arguments;
  arguments.append() = makeArray<std::int8_t>({1, 2});
  arguments.append() = 10;
  arguments.append() = makeArray<double>({0.5, 0.25});
  CHECK(readElements<double>(*op(arguments).array) == std::vector{10.5, 20.25});
}

TEST_CASE("numeric defaults are read exactly") {
  const auto parameters = parseParameters("a=1e-05, b=-0.25, c=inf, d=10000");
  CHECK((parameters[0].defaultValue.number == 1e-05 && parameters[1].defaultValue.number == -0.25));
  CHECK(
      (std::isinf(parameters[2].defaultValue.number) && parameters[3].defaultValue.number == 1e4));
}
