#include "packages/spatial/tree.h"

#include "core/error.h"
#include "kernels/simd.h"

namespace numlane::spatial {
namespace {

// Of `count` runs of eight items, `step` items apart.
template <class T, class Pick>
T reduceExtremum(const T* items, std::size_t count, std::size_t step, Pick pick) {
  auto extremes = load(items);
  for (; count != 0; --count, items += step) {
    unrolled<kBlock / kLanes<T>>(
        [&](std::size_t i) { extremes = pick(extremes, load(items + i * kLanes<T>)); });
  }
  extremes = pick(extremes, hn::Reverse2(Tag<T>(), extremes));
  if constexpr (kLanes<T> == 4) extremes = pick(extremes, hn::Reverse(Tag<T>(), extremes));
  return hn::GetLane(extremes);
}

constexpr auto kLower = [](auto a, auto b) { return hn::Min(a, b); };
constexpr auto kHigher = [](auto a, auto b) { return hn::Max(a, b); };

template <class T>
void fitChild(const Tree& tree, std::size_t level, std::size_t node, std::size_t lane) {
  const std::size_t child = std::min(node * kBlock + lane, tree.getNodeCount(level - 1) - 1);
  const std::size_t dimensions = tree.dimensions();
  const bool isLeaf = level == 1;
  const auto [first, end] = tree.getSpan(level - 1, child);
  const std::size_t blocks = isLeaf ? ceilDivide(end - first, kBlock) : 1;
  const T* lowest = isLeaf ? tree.block<T>(first) : tree.boxes<T>(level - 1, child);
  const T* highest = isLeaf ? lowest : lowest + kBlock;
  T* box = tree.boxes<T>(level, node) + lane;
  for (std::size_t axis = 0; axis < dimensions; ++axis, box += 2 * kBlock) {
    const std::size_t at = axis * (isLeaf ? kBlock : 2 * kBlock);
    box[0] = reduceExtremum(lowest + at, blocks, dimensions * kBlock, kLower);
    box[kBlock] = reduceExtremum(highest + at, blocks, dimensions * kBlock, kHigher);
  }
  const std::uint32_t* indices =
      isLeaf ? tree.indices() + first : tree.lowestIndices(level - 1, child);
  tree.lowestIndices(level, node)[lane] = reduceExtremum(indices, blocks, kBlock, kLower);
}

const TreeHeader& getHeader(const Array& state) {
  if (state.dtype() != DType::UInt64 || state.ndim() != 1 || state.stride(0) != 8 ||
      getLength(state, 0) < sizeof(TreeHeader) / 8) {
    fail(ErrorKind::Type, "self must be a KDTree, but got an array of {}", state.dtype());
  }
  const TreeHeader& header = *state.data<TreeHeader>();
  header.validate();
  return header;
}

}  // namespace

void TreeHeader::validate() const {
  if (magic != kMagic) fail(ErrorKind::Value, "bytes must start with NLKDTREE, but does not");
  if (version != kVersion)
    fail(ErrorKind::Value, "bytes must have version {} of the format, but has version {}", kVersion,
         version);
  if ((itemSize != 4 && itemSize != 8) || dimensions == 0 || dimensions > kMaxElements ||
      std::uint64_t{points} * dimensions > kMaxElements || leafsize == 0 ||
      leafsize > kMaxElements) {
    fail(ErrorKind::Value,
         "the header is corrupt: it gives {} points of {} coordinates of {} bytes, and leafsize {}",
         points, dimensions, itemSize, leafsize);
  }
}

std::int64_t TreeHeader::getSerializedBytes() const {
  const auto padded = static_cast<std::int64_t>(ceilDivide(points, kBlock)) * std::int64_t{kBlock};
  return std::int64_t{sizeof(TreeHeader)} + padded * (4 + std::int64_t{dimensions} * itemSize);
}

// Each step is one-to-one, so a change to any one word changes the checksum.
std::uint64_t computeChecksum(std::span<const std::uint64_t> words) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t word = i == offsetof(TreeHeader, checksum) / 8 ? 0 : words[i];
    sum = std::rotl((sum ^ word) * 0x9e3779b97f4a7c15U, 29);
  }
  return sum;
}

Tree::Tree(const TreeHeader& header)
    : size_(header.points),
      dimensions_(header.dimensions),
      dtype_(header.itemSize == 4 ? DType::Float32 : DType::Float64),
      leafPoints_(ceilDivide(header.leafsize, kBlock) * kBlock) {
  std::size_t nodes = 0;
  counts_[0] = ceilDivide(size_, leafPoints_);
  while (counts_[height_] > (height_ == 0 ? 0U : 1U)) {
    ++height_;
    counts_[height_] = ceilDivide(counts_[height_ - 1], kBlock);
    firstNodes_[height_] = nodes;
    nodes += counts_[height_];
  }
  const std::uint64_t nodeBytes = kBlock * (2 * std::uint64_t{dimensions_} * header.itemSize + 4);
  nodeBytes_ = static_cast<std::size_t>(nodeBytes);
  totalBytes_ = header.getSerializedBytes() + static_cast<std::int64_t>(nodes * nodeBytes);
}

Tree::Tree(const Array& state) : Tree(getHeader(state)) {
  if (8 * state.shape(0) != totalBytes_)
    fail(ErrorKind::Value, "the tree's state must have {} bytes, but has {}", totalBytes_,
         8 * state.shape(0));
  bytes_ = const_cast<std::byte*>(state.data());  // only a new tree is written to
  points_ = reinterpret_cast<std::byte*>(indices() + paddedSize());
  nodes_ = bytes_ + static_cast<std::size_t>(header().getSerializedBytes());
}

Array Tree::allocate(const TreeHeader& header) {
  Array state = Array::empty({Tree(header).totalBytes_ / 8}, DType::UInt64);
  *state.mutableData<TreeHeader>() = header;
  return state;
}

void Tree::readPoint(std::size_t position, double* point) const {
  const std::size_t lane = position % kBlock;
  for (std::size_t axis = 0; axis < dimensions_; ++axis) {
    const std::size_t at = axis * kBlock + lane;
    point[axis] = dtype_ == DType::Float32 ? block<float>(position - lane)[at]
                                           : block<double>(position - lane)[at];
  }
}

void Tree::fitBoxes() const {
  const auto fit = dtype_ == DType::Float32 ? fitChild<float> : fitChild<double>;
  for (std::size_t level = 1; level <= height_; ++level) {
    for (std::size_t node = 0; node < counts_[level]; ++node) {
      for (std::size_t lane = 0; lane < kBlock; ++lane) fit(*this, level, node, lane);
    }
  }
}

}  // namespace numlane::spatial
