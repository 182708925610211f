// Orders the points of a new tree, by splitting them recursively along their widest axis.
#include <bit>
#include <cmath>
#include <memory>
#include <numeric>

#include "core/views.h"
#include "iter/iterate.h"
#include "kernels/simd.h"
#include "packages/spatial/tree.h"
#include "registry/operator.h"

namespace numlane::spatial {
namespace {

// Samples are drawn at random so that no pattern in the data causes the worst case. The seed is
// fixed, so the same data gives the same tree.
class Sampler {
 public:
  std::size_t below(std::size_t count) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::size_t>((state_ >> 32U) * count >> 32U);
  }

 private:
  std::uint64_t state_ = 1;
};

template <class T>
struct Selected {
  T key;
  std::size_t below;  // how many keys are less
};

template <class T>
Selected<T> selectKey(T* keys, T* scratch, std::size_t count, std::size_t rank, Sampler& sampler);

// Picks a pivot slightly toward the median from `rank`, so that the part that is kept is the
// smaller.
template <class T>
T choosePivot(const T* keys, T* scratch, std::size_t count, std::size_t rank, Sampler& sampler) {
  const auto draw = [&] { return keys[sampler.below(count)]; };
  if (count < 128) {
    const T a = draw();
    const T b = draw();
    return std::max(std::min(a, b), std::min(std::max(a, b), draw()));
  }
  const auto samples = static_cast<std::size_t>(std::sqrt(static_cast<double>(count)));
  std::generate_n(scratch, samples, draw);
  const double fraction = static_cast<double>(rank) / static_cast<double>(count);
  const double targetRank = fraction * static_cast<double>(samples) +
                            (0.5 - fraction) * std::sqrt(static_cast<double>(samples));
  return selectKey(scratch, scratch + samples, samples, static_cast<std::size_t>(targetRank),
                   sampler)
      .key;
}

// Quickselect with no branch on the keys. Each round drops every copy of its pivot, so duplicates
// only make it faster. It overwrites both arrays.
template <class T>
Selected<T> selectKey(T* keys, T* scratch, std::size_t count, std::size_t rank, Sampler& sampler) {
  for (std::size_t dropped = 0;;) {
    const T pivot = choosePivot(keys, scratch, count, rank, sampler);
    std::size_t less = 0;
    std::size_t greater = 0;
#pragma clang loop unroll_count(2)
    for (std::size_t i = 0; i < count; ++i) {
      const T key = keys[i];
      keys[less] = key;
      scratch[greater] = key;
      less += key < pivot ? 1 : 0;
      greater += pivot < key ? 1 : 0;
    }
    if (rank < less) {
      count = less;
    } else if (rank < count - greater) {
      return {pivot, dropped + less};
    } else {
      dropped += count - greater;
      rank -= count - greater;
      count = greater;
      std::swap(keys, scratch);
    }
  }
}

// During the build, the points are row-major. kDimensions is 0 if only the tree knows it.
template <class T, std::size_t kDimensions>
class Builder {
 public:
  explicit Builder(const Tree& tree)
      : tree_(tree),
        rows_(tree.block<T>(0)),
        keys_(new T[std::max(tree.size(), kBlock * tree.dimensions())]),
        scratch_(new T[tree.size() + 2]) {}

  void build() {
    std::iota(tree_.indices(), tree_.indices() + tree_.size(), 0U);
    split(0, tree_.size());
    formBlocks();
  }

 private:
  [[nodiscard]] std::size_t dimensions() const {
    return kDimensions != 0 ? kDimensions : tree_.dimensions();
  }
  [[nodiscard]] T* row(std::size_t position) const { return rows_ + position * dimensions(); }

  // The first part takes a power of two of leaves, so that each node is one cell of the splits.
  void split(std::size_t first, std::size_t count) {
    while (count > tree_.leafPoints()) {
      const std::size_t lower =
          tree_.leafPoints() * std::bit_floor((count - 1) / tree_.leafPoints());
      partition(first, count, lower, findWidestAxis(first, count));
      split(first, lower);
      first += lower;
      count -= lower;
    }
  }

  std::size_t findWidestAxis(std::size_t first, std::size_t count) {
    std::array<const T*, 128> storage;
    const std::span samples(storage.data(), std::min(16 + count / 16, storage.size()));
    for (const T*& sample : samples) sample = row(first + sampler_.below(count));
    std::size_t widest = 0;
    T maxWidth = 0;
    for (std::size_t axis = 0; axis < dimensions(); axis += kLanes<T>) {
      auto lowest = load(samples[0] + axis);
      auto highest = lowest;
      for (const T* sample : samples) {
        lowest = hn::Min(lowest, load(sample + axis));
        highest = hn::Max(highest, load(sample + axis));
      }
      T widths[kLanes<T>];
      store(highest - lowest, widths);
      for (std::size_t lane = 0; lane < std::min(kLanes<T>, dimensions() - axis); ++lane) {
        widest = widths[lane] > maxWidth ? axis + lane : widest;
        maxWidth = std::max(maxWidth, widths[lane]);
      }
    }
    return widest;
  }

  // Moves the `lower` rows that are smallest along the axis to the front.
  void partition(std::size_t first, std::size_t count, std::size_t lower, std::size_t axis) {
    const T* column = row(first) + axis;
    const std::size_t step = dimensions();
    T* keys = keys_.get();
    for (std::size_t i = 0; i < count; ++i) keys[i] = column[i * step];
    const auto [pivot, below] = selectKey(keys, scratch_.get(), count, lower, sampler_);

    // The first copies of the pivot fill up the lower part.
    std::size_t tieSlots = lower - below;
    const auto listMisplaced = [&](std::uint32_t* list, std::size_t from, std::size_t to,
                                   bool inLower) __attribute__((always_inline)) {
      std::size_t listed = 0;
      for (std::size_t i = from; i < to; ++i) {
        const T key = column[i * step];
        bool isLow = key < pivot;
        if (tieSlots != 0 && key == pivot) {
          isLow = true;
          --tieSlots;
        }
        list[listed] = static_cast<std::uint32_t>(first + i);
        listed += isLow != inLower ? 1 : 0;
      }
      return listed;
    };
    auto* const movingUp = reinterpret_cast<std::uint32_t*>(keys);
    auto* const movingDown = reinterpret_cast<std::uint32_t*>(scratch_.get());
    listMisplaced(movingUp, 0, lower, true);
    const std::size_t swaps = listMisplaced(movingDown, lower, count, false);
    std::uint32_t* indices = tree_.indices();
    for (std::size_t i = 0; i < swaps; ++i) {
      const std::size_t a = movingUp[i];
      const std::size_t b = movingDown[i];
      swapRows(row(a), row(b), step);
      std::swap(indices[a], indices[b]);
    }
  }

  static HWY_INLINE void swapRows(T* a, T* b, std::size_t length) {
    std::size_t i = 0;
    for (; i + kLanes<T> <= length; i += kLanes<T>) {
      const auto saved = load(a + i);
      store(load(b + i), a + i);
      store(saved, b + i);
    }
#pragma clang loop vectorize(disable)
    for (; i < length; ++i) std::swap(a[i], b[i]);
  }

  void formBlocks() {
    const std::size_t last = tree_.size() - 1;
    for (std::size_t position = last + 1; position < tree_.paddedSize(); ++position) {
      std::copy_n(row(last), dimensions(), row(position));
      tree_.indices()[position] = tree_.indices()[last];
    }
    T* saved = keys_.get();
    for (std::size_t position = 0; position <= last; position += kBlock) {
      T* block = row(position);
      for (std::size_t i = 0; i < kBlock * dimensions(); i += kLanes<T>)
        store(load(block + i), saved + i);
      for (std::size_t axis = 0; axis < dimensions(); ++axis, block += kBlock)
        unrolled<kBlock>(
            [&](std::size_t lane) { block[lane] = saved[lane * dimensions() + axis]; });
    }
  }

  const Tree& tree_;
  T* rows_;
  std::unique_ptr<T[]> keys_;
  std::unique_ptr<T[]> scratch_;
  Sampler sampler_;
};

template <class T>
void orderPoints(const Tree& tree) {
  if (tree.dimensions() == 2) Builder<T, 2>(tree).build();
  else Builder<T, 0>(tree).build();
}

void copyRows(const Array& data, const Array& state, const Tree& tree) {
  Array rows = state.viewWithoutAxes();
  rows.reinterpretAs(tree.dtype());
  rows.advance(std::int64_t{sizeof(TreeHeader)} + 4 * static_cast<std::int64_t>(tree.paddedSize()));
  rows.appendAxis(data.shape(0), data.shape(1) * rows.itemSize());
  rows.appendAxis(data.shape(1), rows.itemSize());
  copyInto(rows, data);
  requireFinite(rows.data(), tree.dtype(), tree.size() * tree.dimensions(), "data");
}

Array buildTree(const Array& data, std::int64_t leafsize, bool /*compactNodes*/, bool /*copyData*/,
                bool /*balancedTree*/, Argument boxsize) {
  requireTable(data, "data");
  if (data.shape(1) == 0)
    fail(ErrorKind::Value, "data must have at least 1 column, but has shape {}", data.shape());
  if (leafsize < 1) fail(ErrorKind::Value, "leafsize must be at least 1, but got {}", leafsize);
  if (!boxsize.isAbsent()) boxsize.throwTypeError("null, because periodic boxes are not supported");

  Array state = Tree::allocate({
      .itemSize = static_cast<std::uint16_t>(data.dtype() == DType::Float32 ? 4 : 8),
      .points = static_cast<std::uint32_t>(data.shape(0)),
      .dimensions = static_cast<std::uint32_t>(data.shape(1)),
      .leafsize = static_cast<std::uint32_t>(std::min(leafsize, kMaxElements)),
  });
  const Tree tree(state);
  if (tree.size() == 0) return state;
  copyRows(data, state, tree);
  if (tree.dtype() == DType::Float32) orderPoints<float>(tree);
  else orderPoints<double>(tree);
  tree.fitBoxes();
  return state;
}

const Operator kBuild{
    "_KDTree(data, leafsize=10, compact_nodes=True, copy_data=False, "
    "balanced_tree=True, boxsize=None)",
    buildTree,
    {.doc = "The state of a new tree.", .dtypes = kBool | kReals, .role = Role::Internal}};

}  // namespace
}  // namespace numlane::spatial
