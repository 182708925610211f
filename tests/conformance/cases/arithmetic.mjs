import { COMPLEXES, REALS, sweep } from '../harness/operands.mjs';
import { ufunc, ufuncs } from '../harness/ufuncs.mjs';

const NOT_COMPLEX = ['bool', ...REALS];

// Where the CPU has fused multiply-adds, NumPy uses them in complex products and moduli.
const complex = (name, options) =>
  ufunc(name, { dtypes: ['int32', 'float32', ...COMPLEXES], ulps: 2, ...options });
const PLAIN_PRODUCT =
  'lambda a, b: np.stack([a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real], -1).view(a.dtype)[..., 0]';

export default {
  add: ufunc('add', { isFloatBeside: (dtype) => dtype !== 'int64' }),
  subtract: ufunc('subtract', { isFloatBeside: (dtype) => dtype !== 'int64' }),
  multiply: ufunc('multiply', { isFloatBeside: () => true, dtypes: NOT_COMPLEX }),
  'multiply complex': complex('multiply', { isFloatBeside: () => true, values: 'finite' }),
  'multiply complex at the edges': {
    cases: () => sweep({ count: 2, dtypes: COMPLEXES, shapes: [] }),
    oracle: PLAIN_PRODUCT,
  },
  square: ufunc('square', { dtypes: NOT_COMPLEX }),
  'square complex': complex('square', { values: 'finite' }),
  absolute: ufunc('absolute', { dtypes: NOT_COMPLEX }),
  'absolute complex': complex('absolute'),
  sign: ufunc('sign', { dtypes: NOT_COMPLEX }),
  'sign complex': complex('sign'),
  ...ufuncs('divide reciprocal negative positive conjugate fabs'),
};
