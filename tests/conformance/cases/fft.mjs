import { array, DTYPES, layouts, product } from '../harness/operands.mjs';

const signal = (dtype, shape) => array(dtype, shape, { low: -1, high: 1 });
// Each radix, first and later; large primes; and twice a large prime.
const LENGTHS = [
  ...Array(34).keys(),
  43,
  47,
  49,
  60,
  64,
  77,
  94,
  121,
  125,
  243,
  1000,
  1024,
  1031,
  2062,
  6000,
];
const NORMS = [null, 'ortho', 'forward', 'x'];

// With 'ortho', errors are a few ULPs of the input's size, whatever the length.
function alongAxis(dtypes, outDType) {
  function* cases() {
    for (const [dtype, n] of product(dtypes, LENGTHS)) {
      yield [signal(dtype, [n]), { norm: 'ortho' }];
      if (n < 130) yield [signal(dtype, [n, 5]), { axis: 0, norm: 'ortho' }];
    }
    for (const dtype of dtypes) {
      yield* product([signal(dtype, [6])], [null, 0, 1, 3, 4, 7, 12, 13], [-1, 1], NORMS);
      yield* product(
        layouts(dtype, [3, 10, 4], { low: -1, high: 1 }),
        [null, 5],
        [0, 1, 2],
        ['ortho'],
      );
      yield* product([signal(dtype, [0, 4]), signal(dtype, [])]);
    }
    for (const dtype of DTYPES) yield [array(dtype, [6], { low: 0, high: 2 }), { norm: 'ortho' }];
    for (const length of [1, 5])
      yield [signal(dtypes[1], [4]), 1, -1, null, array(outDType, [length])];
  }
  return { cases, ulps: 16, scale: 1, signedZeros: false };
}

function alongAxes(dtypes, outDType) {
  function* cases() {
    for (const dtype of dtypes) {
      for (const shape of [[6], [6, 9], [3, 4, 10], [47, 50]])
        yield [signal(dtype, shape), { norm: 'ortho' }];
      for (const [s, axes] of [
        [
          [4, 7],
          [0, 2],
        ],
        [
          [-1, 6],
          [2, 1],
        ],
        [null, [1]],
        [null, [2, 0, 1]],
        [[4], [0, 1]],
        [null, [3]],
        [null, null],
      ]) {
        yield [signal(dtype, [3, 4, 5]), s, axes, 'ortho'];
      }
    }
    yield* product([signal(dtypes[1], [2, 2])], [null], [[0, 1]], NORMS);
    yield [signal(dtypes[1], [2, 2]), { out: array(outDType, [2, 2]) }];
  }
  return { cases, ulps: 16, scale: 1, signedZeros: false };
}

const COMPLEX = ['complex64', 'complex128'];
const REAL = ['float32', 'float64'];
const shifts = () =>
  product([...layouts('int16', [4, 5]), array('int8', [0])], [null, 0, [1], [0, 1], 2]);
const frequencies = () => product([1, 2, 5, 8, 0], [1, 0.3, 0]);

export default {
  'fft.fft': alongAxis(COMPLEX, 'complex128'),
  'fft.ifft': alongAxis(COMPLEX, 'complex128'),
  'fft.rfft': alongAxis(REAL, 'complex128'),
  'fft.irfft': alongAxis(COMPLEX, 'float64'),
  'fft.hfft': alongAxis(COMPLEX, 'float64'),
  'fft.ihfft': alongAxis(REAL, 'complex128'),
  'fft.fft2': alongAxes(COMPLEX, 'complex128'),
  'fft.ifft2': alongAxes(COMPLEX, 'complex128'),
  'fft.rfft2': alongAxes(REAL, 'complex128'),
  'fft.irfft2': alongAxes(COMPLEX, 'float64'),
  'fft.fftn': alongAxes(COMPLEX, 'complex128'),
  'fft.ifftn': alongAxes(COMPLEX, 'complex128'),
  'fft.rfftn': alongAxes(REAL, 'complex128'),
  'fft.irfftn': alongAxes(COMPLEX, 'float64'),
  'fft.fftshift': shifts,
  'fft.ifftshift': shifts,
  'fft.fftfreq': frequencies,
  'fft.rfftfreq': frequencies,
};
