// Exact nearest neighbors by brute force. The distances are those of cdist, bit for bit.
#include <bit>
#include <cmath>

#include "core/views.h"
#include "iter/convert.h"
#include "kernels/simd.h"
#include "packages/spatial/nearest.h"
#include "packages/spatial/pairwise.h"
#include "registry/operator.h"

namespace numlane::spatial {
namespace {

// An undefined distance, such as the angle to a zero vector, ranks last.
void insert(NeighborList& nearest, double distance, std::size_t index) {
  nearest.insert({std::isnan(distance) ? kInfinity : distance, static_cast<std::uint32_t>(index)});
}

double getWorstDistance(const NeighborList& nearest) {
  return nearest.isFull() ? nearest.worst().distance : kInfinity;
}

void searchExhaustively(Pairwise& pairwise, std::span<NeighborList> lists) {
  pairwise.forEachStrip(
      false, [&](std::size_t query, std::size_t first, std::span<const double> distances) {
        NeighborList& nearest = lists[query];
        double worst = getWorstDistance(nearest);
        for (std::size_t i = 0; i < distances.size(); ++i) {
          if (distances[i] > worst) continue;
          insert(nearest, distances[i], first + i);
          worst = getWorstDistance(nearest);
        }
      });
}

// Euclidean distances and angles follow from dot products, which are several times faster, above
// all in float32, but lose digits. So they only give a lower bound, which allows for their worst
// rounding, and the few points that it cannot rule out then get their exact distances.
template <class T>
class DotProductFilter {
 public:
  DotProductFilter(const Metric& metric, Pairwise& pairwise, std::span<NeighborList> lists)
      : metric_(metric),
        dimensions_(metric.dimensions),
        errorBound_(static_cast<T>(2 * dimensions_ + 32) * Limits::epsilon()),
        pairwise_(pairwise),
        lists_(lists),
        queries_(lists.size()) {}

  void run(const T* queries, const T* data, std::size_t count) {
    for (std::size_t i = 0; i < queries_.size(); ++i) {
      queries_[i].row = queries + i * dimensions_;
      queries_[i].terms = computeTerms(computeDots<1, 1>({queries_[i].row}, {queries_[i].row})[0]);
    }
    // Each chunk of data is compared with every query while it is in the cache.
    const std::size_t bytes = queries_.size() < 8 ? 1 << 14 : 1 << 18;
    const std::size_t chunkLength =
        kGroup * std::clamp<std::size_t>(bytes / sizeof(T) / kGroup / dimensions_, 1, kMaxGroups);
    for (std::size_t first = 0; first < count; first += chunkLength) {
      loadChunk(data, first, std::min(first + chunkLength, count));
      std::size_t query = 0;
      for (; query + 2 <= queries_.size(); query += 2) filterChunk<2>(query);
      if (query < queries_.size()) filterChunk<1>(query);
    }
    for (std::size_t query = 0; query < queries_.size(); ++query) evaluatePending(query);
  }

 private:
  using Limits = std::numeric_limits<T>;
  static constexpr std::size_t kGroup = 4;
  static constexpr std::size_t kMaxGroups = 256;
  template <std::size_t kCount>
  using Rows = std::array<const T*, kCount>;

  // The bound for two rows is a.base + b.base - a.scale * b.scale * dot(a, b). It is NaN, which
  // rules nothing out, if a product could overflow or vanish.
  struct Terms {
    T base;
    T scale;
  };

  struct Query {
    const T* row;
    Terms terms;
    T limit = Limits::infinity();
    std::size_t pendingCount = 0;
    std::array<std::uint32_t, kBlock> pending;
  };

  static HWY_INLINE T sumLanes(Vector<T> lanes) { return hn::ReduceSum(Tag<T>(), lanes); }

  [[nodiscard]] Terms computeTerms(Vector<T> squares) const {
    const T square = sumLanes(squares);
    const T tiny = Limits::min() / Limits::epsilon();
    if (!(square < Limits::max() / 16) || (metric_.isAngular() && square < tiny))
      return {Limits::quiet_NaN(), 0};
    if (metric_.isAngular()) return {(1 - errorBound_) / 2, 1 / std::sqrt(square)};
    return {square * (1 - errorBound_) - tiny, std::sqrt(T{2})};
  }

  // Calls `add(at, keep)` for each vector of a row; `keep` clears the lanes past its end.
  template <class Add>
  HWY_INLINE void forEachRowVector(Add add) const {
    const std::size_t whole = dimensions_ / kLanes<T> * kLanes<T>;
    for (std::size_t at = 0; at < whole; at += kLanes<T>) add(at, [](auto lanes) { return lanes; });
    if (whole == dimensions_) return;
    const auto inRow = hn::FirstN(Tag<T>(), dimensions_ - whole);
    add(whole, [&](auto lanes) { return hn::IfThenElseZero(inRow, lanes); });
  }

  // Each vector's lanes add up to one product of a row of `a` and a row of `b`.
  template <std::size_t kA, std::size_t kB>
  [[nodiscard]] HWY_INLINE auto computeDots(const Rows<kA> a, const Rows<kB> b) const {
    std::array<Vector<T>, kA * kB> sums;
    unrolled<kA * kB>([&](std::size_t i) { sums[i] = hn::Zero(Tag<T>()); });
    forEachRowVector([&](std::size_t at, auto keep) __attribute__((always_inline)) {
      unrolled<kA * kB>([&](std::size_t i) __attribute__((always_inline)) {
        Vector<T>& sum = sums[i % kA * kB + i / kA];
        sum = sum + keep(load(a[i % kA] + at) * load(b[i / kA] + at));
      });
    });
    return sums;
  }

  // One lane for each of the vectors.
  static HWY_INLINE Vector<T> sumLanesOfEach(const Vector<T>* vectors) {
    const auto pairSums = [](Vector<T> a, Vector<T> b) {
      return hn::ConcatEven(Tag<T>(), b, a) + hn::ConcatOdd(Tag<T>(), b, a);
    };
    const auto front = pairSums(vectors[0], vectors[1]);
    if constexpr (kLanes<T> == 2) return front;
    else return pairSums(front, pairSums(vectors[2], vectors[3]));
  }

  // A last, partial group repeats its last row.
  [[nodiscard]] HWY_INLINE Rows<kGroup> getGroup(std::size_t first) const {
    Rows<kGroup> rows;
    unrolled<kGroup>(
        [&](std::size_t i) { rows[i] = chunk_ + std::min(first + i, length_ - 1) * dimensions_; });
    return rows;
  }

  void loadChunk(const T* data, std::size_t first, std::size_t end) {
    chunk_ = data + first * dimensions_;
    first_ = first;
    length_ = end - first;
    for (std::size_t group = 0; group < length_; group += kGroup) {
      const Rows<kGroup> rows = getGroup(group);
      std::array<Vector<T>, kGroup> squares;
      squares.fill(hn::Zero(Tag<T>()));
      forEachRowVector([&](std::size_t at, auto keep) __attribute__((always_inline)) {
        unrolled<kGroup>([&](std::size_t i) {
          squares[i] = squares[i] + keep(load(rows[i] + at) * load(rows[i] + at));
        });
      });
      unrolled<kGroup>([&](std::size_t i) {
        const auto [base, scale] = computeTerms(squares[i]);
        if (std::isnan(base)) requireFinite(rows[i], dtypeOf<T>(), dimensions_, "data");
        bases_[group + i] = base;
        scales_[group + i] = scale;
      });
    }
  }

  template <std::size_t kQueries>
  [[gnu::noinline]] void filterChunk(std::size_t firstQuery) {
    const Tag<T> d;
    const Query* queries = &queries_[firstQuery];
    Rows<kQueries> rows;
    unrolled<kQueries>([&](std::size_t i) { rows[i] = queries[i].row; });
    for (std::size_t group = 0; group < length_; group += kGroup) {
      const auto sums = computeDots<kQueries, kGroup>(rows, getGroup(group));
      unsigned rejected = 0;
      unrolled<kQueries * kGroup / kLanes<T>>([&](std::size_t i) __attribute__((always_inline)) {
        const std::size_t pair = i * kLanes<T>;
        const Query& query = queries[pair / kGroup];
        const std::size_t at = group + pair % kGroup;
        const auto bound =
            hn::Set(d, query.terms.base) + load(&bases_[at]) -
            sumLanesOfEach(&sums[pair]) * hn::Set(d, query.terms.scale) * load(&scales_[at]);
        rejected |= hn::BitsFromMask(d, bound > hn::Set(d, query.limit)) << pair;
      });
      for (unsigned left = rejected ^ ((1U << kQueries * kGroup) - 1); left != 0;
           left &= left - 1) {
        const std::size_t pair = std::countr_zero(left);
        if (group + pair % kGroup < length_)
          enqueue(firstQuery + pair / kGroup, first_ + group + pair % kGroup);
      }
    }
  }

  void enqueue(std::size_t index, std::size_t point) {
    Query& query = queries_[index];
    query.pending[query.pendingCount++] = static_cast<std::uint32_t>(point);
    if (query.pendingCount == kBlock) evaluatePending(index);
  }

  [[gnu::noinline]] void evaluatePending(std::size_t index) {
    Query& query = queries_[index];
    const std::span points(query.pending.data(), std::exchange(query.pendingCount, 0));
    if (points.empty()) return;
    const double* distances = pairwise_.computeDistances(index, points);
    for (std::size_t i = 0; i < points.size(); ++i) insert(lists_[index], distances[i], points[i]);
    double limit = getWorstDistance(lists_[index]);
    if (metric_.kind == Metric::Kind::Euclidean) limit *= limit;
    query.limit = limit < Limits::max() / 2 ? static_cast<T>(limit) * (1 + 4 * Limits::epsilon())
                                            : Limits::infinity();
  }

  const Metric& metric_;
  std::size_t dimensions_;
  T errorBound_;  // the relative error of a bound, at worst
  Pairwise& pairwise_;
  std::span<NeighborList> lists_;
  std::vector<Query> queries_;
  const T* chunk_ = nullptr;
  std::size_t first_ = 0;
  std::size_t length_ = 0;
  std::array<T, kGroup * kMaxGroups> bases_;
  std::array<T, kGroup * kMaxGroups> scales_;
};

bool supportsFilter(const Metric& metric) {
  const bool hasBound = metric.isAngular() || metric.kind == Metric::Kind::Euclidean ||
                        metric.kind == Metric::Kind::SqEuclidean;
  return hasBound && metric.weights() == nullptr && metric.dimensions >= 4 &&
         metric.dimensions <= 1 << 18;
}

void search(const Metric& metric, const Array& data, const Array& queries,
            std::span<NeighborList> lists) {
  const bool usesFilter = supportsFilter(metric) && !lists.empty();
  // The prefilter checks the data as it reads it.
  if (!usesFilter && isFloat(data.dtype())) {
    const Array items =
        convert(data, data.itemSize() == 8 ? DType::Float64 : DType::Float32, Order::C);
    requireFinite(items.data(), items.dtype(), static_cast<std::size_t>(items.size()), "data");
  }
  if (lists.empty() || data.shape(0) == 0) return;
  const Array rows = metric.prepare(queries);
  const Array columns = metric.prepare(data);
  Pairwise pairwise(metric, rows, columns);
  if (!usesFilter) return searchExhaustively(pairwise, lists);
  const Array rounded = convert(rows, columns.dtype());
  withDType<setOf(DType::Float32, DType::Float64)>(columns.dtype(), [&]<DType kDType>() {
    using T = Element<kDType>;
    DotProductFilter<T>(metric, pairwise, lists)
        .run(rounded.data<T>(), columns.data<T>(), getLength(data, 0));
  });
}

std::vector<Array> knn(const Array& data, const Array& points, std::int64_t k,
                       std::string_view name, std::optional<double> p, const Array* weights) {
  requireTable(data, "data");
  Queries queries(points, getLength(data, 1), "queries");
  if (k < 1) fail(ErrorKind::Value, "k must be at least 1, but got {}", k);
  const Metric metric(name, p, weights, data.shape(1));
  if (!(metric.p > 0)) fail(ErrorKind::Value, "p must be positive, but got {}", metric.p);
  queries.shape.push_back(k);
  std::vector results{Array::empty(queries.shape, DType::Float64),
                      Array::empty(queries.shape, DType::Int64)};
  if (InferenceScope::active()) return results;

  const auto capacity = static_cast<std::size_t>(std::min(k, data.shape(0)));
  std::vector<Neighbor> storage(queries.count * capacity);
  std::vector<NeighborList> lists;
  lists.reserve(queries.count);
  for (std::size_t i = 0; i < queries.count; ++i)
    lists.emplace_back(storage.data() + i * capacity, capacity);
  search(metric, data, reshape(points, {std::ssize(lists), data.shape(1)}), lists);

  // These metrics are never infinite, so for them infinity encodes NaN.
  const bool isBounded = metric.isAngular() || metric.kind == Metric::Kind::Hamming;
  auto* distances = results[0].mutableData<double>();
  auto* indices = results[1].mutableData<std::int64_t>();
  for (NeighborList& nearest : lists) {
    nearest.finish();
    for (std::int64_t rank = 0; rank < k; ++rank) {
      const auto [distance, index] = nearest.getByRank(rank, getLength(data, 0));
      const bool isUndefined = isBounded && std::isinf(distance) && rank < data.shape(0);
      *distances++ = isUndefined ? std::numeric_limits<double>::quiet_NaN() : distance;
      *indices++ = index;
    }
  }
  return results;
}

const Operator kKnn{
    "spatial.knn(data, queries, k=1, metric='euclidean', *, p=None, w=None)",
    knn,
    {.doc = "The distances to the k rows of data nearest each query, and their indices, by exact "
            "brute force.",
     .dtypes = kBool | kReals,
     .returns = "[distances: NDArray, indices: NDArray]"}};

}  // namespace
}  // namespace numlane::spatial
