// A tree's attributes, and its serialization.
#include <bit>
#include <cstring>

#include "core/views.h"
#include "iter/convert.h"
#include "packages/spatial/tree.h"
#include "registry/operator.h"

namespace numlane::spatial {
namespace {

static_assert(std::endian::native == std::endian::little);

Dims getSizes(const Array& state) {
  const TreeHeader& header = Tree(state).header();
  return {header.points, header.dimensions, header.leafsize};
}

template <class T>
void restoreRows(const Tree& tree, T* rows) {
  const std::size_t dimensions = tree.dimensions();
  for (std::size_t position = 0; position < tree.size(); ++position) {
    const T* point = tree.block<T>(position - position % kBlock) + position % kBlock;
    T* row = rows + tree.indices()[position] * dimensions;
    for (std::size_t axis = 0; axis < dimensions; ++axis) row[axis] = point[axis * kBlock];
  }
}

Array getData(const Array& state) {
  const Tree tree(state);
  Array data = Array::empty({tree.header().points, tree.header().dimensions}, tree.dtype());
  if (tree.dtype() == DType::Float32) restoreRows(tree, data.mutableData<float>());
  else restoreRows(tree, data.mutableData<double>());
  data.makeReadOnly();
  return data;
}

template <class T>
double getRootBound(const Tree& tree, std::size_t axis, bool highest) {
  const T* lanes = tree.boxes<T>(tree.height(), 0) + (2 * axis + (highest ? 1 : 0)) * kBlock;
  return highest ? *std::max_element(lanes, lanes + kBlock)
                 : *std::min_element(lanes, lanes + kBlock);
}

Array getCorner(const Array& state, bool highest) {
  const Tree tree(state);
  Array corner = filled({tree.header().dimensions}, DType::Float64, 0);
  const auto bound = tree.dtype() == DType::Float32 ? getRootBound<float> : getRootBound<double>;
  for (std::size_t axis = 0; tree.size() != 0 && axis < tree.dimensions(); ++axis)
    corner.mutableData<double>()[axis] = bound(tree, axis, highest);
  return corner;
}

std::span<const std::uint64_t> getSerializedWords(const Tree& tree) {
  return {reinterpret_cast<const std::uint64_t*>(&tree.header()),
          static_cast<std::size_t>(tree.header().getSerializedBytes() / 8)};
}

Array serializeTree(const Array& state) {
  const Tree tree(state);
  state.mutableData<TreeHeader>()->checksum = computeChecksum(getSerializedWords(tree));
  return sliceAxis(state, 0, {0, tree.header().getSerializedBytes() / 8});
}

void requirePermutation(const Tree& tree) {
  std::vector<std::uint8_t> seen(ceilDivide(tree.size(), 8));
  for (const std::uint32_t index : std::span(tree.indices(), tree.size())) {
    if (index >= tree.size() || (seen[index / 8] >> index % 8 & 1) != 0) {
      fail(ErrorKind::Value,
           "bytes must hold each index below {} once, but {} is repeated or out of range",
           tree.header().points, index);
    }
    seen[index / 8] |= 1U << index % 8;
  }
}

void requirePadding(const Tree& tree) {
  if (tree.size() == tree.paddedSize()) return;
  std::vector<double> last(tree.dimensions());
  std::vector<double> scratch(tree.dimensions());
  tree.readPoint(tree.size() - 1, last.data());
  for (std::size_t position = tree.size(); position < tree.paddedSize(); ++position) {
    tree.readPoint(position, scratch.data());
    if (scratch != last || tree.indices()[position] != tree.indices()[tree.size() - 1])
      fail(ErrorKind::Value, "the padding must repeat the last point, but does not");
  }
}

Array deserializeTree(Argument given) {
  if (!given.is(Value::Kind::Array) || given.value.array->dtype() != DType::UInt8 ||
      given.value.array->ndim() != 1) {
    given.throwTypeError("a Uint8Array or an ArrayBuffer");
  }
  const Array bytes = contiguous(*given.value.array);
  const auto read = [&](void* target, std::int64_t length) {
    if (bytes.isSpec()) static_cast<void>(bytes.data());  // throws for a spec
    bytes.buffer()->read(bytes.offset(), length, static_cast<std::byte*>(target));
  };
  TreeHeader header;
  if (getLength(bytes, 0) < sizeof header)
    fail(ErrorKind::Value, "bytes must have a length of at least 32, but has {}", bytes.size());
  read(&header, sizeof header);
  header.validate();
  if (bytes.size() != header.getSerializedBytes()) {
    fail(ErrorKind::Value, "bytes must have the length {} that its header gives, but has {}",
         header.getSerializedBytes(), bytes.size());
  }

  Array state = Tree::allocate(header);
  const Tree tree(state);
  read(state.mutableData(), bytes.size());
  // Another thread may have written to shared memory between the two reads.
  std::memcpy(state.mutableData(), &header, sizeof header);
  if (computeChecksum(getSerializedWords(tree)) != header.checksum)
    fail(ErrorKind::Value, "the bytes are corrupt: they do not match their checksum");
  requirePermutation(tree);
  requireFinite(tree.block<std::byte>(0), tree.dtype(), tree.paddedSize() * tree.dimensions(),
                "the stored data");
  requirePadding(tree);
  tree.fitBoxes();
  return state;
}

const Operator kSizes{
    "_KDTree.sizes(self)", getSizes, {.doc = "n, m and leafsize.", .role = Role::Internal}};
const Operator kData{"_KDTree.data(self)",
                     getData,
                     {.doc = "The points in their first order.", .role = Role::Internal}};
const Operator kCorner{
    "_KDTree.corner(self, highest)", getCorner, {.doc = "mins or maxes.", .role = Role::Internal}};
const Operator kToBytes{
    "KDTree.tobytes(self: KDTree)",
    serializeTree,
    {.doc = "The tree as bytes that the caller owns, to store or to hand to a worker.",
     .returns = "Uint8Array<ArrayBuffer>",
     .role = Role::Method,
     .script = "packages/spatial/stored-bytes"}};
const Operator kFromBytes{"_KDTree.frombytes(bytes)",
                          deserializeTree,
                          {.doc = "The state of a stored tree.", .role = Role::Internal}};

}  // namespace
}  // namespace numlane::spatial
