// Passes arbitrary bytes to each parser. Byte 0 selects the parser, and bytes 1 and 2 its options.

#include "../operators.h"
#include "iter/convert.h"
#include "packages/io/npy_header.h"
#include "packages/spatial/tree.h"

using namespace numlane;
using namespace numlane::testing;

namespace {

Array makeByteArray(std::string_view text) {
  Array bytes = Array::empty({std::ssize(text)}, DType::UInt8);
  text.copy(bytes.mutableData<char>(), text.size());
  return bytes;
}

// Recomputes the checksum, which would otherwise reject every mutation.
void readTree(std::string_view text) {
  const Array bytes = makeByteArray(text);
  if (text.size() >= sizeof(spatial::TreeHeader)) {
    bytes.mutableData<spatial::TreeHeader>()->checksum =
        spatial::computeChecksum({bytes.data<std::uint64_t>(), text.size() / 8});
  }
  const Array state = *callOperator("_KDTree.frombytes", {{"bytes", bytes}}).array;
  const std::int64_t dimensions = spatial::Tree(state).header().dimensions;
  if (dimensions >= 100) return;
  callOperator("KDTree.query",
               {{"self", state}, {"x", filled({dimensions}, DType::Float64, 1)}, {"k", 3}});
}

void runParser(unsigned parser, unsigned options, int readFlags, std::string_view text) {
  const auto dtype = static_cast<DType>(options % 16 % kDTypeCount);
  const Value none = Value::none();
  const std::array<Value, 4> delimiters{none, ",", " ", "\t"};
  const Value& delimiter = delimiters[options >> 4U & 3U];
  const Value decimal = (options & 64U) != 0 ? "," : none;
  const bool isVariant = (options & 128U) != 0;
  switch (parser) {
    case 0: parseNpyHeader(text, std::ssize(text), 10000); break;
    case 1:
      callOperator("_loadtxt", {{"bytes", makeByteArray(text)},
                                {"dtype", dtype},
                                {"delimiter", delimiter},
                                {"decimal", decimal},
                                {"quotechar", isVariant ? "\"" : none}});
      break;
    case 2:
      // By position, from bytes to the ReadFlags.
      callOperator(getOperator("_genfromtxt"),
                   {makeByteArray(text), isVariant ? none : dtype, "#", delimiter, none, none, 0,
                    none, none, decimal, none, none, readFlags});
      break;
    case 3:
      callOperator("NDArray.get",
                   {{"self", filled({3, 4, 5}, dtype, 1)}, {"index", std::vector<Value>{text}}});
      break;
    case 4: readTree(text); break;
    default: callOperator("_savetxt", {{"rows", filled({1, 2}, dtype, 1.5)}, {"fmt", text}});
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 3) return -1;
  try {
    runParser(data[0] % 6, data[1], data[2], {reinterpret_cast<const char*>(data) + 3, size - 3});
  } catch (const Error&) {
    return 0;  // rejecting the input is correct
  }
  return 0;
}
