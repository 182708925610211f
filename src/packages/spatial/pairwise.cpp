#include "packages/spatial/pairwise.h"

#include <numeric>

#include "iter/convert.h"
#include "kernels/box_distance.h"
#include "packages/spatial/block.h"

namespace numlane::spatial {
namespace {

using Kind = Metric::Kind;
using Strip = Pairwise::Strip;

// A formula accumulates a term for each coordinate, and finishes the total with the norms of both
// rows.
struct Summed {
  double parameter;

  static Pair applyWeight(Pair term, Pair weight) { return term * weight; }
  static Pair combine(Pair total, Pair term) { return total + term; }
  static Pair finish(Pair total, Pair /*rowNorm*/, Pair /*columnNorms*/) { return total; }
};

struct Squares : Summed {
  static Pair term(Pair a, Pair b) { return Euclidean::term(a - b); }
};

struct RootOfSquares : Squares {
  static Pair finish(Pair total, Pair, Pair) { return Euclidean::finish(total); }
};

// For coordinates whose squares may overflow or underflow.
struct CheckedRootOfSquares : RootOfSquares {};

struct AbsoluteDifferences : Summed {
  static Pair term(Pair a, Pair b) { return Manhattan::term(a - b); }
};

struct MaxDifference : AbsoluteDifferences {
  static Pair applyWeight(Pair term, Pair weight) {
    return hn::IfThenElseZero(weight > splat(0), term);
  }
  // SciPy skips a NaN here.
  static Pair combine(Pair total, Pair term) { return hn::IfThenElse(total < term, term, total); }
};

struct Powers : Summed {
  [[nodiscard]] Pair term(Pair a, Pair b) const { return Minkowski{parameter}.term(a - b); }
  [[nodiscard]] Pair finish(Pair total, Pair, Pair) const {
    return Minkowski{parameter}.finish(total);
  }
};

struct Mismatches : Summed {
  static Pair term(Pair a, Pair b) { return hn::IfThenZeroElse(a == b, splat(1)); }
  [[nodiscard]] Pair finish(Pair total, Pair, Pair) const { return total / splat(parameter); }
};

struct Products : Summed {
  static Pair term(Pair a, Pair b) { return a * b; }
};

struct Angle : Products {
  static Pair finish(Pair total, Pair rowNorm, Pair columnNorms) {
    const Pair cosine = total / (rowNorm * columnNorms);
    const Pair one = splat(1);
    return one - hn::IfThenElse(hn::Abs(cosine) > one, hn::CopySign(one, cosine), cosine);
  }
};

struct Overlap : Products {
  static Pair finish(Pair shared, Pair rowNorm, Pair columnNorms) {
    const Pair unshared = (rowNorm - shared) + (columnNorms - shared);
    const Pair either = unshared + shared;
    return hn::IfThenZeroElse(either == splat(0), unshared / either);
  }
};

// Recomputes the distances in the block at column `first` whose sums of powers left the range.
[[gnu::noinline]] void fixOutOfRange(const Strip& strip, std::size_t rowCount, std::size_t first) {
  const StableMinkowski norm{{}, strip.parameter};
  if (!(norm.p > 1)) return;
  const double minDistance = std::pow(kMinAccurateTotal, 1 / norm.p);
  const double* block = strip.blocks + first * strip.dimensions;
  for (std::size_t i = 0; i < rowCount * kBlock; ++i) {
    const std::size_t row = i / kBlock;
    const std::size_t lane = i % kBlock;
    double& distance = strip.results[row * strip.resultStride + first + lane];
    if (distance > minDistance && distance < HUGE_VAL) continue;
    distance = 0;
    for (std::size_t axis = 0; axis < strip.dimensions; ++axis) {
      double gap =
          std::abs(strip.rows[row * strip.dimensions + axis] - block[axis * kBlock + lane]);
      if (strip.weights != nullptr) gap *= std::pow(strip.weights[axis], 1 / norm.p);
      distance = norm.combineScalars(distance, gap);
    }
  }
}

template <class Formula, std::size_t kRows, bool kWeighted>
void stripKernel(const Strip& given) {
  const Strip strip = given;
  Formula formula{};
  formula.parameter = strip.parameter;
  const double* columns = strip.blocks;
  for (std::size_t first = 0; first < strip.blockCount * kBlock; first += kBlock) {
    Pair totals[kRows][kPairs];
    unrolled<kRows * kPairs>([&](std::size_t i) { totals[i / kPairs][i % kPairs] = splat(0); });
    for (std::size_t axis = 0; axis < strip.dimensions; ++axis, columns += kBlock) {
      unrolled<kRows * kPairs>([&](std::size_t i) __attribute__((always_inline)) {
        const std::size_t row = i % kRows;
        const std::size_t pair = i / kRows;
        Pair term = formula.term(splat(strip.rows[row * strip.dimensions + axis]),
                                 load(columns + 2 * pair));
        if constexpr (kWeighted) term = formula.applyWeight(term, splat(strip.weights[axis]));
        totals[row][pair] = formula.combine(totals[row][pair], term);
      });
    }
    unrolled<kRows * kPairs>([&](std::size_t i) __attribute__((always_inline)) {
      const std::size_t row = i / kPairs;
      const std::size_t column = first + 2 * (i % kPairs);
      store(formula.finish(totals[row][i % kPairs], splat(strip.rowNorms[row]),
                           load(strip.columnNorms + column)),
            strip.results + row * strip.resultStride + column);
    });
    if constexpr (std::is_same_v<Formula, CheckedRootOfSquares> ||
                  std::is_same_v<Formula, Powers>) {
      auto isInRange = hn::FirstN(Tag<double>(), 2);
      unrolled<kRows * kPairs>([&](std::size_t i) __attribute__((always_inline)) {
        const Pair total = totals[i / kPairs][i % kPairs];
        isInRange =
            hn::And(isInRange, hn::And(total >= splat(kMinAccurateTotal), total < splat(HUGE_VAL)));
      });
      if (!hn::AllTrue(Tag<double>(), isInRange)) fixOutOfRange(given, kRows, first);
    }
  }
}

using Kernels = std::array<Pairwise::Kernel, 2>;

template <class Formula>
Kernels getKernels(bool isWeighted) {
  if (isWeighted) return {stripKernel<Formula, 1, true>, nullptr};
  if constexpr (std::is_same_v<Formula, Powers>) return {stripKernel<Formula, 1, false>, nullptr};
  else return {stripKernel<Formula, 1, false>, stripKernel<Formula, 2, false>};
}

// Whether no nonzero difference of such coordinates has a square out of range.
bool hasModerateValues(const Array& table) {
  if (table.dtype() == DType::Float32) return true;
  const std::span values(table.data<double>(), static_cast<std::size_t>(table.size()));
  return std::ranges::all_of(values, [](double value) {
    return value == 0 || (std::abs(value) > 0x1p-400 && std::abs(value) < 0x1p400);
  });
}

// With few rows or columns, checking the totals costs less than checking the coordinates.
bool needsRangeCheck(const Array& rows, const Array& columns) {
  return std::min(rows.shape(0), columns.shape(0)) < 16 || !hasModerateValues(rows) ||
         !hasModerateValues(columns);
}

Kernels selectKernels(const Metric& metric, const Array& rows, const Array& columns) {
  const bool isWeighted = metric.weights() != nullptr;
  switch (metric.kind) {
    case Kind::Euclidean:
      return isWeighted || needsRangeCheck(rows, columns)
                 ? getKernels<CheckedRootOfSquares>(isWeighted)
                 : getKernels<RootOfSquares>(false);
    case Kind::SqEuclidean: return getKernels<Squares>(isWeighted);
    case Kind::Cityblock: return getKernels<AbsoluteDifferences>(isWeighted);
    case Kind::Chebyshev: return getKernels<MaxDifference>(isWeighted);
    case Kind::Minkowski: return getKernels<Powers>(isWeighted);
    case Kind::Hamming: return getKernels<Mismatches>(isWeighted);
    case Kind::Jaccard: return getKernels<Overlap>(isWeighted);
    default: return getKernels<Angle>(isWeighted);
  }
}

bool needsNorms(const Metric& metric) { return metric.isAngular() || metric.kind == Kind::Jaccard; }

// Unused lanes repeat the last member. An odd last axis writes one more, into the next block or the
// buffer's padding.
template <class T>
void transposeRows(const T* table, std::size_t dimensions, std::span<const std::uint32_t> members,
                   double* block) {
  const Tag<double> d;
  std::array<const T*, kBlock> rows;
  unrolled<kBlock>([&](std::size_t lane) {
    rows[lane] = table + members[std::min(lane, members.size() - 1)] * dimensions;
  });
  for (std::size_t axis = 0; axis < dimensions; axis += 2, block += 2 * kBlock) {
    unrolled<kPairs>([&](std::size_t i) {
      const Pair even = loadPair(rows[2 * i] + axis);
      const Pair odd = loadPair(rows[2 * i + 1] + axis);
      store(hn::InterleaveLower(d, even, odd), block + 2 * i);
      store(hn::InterleaveUpper(d, even, odd), block + kBlock + 2 * i);
    });
  }
}

void computeNorms(const Metric& metric, const double* block, double* norms) {
  const double* weights = metric.weights();
  Block totals = makeBlock([](std::size_t) { return splat(0); });
  for (std::size_t axis = 0; axis < metric.dimensions; ++axis, block += kBlock) {
    const Pair weight = splat(weights != nullptr ? weights[axis] : 1);
    unrolled<kPairs>([&](std::size_t i) {
      const Pair items = load(block + 2 * i);
      totals[i] = totals[i] + items * items * weight;
    });
  }
  if (metric.isAngular()) unrolled<kPairs>([&](std::size_t i) { totals[i] = hn::Sqrt(totals[i]); });
  storeBlock(totals, norms);
}

// The packed columns stay in the L2 cache, and their results in L1. With few rows to reuse them,
// they are better kept in L1 too.
std::size_t chooseCapacity(std::size_t rows, std::size_t columns, std::size_t dimensions) {
  const std::size_t items = rows < 16 ? 2048 : 16384;
  const std::size_t blocks = std::clamp<std::size_t>(items / kBlock / (dimensions + 1), 1, 128);
  return kBlock * std::min(blocks, ceilDivide(columns, kBlock));
}

}  // namespace

Pairwise::Pairwise(const Metric& metric, const Array& rows, const Array& columns)
    : metric_(metric),
      rows_(convert(rows, DType::Float64)),
      columns_(columns),
      rowCount_(getLength(rows, 0)),
      columnCount_(getLength(columns, 0)),
      capacity_(chooseCapacity(rowCount_, columnCount_, metric.dimensions)),
      kernels_(selectKernels(metric, rows, columns)),
      scratch_(Array::empty({static_cast<std::int64_t>(capacity_) * (3 + rows.shape(1)) +
                             rows.shape(0) + std::int64_t{2 * kBlock}},
                            DType::Float64)),
      results_(scratch_.mutableData<double>()),
      rowNorms_(results_ + 2 * capacity_),
      columnNorms_(rowNorms_ + ceilDivide(rowCount_, kBlock) * kBlock),
      blocks_(columnNorms_ + capacity_) {
  fullStrip_ = {rows_.data<double>(),
                rowNorms_,
                blocks_,
                columnNorms_,
                0,
                metric.dimensions,
                metric.weights(),
                metric.kind == Kind::Hamming ? metric.totalWeight() : metric.p,
                results_,
                capacity_};
  for (std::size_t first = 0; needsNorms(metric) && first < rowCount_; first += kBlock) {
    packRun(rows_, first, rowCount_, 0);
    std::copy_n(columnNorms_, kBlock, rowNorms_ + first);
  }
}

void Pairwise::packBlock(const Array& table, std::span<const std::uint32_t> members,
                         std::size_t block) {
  const std::size_t dimensions = metric_.dimensions;
  double* items = blocks_ + block * kBlock * dimensions;
  if (table.dtype() == DType::Float32)
    transposeRows(table.data<float>(), dimensions, members, items);
  else transposeRows(table.data<double>(), dimensions, members, items);
  if (needsNorms(metric_)) computeNorms(metric_, items, columnNorms_ + block * kBlock);
  blockCount_ = block + 1;
}

void Pairwise::packRun(const Array& table, std::size_t first, std::size_t end, std::size_t block) {
  std::array<std::uint32_t, kBlock> members;
  std::iota(members.begin(), members.end(), static_cast<std::uint32_t>(first));
  packBlock(table, std::span(members).first(std::min(kBlock, end - first)), block);
}

void Pairwise::pack(std::size_t first, std::size_t end) {
  for (std::size_t block = 0; first < end; first += kBlock) packRun(columns_, first, end, block++);
}

void Pairwise::run(std::size_t row, std::size_t count, std::size_t firstBlock) {
  if (kernels_[count - 1] == nullptr) {
    run(row + 1, 1, firstBlock);
    std::copy_n(results_, capacity_, results_ + capacity_);
    count = 1;
  }
  Strip strip = fullStrip_;
  strip.rows += row * strip.dimensions;
  strip.rowNorms += row;
  strip.blocks += firstBlock * kBlock * strip.dimensions;
  strip.columnNorms += firstBlock * kBlock;
  strip.results += firstBlock * kBlock;
  strip.blockCount = blockCount_ - firstBlock;
  kernels_[count - 1](strip);
}

const double* Pairwise::computeDistances(std::size_t row, std::span<const std::uint32_t> columns) {
  packBlock(columns_, columns, 0);
  run(row, 1, 0);
  return results_;
}

}  // namespace numlane::spatial
