import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';
import { toLists } from '../support/arrays.mjs';

const { KDTree, cdist, knn } = np.spatial;
const POINTS = [
  [0, 0],
  [3, 4],
  [-1, 2],
  [3, 4],
  [8, -6],
];
const assertThrows = (call, name, message) => assert.throws(call, { name, message });

test('integer points do not wrap', () => {
  const tree = new KDTree(np.array([[5], [250]], 'uint8'));
  assert.deepEqual(tree.query(new Uint8Array([7])), [2, 0]);
});

test('missing neighbors are infinitely far, with index n', () => {
  assert.deepEqual(toLists(new KDTree([[7, 7]]).query([7, 9], { k: 3 })), [
    [2, Infinity, Infinity],
    [0, 1, 1],
  ]);
  assert.deepEqual(toLists(new KDTree(POINTS).query([3, 4], [2, 2 ** 40])), [
    [0, Infinity],
    [3, 5],
  ]);
});

test('an empty tree answers every query', () => {
  const tree = KDTree.frombytes(new KDTree(np.zeros([0, 2])).tobytes());
  assert.deepEqual([tree.n, tree.m, tree.data.shape, tree.mins.tolist()], [0, 2, [0, 2], [0, 0]]);
  assert.deepEqual(tree.query([1, 1]), [Infinity, 0]);
  assert.deepEqual([tree.query_box([0, 0], [1, 1]), tree.query_pairs(1)], [[], []]);
  assert.deepEqual(new KDTree([[1, 1]]).query_ball_tree(tree, 1), [[]]);
  assert.equal(tree.count_neighbors(tree, 1), 0);
});

test('a million copies of two points take no quadratic time', { timeout: 30_000 }, () => {
  const points = np.reshape(
    Float32Array.from({ length: 2e6 }, (_, i) => (i >> 1) % 2),
    [-1, 2],
  );
  const tree = new KDTree(points);
  const indices = tree.query(points.get(':100000'), 3)[1];
  assert.deepEqual(indices.get('-2:').tolist(), [
    [0, 2, 4],
    [1, 3, 5],
  ]);
  assert.equal(tree.count_neighbors(tree, 0.5), 5e11);
});

test('attributes describe the points, and float32 stays float32', () => {
  const tree = new KDTree(np.array(POINTS, 'float32'), 4, false, true, { balanced_tree: false });
  assert.deepEqual([tree.n, tree.m, tree.leafsize, tree.data.dtype], [5, 2, 4, 'float32']);
  assert.deepEqual(toLists([tree.data, tree.mins, tree.maxes]), [POINTS, [-1, -6], [8, 4]]);
  assert.equal(new KDTree(np.array(POINTS, 'int8')).data.dtype, 'float64');
});

test('no array that a user holds can change or free the tree', () => {
  const source = new Float64Array(POINTS.flat());
  const tree = np.scope(() => {
    const created = new KDTree(np.reshape(source, [5, 2]));
    assert.equal(created.data.size, 10);
    return created;
  });
  source.fill(NaN);
  tree.tobytes().fill(0);
  assertThrows(() => tree.data.set(0, 9), 'ValueError', /read-only/);
  tree.mins.set(0, 99);
  for (const array of [tree.data, tree.mins, tree.maxes]) array.dispose();
  assert.deepEqual(toLists([tree.data, tree.mins]), [POINTS, [-1, -6]]);
  assert.deepEqual(tree.query([3, 3]), [1, 1]);
});

test('an evicted tree is restored', () => {
  const tree = new KDTree(np.arange(3000).reshape(-1, 3));
  const evictAll = () => {
    for (let i = 0; i < 40; i++) np.zeros([1e6]);
  };
  evictAll();
  assert.deepEqual(tree.query([300, 301, 303]), [1, 100]);
  evictAll();
  assert.equal(tree.count_neighbors(tree, 1, { weights: np.ones([1000]) }), 1000);
  evictAll();
  assert.equal(KDTree.frombytes(tree.tobytes()).n, 1000);
});

test('boxes broadcast, include their sides and may be open', () => {
  const tree = new KDTree(POINTS);
  assert.deepEqual(tree.query_box([0, 0], [3, 4]), [0, 1, 3]);
  assert.deepEqual(
    tree.query_box(
      [
        [-Infinity, 1],
        [4, -9],
      ],
      [Infinity, 3],
    ),
    [[2], [4]],
  );
  assertThrows(() => tree.query_box([1, 1], [0, 2]), 'ValueError', /^query_box: .*1 and 0/);
  assertThrows(() => tree.query_box([NaN, 1], [0, 2]), 'ValueError', /at most/);
  assertThrows(() => tree.query_box([0], [0, 2]), 'ValueError', /length 2/);
});

test('a negative radius matches no point, and sorting can be skipped', () => {
  const tree = new KDTree(POINTS);
  assert.deepEqual(tree.query_ball_point([0, 0], -5), []);
  assert.deepEqual(tree.query([0, 0], { distance_upper_bound: -5 }), [Infinity, 5]);
  assert.deepEqual(
    tree.query_ball_point([0, 0], { r: 5, return_sorted: false }).sort(),
    [0, 1, 2, 3],
  );
  assert.equal(tree.count_neighbors({ other: tree, r: 0 }), 7);
});

test('errors name the method, the parameter and the value', () => {
  const tree = new KDTree(POINTS);
  assertThrows(
    () =>
      new KDTree([
        [0, 1],
        [NaN, 2],
      ]),
    'ValueError',
    /^KDTree: data must be finite, but holds nan/i,
  );
  assertThrows(() => new KDTree(np.zeros([3, 0])), 'ValueError', /\(3, 0\)/);
  assertThrows(() => new KDTree(POINTS, { leafsize: 0 }), 'ValueError', /leafsize/);
  assertThrows(() => new KDTree(POINTS, { boxsize: 10 }), 'TypeError', /periodic/);
  assertThrows(() => tree.query([1, 2, 3]), 'ValueError', /^query: .* length 2, .*\(3,\)/);
  assertThrows(() => tree.query([1, 2], [0]), 'ValueError', /k must be at least 1/);
  assertThrows(() => tree.query([1, 2], 2 ** 40), 'MemoryError', /^query: /);
  assertThrows(() => tree.query([1, 2], { eps: -1 }), 'ValueError', /eps/);
  assertThrows(() => tree.query_ball_tree(np.array(POINTS), 1), 'TypeError', /must be a KDTree/);
  assertThrows(() => KDTree.frombytes([1, 2]), 'TypeError', /^KDTree\.frombytes: bytes must be/);
  assertThrows(
    () => knn(POINTS, [0, 0], 1, { metric: 'minkowski', p: 0 }),
    'ValueError',
    /positive/,
  );
});

test('a query of a spec gives specs', () => {
  const [distances, indices] = new KDTree(POINTS).query(np.spec([7, 2]), 3);
  assert.deepEqual([distances.shape, indices.dtype], [[7, 3], 'int64']);
  assert.deepEqual(knn(np.spec([9, 4]), np.spec([2, 4]), 3)[1].shape, [2, 3]);
  assertThrows(() => new KDTree(np.spec([7, 2])), 'TypeError', /depends on/);
});

test('cdist may write over its own input', () => {
  const table = np.array([
    [0, 0],
    [3, 4],
  ]);
  assert.equal(cdist(table, table, { out: table }), table);
  assert.deepEqual(table.tolist(), [
    [0, 5],
    [5, 0],
  ]);
});

/** Sets the checksum as docs/spatial.md defines it. */
function setChecksum(bytes) {
  const words = new BigUint64Array(bytes.buffer);
  words[3] = 0n;
  words[3] = words.reduce((sum, word) => {
    const product = BigInt.asUintN(64, (sum ^ word) * 0x9e3779b97f4a7c15n);
    return BigInt.asUintN(64, product << 29n) | (product >> 35n);
  }, 0n);
  return bytes;
}

// POINTS as float32. These bytes must open in every later release.
const VERSION_1 =
  'TkxLRFRSRUUBAAQABQAAAAIAAAAKAAAAhTpZQnEYsFkAAAAAAQAAAAIAAAADAAAABAAAAAQAAAAEAAAABAAAAAAAAAAAAEBAAACAvwAAQEAAAABBAAAAQQAAAEEAAABBAAAAAAAAgEAAAABAAACAQAAAwMAAAMDAAADAwAAAwMA=';

test('bytes of version 1 open', () => {
  const bytes = new Uint8Array(Buffer.from(VERSION_1, 'base64'));
  assert.deepEqual(setChecksum(bytes.slice()), bytes);
  const unaligned = new Uint8Array([0, ...bytes]).subarray(1);
  for (const input of [bytes, bytes.buffer, unaligned, new DataView(bytes.buffer)]) {
    const tree = KDTree.frombytes(input);
    assert.deepEqual([tree.data.tolist(), tree.data.dtype, tree.leafsize], [POINTS, 'float32', 10]);
    assert.deepEqual(tree.query([3, 3]), [1, 1]);
  }
});

test('every truncation and every flipped bit is a ValueError', () => {
  const bytes = new KDTree(POINTS).tobytes();
  const assertInvalidBytes = (input) =>
    assertThrows(() => KDTree.frombytes(input), 'ValueError', /^KDTree\.frombytes: /);
  assertInvalidBytes(new Uint8Array([...bytes, 0]));
  for (let i = 0; i < bytes.length; i++) {
    assertInvalidBytes(bytes.subarray(0, i));
    for (let bit = 0; bit < 8; bit++) assertInvalidBytes(bytes.with(i, bytes[i] ^ (1 << bit)));
  }
});

test('bad contents are rejected even with a valid checksum', () => {
  const edits = [
    [(view) => view.setUint16(8, 2, true), /version 2/],
    [(view) => view.setUint32(20, 0, true), /leafsize 0/],
    [(view) => view.setUint32(16, 2 ** 32 - 1, true), /header is corrupt/],
    [(view) => view.setUint32(32, 5, true), /5 is repeated or out of range/],
    [(view) => view.setUint32(32, view.getUint32(36, true), true), /repeated or out of range/],
    [(view) => view.setUint32(60, 1e9, true), /padding/],
    [(view) => view.setFloat64(64, NaN, true), /finite/],
    [(view) => view.setFloat64(120, 77, true), /padding/],
  ];
  for (const [edit, message] of edits) {
    const bytes = new KDTree(POINTS).tobytes();
    edit(new DataView(bytes.buffer));
    assertThrows(() => KDTree.frombytes(setChecksum(bytes)), 'ValueError', message);
  }
});

test('knn_mindistance measures to both sides of a box, and neither wraps nor overflows', () => {
  assert.deepEqual(
    np
      .knn_mindistance(
        [
          [4, 5],
          [-3, -4],
          [0.5, 1],
        ],
        [0, 0],
        [1, 1],
      )
      .tolist(),
    [5, 5, 0],
  );
  assert.equal(
    np.knn_mindistance(new Uint8Array([7]), new Uint8Array([250]), new Uint8Array([255])),
    243,
  );
  for (const scale of [1e200, 1e-200]) {
    const distance = np.knn_mindistance([3 * scale, 4 * scale], [0, 0], [0, 0]);
    assert.ok(Math.abs(distance / (5 * scale) - 1) < 3e-16);
  }
  assert.equal(np.knn_mindistance([4, 5], [-Infinity, 0], [Infinity, 1], { p: Infinity }), 4);
  assert.equal(np.knn_mindistance([NaN, 5], [0, 0], [1, 1]), NaN);
  assert.throws(() => np.knn_mindistance([0, 0], [2, 0], [1, 1]), np.ValueError);
  assert.throws(() => np.knn_mindistance([0, 0], [0], [1]), np.ValueError);
});
