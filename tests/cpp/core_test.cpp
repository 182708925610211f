#include "core/promotion.h"
#include "core/views.h"
#include "index/index_items.h"
#include "support.h"

using namespace numlane;
using namespace numlane::testing;

TEST_CASE("promotion finds the smallest dtype that holds both") {
  CHECK(promote(DType::Int8, DType::UInt8) == DType::Int16);
  CHECK(promote(DType::Int64, DType::UInt64) == DType::Float64);
  CHECK(promote(DType::Int16, DType::Float16) == DType::Float32);
  CHECK(promote(DType::Float64, DType::Complex64) == DType::Complex128);
}

TEST_CASE("shapes past the limits throw") {
  CHECK(checkShape({0, kMaxElements}) == 0);
  CHECK(catchErrorKind([] { checkShape({1 << 16, 1 << 15}); }) == ErrorKind::Memory);
  CHECK(catchErrorKind([] { checkShape({-1}); }) == ErrorKind::Value);
  CHECK(catchErrorKind([] { Dims::filled(kMaxDims + 1, 1); }) == ErrorKind::Value);
}

TEST_CASE("dims keep their items when they exceed the inline capacity") {
  Dims dims;
  for (int i = 0; i < kMaxDims; ++i) {
    dims.insert(0, i);
    const Dims copy = dims;
    CHECK((copy == dims && copy[0] == i && copy.back() == 0));
  }
}

TEST_CASE("slices clamp as Python's do") {
  const Range backward = Slice{100, -100, -3}.within(10);
  CHECK((backward.start == 9 && backward.count == 4 && backward.step == -3));
  CHECK(Slice{4, 2}.within(10).count == 0);
  CHECK(Slice{{}, {}, INT64_MIN}.within(10).count == 1);
}

TEST_CASE("a reshape is a view only where strides can express it") {
  const Array matrix = Array::empty({4, 6}, DType::Int8);
  CHECK(reshapeView(sliceAxis(matrix, 1, {0, 3, 2}), {12})->strides() == Dims{2});
  CHECK(!reshapeView(sliceAxis(matrix, 1, {0, 3}), {12}));
  CHECK(!reshapeView(reverseAxes(matrix), {24}));
}

TEST_CASE("arrays made during inference have no data") {
  const InferenceScope inference(true);
  const Array copy = copyAs(Array::empty({1 << 30}, DType::Int8), DType::Complex128);
  CHECK(copy.isSpec());
  CHECK(catchErrorKind([&] { static_cast<void>(copy.data()); }) == ErrorKind::Type);
}

TEST_CASE("index text is parsed or rejected, with integers of any length") {
  std::vector<IndexItem> items;
  parseIndexText(" -1 , ::-99999999999999999999999, ...,", items);
  REQUIRE(items.size() == 3);
  CHECK((items[0].integer == -1 && *items[1].slice.step < -kMaxElements));
  for (const char* text : {"", ",", "-", "1:x", "1:2:3:4"}) {
    CHECK(catchErrorKind([&] { parseIndexText(text, items); }) == ErrorKind::Index);
  }
}
