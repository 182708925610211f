#include "packages/linalg/dense/kernels.h"

#include "kernels/simd.h"
#include "kernels/strided_copy.h"

namespace numlane::dense {
namespace {

using Lanes = Vector<double>;
constexpr Tag<double> kTag;

// How forEachVector's body accesses memory: a whole vector, or the last element of an odd count.
struct WholeVector {
  static HWY_INLINE Lanes read(const void* x) { return load(static_cast<const double*>(x)); }
  static HWY_INLINE void write(Lanes lanes, void* x) { store(lanes, static_cast<double*>(x)); }
};
struct FirstLane {
  static HWY_INLINE Lanes read(const void* x) {
    return hn::InsertLane(hn::Zero(kTag), 0, *static_cast<const double*>(x));
  }
  static HWY_INLINE void write(Lanes lanes, void* x) {
    *static_cast<double*>(x) = hn::GetLane(lanes);
  }
};

// Calls `body(index, access)` for each vector of `count` elements.
template <class T, Index kUnroll = 2, class Body>
HWY_INLINE void forEachVector(Index count, Body&& body) {
  constexpr Index kStep = kIsComplex<T> ? 1 : 2;
  Index i = 0;
#pragma clang loop unroll(disable)
  for (; i + kUnroll * kStep <= count; i += kUnroll * kStep) {
    [[clang::always_inline]] body(i, WholeVector());
    if constexpr (kUnroll == 2) [[clang::always_inline]]
      body(i + kStep, WholeVector());
  }
  if (kUnroll == 2 && i + kStep <= count) {
    [[clang::always_inline]] body(i, WholeVector());
    i += kStep;
  }
  if (kStep == 2 && i < count) [[clang::always_inline]]
    body(i, FirstLane());
}

// A scalar, broadcast to multiply vectors of T.
template <class T>
struct Factor {
  Lanes re;
  Lanes im;

  Factor() = default;
  explicit Factor(T value)
      : re(hn::Set(kTag, real(value))),
        im(hn::Dup128VecFromValues(kTag, -imag(value), imag(value))) {}

  HWY_INLINE Lanes operator*(Lanes x) const {
    if constexpr (kIsComplex<T>) return re * x + im * hn::Reverse2(kTag, x);
    else return re * x;
  }
};

// Accumulates conj(x) * y.
template <class T>
struct DotAccumulator {
  Lanes direct = hn::Zero(kTag);
  Lanes crossed = hn::Zero(kTag);

  HWY_INLINE void add(Lanes x, Lanes y) {
    direct += x * y;
    if constexpr (kIsComplex<T>) crossed += x * hn::Reverse2(kTag, y);
  }
  [[nodiscard]] HWY_INLINE T getTotal() const {
    const double re = hn::ReduceSum(kTag, direct);
    if constexpr (kIsComplex<T>) return {re, hn::GetLane(crossed) - hn::ExtractLane(crossed, 1)};
    else return re;
  }
};

// Calls `body<width>(first)` on groups of as many columns as fit in registers, then on the rest.
template <class T, class Body>
HWY_INLINE void forEachColumnGroup(Index columnCount, Body&& body) {
  constexpr Index kWidth = kIsComplex<T> ? 2 : 4;
  Index j = 0;
  for (; j + kWidth <= columnCount; j += kWidth) body.template operator()<kWidth>(j);
  for (; j < columnCount; ++j) body.template operator()<1>(j);
}

template <std::size_t kWidth, class T>
HWY_INLINE void dotColumns(T* y, View<T> a, const T* x) {
  // Summing by blocks bounds the rounding error in a tall matrix.
  constexpr Index kBlockRows = 512;
  std::fill_n(y, kWidth, T{0});
  for (Index top = 0; top < a.rows; top += kBlockRows) {
    const View<T> block = a.from(top, 0);
    const T* const factors = x + top;
    DotAccumulator<T> sums[kWidth];
    forEachVector<T>(std::min(block.rows, kBlockRows), [&](Index i, auto access) {
      const Lanes lanes = access.read(factors + i);
      unrolled<kWidth>([&](Index j) { sums[j].add(access.read(&block(i, j)), lanes); });
    });
    unrolled<kWidth>([&](Index j) { y[j] += sums[j].getTotal(); });
  }
}

// a += factor * x * adjoint(y)
template <std::size_t kWidth, class T>
HWY_INLINE void addOuterProduct(View<T> a, T factor, const T* x, const T* y) {
  Factor<T> factors[kWidth];
  unrolled<kWidth>([&](Index j) { factors[j] = Factor<T>(factor * conj(y[j])); });
  forEachVector<T, 1>(a.rows, [&](Index i, auto access) {
    const Lanes lanes = access.read(x + i);
    unrolled<kWidth>(
        [&](Index j) { access.write(access.read(&a(i, j)) + factors[j] * lanes, &a(i, j)); });
  });
}

}  // namespace

Rotation makeScaledRotation(double f, double g) {
  if (g == 0) return {1, 0, f};
  const double scale = getUnitScale(std::max(std::abs(f), std::abs(g)));
  f *= scale;
  g *= scale;
  const double r = std::copysign(std::sqrt(f * f + g * g), f);
  return {f / r, g / r, r / scale};
}

template <class T>
T dot(const T* x, const T* y, Index count) {
  // Halving bounds the rounding error of a long sum.
  const Index half = count / 4 * 2;
  if (count > 128) return dot(x, y, half) + dot(x + half, y + half, count - half);
  DotAccumulator<T> sum;
  forEachVector<T>(count,
                   [&](Index i, auto access) { sum.add(access.read(x + i), access.read(y + i)); });
  return sum.getTotal();
}

template <class T>
void addScaled(T* y, const T* x, T factor, Index count) {
  const Factor<T> lanes(factor);
  forEachVector<T>(count, [&](Index i, auto access) {
    access.write(access.read(y + i) + lanes * access.read(x + i), y + i);
  });
}

template <class T>
void scaleVector(T* x, T factor, Index count) {
  const Factor<T> lanes(factor);
  forEachVector<T>(count,
                   [&](Index i, auto access) { access.write(lanes * access.read(x + i), x + i); });
}

template <class T>
void divideVector(T* x, T divisor, Index count) {
  if (imag(divisor) == 0) {
    const Lanes lanes = hn::Set(kTag, real(divisor));
    forEachVector<T, 1>(
        count, [&](Index i, auto access) { access.write(access.read(x + i) / lanes, x + i); });
  } else if (isSafeSquare(absSquared(divisor))) {
    scaleVector(x, conj(divisor) / absSquared(divisor), count);
  } else {
    for (Index i = 0; i < count; ++i) x[i] = x[i] / divisor;
  }
}

template <class T>
double findMaxAbs(const T* x, Index count) {
  Lanes largest = hn::Zero(kTag);
  Lanes zeroOrNan = hn::Zero(kTag);
  forEachVector<T, 1>(count, [&](Index i, auto access) {
    const Lanes lanes = hn::Abs(access.read(x + i));
    largest = hn::Max(largest, lanes);
    zeroOrNan = hn::Or(zeroOrNan, lanes - lanes);
  });
  return hn::ReduceMax(kTag, largest) + hn::ReduceSum(kTag, zeroOrNan);
}

template <class T>
double computeNorm(const T* x, Index count) {
  double sum = real(dot(x, x, count));
  if (isSafeSquare(sum)) return std::sqrt(sum);
  const double scale = getUnitScale(findMaxAbs(x, count));
  sum = 0;
  for (Index i = 0; i < count; ++i) sum += absSquared(x[i] * scale);
  return std::sqrt(sum) / scale;
}

template <class T>
void addMatrixVector(T* y, View<T> a, const T* x) {
  forEachColumnGroup<T>(a.columns, [&]<std::size_t kWidth>(Index first) {
    const View<T> group = a.from(0, first);
    Factor<T> factors[kWidth];
    unrolled<kWidth>([&](Index j) { factors[j] = Factor<T>(x[first + j]); });
    forEachVector<T>(group.rows, [&](Index i, auto access) {
      Lanes sum = access.read(y + i);
      unrolled<kWidth>([&](Index j) { sum += factors[j] * access.read(&group(i, j)); });
      access.write(sum, y + i);
    });
  });
}

template <class T>
void multiplyAdjointVector(T* y, View<T> a, const T* x) {
  forEachColumnGroup<T>(a.columns, [&]<std::size_t kWidth>(Index first) {
    dotColumns<kWidth>(y + first, a.from(0, first), x);
  });
}

template <class T>
void multiplyHermitianVector(T* y, View<T> a, const T* x) {
  const Index n = a.rows;
  std::fill_n(y, n, T{0});
  Index j = 0;
  for (; j + 2 <= n; j += 2) {
    const View<T> pair = a.from(j + 2, j);
    const T* const xBelow = x + j + 2;
    T* const yBelow = y + j + 2;
    const Factor<T> first(x[j]);
    const Factor<T> second(x[j + 1]);
    DotAccumulator<T> sums[2];
    forEachVector<T>(pair.rows, [&](Index i, auto access) {
      const Lanes left = access.read(&pair(i, 0));
      const Lanes right = access.read(&pair(i, 1));
      sums[0].add(left, access.read(xBelow + i));
      sums[1].add(right, access.read(xBelow + i));
      access.write(access.read(yBelow + i) + (first * left + second * right), yBelow + i);
    });
    y[j] += real(a(j, j)) * x[j] + conj(a(j + 1, j)) * x[j + 1] + sums[0].getTotal();
    y[j + 1] += a(j + 1, j) * x[j] + real(a(j + 1, j + 1)) * x[j + 1] + sums[1].getTotal();
  }
  if (j < n) y[j] += real(a(j, j)) * x[j];
}

template <class T>
void subtractHermitianRank2(View<T> a, const T* x, const T* y) {
  for (Index j = 0; j < a.columns; ++j, ++x, ++y) {
    T* const column = &a(j, j);
    const Factor<T> xFactor(conj(*y));
    const Factor<T> yFactor(conj(*x));
    forEachVector<T>(a.rows - j, [&](Index i, auto access) {
      const Lanes update = xFactor * access.read(x + i) + yFactor * access.read(y + i);
      access.write(access.read(column + i) - update, column + i);
    });
  }
}

template <class T>
void reflectLeft(View<T> a, const T* v, T tau) {
  if (tau == T{0}) return;
  if (!kIsComplex<T> && a.rows == 2) {  // the same arithmetic, without the loops' setup
#pragma clang loop vectorize(disable) unroll(disable)
    for (Index j = 0; j < a.columns; ++j) {
      const T factor = -tau * (a(0, j) * v[0] + a(1, j) * v[1]);
      a(0, j) += factor * v[0];
      a(1, j) += factor * v[1];
    }
    return;
  }
  forEachColumnGroup<T>(a.columns, [&]<std::size_t kWidth>(Index first) {
    T products[kWidth];
    dotColumns<kWidth>(products, a.from(0, first), v);
    addOuterProduct<kWidth>(a.from(0, first), -tau, v, products);
  });
}

template <class T>
void reflectRight(View<T> a, const T* v, T tau, T* scratch) {
  if (tau == T{0}) return;
  fillVector(scratch, a.rows, T{0});
  addMatrixVector(scratch, a, v);
  forEachColumnGroup<T>(a.columns, [&]<std::size_t kWidth>(Index first) {
    addOuterProduct<kWidth>(a.from(0, first), -tau, scratch, v + first);
  });
}

void reflectThreeRows(View<double> a, double v1, double v2, double tau) {
  const Lanes weights = hn::Dup128VecFromValues(kTag, tau, tau * v1);
  const double lastWeight = tau * v2;
  double* column = a.data;
  for (Index j = 0; j < a.columns; ++j, column += a.stride) {
    const double sum = column[0] + v1 * column[1] + v2 * column[2];
    store(load(column) - hn::Set(kTag, sum) * weights, column);
    column[2] -= sum * lastWeight;
  }
}

void reflectThreeColumns(View<double> a, double v1, double v2, double tau) {
  const Factor<double> second(v1);
  const Factor<double> third(v2);
  const Factor<double> weight(tau);
  forEachVector<double>(a.rows, [&](Index i, auto access) {
    const Lanes x = access.read(&a(i, 0));
    const Lanes y = access.read(&a(i, 1));
    const Lanes z = access.read(&a(i, 2));
    const Lanes sum = weight * (x + second * y + third * z);
    access.write(x - sum, &a(i, 0));
    access.write(y - second * sum, &a(i, 1));
    access.write(z - third * sum, &a(i, 2));
  });
}

template <class T>
void rotateVectors(T* x, T* y, Index count, double c, T s) {
  const Factor<double> cosine(c);
  const Factor<T> sine(s);
  const Factor<T> conjugateSine(conj(s));
  forEachVector<T>(count, [&](Index i, auto access) {
    const Lanes first = access.read(x + i);
    const Lanes second = access.read(y + i);
    access.write(cosine * first + sine * second, x + i);
    access.write(cosine * second - conjugateSine * first, y + i);
  });
}

SecularSum sumSecularTerms(const double* weights, const double* poles, double x, Index count) {
  Lanes value = hn::Zero(kTag);
  Lanes derivative = hn::Zero(kTag);
  const Lanes one = hn::Set(kTag, 1.0);
  const Lanes point = hn::Set(kTag, x);
  // `x` is never 0, so the unused lane of an odd count adds 0.
  forEachVector<double, 1>(count, [&](Index i, auto access) {
    const Lanes reciprocal = one / (access.read(poles + i) - point);
    const Lanes term = access.read(weights + i) * reciprocal;
    value += term;
    derivative += term * reciprocal;
  });
  return {hn::ReduceSum(kTag, value), hn::ReduceSum(kTag, derivative)};
}

template <class T>
void transposeLarge(View<T> target, View<T> source) {
  constexpr Index kElementBytes = sizeof(T);
  const std::array extents{static_cast<std::size_t>(target.rows),
                           static_cast<std::size_t>(target.columns)};
  const std::array targetStrides{kElementBytes, target.stride * kElementBytes};
  const std::array sourceStrides{source.stride * kElementBytes, kElementBytes};
  copyStrided({reinterpret_cast<std::byte*>(target.data), targetStrides.data()},
              {reinterpret_cast<std::byte*>(source.data), sourceStrides.data()}, extents.data(), 2,
              sizeof(T));
}

#define NUMLANE_INSTANTIATE(T)                                       \
  template T dot(const T*, const T*, Index);                         \
  template void addScaled(T*, const T*, T, Index);                   \
  template void scaleVector(T*, T, Index);                           \
  template void divideVector(T*, T, Index);                          \
  template double findMaxAbs(const T*, Index);                       \
  template double computeNorm(const T*, Index);                      \
  template void addMatrixVector(T*, View<T>, const T*);              \
  template void multiplyAdjointVector(T*, View<T>, const T*);        \
  template void multiplyHermitianVector(T*, View<T>, const T*);      \
  template void subtractHermitianRank2(View<T>, const T*, const T*); \
  template void reflectLeft(View<T>, const T*, T);                   \
  template void reflectRight(View<T>, const T*, T, T*);              \
  template void rotateVectors(T*, T*, Index, double, T);             \
  template void transposeLarge(View<T>, View<T>);
NUMLANE_INSTANTIATE(double)
NUMLANE_INSTANTIATE(Complex)
#undef NUMLANE_INSTANTIATE

}  // namespace numlane::dense
