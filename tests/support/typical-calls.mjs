// A typical call of every function, as an expression that is valid in both JS and Python.
import { random, square } from './inputs.mjs';

const getSideLength = (n) => square(n)[0];
/** Decompositions take cubic time, so their matrices grow more slowly. */
const getMatrixOrder = (n) => Math.round(n ** 0.4);
const toFloatDType = (dtype) => (dtype.startsWith('float') ? dtype : 'float64');
const toIntegerDType = (dtype) => (dtype.startsWith('float') ? 'int32' : dtype);
const makeInputPair = (dtype, shape, low = 1, high = 100) => [
  random(dtype, shape, low, high),
  random(dtype, shape, low, high),
];

const matrices = (n, dtype) => makeInputPair(dtype, square(n));
const vectors = (n, dtype) => makeInputPair(dtype, n);
const squares = (n, dtype) =>
  makeInputPair(toFloatDType(dtype), [getMatrixOrder(n), getMatrixOrder(n)], -1, 1);
const fractions = (n, dtype) =>
  dtype.startsWith('float')
    ? makeInputPair(dtype, square(n), 0.1, 0.9)
    : makeInputPair(dtype, square(n), 1, 6);
const integers = (n, dtype) => makeInputPair(toIntegerDType(dtype), square(n), 1, 15);

/** Each group has `inputs(n, dtype)` for `a` to `d`, and calls; `setUp` gives an untimed new `a`. */
const GROUPS = [
  {
    inputs: matrices,
    calls: `array(a); asarray(a); copy(a); ravel(a); transpose(a); reshape(a, [-1, 1]); astype(a, 'float32');
      array_split(a, 3); split(a, [2, 5]); hsplit(a, [2, 5]); vsplit(a, [2, 5]); broadcast_to(a, [2, a.shape[0], a.shape[1]]);
      clip(a, 20, 70); round(a, 1); isclose(a, b); allclose(a, a); array_equal(a, a); array_equiv(a, a); isneginf(a); isposinf(a);
      nan_to_num(a); real(a); imag(a); angle(a); iscomplex(a); isreal(a); iscomplexobj(a); isrealobj(a); real_if_close(a); sinc(a);
      sum(a); min(a); max(a, 1); ptp(a, 0); argmin(a); argmax(a, 1); all(a); any(a, 0); count_nonzero(a); mean(a, 0); std(a); var(a, 1);
      average(a, 0, b); cumsum(a, 1); nansum(a); nanmin(a, 0); nanmax(a); nanargmin(a); nanargmax(a, 1); nanmean(a); nanstd(a, 0);
      nanvar(a); nancumsum(a, 0); diff(a); zeros_like(a); ones_like(a); full_like(a, 3); diag(a); tril(a); triu(a);
      ascontiguousarray(a); asfortranarray(a); asarray_chkfinite(a); shape(a); ndim(a); size(a); squeeze(a); expand_dims(a, 1);
      swapaxes(a, 0, 1); moveaxis(a, 0, 1); rollaxis(a, 1); matrix_transpose(a); atleast_1d(a); atleast_2d(a); atleast_3d(a);
      concatenate([a, b], 1); stack([a, b]); hstack([a, b]); vstack([a, b]); dstack([a, b]); block([a, b]); unstack(a); tile(a, [1, 2]);
      repeat(a, 2, 1); flip(a); fliplr(a); flipud(a); roll(a, 3, 1); rot90(a); pad(a, 2); delete(a, 3, 1); append(a, b, 0);
      diagonal(a); trace(a); diag_indices_from(a); tril_indices_from(a); triu_indices_from(a); sort(a); median(a, 1); percentile(a, 30, 0);
      nanmedian(a, 1); nanpercentile(a, 30); gradient(a); trapezoid(a); result_type(a, b); shares_memory(a, b); may_share_memory(a, b);
      isscalar(a); array2string(a); array_repr(a); array_str(a); linalg.norm(a); linalg.matrix_norm(a); linalg.vector_norm(a);
      linalg.diagonal(a); linalg.trace(a); linalg.matrix_transpose(a); fft.fftshift(a); fft.ifftshift(a); add.reduce(a); add.accumulate(a);
      add.reduceat(a, [0, 3, 7]); lib.stride_tricks.sliding_window_view(a, 3, 1)`,
  },
  {
    inputs: vectors,
    calls: `ediff1d(a); cumulative_sum(a); column_stack([a, b]); insert(a, 5, 1); resize(a, [2 * a.size]); trim_zeros(a); sort_complex(a);
      unique(a); unique_all(a); unique_counts(a); unique_inverse(a); isin(a, b); intersect1d(a, b); union1d(a, b); setdiff1d(a, b);
      setxor1d(a, b); lexsort([a, b]); quantile(a, 0.3); nanquantile(a, 0.3); histogram(a, 30); histogram_bin_edges(a, 30);
      histogram2d(a, b, 12); cov(a, b); corrcoef(a, b); unwrap(a); broadcast_arrays(a, b)`,
  },
  {
    inputs: vectors,
    checksValues: false,
    calls:
      'argsort(a); partition(a, 40); argpartition(a, 40); unique_values(a); empty_like(a); random.permutation(a); random.choice(a, a.size)',
  },
  { inputs: vectors, inPlace: true, checksValues: false, calls: 'random.shuffle(a)' },
  { inputs: matrices, inPlace: true, calls: 'copyto(a, b); fill_diagonal(a, 1)' },
  { inputs: fractions, calls: 'i0(a); vecdot(a, b); linalg.vecdot(a, b)' },
  {
    inputs: (n, dtype) => makeInputPair(toFloatDType(dtype), square(n), 0.99, 1.01),
    calls: 'prod(a, 0); nanprod(a, 1); cumprod(a, 0); nancumprod(a, 1)',
  },
  {
    inputs: (n, dtype) => makeInputPair(toFloatDType(dtype), n, 0.9999, 1.0001),
    checksValues: false,
    calls: 'cumulative_prod(a); vdot(a, b); inner(a, b)',
  },
  {
    inputs: (n, dtype) => makeInputPair(dtype, getSideLength(n)),
    calls:
      'outer(a, b); linalg.outer(a, b); add.outer(a, b); diagflat(a); meshgrid(a, b); polyadd(a, b); polysub(a, b); polyder(a); polyint(a)',
  },
  {
    inputs: (n, dtype) => makeInputPair(toFloatDType(dtype), getSideLength(n), 0, 1),
    calls: 'polymul(a, b); vander(a)',
  },
  { inputs: (n, dtype) => [random(dtype, [...square(n / 4), 4])], calls: 'dsplit(a, 2)' },
  {
    inputs: (n, dtype) => makeInputPair(dtype, [Math.ceil(n / 3), 3], 1, 12),
    calls:
      'cross(a, b); linalg.cross(a, b); histogramdd(a, 5); knn_mindistance(a, [1, 2, 3], [4, 5, 6])',
  },
  {
    inputs: (n, dtype) => [random('bool', n), ...vectors(n, dtype)],
    calls:
      'where(a, b, c); nonzero(a); flatnonzero(a); argwhere(a); compress(a, b); extract(a, b); select([a], [b]); packbits(a)',
  },
  {
    inputs: (n, dtype) => [random('bool', n), ...vectors(n, dtype)],
    inPlace: true,
    calls: 'putmask(b, a, c); place(b, a, c)',
  },
  { inputs: (n) => [random('uint8', Math.ceil(n / 8), 0, 256)], calls: 'unpackbits(a)' },
  {
    inputs: (n, dtype) => [random(dtype, n), random('int32', n, 0, n)],
    calls: 'take(a, b); take_along_axis(a, b, 0); bincount(b); unravel_index(b, [1000, 10000])',
  },
  {
    inputs: (n, dtype) => [random(dtype, n), random('int32', n, 0, n), random(dtype, n)],
    inPlace: true,
    calls: 'put(a, b, c); put_along_axis(a, b, c, 0); add.at(a, b, c)',
  },
  {
    inputs: (n, dtype) => [random('int32', n, 0, 2), ...vectors(n, dtype)],
    calls: 'choose(a, [b, c]); ravel_multi_index([a, a], [3, 4]); ix_(a, a)',
  },
  {
    inputs: (n, dtype) => [
      random(toFloatDType(dtype), 50),
      random(dtype, n),
      random(toFloatDType(dtype), 50),
    ],
    setUp: 'np.sort(a)',
    calls: 'searchsorted(a, b); digitize(b, a); interp(b, a, c)',
  },
  {
    inputs: (n, dtype) => [
      random(toFloatDType(dtype), n, 0, 1),
      random(toFloatDType(dtype), 9, 1, 2),
      random(toFloatDType(dtype), n, 0, 1),
    ],
    calls: 'convolve(a, b); correlate(a, b); polyval(b, a); polyfit(a, c, 2)',
  },
  { inputs: (n) => [random('float64', getSideLength(n), 0, 1), [9, 1, 2]], calls: 'polydiv(a, b)' },
  {
    inputs: (n) => [random('float64', Math.round(n ** 0.3), 0.1, 1)],
    checksValues: false,
    calls: 'poly(a); roots(a)',
  },
  {
    inputs: (n) => [n],
    calls: `zeros([a]); ones([a]); full([a], 2.5); arange(a); linspace(0, 1, a); logspace(0, 1, a); geomspace(1, 9, a); bartlett(a); blackman(a);
      hamming(a); hanning(a); kaiser(a, 5); fft.fftfreq(a); fft.rfftfreq(a); binary_repr(a); base_repr(a, 7)`,
  },
  {
    inputs: (n) => [n],
    checksValues: false,
    calls:
      'empty([a]); random.rand(a); random.randn(a); random.random(a); random.randint(0, 100, a); random.uniform(1, 2, a); random.normal(1, 2, a)',
  },
  {
    inputs: (n) => [getSideLength(n)],
    calls:
      'eye(a); identity(a); tri(a); indices([a, a]); diag_indices(a); tril_indices(a); triu_indices(a); mask_indices(a, np.triu)',
  },
  {
    inputs: () => [],
    calls: `promote_types('int8', 'uint16'); can_cast('int8', 'float32'); min_scalar_type(0.5); isdtype(np.int8, 'integral');
      issubdtype(np.int8, np.int8); broadcast_shapes([3, 1], [4]); random.seed(1); set_printoptions(8)`,
  },
  {
    inputs: () => [],
    checksValues: null,
    calls: "iinfo('int8'); finfo('float32'); get_printoptions(); random.default_rng(1)",
  },
  {
    inputs: (n, dtype) => makeInputPair(dtype, [getMatrixOrder(n), getMatrixOrder(n)], 0, 4),
    calls: `matmul(a, b); dot(a, b); linalg.matmul(a, b); tensordot(a, b, 1); linalg.tensordot(a, b); einsum('ij,kj->ik', a, b)`,
  },
  { inputs: (n, dtype) => makeInputPair(dtype, square(getSideLength(n))), calls: 'kron(a, b)' },
  {
    inputs: (n, dtype) => [random(dtype, square(n), 0, 4), random(dtype, getSideLength(n), 0, 4)],
    calls: 'matvec(a, b); vecmat(b, a)',
  },
  {
    inputs: squares,
    setUp:
      'np.add(np.divide(np.matmul(a, np.transpose(a)), a.shape[0]), np.eye(a.shape[0])).astype(a.dtype)',
    calls: `linalg.cholesky(a); linalg.cond(a); linalg.det(a); linalg.slogdet(a); linalg.eigvalsh(a); linalg.inv(a); linalg.solve(a, b);
      linalg.pinv(a); linalg.matrix_rank(a); linalg.matrix_power(a, 5); linalg.multi_dot([a, b, a]); linalg.svdvals(a); linalg.qr(a);
      linalg.tensorinv(a, 1); linalg.tensorsolve(a, np.diag(b))`,
  },
  {
    inputs: squares,
    checksValues: false,
    calls: 'linalg.eigh(a); linalg.eig(a); linalg.eigvals(a); linalg.svd(a); linalg.lstsq(a, b)',
  },
  {
    inputs: vectors,
    calls: 'fft.fft(a); fft.ifft(a); fft.rfft(a); fft.irfft(a); fft.hfft(a); fft.ihfft(a)',
  },
  {
    inputs: matrices,
    calls:
      'fft.fft2(a); fft.ifft2(a); fft.rfft2(a); fft.irfft2(a); fft.fftn(a); fft.ifftn(a); fft.rfftn(a); fft.irfftn(a)',
  },
  // These differ between the languages, so the Python follows a bar.
  {
    inputs: matrices,
    calls: `apply_along_axis((x) => np.sum(x), 1, a) | apply_along_axis(np.sum, 1, a);
      apply_over_axes((x, axis) => np.sum(x, axis), a, [0]) | apply_over_axes(np.sum, a, [0]);
      fromfunction((i, j) => np.add(i, j), a.shape) | fromfunction(np.add, a.shape);
      piecewise(a, [np.less(a, 50)], [1, 2])`,
  },
  { inputs: (n) => [n], calls: "fromiter(Array(a).keys(), 'int32') | fromiter(range(a), 'int32')" },
  {
    inputs: (n) => [random('uint8', 8 * n)],
    setUp: 'a.tobytes()',
    calls: "frombuffer(a, 'int16')",
  },
];

const getName = (call) => call.slice(0, call.indexOf('('));

function buildUfuncCall({ name, parameters, dtypes }) {
  const isBinary = parameters[0].name === 'x1';
  const inputs =
    !dtypes.includes('float64') || name === 'ldexp'
      ? integers
      : /cosh$/.test(name) && name !== 'cosh'
        ? matrices
        : fractions;
  const expression = `np.${name}(${isBinary ? 'a, b' : 'a'})`;
  return { inputs, js: expression, python: expression };
}

/** One call for each function that `np.ops()` lists, but for aliases and those that `isCovered`. */
export function buildTypicalCalls(np, isCovered) {
  const calls = {};
  for (const { calls: text, ...group } of GROUPS) {
    for (const call of text.split(/;\s+/)) {
      const [js, python = js] = call.split(' | ');
      calls[getName(js)] = { ...group, js: `np.${js}`, python: `np.${python}` };
    }
  }
  const getFunction = (name) => name.split('.').reduce((owner, part) => owner[part], np);
  const seen = new Set(Object.keys(calls).map(getFunction));
  for (const op of np.ops()) {
    if (seen.has(getFunction(op.name)) || isCovered(op.name)) continue;
    if (!op.parameters.some(({ type }) => type.startsWith('UfuncOutput')))
      throw new Error(`${op.name} has no typical call`);
    seen.add(getFunction(op.name));
    calls[op.name] = buildUfuncCall(op);
  }
  return calls;
}
