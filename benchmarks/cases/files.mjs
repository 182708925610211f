// Files as bytes in memory, so that the disk is not what is timed. large-files.mjs reads from disk.
import { isNumlane, random } from '../../tests/support/inputs.mjs';

export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 4 },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1 },
];

const table = (dtype) => (n) => [random(dtype, [n / 10, 10], 0, 1000)];

const csv = (dtype, cell, format) => ({
  inputs: table(dtype),
  setUp(np, a) {
    const text = a
      .tolist()
      .map((row) => row.map(cell).join(','))
      .join('\n');
    return [isNumlane(np) ? new TextEncoder().encode(text) : text];
  },
  numpySetUp: `b = io.StringIO(); np.savetxt(b, a, '${format}', ','); a = b.getvalue()`,
});
const decimals = csv('float64', (x) => x.toFixed(6), '%.6f');

export default {
  save: {
    inputs: table('float64'),
    run: (np, a) => np.save(null, a),
    peer: (np, a) => np.serializeNpy(a),
    numpy: 'np.save(io.BytesIO(), a)',
    checksValues: null,
  },
  load: {
    inputs: table('float64'),
    setUp: (np, a) => [isNumlane(np) ? np.save(null, a) : np.serializeNpy(a)],
    run: (np, a) => np.load(a),
    peer: (np, a) => np.parseNpy(a),
    numpySetUp: 'b = io.BytesIO(); np.save(b, a); a = b.getvalue()',
    numpy: 'np.load(io.BytesIO(a))',
  },
  savez: {
    inputs: table('float64'),
    run: (np, a) => np.savez(null, { a }),
    peer: (np, a) => np.serializeNpzSync({ a }),
    numpy: 'np.savez(io.BytesIO(), a=a)',
    checksValues: null,
  },
  savez_compressed: {
    inputs: table('int32'),
    run: (np, a) => np.savez_compressed(null, { a }),
    peer: null,
    numpy: 'np.savez_compressed(io.BytesIO(), a=a)',
    checksValues: null,
  },
  'load an archive': {
    inputs: table('float64'),
    setUp: (np, a) => [isNumlane(np) ? np.savez(null, { a }) : np.serializeNpzSync({ a })],
    run: (np, a) => np.load(a).a,
    peer: (np, a) => np.parseNpzSync(a).arrays.get('a'),
    numpySetUp: 'b = io.BytesIO(); np.savez(b, a=a); a = b.getvalue()',
    numpy: "np.load(io.BytesIO(a))['a']",
  },
  loadtxt: {
    ...decimals,
    run: (np, a) => np.loadtxt(a, { delimiter: ',' }),
    peer: (np, a) => np.parseTxt(a, { delimiter: ',' }),
    numpy: "np.loadtxt(io.StringIO(a), delimiter=',')",
  },
  'loadtxt of integers, detected': {
    ...csv('int32', String, '%d'),
    run: (np, a) => np.loadtxt(a, 'int32'),
    peer: (np, a) => np.parseTxt(a, { delimiter: ',', dtype: 'int32' }),
    numpy: "np.loadtxt(io.StringIO(a), 'int32', delimiter=',')",
  },
  genfromtxt: {
    ...decimals,
    run: (np, a) => np.genfromtxt(a, { delimiter: ',' }),
    numpy: "np.genfromtxt(io.StringIO(a), delimiter=',')",
  },
  savetxt: {
    inputs: table('float64'),
    run: (np, a) => np.savetxt(null, a),
    peer: (np, a) => np.serializeTxt(a),
    numpy: 'np.savetxt(io.StringIO(), a)',
    checksValues: null,
  },
};
