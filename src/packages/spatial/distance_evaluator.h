#pragma once

#include "kernels/box_distance.h"
#include "packages/spatial/block.h"
#include "packages/spatial/tree.h"

namespace numlane::spatial {

// Computes distances from one point to a block of points or of boxes, always in float64. The
// results are a norm's totals, such as squares. Points and boxes share one reduction, so a box's
// total never exceeds that of a point inside it. kDimensions is 0 if it is known only at run time.
template <class T, class Norm, std::size_t kDimensions = 0>
struct DistanceEvaluator {
  using Item = T;

  Norm norm;
  std::size_t dimensions;
  const double* point = nullptr;

  [[nodiscard]] HWY_INLINE Block toPoints(const T* block) const {
    return total<kBlock>(block, [](Pair x, const T* at) { return x - loadPair(at); });
  }
  [[nodiscard]] HWY_INLINE Block toBoxes(const T* boxes) const {
    return total<2 * kBlock>(
        boxes, [](Pair x, const T* at) { return boxGap(x, loadPair(at), loadPair(at + kBlock)); });
  }
  [[nodiscard]] HWY_INLINE Block toFarCorners(const T* boxes) const {
    return total<2 * kBlock>(
        boxes, [](Pair x, const T* at) { return farGap(x, loadPair(at), loadPair(at + kBlock)); });
  }

  [[nodiscard]] double toTotal(double distance) const {
    return hn::GetLane(norm.term(splat(distance)));
  }
  [[nodiscard]] double toDistance(double total) const {
    if constexpr (std::is_same_v<Norm, Euclidean>) return std::sqrt(total);
    else return hn::GetLane(norm.finish(splat(total)));
  }

 private:
  template <std::size_t kStep, class Gap>
  HWY_INLINE Block total(const T* items, Gap gap) const {
    const auto computeTerms = [&](std::size_t axis) __attribute__((always_inline)) {
      const Pair x = splat(point[axis]);
      return makeBlock([&](std::size_t lane) __attribute__((always_inline)) {
        return norm.term(gap(x, items + axis * kStep + lane));
      });
    };
    Block totals = computeTerms(0);
    const auto add = [&](std::size_t axis) __attribute__((always_inline)) {
      const Block terms = computeTerms(axis);
      unrolled<kPairs>([&](std::size_t i) { totals[i] = norm.combine(totals[i], terms[i]); });
    };
    if constexpr (kDimensions != 0) {
      unrolled<kDimensions - 1>([&](std::size_t i) __attribute__((always_inline)) { add(i + 1); });
    } else {
      for (std::size_t axis = 1; axis < dimensions; ++axis) add(axis);
    }
    return totals;
  }
};

template <class T, class Use>
void withEuclideanEvaluator(std::size_t dimensions, Use&& use) {
  if (dimensions == 2) use(DistanceEvaluator<T, Euclidean, 2>{{}, dimensions});
  else if (dimensions == 3) use(DistanceEvaluator<T, Euclidean, 3>{{}, dimensions});
  else use(DistanceEvaluator<T, Euclidean>{{}, dimensions});
}

// Calls `use` with an evaluator of the given norm for the tree's dtype.
template <class Norm, class Use>
void withNorm(const Tree& tree, Norm norm, Use&& use) {
  if (tree.dtype() == DType::Float32) use(DistanceEvaluator<float, Norm>{norm, tree.dimensions()});
  else use(DistanceEvaluator<double, Norm>{norm, tree.dimensions()});
}

// Calls `use` with the evaluator for the tree and `p`.
template <class Use>
void withEvaluator(const Tree& tree, double p, Use&& use) {
  const std::size_t dimensions = tree.dimensions();
  const auto choose = [&]<class T>() {
    if (p == 2) withEuclideanEvaluator<T>(dimensions, use);
    else if (p == 1) use(DistanceEvaluator<T, Manhattan>{{}, dimensions});
    else if (std::isinf(p)) use(DistanceEvaluator<T, Chebyshev>{{}, dimensions});
    else use(DistanceEvaluator<T, Minkowski>{{p}, dimensions});
  };
  if (tree.dtype() == DType::Float32) choose.template operator()<float>();
  else choose.template operator()<double>();
}

}  // namespace numlane::spatial
