#include <algorithm>
#include <catch2/catch_template_test_macros.hpp>
#include <random>

#include "core/views.h"
#include "fusion/pipeline.h"
#include "iter/iterate.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/where.h"
#include "support.h"
#include "ufunc/loops/arithmetic.h"

using namespace numlane;
using namespace numlane::testing;

namespace {

constexpr int kTrialCount = 60;

struct RandomGenerator {
  std::mt19937 engine{1};

  int drawInteger(int limit) { return static_cast<int>(engine() % limit); }

  Dims drawShape() {
    constexpr std::array kLengths{0, 1, 2, 3, 4, 15, 17, 33, 64, 300, 1100};
    Dims shape;
    for (int axis = drawInteger(4); axis > 0; --axis) {
      const int length = kLengths[drawInteger(kLengths.size())];
      if (shape.product() * length < 4000) shape.push_back(length);
    }
    return shape;
  }

  // A view of random items whose axes are permuted, stepped, reversed and perhaps broadcast.
  template <class T>
  Array drawView(const Dims& shape, bool mayBroadcast = true) {
    Dims order;
    Dims padded;
    for (int axis = 0; axis < shape.size(); ++axis) {
      order.insert(drawInteger(axis + 1), axis);
      padded.push_back(shape[axis] * (1 + drawInteger(2)));
    }
    Array array = Array::emptyWithAxisOrder(padded, dtypeOf<T>(), order);
    std::generate_n(array.mutableData<T>(), array.size(),
                    [&] { return static_cast<T>(drawInteger(3) * drawInteger(50)); });
    for (int axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t step = padded[axis] == shape[axis] ? 1 : 2;
      const std::int64_t count = mayBroadcast && drawInteger(5) == 0
                                     ? std::min<std::int64_t>(shape[axis], 1)
                                     : shape[axis];
      array = sliceAxis(
          array, axis,
          drawInteger(3) == 0 ? Range{padded[axis] - 1, count, -step} : Range{0, count, step});
    }
    return mayBroadcast ? broadcastTo(array, shape) : array;
  }
};

}  // namespace

TEMPLATE_TEST_CASE("subtract reads, casts and writes any layout", "", std::int8_t, std::int32_t,
                   double) {
  RandomGenerator generator;
  for (int trial = 0; trial < kTrialCount; ++trial) {
    const Dims shape = generator.drawShape();
    const Array a = generator.drawView<TestType>(shape);
    const Array b = generator.drawView<std::int8_t>(shape);
    const Array out = generator.drawView<double>(shape, false);
    subtract(a, b, {.out = {&out}});
    std::vector<double> expected;
    std::ranges::transform(readElements<TestType>(a), readElements<std::int8_t>(b),
                           std::back_inserter(expected), std::minus());
    REQUIRE((readElements<double>(out) == expected));
  }
}

TEMPLATE_TEST_CASE("where and copies move items of every width", "", std::uint8_t, std::int16_t,
                   float, double, std::complex<double>) {
  RandomGenerator generator;
  for (int trial = 0; trial < kTrialCount; ++trial) {
    const Dims shape = generator.drawShape();
    const Array condition = generator.drawView<std::uint8_t>(shape);
    const Array x = generator.drawView<TestType>(shape);
    const Array y = generator.drawView<TestType>(shape, false);
    const auto mask = readElements<std::uint8_t>(condition);
    const auto xElements = readElements<TestType>(x);
    auto expected = readElements<TestType>(y);
    std::vector<std::int64_t> expectedIndices;
    for (std::size_t i = 0; i < mask.size(); ++i) {
      if (mask[i] == 0) continue;
      expected[i] = xElements[i];
      expectedIndices.push_back(static_cast<std::int64_t>(i));
    }
    REQUIRE((readElements<TestType>(where(condition, x, y)) == expected));
    REQUIRE((readElements<std::int64_t>(flatnonzero(condition)) == expectedIndices));
    copyInto(y, x);
    REQUIRE((readElements<TestType>(y) == xElements));
  }
}

TEST_CASE("a pipeline gives the result of its calls on any layout") {
  RandomGenerator generator;
  for (int trial = 0; trial < kTrialCount; ++trial) {
    const Dims shape = generator.drawShape();
    if (shape.empty() || shape.product() == 0) continue;
    const Array a = generator.drawView<double>(shape);
    const Array b = generator.drawView<std::int8_t>(shape);
    const Array result = generator.drawView<double>(shape, false);
    Expression expression;
    const int first = expression.addArray(a);
    const int second = expression.addArray(b);
    const int difference = expression.addStep(subtract.resolve({{&a, &a}}, {}), {first, second});
    const int product = expression.addStep(multiply.resolve({{&a, &a}}, {}), {difference, first});
    Pipeline::run(expression, {&product, 1}, {{&result}});
    REQUIRE((readElements<double>(result) == readElements<double>(multiply(subtract(a, b), a))));
  }
}

TEST_CASE("an output may overlap its input") {
  const Array a = makeArray<std::int32_t>({1, 2, 4, 8});
  const Array tail = sliceAxis(a, 0, {1, 3});
  subtract(tail, sliceAxis(a, 0, {0, 3}), {.out = {&tail}});
  CHECK(readElements<std::int32_t>(a) == std::vector{1, 1, 2, 4});
}

TEST_CASE("every cast keeps small values, and accepts any bit pattern") {
  for (int from = 1; from < kDTypeCount; ++from) {
    for (int to = 1; to < kDTypeCount; ++to) {
      const Array source = filled({37}, static_cast<DType>(from), 100);
      const Array cast = copyAs(source, static_cast<DType>(to));
      CHECK(readElements<double>(copyAs(cast, DType::Float64)) == std::vector(37, 100.0));
      std::fill_n(source.mutableData(), 37 * source.itemSize(), std::byte{0xff});
      CHECK(copyAs(source, static_cast<DType>(to)).size() == 37);
    }
  }
}
