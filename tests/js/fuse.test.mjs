import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

test('captured numbers, arrays and fields are read at each call', () => {
  let rate = 2;
  let offsets = np.zeros(2);
  const model = {
    gain: 1,
    apply: np.fuse(function (x) {
      return x.multiply(rate).multiply(this.gain).add(offsets);
    }),
  };
  assert.deepEqual(model.apply([1, 2]).tolist(), [2, 4]);
  [rate, model.gain, offsets] = [3, 10, np.ones(2)];
  assert.deepEqual(model.apply([1, 2]).tolist(), [31, 61]);
});

test('the function runs exactly once in each call', () => {
  let callCount = 0;
  const fused = np.fuse((x) => x.add(++callCount));
  const x = np.zeros(50_000);
  assert.deepEqual([fused(x).get(0), fused(x).get(0), fused(x).get(0)], [1, 2, 3]);
});

test('a helper can test a scalar result', () => {
  const defaultToOne = (scale) => scale || 1;
  assert.deepEqual(
    np
      .fuse((x) => x.divide(defaultToOne(x.max())))(np.zeros(2))
      .tolist(),
    [0, 0],
  );
});

test('a list is read when it is used', () => {
  const fused = np.fuse((x) => {
    const terms = [1, 2];
    const first = x.add(terms);
    terms[0] = 100;
    return first.add(terms);
  });
  assert.deepEqual(fused(np.zeros(2)).tolist(), [101, 4]);
});

test('an Adam step that updates outer state trains as it does unfused', () => {
  const train = (wrap) => {
    const state = { m: np.zeros(30_000), v: np.zeros(30_000), t: 0 };
    const step = wrap((w) => {
      const g = w.subtract(3).multiply(2);
      state.t++;
      state.m = state.m.multiply(0.9).add(g.multiply(0.1));
      state.v = state.v.multiply(0.999).add(g.square().multiply(0.001));
      const scale = state.v
        .divide(1 - 0.999 ** state.t)
        .sqrt()
        .add(1e-8);
      return w.subtract(
        state.m
          .divide(1 - 0.9 ** state.t)
          .divide(scale)
          .multiply(0.1),
      );
    });
    let weights = np.linspace(-1, 1, 30_000);
    for (let i = 0; i < 20; i++) weights = step(weights);
    return [weights.tobytes(), state.v.tobytes()];
  };
  assert.deepEqual(
    train(np.fuse),
    train((fn) => fn),
  );
});

test('an async function gives a promise', async () => {
  const sorted = await np.fuse(async (a) => np.sort(a))([2, 1]);
  assert.deepEqual(sorted.tolist(), [1, 2]);
});

test('typed arrays and lists of numbers arrive as arrays, and all else unchanged', () => {
  const items = new Int16Array([1, 2]);
  np.fuse((a) => a.set(0, 7))(items);
  assert.equal(items[0], 7);
  assert.deepEqual(np.fuse((a) => a.shape)([[1, null, 3]]), [1, 3]);
  const cyclic = [];
  cyclic.push(cyclic);
  const others = [2, 'a', null, { a: 1 }, ['a'], [np.ones(1)], [[1], [1, 2]], cyclic];
  for (const value of [...others, new DataView(items.buffer)])
    assert.equal(np.fuse((given) => given)(value), value);
});

test('nothing is freed, and errors are those of the function', () => {
  let temporary;
  np.fuse((a) => {
    temporary = a.add(1);
    return temporary.square();
  })([1]);
  assert.deepEqual(temporary.tolist(), [2]);
  assert.throws(() => np.fuse((a) => a.add([1, 2, 3]))([1, 2]), {
    name: 'ValueError',
    message: /^add: /,
  });
});
