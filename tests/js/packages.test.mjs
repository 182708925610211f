import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import * as np from 'numlane';

/** A call into each package, and into each one that it depends on. */
const CALLS = [
  (np) => np.packbits([true, false]),
  (np) => np.insert([1, 2], 1, 5),
  (np) => np.unravel_index([5], [2, 3]),
  (np) => np.einsum('ij,j', np.eye(2), [1, 2]),
  (np) => np.fft.fftshift(np.fft.fft([1, 2, 3])),
  (np) => np.loadtxt(np.savetxt(null, [[1.5, 2]])),
  (np) => np.linalg.pinv([[2, 0]]),
  (np) => np.pad([1, 5, 2], 1, 'median'),
  (np) => np.polymul(np.roots([1, -3, 2]), [1, 1]),
  (np) => np.random.default_rng(1).multivariate_normal([0, 0], np.eye(2)),
  (np) => np.union1d([3, 1], [2]),
  (np) => np.convolve(np.kaiser(3, 1), [1, 1]),
  (np) => new np.spatial.KDTree([[0], [5]]).query([4]),
  (np) => np.histogram([1, 2, 2], 'auto'),
];

test('each package works, and reports errors, when it is the first to be loaded', () => {
  for (const call of CALLS) {
    const source = `const np = require('numlane');
      console.log(String((${call})(np)));
      try { np.linalg.inv([[0]]); } catch (error) { console.log(error.name); }`;
    const output = execFileSync(process.execPath, ['--input-type=commonjs', '-e', source]);
    assert.equal(String(output), `${call(np)}\nLinAlgError\n`);
  }
});

test('a package shares the inference mode and the errors of the core', () => {
  assert.deepEqual(np.fft.rfft(np.spec([40000, 50000], 'float32')).shape, [40000, 25001]);
  assert.throws(() => np.median([1], 3), np.AxisError);
});
