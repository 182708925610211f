import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

const { default_rng } = np.random;

test('a state is saved and restored, through JSON too', () => {
  const rng = default_rng(3);
  rng.integers(9); // leaves half a word
  const text = JSON.stringify(rng.bit_generator.state, (_, value) =>
    typeof value === 'bigint' ? `${value}` : value,
  );
  const expected = rng.integers(0, 99, 5).tolist();
  const other = default_rng();
  other.bit_generator.state = JSON.parse(text);
  assert.deepEqual(other.integers(0, 99, 5).tolist(), expected);
});

test('a bad state or a rejected call leaves the stream as it was', () => {
  const { bit_generator: bits } = default_rng(3);
  const before = bits.state;
  for (const state of [
    { state: 1n, inc: 2n },
    { state: 1e30, inc: 1n },
    { state: -1n, inc: 1n },
    null,
  ]) {
    assert.throws(() => Object.assign(bits, { state: { ...before, state } }), np.ValueError);
  }
  assert.deepEqual(bits.state, before);
  const rng = default_rng(3);
  assert.throws(() => rng.normal(0, [1, -1]), { name: 'ValueError', message: /^normal: / });
  assert.deepEqual(rng.bit_generator.state, before);
});

test('a generator outlives the scope that it was made in, and survives eviction', () => {
  const rng = np.scope(() => default_rng(5));
  const first = rng.random();
  for (let i = 0; i < 20; i++) np.ones(2e6);
  assert.deepEqual([first, rng.random()], default_rng(5).random(2).tolist());
});

test('with no seed, streams differ', () => {
  assert.notEqual(default_rng().random(), default_rng().random());
  const draws = [
    np.random.rand(),
    np.random.seed(),
    np.random.rand(),
    np.random.seed(),
    np.random.rand(),
  ];
  assert.equal(new Set(draws).size, 4);
});

test('a typed array is shuffled in place', () => {
  const items = Int32Array.from({ length: 9 }, (_, i) => i);
  default_rng(1).shuffle(items);
  assert.deepEqual([...items], default_rng(1).permutation(9).tolist());
});

test('multivariate_normal has the covariance asked for, by every method', () => {
  const cov = [
    [2, -1],
    [-1, 1],
  ];
  for (const method of ['svd', 'eigh']) {
    const draws = default_rng(1).multivariate_normal([5, 0], cov, 200_000, { method });
    assert.ok(np.allclose(np.cov(draws.T), cov, { atol: 0.03 }));
  }
});
