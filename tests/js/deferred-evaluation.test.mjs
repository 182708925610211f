import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import * as np from 'numlane';

const LENGTH = 4_000_000;
const BYTES = 8 * LENGTH;

/** Runs `program(np, assert, LENGTH)` in a new process, and returns its heap size and peak RSS in bytes. */
function measureMemory(program) {
  const source = `const np = require('numlane');
    (${program})(np, require('node:assert/strict'), ${LENGTH});
    console.log(JSON.stringify({ heap: np.memory().heapBytes, rss: process.resourceUsage().maxRSS * 1024 }))`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=commonjs', '-e', source]));
}

const CONSUMERS = {
  'a reduction': (np, assert, length) => {
    const x = np.full(length, 2);
    assert.equal(np.where(x.greater(1), x.multiply(3).add(1), 0).clip(0, 5).sum(), 5 * length);
  },
  'a reduction along an axis': (np, assert, length) => {
    const x = np.full([2000, length / 2000], 2);
    assert.equal(x.multiply(3).astype('int64').square().sum(0).get(7), 36 * 2000);
  },
  'an assignment to a slice': (np, assert, length) => {
    const x = np.arange(length, { dtype: 'float64' });
    x.set('1:', x.get('1:').multiply(3).add(1).negative());
    assert.deepEqual(x.get(':3').tolist(), [0, -4, -7]);
  },
  out: (np, assert, length) => {
    const x = np.full(length, 2);
    np.add(x.multiply(3).sqrt().floor(), x.square(), { out: x });
    assert.equal(x.get(-1), 6);
  },
};

for (const [consumer, program] of Object.entries(CONSUMERS)) {
  test(`the temporaries of a chain into ${consumer} get no bytes`, () => {
    // A write keeps one copy of the old contents, since a temporary that reads them may be alive.
    const bufferCount = consumer.includes('reduction') ? 1 : 2;
    const { heap } = measureMemory(program);
    assert.ok(heap < (bufferCount + 0.75) * BYTES, `${heap} bytes`);
  });
}

test('a chain of a million steps runs in bounded memory', () => {
  const { rss } = measureMemory((np, assert) => {
    let x = np.zeros(2048);
    for (let i = 0; i < 1e6; i++) x = x.add(1);
    assert.deepEqual([x.min(), x.max()], [1e6, 1e6]);
  });
  assert.ok(rss < 600e6, `${rss} bytes`);
});

test('a sum of many fresh arrays does not keep them all alive', () => {
  const { rss } = measureMemory((np, assert) => {
    const rng = np.random.default_rng(1);
    let total = np.zeros(500_000);
    for (let i = 0; i < 400; i++) total = total.add(rng.random(500_000));
    assert.ok(Math.abs(total.mean() - 200) < 0.1);
  });
  assert.ok(rss < 600e6, `${rss} bytes`);
});

test('materialize computes its arguments and returns the first', () => {
  const x = np.ones(100_000);
  const before = np.memory().residentBytes;
  const [sum, product] = [x.add(2), x.multiply(4)];
  assert.equal(np.memory().residentBytes, before);
  assert.equal(np.materialize(sum, product), sum);
  assert.equal(np.memory().residentBytes, before + 2 * x.nbytes);
  assert.deepEqual([sum.get(-1), product.get(-1)], [3, 4]);
});

test('an error is thrown by the call that causes it', () => {
  const x = np.arange(100_000).add(1);
  assert.throws(() => x.add(np.ones(3)), np.ValueError);
  assert.throws(() => np.power(x, x.negative()), np.ValueError);
  assert.throws(() => np.invert(x.divide(2)), TypeError);
  assert.throws(() => x.astype('uint8').add(300n), np.OverflowError);
});

test('a result has the values of its inputs at the time of the call', () => {
  const samples = new Float64Array(100_000).fill(1);
  const x = np.ones(100_000);
  const results = [np.add(samples, 1), x.add(1), x.add(x)];
  samples.fill(7);
  x.fill(7);
  x.dispose();
  assert.deepEqual(
    results.map((result) => result.max()),
    [2, 2, 2],
  );
});
