// The rules that make up for JS having no int type: see "Plain numbers" in docs/numpy.md.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';

const INTEGER_DTYPES = ['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'];

function describeResult(value) {
  if (value instanceof np.NDArray) return [value.dtype, value.tolist()];
  return Array.isArray(value) ? value.map(describeResult) : value;
}

test('a product or a power with a plain number is a float beside every dtype', () => {
  assert.deepEqual(np.power(10, np.arange(18, 21)).tolist(), [1e18, 1e19, 1e20]);
  assert.deepEqual(np.power(10, np.arange(-2, 1)).tolist(), [0.01, 0.1, 1]);
  assert.equal(np.arange(1e5).power(4).get(-1), 99999 ** 4);
  assert.deepEqual([np.power(10n, 20), np.multiply(2n ** 62n, 4)], [1e20, 2 ** 64]);
  for (const dtype of ['bool', ...INTEGER_DTYPES]) {
    const ones = np.ones(2, dtype);
    for (const result of [ones.multiply(1), np.power(2, ones), np.multiply.outer(ones, 3)])
      assert.equal(result.dtype, 'float64');
  }
});

test('a bigint, an integer out or an integer dtype keeps the result integer', () => {
  const a = np.arange(3);
  for (const result of [
    a.multiply(2n),
    a.multiply(2, { dtype: 'int64' }),
    a.multiply(2, { out: np.arange(3) }),
    a.add(a).add(1).subtract(1),
  ])
    assert.deepEqual(describeResult(result), ['int64', [0, 2, 4]]);
});

test('no function that multiplies wraps because a number is whole', () => {
  const functions = {
    dot: (a, k) => np.dot(a, k),
    inner: (a, k) => np.inner(a, k),
    outer: (a, k) => np.outer(a, k),
    kron: (a, k) => np.kron(k, a),
    tensordot: (a, k) => np.tensordot(a, k, 0),
    einsum: (a, k) => np.einsum('i,->i', a, k),
    vdot: (a, k) => np.vdot(a.get(':1'), k),
    convolve: (a, k) => np.convolve(a, k),
    polyval: (a, k) => np.polyval(a, k),
    polymul: (a, k) => np.polymul(a, k),
    trapezoid: (a, k) => np.trapezoid(a.floor_divide(2), { dx: k }),
    average: (a, k) => np.average(a, { weights: [k, k] }),
  };
  for (const [name, fn] of Object.entries(functions)) {
    for (const dtype of INTEGER_DTYPES) {
      const a = np.array([100, 120], dtype);
      for (const k of [3, 2 ** 52]) {
        const large = dtype.endsWith('64') ? a.multiply(1024n) : a;
        const expected = fn(large.astype('float64'), k);
        assert.ok(np.allclose(fn(large, k), expected, 1e-15, 0), `${name} of ${dtype} and ${k}`);
      }
    }
  }
});

const line = () => np.arange(10, 16);
const matrix = () => np.arange(12).reshape(3, 4);
const rng = () => np.random.default_rng(1);
const modify = (array, fn) => [fn(array), array][1];

/** Each takes a factory for index arrays, and the class of its error for a fraction. */
const INDEX_USERS = {
  get: [(ix) => line().get(ix([2, 0])), 'IndexError'],
  'get, 0-d': [(ix) => matrix().get(ix(1)), 'IndexError'],
  'get, two axes': [(ix) => matrix().get(ix([[0], [2]]), ix([1, -1])), 'IndexError'],
  set: [(ix) => modify(line(), (a) => a.set(ix([1, 3]), 0)), 'IndexError'],
  slice: [(ix) => line().get(np.slice(ix(1), ix(4)))],
  item: [(ix) => line().item(ix(2))],
  take: [(ix) => np.take(line(), ix([[1, 2]]))],
  take_along_axis: [(ix) => np.take_along_axis(matrix(), ix([[1], [2], [0]]), 1), 'IndexError'],
  put: [(ix) => modify(line(), (a) => np.put(a, ix([1, 2]), 0))],
  put_along_axis: [
    (ix) => modify(line(), (a) => np.put_along_axis(a, ix([1]), 0, 0)),
    'IndexError',
  ],
  choose: [
    (ix) =>
      np.choose(ix([1, 0]), [
        [1, 2],
        [3, 4],
      ]),
  ],
  at: [(ix) => modify(line(), (a) => np.add.at(a, ix([1, 1]), 1)), 'IndexError'],
  reduceat: [(ix) => np.add.reduceat(line(), ix([0, 2]))],
  delete: [(ix) => np.delete(line(), ix([1, 2])), 'IndexError'],
  'delete, one': [(ix) => np.delete(line(), ix([1])), 'IndexError'],
  insert: [(ix) => np.insert(line(), ix([1, 2]), 0)],
  bincount: [(ix) => np.bincount(ix([1, 1, 3]))],
  repeat: [(ix) => np.repeat([1, 2], ix([2, 1]))],
  tile: [(ix) => np.tile([1, 2], ix([2, 1]))],
  split: [(ix) => np.split(line(), ix([1, 4]))],
  sections: [(ix) => np.array_split(line(), ix(2))],
  pad: [(ix) => np.pad(line(), ix([1, 2]))],
  roll: [(ix) => np.roll(matrix(), ix([1, 2]), [0, 1])],
  partition: [(ix) => np.partition(line(), ix([1, 2])).get('1:3')],
  sorter: [(ix) => np.searchsorted([3, 1, 2], 2.5, { sorter: ix([1, 2, 0]) })],
  unravel_index: [(ix) => np.unravel_index(ix([5, 7]), ix([3, 4]))],
  ravel_multi_index: [(ix) => np.ravel_multi_index([ix([1]), ix([2])], [3, 4])],
  ix_: [(ix) => matrix().get(...np.ix_(ix([0, 2]), ix([1]))), 'IndexError'],
  zeros: [(ix) => np.zeros(ix([2, 3]))],
  reshape: [(ix) => line().reshape(ix([2, 3]))],
  transpose: [(ix) => np.transpose(matrix(), ix([1, 0]))],
  axis: [(ix) => matrix().sum(ix(1))],
  linspace: [(ix) => np.linspace(0, 1, ix(3))],
  bins: [(ix) => np.histogram(line(), ix(2))],
  matrix_power: [(ix) => np.linalg.matrix_power(np.eye(2), ix(2))],
  size: [(ix) => rng().random(ix([1, 2]))],
  binomial: [(ix) => rng().binomial(ix([5, 9]), 0.5)],
  multinomial: [(ix) => rng().multinomial(ix([5, 9]), [0.5, 0.5])],
  choice: [(ix) => rng().choice(ix(5), 3), 'ValueError'],
  ranks: [(ix) => new np.spatial.KDTree(matrix()).query([0, 0, 0, 0], ix([1, 2]))],
};

for (const [name, [use, errorName = 'TypeError']] of Object.entries(INDEX_USERS)) {
  test(`${name} takes whole floats as integers, and rejects a fraction`, () => {
    const expected = describeResult(use((values) => np.array(values, 'int64')));
    for (const dtype of ['float16', 'float32', 'float64'])
      assert.deepEqual(describeResult(use((values) => np.array(values, dtype))), expected);
    for (const offset of [0.5, Number.NaN, Number.POSITIVE_INFINITY]) {
      assert.throws(() => use((values) => np.array(np.add(values, offset))), {
        name: errorName,
        message: /must hold whole numbers, but has (\d+\.5|NaN|Infinity).*astype/,
      });
    }
  });
}

test('index arithmetic works in any dtype', () => {
  for (const dtype of INTEGER_DTYPES)
    assert.deepEqual(
      line()
        .get(np.array([0, 1], dtype).multiply(2).add(1))
        .tolist(),
      [11, 13],
    );
  assert.deepEqual(np.bincount(np.where([true, false, true], 1, 0)).tolist(), [1, 2]);
  assert.deepEqual(np.spec([5]).get(np.spec([2, 3])).shape, [2, 3]);
});

test('the error for a fraction gives the first one and its index', () => {
  assert.throws(() => line().get(np.array([0, 1.5, 2.5])), /has 1\.5 at index 1;/);
  assert.throws(
    () =>
      line().get(
        np.array([
          [0, 2.5],
          [1.5, 0],
        ]).T,
      ),
    /has 1\.5 at index \(0, 1\);/,
  );
  assert.throws(() => np.take(line(), np.array([1e30]), { mode: 'wrap' }), /64-bit integers/);
});

test('an error that the rules cause suggests the fix', () => {
  const doubled = np.arange(3).multiply(2);
  assert.throws(() => doubled.bitwise_and(1), /2n.*astype/);
  assert.throws(() => np.copyto(np.arange(3), doubled), /2n.*astype/);
  assert.throws(() => np.maximum(np.ones(1, 'uint8'), 300), /read as an int.*astype/);
});

test('a list of whole numbers that joins an integer array is int64', () => {
  const id = 2n ** 53n + 1n;
  const joins = {
    append: np.append,
    union1d: np.union1d,
    setxor1d: np.setxor1d,
    intersect1d: np.intersect1d,
    ...Object.fromEntries(
      ['concatenate', 'stack', 'hstack', 'vstack', 'dstack', 'column_stack'].map((name) => [
        name,
        (a, b) => np[name]([a, b]),
      ]),
    ),
    flattened: (a, b) => np.concatenate([a, b], null),
  };
  for (const [name, join] of Object.entries(joins)) {
    for (const ids of [np.array([id]), new Uint8Array([7])]) {
      assert.deepEqual(describeResult(join(ids, [7])), describeResult(join(ids, [7n])), name);
      assert.equal(join([7], ids).dtype, 'int64', name);
      assert.equal(join(ids, [7.5]).dtype, 'float64', name);
    }
    assert.equal(join([1], [7]).dtype, 'float64', name);
    assert.equal(join(np.ones(1, 'float32'), [7]).dtype, 'float64', name);
  }
  assert.deepEqual(describeResult(np.setdiff1d([1, 7], np.array([1n]))), ['int64', [7]]);
  assert.deepEqual(describeResult(np.insert([1], 0, np.array([id]))), ['int64', [id, 1]]);
  assert.deepEqual(describeResult(np.union1d(np.array([id]), 7)), ['int64', [7, id]]);
  assert.equal(np.append(np.arange(2), []).dtype, 'float64');
});

test('null in a list of numbers is NaN', () => {
  assert.equal(np.nanmean([1, null, 3]), 2);
  assert.equal(
    np.nansum([
      [null, 1n],
      [2, null],
    ]),
    3,
  );
  for (const result of [
    np.array([null, 1]),
    np.add([null, 0], [null, 1]),
    np.hstack([null, 1]),
    np.block([null, 1]),
    np.concatenate([[null], np.ones(1)]),
    np.array([null, new np.Complex(1, 0)]).real,
  ])
    assert.deepEqual(result.tolist(), [Number.NaN, 1]);
  assert.throws(() => np.where([true, null], 1, 0), TypeError);
  assert.throws(() => np.concatenate([np.ones(1), null]), TypeError);
  assert.throws(() => np.array([1, null], 'int32'), /NaN does not fit in int32/);
});

test('a Uint8ClampedArray as out receives the float result, rounded and clamped', () => {
  const pixels = () => new Uint8ClampedArray([10, 200, 5, 3]);
  const cases = [
    [(px) => np.add(px, 100, { out: px }), (x) => x + 100],
    [(px) => np.add(px, 100n, px), (x) => x + 100],
    [(px) => np.add(px, px, [px]), (x) => 2 * x],
    [(px) => np.asarray(px).subtract(20, px), (x) => x - 20],
    [(px) => np.multiply(px, 0.5, px), (x) => x / 2],
    [(px) => np.multiply(px, Number.NaN, px), () => 0],
    [(px) => np.square(px, px), (x) => x * x],
    [(px) => np.sqrt(px, px), Math.sqrt],
    [(px) => np.invert(px, px), (x) => 255 - x],
    [(px) => np.clip(np.multiply(px, 2), 15, 1000, px), (x) => Math.max(2 * x, 15)],
    [(px) => np.sum([px, px], { axis: 0, out: px }), (x) => 2 * x],
    [(px) => np.matmul(np.eye(4, { dtype: 'uint8' }).multiply(2n), px, px), (x) => 2 * x],
    [(px) => np.add(px, 100, { out: px, where: np.greater(px, 5) }), (x) => (x > 5 ? x + 100 : x)],
    [(px) => np.divmod(px, 4, [null, px])[1], (x) => x % 4],
  ];
  for (const [compute, formula] of cases) {
    const px = pixels();
    assert.equal(compute(px).base, px, String(compute));
    assert.deepEqual(px, pixels().map(formula), String(compute));
  }
  const px = pixels();
  assert.throws(() => np.add(px, [1, 2], px), np.ValueError);
  assert.deepEqual(px, pixels());
});

test('shifts, turns and exponents of any size are exact', () => {
  const modulo = (count, modulus) => Number(((BigInt(count) % modulus) + modulus) % modulus);
  const a = np.arange(7);
  const cycle = np.roll(np.eye(7), 1, 0);
  const counts = [2n ** 62n, 2n ** 63n + 5n, -(2n ** 63n), 2n ** 64n, -(3n ** 90n), 2 ** 70, 1e300];
  for (const count of counts) {
    const expected = np.roll(a, modulo(count, 7n)).tolist();
    assert.deepEqual(np.roll(a, count).tolist(), expected);
    assert.deepEqual(np.roll(a, [count, 0n]).tolist(), expected);
    assert.deepEqual(np.linalg.matrix_power(cycle, count).matmul(a).tolist(), expected);
    assert.deepEqual(
      np.rot90(matrix(), count).tolist(),
      np.rot90(matrix(), modulo(count, 4n)).tolist(),
    );
  }
});
