#pragma once

#include <algorithm>
#include <array>

#include "packages/spatial/points.h"

// A k-d tree in one array: a header, the points' indices, the points in blocks, and the nodes.
// All but the nodes is the serialized format, which docs/spatial.md describes.
//
// The tree has no links. Level 0 is the leaves, which are equal runs of points, and node i of any
// other level is the parent of 8i to 8i + 7 on the level below. It holds their bounding boxes, and
// the lowest index inside each. So any order of the points is a valid tree, and a good one is fast.
namespace numlane::spatial {

struct TreeHeader {
  static constexpr std::array kMagic{'N', 'L', 'K', 'D', 'T', 'R', 'E', 'E'};
  static constexpr std::uint16_t kVersion = 1;

  std::array<char, 8> magic = kMagic;
  std::uint16_t version = kVersion;
  std::uint16_t itemSize = 0;
  std::uint32_t points = 0;
  std::uint32_t dimensions = 0;
  std::uint32_t leafsize = 0;
  std::uint64_t checksum = 0;  // set only by tobytes

  // Throws ValueError unless it describes a tree.
  void validate() const;
  [[nodiscard]] std::int64_t getSerializedBytes() const;
};
static_assert(sizeof(TreeHeader) == 32);

// The checksum of a serialized tree, with its checksum field taken as 0.
std::uint64_t computeChecksum(std::span<const std::uint64_t> words);

// A view of that array.
class Tree {
 public:
  // An array for a tree, with only its header filled in.
  static Array allocate(const TreeHeader& header);
  explicit Tree(const Array& state);

  [[nodiscard]] TreeHeader& header() const { return *reinterpret_cast<TreeHeader*>(bytes_); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t paddedSize() const { return ceilDivide(size_, kBlock) * kBlock; }
  [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] std::size_t leafPoints() const { return leafPoints_; }
  // The level of the root: at least 1, unless there are no points.
  [[nodiscard]] std::size_t height() const { return height_; }
  [[nodiscard]] std::size_t getNodeCount(std::size_t level) const { return counts_[level]; }

  // For each position in the tree, the point's row in the user's data.
  [[nodiscard]] std::uint32_t* indices() const {
    return reinterpret_cast<std::uint32_t*>(bytes_ + sizeof(TreeHeader));
  }
  // The block that starts at a position.
  template <class T>
  [[nodiscard]] T* block(std::size_t position) const {
    return reinterpret_cast<T*>(points_) + position * dimensions_;
  }
  // For each axis, the children's eight lowest coordinates and then their eight highest.
  template <class T>
  [[nodiscard]] T* boxes(std::size_t level, std::size_t node) const {
    return reinterpret_cast<T*>(nodes_ + (firstNodes_[level] + node) * nodeBytes_);
  }
  [[nodiscard]] std::uint32_t* lowestIndices(std::size_t level, std::size_t node) const {
    return boxes<std::uint32_t>(level, node + 1) - kBlock;
  }

  // One bit for each lane in use. The unused lanes of a last block or node repeat its last one.
  [[nodiscard]] unsigned pointLanes(std::size_t position) const {
    return firstLanes(size_ - position);
  }
  [[nodiscard]] unsigned childLanes(std::size_t level, std::size_t node) const {
    return firstLanes(counts_[level - 1] - node * kBlock);
  }

  struct Span {
    std::size_t first;
    std::size_t end;
  };
  // The positions under a leaf or a node.
  [[nodiscard]] Span getSpan(std::size_t level, std::size_t node) const {
    const std::uint64_t length = std::uint64_t{leafPoints_} << (3 * level);
    return {static_cast<std::size_t>(node * length),
            static_cast<std::size_t>(std::min<std::uint64_t>((node + 1) * length, size_))};
  }

  void readPoint(std::size_t position, double* point) const;
  // Fills in the nodes from the points and their indices.
  void fitBoxes() const;

 private:
  static constexpr std::size_t kMaxLevels = 12;

  explicit Tree(const TreeHeader& header);
  static unsigned firstLanes(std::size_t count) { return (1U << std::min(count, kBlock)) - 1; }

  std::size_t size_;
  std::size_t dimensions_;
  DType dtype_;
  std::size_t leafPoints_;
  std::size_t nodeBytes_;
  std::size_t height_ = 0;
  std::int64_t totalBytes_;
  std::array<std::size_t, kMaxLevels> counts_;
  std::array<std::size_t, kMaxLevels> firstNodes_;
  std::byte* bytes_ = nullptr;
  std::byte* points_ = nullptr;
  std::byte* nodes_ = nullptr;
};

}  // namespace numlane::spatial
