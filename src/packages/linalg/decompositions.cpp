#include "packages/linalg/decompositions.h"

#include <cmath>

#include "core/views.h"
#include "iter/iterate.h"
#include "kernels/count_true.h"
#include "ops/indexing/diagonal.h"
#include "ops/matmul/matmul.h"
#include "packages/linalg/dense/dense.h"
#include "registry/operator.h"
#include "ufunc/loops/classify.h"
#include "ufunc/operators.h"

namespace numlane {
namespace {

constexpr DTypeSet kWorkingDTypes = setOf(DType::Float64, DType::Complex128);
constexpr DTypeSet kAccepted = kAllDTypes & ~setOf(DType::Float16);

// A stack of matrices, in C order and in the precision that NumPy computes in.
class Matrices {
 public:
  Matrices(const Array& a, DType result)
      : result_(result), items_(convert(a.view(), promote(result, DType::Float64), Order::C)) {}
  explicit Matrices(const Array& a) : Matrices(a, getLinalgDType(a.dtype())) {}

  [[nodiscard]] std::int64_t rows() const { return items_.shape(items_.ndim() - 2); }
  [[nodiscard]] std::int64_t columns() const { return items_.shape().back(); }
  [[nodiscard]] std::int64_t rank() const { return std::min(rows(), columns()); }
  [[nodiscard]] DType dtype() const { return items_.dtype(); }
  [[nodiscard]] const Array& items() const { return items_; }

  // The stack's own axes, and then these.
  [[nodiscard]] Dims makeShape(std::initializer_list<std::int64_t> last) const {
    Dims shape = items_.shape();
    shape.pop_back();
    shape.pop_back();
    for (const std::int64_t length : last) shape.push_back(length);
    return shape;
  }

  [[nodiscard]] Array allocateMatrices(std::int64_t rows, std::int64_t columns) const {
    return Array::empty(makeShape({rows, columns}), dtype());
  }

  // Identity matrices if the input is empty, and otherwise uninitialized ones.
  [[nodiscard]] Array allocateBases(std::int64_t rows, std::int64_t columns) const {
    if (items_.size() != 0) return allocateMatrices(rows, columns);
    Array result = filled(makeShape({rows, columns}), dtype(), 0);
    copyInto(diagonal(result, 0, -2, -1), scalarOf(true));
    return result;
  }

  // Returns `body(items, shape)`, or true if there is nothing to compute.
  template <class Body>
  [[nodiscard]] bool compute(Body body) const {
    if (items_.size() == 0 || InferenceScope::active()) return true;
    const Stack shape{static_cast<std::ptrdiff_t>(items_.size() / rows() / columns()),
                      static_cast<std::ptrdiff_t>(rows()), static_cast<std::ptrdiff_t>(columns())};
    return withDType<kWorkingDTypes>(
        dtype(), [&]<DType kDType>() { return body(items_.data<Element<kDType>>(), shape); });
  }

  // A result in the precision of the input.
  [[nodiscard]] Array toResultPrecision(const Array& result) const {
    const DType real = getComponentDType(result_);
    return convert(result, isComplex(result.dtype()) ? promote(real, DType::Complex64) : real);
  }
  [[nodiscard]] std::optional<Array> toResultPrecision(const std::optional<Array>& result) const {
    return result ? std::optional(toResultPrecision(*result)) : std::nullopt;
  }

 private:
  DType result_;
  Array items_;
};

template <class T>
T* getDataOrNull(const std::optional<Array>& result) {
  return result ? result->mutableData<T>() : nullptr;
}

Array invert(const Array& a, bool throwsIfSingular) {
  requireSquare(a);
  const Matrices matrices(a);
  const Array result = matrices.allocateMatrices(matrices.rows(), matrices.rows());
  const bool isRegular = matrices.compute([&]<class T>(const T* items, Stack shape) {
    return Dense<T>::solve(result.mutableData<T>(), items, nullptr, shape, false);
  });
  if (!isRegular && throwsIfSingular) fail(ErrorKind::LinAlg, "the matrix a is singular");
  return matrices.toResultPrecision(result);
}

// The signs and the logarithms or, if `exponentiates`, the determinants in place of the signs.
std::array<Array, 2> computeDeterminants(const Array& a, bool exponentiates) {
  requireSquare(a);
  const Matrices matrices(a);
  const Array signs = filled(matrices.makeShape({}), matrices.dtype(), 1);
  const Array logs = filled(signs.shape(), DType::Float64, 0);
  static_cast<void>(matrices.compute([&]<class T>(const T* items, Stack shape) {
    Dense<T>::logDeterminant(signs.mutableData<T>(), logs.mutableData<double>(), items, shape);
    for (std::ptrdiff_t i = 0; exponentiates && i < shape.count; ++i)
      signs.mutableData<T>()[i] *= std::exp(logs.data<double>()[i]);
    return true;
  }));
  return {matrices.toResultPrecision(signs), matrices.toResultPrecision(logs)};
}

Value det(const Array& a) { return scalarIfZeroDim(computeDeterminants(a, true)[0]); }

Value slogdet(const Array& a) {
  const auto [signs, logs] = computeDeterminants(a, false);
  return Value::namedTuple("sign logabsdet", {scalarIfZeroDim(signs), scalarIfZeroDim(logs)});
}

// The first `rows` rows, with zeros below the diagonal.
Array copyUpperTriangle(const Array& factors, std::int64_t rows) {
  Array r = copyOf(sliceAxis(factors, factors.ndim() - 2, {0, rows}));
  if (r.isSpec() || r.size() == 0) return r;
  const std::int64_t columns = r.shape().back();
  for (std::int64_t row = 0; row < r.size() / columns; ++row) {
    std::fill_n(r.mutableData() + row * columns * r.itemSize(),
                std::min(row % rows, columns) * r.itemSize(), std::byte{0});
  }
  return r;
}

Value qr(const Array& a, std::string_view mode) {
  const bool computesQ = mode == "reduced" || mode == "complete";
  if (!computesQ && mode != "r" && mode != "raw")
    fail(ErrorKind::Value, "mode must be 'reduced', 'complete', 'r' or 'raw', but got '{}'", mode);
  requireMatrices(a);
  const Matrices matrices(a);
  const std::int64_t inner = mode == "complete" ? matrices.rows() : matrices.rank();
  const Array factors = matrices.allocateMatrices(matrices.rows(), matrices.columns());
  const Array tau = Array::empty(matrices.makeShape({matrices.rank()}), matrices.dtype());
  const auto q =
      computesQ ? std::optional(matrices.allocateBases(matrices.rows(), inner)) : std::nullopt;
  static_cast<void>(matrices.compute([&]<class T>(const T* items, Stack shape) {
    Dense<T>::qr(factors.mutableData<T>(), tau.mutableData<T>(), getDataOrNull<T>(q),
                 static_cast<std::ptrdiff_t>(inner), items, shape);
    return true;
  }));
  if (mode == "raw")
    return std::vector{matrices.toResultPrecision(swapLastAxes(factors)),
                       matrices.toResultPrecision(tau)};
  const Array r = matrices.toResultPrecision(copyUpperTriangle(factors, inner));
  return computesQ ? Value::namedTuple("Q R", {matrices.toResultPrecision(*q), r}) : r;
}

Eigenpairs eig(const Array& a, bool computesVectors) {
  requireSquare(a);
  const Matrices matrices(a);
  const Array values = Array::empty(matrices.makeShape({matrices.rows()}), DType::Complex128);
  const auto vectors =
      computesVectors ? std::optional(Array::empty(a.shape(), DType::Complex128)) : std::nullopt;
  const bool converged = matrices.compute([&]<class T>(const T* items, Stack shape) {
    if (countTrue(isFinite(matrices.items()).data<std::uint8_t>(),
                  static_cast<std::size_t>(a.size())) != a.size()) {
      fail(ErrorKind::LinAlg, "a must be finite, but contains an infinity or NaN");
    }
    using Complex = std::complex<double>;
    return Dense<T>::eig(values.mutableData<Complex>(), getDataOrNull<Complex>(vectors), items,
                         shape);
  });
  if (!converged) fail(ErrorKind::LinAlg, "the eigenvalues did not converge");
  return {matrices.toResultPrecision(values), matrices.toResultPrecision(vectors)};
}

Value toNamedTuple(const Eigenpairs& pairs) {
  return Value::namedTuple("eigenvalues eigenvectors", {pairs.values, *pairs.vectors});
}

bool isUpper(std::string_view triangle) {
  if (triangle.size() != 1 || triangle.find_first_of("LUlu") != 0)
    fail(ErrorKind::Value, "UPLO must be 'L' or 'U', but got '{}'", triangle);
  return triangle == "U" || triangle == "u";
}

// The Hermitian matrix that has this lower triangle.
Array mirrorLower(const Array& a) {
  requireSquare(a);
  Array mirrored = copyOf(a);
  const int last = a.ndim() - 1;
  for (std::int64_t row = 0; row < a.shape(last) && mirrored.size() != 0 && !mirrored.isSpec();
       ++row) {
    const Range before{0, row};
    copyInto(sliceAxis(pickAxis(mirrored, last, row), last - 1, before),
             conjugateIfComplex(sliceAxis(pickAxis(a, last - 1, row), last - 1, before)));
  }
  if (isComplex(a.dtype())) copyInto(imaginaryPart(diagonal(mirrored, 0, -2, -1)), scalarOf(false));
  return mirrored;
}

Value svdOperator(const Array& a, bool full, bool computesBases, bool hermitian) {
  const auto [s, u, vh] = svd(a,
                              !computesBases ? Bases::None
                              : full         ? Bases::Full
                                             : Bases::Thin,
                              hermitian);
  return computesBases ? Value::namedTuple("U S Vh", {*u, s, *vh}) : s;
}

const Operator kSolve{
    "linalg.solve(a, b)",
    solve,
    {.doc = "The x for which a @ x is b. A 1-d b is a vector.", .dtypes = kAccepted}};
const Operator kInv{
    "linalg.inv(a)", inverse, {.doc = "The inverse of a square matrix.", .dtypes = kAccepted}};
const Operator kDet{
    "linalg.det(a)", det, {.doc = "The determinant.", .dtypes = kAccepted, .returns = "any"}};
const Operator kSlogdet{"linalg.slogdet(a)",
                        slogdet,
                        {.doc = "The sign of the determinant, and the logarithm of its size.",
                         .dtypes = kAccepted,
                         .returns = "SlogdetResult"}};
const Operator kCholesky{
    "linalg.cholesky(a, *, upper=False)",
    cholesky,
    {.doc = "The triangular factor of a positive definite matrix.", .dtypes = kAccepted}};
const Operator kQr{
    "linalg.qr(a, mode: 'reduced' | 'complete' | 'r' | 'raw'='reduced')",
    qr,
    {.doc = "An orthonormal and an upper triangular factor.",
     .dtypes = kAccepted,
     .returns = "mode: 'r' => NDArray; mode: 'raw' => [NDArray, NDArray]; QRResult"}};
const Operator kEig{"linalg.eig(a)",
                    +[](const Array& a) { return toNamedTuple(eig(a, true)); },
                    {.doc = "The complex eigenvalues, and the eigenvectors as columns.",
                     .dtypes = kAccepted,
                     .returns = "EigResult"}};
const Operator kEigvals{
    "linalg.eigvals(a)", eigenvalues, {.doc = "The complex eigenvalues.", .dtypes = kAccepted}};
const Operator kEigh{
    "linalg.eigh(a, UPLO='L')",
    +[](const Array& a, std::string_view triangle) {
      return toNamedTuple(eigh(a, isUpper(triangle), true));
    },
    {.doc = "The ascending eigenvalues of a Hermitian matrix, and the eigenvectors as columns.",
     .dtypes = kAccepted,
     .returns = "EigResult"}};
const Operator kEigvalsh{
    "linalg.eigvalsh(a, UPLO='L')",
    +[](const Array& a, std::string_view triangle) {
      return eigh(a, isUpper(triangle), false).values;
    },
    {.doc = "The ascending eigenvalues of a Hermitian matrix.", .dtypes = kAccepted}};
const Operator kSvd{"linalg.svd(a, full_matrices=True, compute_uv=True, hermitian=False)",
                    svdOperator,
                    {.doc = "The singular value decomposition.",
                     .dtypes = kAccepted,
                     .returns = "compute_uv: false => NDArray; SVDResult"}};
const Operator kSvdvals{"linalg.svdvals(x)",
                        +[](const Array& x) { return svd(x, Bases::None).s; },
                        {.doc = "The singular values, in descending order.", .dtypes = kAccepted}};

}  // namespace

void requireMatrices(const Array& a) {
  if (a.ndim() < 2)
    fail(ErrorKind::LinAlg, "the input must be a matrix or a stack of matrices, but has shape {}",
         a.shape());
}

void requireSquare(const Array& a) {
  requireMatrices(a);
  if (a.shape().back() != a.shape(a.ndim() - 2))
    fail(ErrorKind::LinAlg, "the input must be square in its last two axes, but has shape {}",
         a.shape());
}

DType getLinalgDType(DType dtype) {
  if (dtype == DType::Float16)
    fail(ErrorKind::Type, "dtype float16 is not supported; convert the array with astype");
  return isInexact(dtype) ? dtype : DType::Float64;
}

int getSafeExponent(const Array& a) {
  int exponent = 0;
  static_cast<void>(Matrices(a).compute([&]<class T>(const T* items, Stack shape) {
    exponent = Dense<T>::getSafeExponent(items, shape);
    return true;
  }));
  return exponent;
}

Array solve(const Array& a, const Array& b) {
  requireSquare(a);
  if (b.ndim() == 1) {
    const Array columns = solve(a, insertAxis(b, 1));
    return pickAxis(columns, columns.ndim() - 1, 0);
  }
  const DType dtype = promote(getLinalgDType(a.dtype()), getLinalgDType(b.dtype()));
  const std::int64_t n = a.shape().back();
  if (b.ndim() == 0 || b.shape(b.ndim() - 2) != n)
    fail(ErrorKind::Value, "b must have {} rows to match a of shape {}, but has shape {}", n,
         a.shape(), b.shape());
  Dims shape = a.shape();
  shape.back() = 1;
  broadcastInto(shape, b.shape());
  const Matrices rightHandSides(shape == b.shape() ? b : broadcastTo(b, shape), dtype);
  const bool sharesA = a.size() == n * n;
  const Matrices matrices(sharesA ? a : broadcastTo(a, rightHandSides.makeShape({n, n})), dtype);
  const Array x = Array::empty(shape, rightHandSides.dtype());
  const bool isRegular = rightHandSides.compute([&]<class T>(const T* items, Stack sizes) {
    return Dense<T>::solve(x.mutableData<T>(), matrices.items().data<T>(), items, sizes, sharesA);
  });
  if (!isRegular) fail(ErrorKind::LinAlg, "the matrix a is singular");
  return rightHandSides.toResultPrecision(x);
}

Array inverse(const Array& a) { return invert(a, true); }
Array inverseOrNan(const Array& a) { return invert(a, false); }

Array cholesky(const Array& a, bool upper) {
  requireSquare(a);
  if (upper) return contiguous(swapLastAxes(cholesky(swapLastAxes(a), false)));
  const Matrices matrices(a);
  const Array lower = Array::empty(a.shape(), matrices.dtype());
  if (!matrices.compute([&]<class T>(const T* items, Stack shape) {
        return Dense<T>::cholesky(lower.mutableData<T>(), items, shape);
      })) {
    fail(ErrorKind::LinAlg, "the matrix a is not positive definite");
  }
  return matrices.toResultPrecision(lower);
}

Array eigenvalues(const Array& a) { return eig(a, false).values; }

Eigenpairs eigh(const Array& a, bool upper, bool computesVectors) {
  requireSquare(a);
  const Matrices matrices(upper ? adjoint(a) : a);
  const Array values = Array::empty(matrices.makeShape({matrices.rows()}), DType::Float64);
  const auto vectors =
      computesVectors ? std::optional(Array::empty(a.shape(), matrices.dtype())) : std::nullopt;
  if (!matrices.compute([&]<class T>(const T* items, Stack shape) {
        return Dense<T>::eigh(values.mutableData<double>(), getDataOrNull<T>(vectors), items,
                              shape);
      })) {
    fail(ErrorKind::LinAlg, "the eigenvalues did not converge; the matrix must be finite");
  }
  return {matrices.toResultPrecision(values), matrices.toResultPrecision(vectors)};
}

Svd svd(const Array& a, Bases bases, bool hermitian) {
  requireMatrices(a);
  const Matrices matrices(hermitian ? mirrorLower(a) : a);
  const bool full = bases == Bases::Full;
  const Array s = Array::empty(matrices.makeShape({matrices.rank()}), DType::Float64);
  std::optional<Array> u;
  std::optional<Array> vh;
  if (bases != Bases::None) {
    u.emplace(matrices.allocateBases(matrices.rows(), full ? matrices.rows() : matrices.rank()));
    vh.emplace(
        matrices.allocateBases(full ? matrices.columns() : matrices.rank(), matrices.columns()));
  }
  if (!matrices.compute([&]<class T>(const T* items, Stack shape) {
        return Dense<T>::svd(getDataOrNull<T>(u), s.mutableData<double>(), getDataOrNull<T>(vh),
                             full, items, shape);
      })) {
    fail(ErrorKind::LinAlg, "the SVD did not converge; the matrix must be finite");
  }
  return {matrices.toResultPrecision(s), matrices.toResultPrecision(u),
          matrices.toResultPrecision(vh)};
}

}  // namespace numlane
