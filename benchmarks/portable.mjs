// The cases that the demo runs, which numlane, numpy-ts and a plain loop all support.

import { random, square } from '../tests/support/inputs.mjs';
import basics from './cases/basics.mjs';

export { measure } from './prepare.mjs';

const vectors = (count) => (n) => Array.from({ length: count }, () => random('float64', n, 0, 10));

export const cases = {
  ediff1d: { ...basics['ediff1d float64'], code: 'np.ediff1d(a)' },
  where: { ...basics['where float64'], code: 'np.where(mask, a, b)' },
  invert: { ...basics['invert uint8'], code: 'np.invert(bytes)' },
  add: {
    code: 'np.add(a, b)',
    inputs: vectors(2),
    run: (np, a, b) => np.add(a, b),
    loop(a, b) {
      const out = new Float64Array(a.length);
      for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i];
      return out;
    },
  },
  'add a row': {
    code: 'np.add(matrix, row)',
    inputs: (n) => [random('float64', square(n)), random('float64', square(n)[0])],
    run: (np, a, b) => np.add(a, b),
    loop(a, b) {
      const out = new Float64Array(a.length);
      for (let i = 0; i < out.length; i += b.length)
        for (let j = 0; j < b.length; j++) out[i + j] = a[i + j] + b[j];
      return out;
    },
  },
  sum: {
    code: 'np.sum(a)',
    inputs: vectors(1),
    run: (np, a) => np.sum(a),
    loop(a) {
      let sum = 0;
      for (let i = 0; i < a.length; i++) sum += a[i];
      return sum;
    },
  },
  exp: {
    code: 'np.exp(a)',
    inputs: vectors(1),
    run: (np, a) => np.exp(a),
    loop(a) {
      const out = new Float64Array(a.length);
      for (let i = 0; i < out.length; i++) out[i] = Math.exp(a[i]);
      return out;
    },
  },
  sort: {
    code: 'np.sort(a)',
    inputs: vectors(1),
    run: (np, a) => np.sort(a),
    loop: (a) => a.toSorted(),
  },
};
