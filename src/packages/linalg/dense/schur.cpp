// The Hessenberg QR algorithm: Francis's double shift for real matrices, a single one for complex.
#include "packages/linalg/dense/schur.h"

#include "packages/linalg/dense/householder.h"
#include "packages/linalg/dense/kernels.h"

namespace numlane::dense {
namespace {

constexpr Index kExceptionalShiftPeriod = 10;
constexpr Index kStagnationPeriod = 45;

// Transforms rows and columns [first, end). `z` receives the transformation, if it has rows.
template <class T>
void reduceToHessenbergForm(View<T> a, Index first, Index end, View<T> z) {
  z.setIdentity();
  const Index count = end - first - 2;
  if (count <= 0) return;
  const Workspace<T> tau(count);
  const Workspace<T> scratch(end);
  const View<T> reflectors = a.block(first + 1, first, count + 1, count);
  for (Index i = 0; i < count; ++i) {
    const Index next = first + i + 1;
    T* const v = &reflectors(i, i);
    tau[i] = makeReflector(v, end - next);
    const UnitHeadGuard guard(v);
    reflectRight(a.block(0, next, end, end - next), v, tau[i], scratch.data());
    reflectLeft(a.block(next, next, end - next, a.columns - next), v, conj(tau[i]));
  }
  if (z.rows > 0) {
    applyReflectors(z.block(first + 1, first + 1, count + 1, count + 1), reflectors, tau.data(),
                    true);
  }
  for (Index i = 0; i < count; ++i) fillVector(&reflectors(i + 1, i), count - i, T{0});
}

// The active block, rows `top` to `bottom` inclusive, and what its transformations must update.
template <class T>
struct Window {
  View<T> h;
  View<T> z;
  Index top;
  Index bottom;

  [[nodiscard]] Index getFirstRow() const { return z.rows > 0 ? 0 : top; }
  [[nodiscard]] Index getEndColumn() const { return z.rows > 0 ? h.columns : bottom + 1; }

  // Rotates rows k and k + 1 from `firstColumn` on, and those columns above `endRow`.
  void rotate(Index k, double c, T s, Index firstColumn, Index endRow) const {
    const View<T> rows = h.block(k, firstColumn, 2, getEndColumn() - firstColumn);
    for (Index j = 0; j < rows.columns; ++j) {
      const T upper = rows(0, j);
      const T lower = rows(1, j);
      rows(0, j) = c * upper + s * lower;
      rows(1, j) = c * lower - conj(s) * upper;
    }
    const Index row = getFirstRow();
    rotateVectors(&h(row, k), &h(row, k + 1), endRow - row, c, conj(s));
    if (z.rows > 0) rotateVectors(z.column(k), z.column(k + 1), z.rows, c, conj(s));
  }
};

// Ahues and Tisseur's criterion for h(k, k - 1), which keeps the small eigenvalues of graded
// matrices.
template <class T>
bool isNegligible(View<T> h, Index k, double underflowBound) {
  const double below = abs1(h(k, k - 1));
  if (below <= underflowBound) return true;
  double neighbors = abs1(h(k - 1, k - 1)) + abs1(h(k, k));
  if (neighbors == 0) {
    if (k >= 2) neighbors += abs1(h(k - 1, k - 2));
    if (k + 1 < h.rows) neighbors += abs1(h(k + 1, k));
  }
  if (below > kEpsilon * neighbors) return false;
  const auto [offLow, offHigh] = std::minmax({below, abs1(h(k - 1, k))});
  const auto [low, high] = std::minmax({abs1(h(k, k)), abs1(h(k - 1, k - 1) - h(k, k))});
  const double sum = high + offHigh;
  return offLow * (offHigh / sum) <= std::max(underflowBound, kEpsilon * (low * (high / sum)));
}

// Rounding or underflow can keep an element from ever meeting that criterion. Zeroes the smallest
// subdiagonal element, if it is negligible beside the whole window, which is still backward stable.
template <class T>
bool tryDeflateNormwise(const Window<T>& window) {
  const auto& [h, z, top, bottom] = window;
  double largest = 0;
  T* smallest = &h(top + 1, top);
  for (Index k = top; k <= bottom; ++k) {
    largest = std::max(largest, findMaxAbs(&h(top, k), bottom + 1 - top));
    if (k < bottom && abs1(h(k + 1, k)) < abs1(*smallest)) smallest = &h(k + 1, k);
  }
  if (abs1(*smallest) > 4 * kEpsilon * largest) return false;
  *smallest = T{0};
  return true;
}

// Triangularizes the window's 2 x 2 block or, if its eigenvalues are complex, equalizes its
// diagonal.
void standardizeBlock(const Window<double>& window) {
  const Index k = window.top;
  double& a = window.h(k, k);
  double& b = window.h(k, k + 1);
  double& c = window.h(k + 1, k);
  double& d = window.h(k + 1, k + 1);
  // Returns false, and changes nothing, if the eigenvalues are complex.
  const auto tryTriangularize = [&] {
    if (c == 0) return true;
    if (b == 0) {
      window.rotate(k, 0, 1, k, k + 2);
      return true;
    }
    const double halfGap = (a - d) / 2;
    const double scale =
        getUnitScale(std::max(std::abs(halfGap), std::sqrt(std::abs(b)) * std::sqrt(std::abs(c))));
    const double discriminant = absSquared(halfGap * scale) + (b * scale) * (c * scale);
    if (discriminant < 0) return false;
    const double offset = halfGap + std::copysign(std::sqrt(discriminant), halfGap) / scale;
    const Rotation rotation = makeRotation(offset, c);
    window.rotate(k, rotation.c, rotation.s, k + 2, k);
    const double correction = std::abs(b) > std::abs(c) ? b / offset * c : c / offset * b;
    a += correction;
    d -= correction;
    b -= std::exchange(c, 0);
    return true;
  };
  if (tryTriangularize() || a == d) return;
  const double mean = (a + d) / 2;
  const Rotation doubled = makeRotation(b + c, d - a);
  const double cosine = std::sqrt((1 + doubled.c) / 2);
  window.rotate(k, cosine, doubled.s / (2 * cosine), k, k + 2);
  a = d = mean;
  tryTriangularize();  // rounding can make a nearly double pair real
}

// An ad hoc shift that breaks cycles, from each end of the window in turn. Returns the diagonal
// element that it is relative to, and its magnitude.
template <class T>
std::pair<T, double> getExceptionalShift(const Window<T>& window, Index iteration) {
  const auto& [h, z, top, bottom] = window;
  const bool usesBottom = iteration % (2 * kExceptionalShiftPeriod) == 0;
  const Index k = usesBottom ? bottom : top + 1;
  double magnitude = abs1(h(k, k - 1));
  if (!kIsComplex<T>) magnitude += abs1(usesBottom ? h(k - 1, k - 2) : h(k + 1, k));
  return {usesBottom ? h(bottom, bottom) : h(top, top), magnitude};
}

// The shifts are the result and its conjugate. Of two real ones, the nearer is used twice.
Complex chooseShift(const Window<double>& window, Index iteration) {
  if (iteration % kExceptionalShiftPeriod == 0) {
    const auto [diagonal, magnitude] = getExceptionalShift(window, iteration);
    return {diagonal + 0.75 * magnitude, std::sqrt(0.4375) * magnitude};
  }
  const View<double> block = window.h.from(window.bottom - 1, window.bottom - 1);
  const double scale =
      abs1(block(0, 0)) + abs1(block(0, 1)) + abs1(block(1, 0)) + abs1(block(1, 1));
  const double halfGap = (block(0, 0) - block(1, 1)) / scale / 2;
  const double product = block(0, 1) / scale * (block(1, 0) / scale);
  const double discriminant = halfGap * halfGap + product;
  const double root = std::sqrt(std::abs(discriminant));
  if (discriminant <= 0) return {(block(0, 0) + block(1, 1)) / 2, root * scale};
  return {block(1, 1) - product / (halfGap + std::copysign(root, halfGap)) * scale, 0};
}

// Wilkinson's shift.
Complex chooseShift(const Window<Complex>& window, Index iteration) {
  if (iteration % kExceptionalShiftPeriod == 0) {
    const auto [diagonal, magnitude] = getExceptionalShift(window, iteration);
    return diagonal + Complex{0.75, 0.25} * magnitude;
  }
  const auto computeSqrt = [](Complex x) {
    const double larger = std::sqrt((modulus(x) + std::abs(x.re)) / 2);
    if (larger == 0) return Complex{};
    const double smaller = x.im / (2 * larger);
    return x.re >= 0 ? Complex{larger, smaller} : Complex{smaller, larger};  // of either sign
  };
  const View<Complex> block = window.h.from(window.bottom - 1, window.bottom - 1);
  const Complex coupling = computeSqrt(block(0, 1)) * computeSqrt(block(1, 0));
  if (coupling == Complex{}) return block(1, 1);
  const Complex halfGap = (block(0, 0) - block(1, 1)) * 0.5;
  const double scale = std::max(abs1(coupling), abs1(halfGap));
  const Complex x = halfGap / scale;
  const Complex y = coupling / scale;
  Complex root = computeSqrt(x * x + y * y);
  if (real(conj(x) * root) < 0) root = -root;
  return block(1, 1) - coupling * (y / (x + root));
}

// makeReflector, without its loops where the squares are safe.
double makeReflectorOfThree(double* v) {
  const double tailSquare = v[1] * v[1] + v[2] * v[2];
  const double square = v[0] * v[0] + tailSquare;
  if (!isSafeSquare(tailSquare) || !isSafeSquare(square)) return makeReflector(v, 3);
  const double beta = -std::copysign(std::sqrt(square), v[0]);
  const double divisor = std::exchange(v[0], beta) - beta;
  v[1] /= divisor;
  v[2] /= divisor;
  return -divisor / beta;
}

void sweep(const Window<double>& window, Complex shift) {
  const auto [h, z, top, bottom] = window;
  // Starts below two consecutive small subdiagonal elements, which would blur the shifts.
  double v[3];
  Index start = bottom - 2;
  for (;; --start) {
    const View<double> block = h.from(start, start);
    const double gap = block(0, 0) - shift.re;
    const double scale = abs1(gap) + abs1(shift.im) + abs1(block(1, 0));
    const double below = block(1, 0) / scale;
    v[0] = below * block(0, 1) + gap * (gap / scale) + shift.im * (shift.im / scale);
    v[1] = below * (gap + (block(1, 1) - shift.re));
    v[2] = below * block(2, 1);
    if (start == top) break;
    const double norm = abs1(v[0]) + abs1(v[1]) + abs1(v[2]);
    const double diagonal = abs1(h(start - 1, start - 1)) + abs1(block(0, 0)) + abs1(block(1, 1));
    if (abs1(h(start, start - 1)) * ((abs1(v[1]) + abs1(v[2])) / norm) <=
        kEpsilon * (abs1(v[0]) / norm) * diagonal)
      break;
  }

  const Index firstRow = window.getFirstRow();
  const Index endColumn = window.getEndColumn();
  for (Index k = start; k + 1 < bottom; ++k) {
    if (k > start)
      for (Index i = 0; i < 3; ++i) v[i] = std::exchange(h(k + i, k - 1), 0);
    const double tau = makeReflectorOfThree(v);
    if (k > start) h(k, k - 1) = v[0];
    else if (start > top) h(k, k - 1) *= 1 - tau;
    reflectThreeRows(h.block(k, k, 3, endColumn - k), v[1], v[2], tau);
    reflectThreeColumns(h.block(firstRow, k, std::min(k + 3, bottom) + 1 - firstRow, 3), v[1], v[2],
                        tau);
    if (z.rows > 0) reflectThreeColumns(z.from(0, k), v[1], v[2], tau);
  }
  const Index k = bottom - 1;
  const Rotation rotation = makeRotation(h(k, k - 1), std::exchange(h(bottom, k - 1), 0));
  h(k, k - 1) = rotation.r;
  window.rotate(k, rotation.c, rotation.s, k, bottom + 1);
}

struct ComplexRotation {
  double c;
  Complex s;
  Complex r;
};

// c * f + s * g = r, and c * g - conj(s) * f = 0.
ComplexRotation makeComplexRotation(Complex f, Complex g) {
  const double square = absSquared(f) + absSquared(g);
  if (g == Complex{}) return {1, {}, f};
  if (!isSafeSquare(square)) {
    const double scale = getUnitScale(std::max(absMax(f), absMax(g)));
    ComplexRotation rotation = makeComplexRotation(f * scale, g * scale);
    rotation.r = rotation.r / scale;
    return rotation;
  }
  const double norm = std::sqrt(square);
  const double size = modulus(f);
  if (size < kMinNormal) return {0, conj(g) / norm, {norm}};
  const Complex phase = f / size;
  return {size / norm, phase * (conj(g) / norm), phase * norm};
}

void sweep(const Window<Complex>& window, Complex shift) {
  const auto [h, z, top, bottom] = window;
  // Starts below two consecutive small subdiagonal elements, which would blur the shift.
  Index start = bottom - 1;
  for (; start > top; --start) {
    const double gap = abs1(h(start, start) - shift);
    const double below = abs1(h(start + 1, start));
    const double diagonal = abs1(h(start, start)) + abs1(h(start + 1, start + 1));
    if (abs1(h(start, start - 1)) * (below / (gap + below)) <=
        kEpsilon * (gap / (gap + below)) * diagonal)
      break;
  }
  for (Index k = start; k < bottom; ++k) {
    const ComplexRotation rotation =
        k == start ? makeComplexRotation(h(k, k) - shift, h(k + 1, k))
                   : makeComplexRotation(h(k, k - 1), std::exchange(h(k + 1, k - 1), {}));
    if (k > top) h(k, k - 1) = k > start ? rotation.r : h(k, k - 1) * rotation.c;
    window.rotate(k, rotation.c, rotation.s, k, std::min(k + 2, bottom) + 1);
  }
}

}  // namespace

template <class T>
bool reduceToSchurForm(View<T> h, Index first, Index end, View<T> z) {
  reduceToHessenbergForm(h, first, end, z);
  const double underflowBound = kMinNormal * (static_cast<double>(end - first) / kEpsilon);
  const Index maxIterations = 30 * std::max<Index>(10, end - first);
  Index iteration = 0;  // since the last eigenvalue was found
  for (Index bottom = end - 1; bottom >= first;) {
    Index top = bottom;
    while (top > first && !isNegligible(h, top, underflowBound)) --top;
    if (top > first) h(top, top - 1) = T{0};
    const Window<T> window{h, z, top, bottom};
    if (bottom - top >= (kIsComplex<T> ? 1 : 2)) {
      if (++iteration > maxIterations) return false;
      if (iteration % kStagnationPeriod == 0 && tryDeflateNormwise(window)) iteration = 0;
      else sweep(window, chooseShift(window, iteration));
      continue;
    }
    if constexpr (!kIsComplex<T>)
      if (top < bottom) standardizeBlock(window);
    bottom = top - 1;
    iteration = 0;
  }
  return true;
}

template bool reduceToSchurForm(View<double>, Index, Index, View<double>);
template bool reduceToSchurForm(View<Complex>, Index, Index, View<Complex>);

}  // namespace numlane::dense
