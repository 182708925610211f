// The tree and knn against brute force, on seeded data. Every comparison is exact.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as np from 'numlane';
import { toLists } from '../support/arrays.mjs';

const { KDTree, cdist, knn } = np.spatial;

function createGenerator(seed) {
  let state = seed + 1000 * Number(process.env.NUMLANE_SEED ?? 0);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

const makeList = (length, make) => Array.from({ length }, (_, i) => make(i));

/** Generators of point i of m coordinates. */
const DISTRIBUTIONS = {
  uniform: (next, m) => makeList(m, next),
  clustered: (next, m, i) =>
    makeList(m, (axis) => (((i % 5) * (axis + 1)) % 3) + next() ** 4 / 100),
  // Tenths are not exact, so these distances tie or differ in the last place.
  gridded: (next, m) => makeList(m, () => Math.floor(next() * 7) / 10),
  duplicated: (next, m) => makeList(m, createGenerator(Math.floor(next() * 4))),
  'on a line': (_, m, i) => makeList(m, (axis) => i * axis * 0.3),
  'far from the origin': (next, m) => makeList(m, () => 1e6 + next()),
};

/** For each p: the total of a pair of points, the distance of a total, and the total of a radius. */
const sum = (term) => (a, b) => a.reduce((total, x, i) => total + term(Math.abs(x - b[i])), 0);
const NORMS = [
  { p: 2, total: sum((gap) => gap * gap), finish: Math.sqrt, raise: (r) => r * r },
  { p: 1, total: sum(Number), finish: Number, raise: Number },
  {
    p: Infinity,
    total: (a, b) => Math.max(...a.map((x, i) => Math.abs(x - b[i]))),
    finish: Number,
    raise: Number,
  },
];

function findNearest(distances, k) {
  const order = [...distances.keys()].sort((i, j) => distances[i] - distances[j] || i - j);
  return [
    makeList(k, (rank) => distances[order[rank]] ?? Infinity),
    makeList(k, (rank) => order[rank] ?? order.length),
  ];
}

const findIndices = (items, predicate) => [...items.keys()].filter((i) => predicate(items[i], i));

function* generateDatasets(distribution, dimensions, sizes) {
  let seed = 0;
  for (const m of dimensions) {
    for (const n of sizes) {
      const next = createGenerator(++seed);
      const drawItem = (items) => items[Math.floor(next() * items.length)];
      const make = (i) => DISTRIBUTIONS[distribution](next, m, i);
      const data = np.array(makeList(n, make), drawItem(['float32', 'float64']));
      const points = data.tolist();
      const queries = [...makeList(4, make), drawItem(points), makeList(m, () => 9 * next() - 4)];
      yield { data, points, queries, pick: drawItem, label: `${n} points of ${m} ${data.dtype}` };
    }
  }
}

for (const distribution of Object.keys(DISTRIBUTIONS)) {
  test(`the tree agrees with brute force on points that are ${distribution}`, () => {
    const sizes = [1, 8, 17, 129, 1025, 2500];
    for (const { data, points, queries, pick: drawItem, label } of generateDatasets(
      distribution,
      [1, 2, 3, 7, 16],
      sizes,
    )) {
      const built = new KDTree(data, { leafsize: drawItem([1, 10, 10, 40, 1e12]) });
      const tree = drawItem([built, KDTree.frombytes(built.tobytes())]);
      assert.deepEqual(tree.data.tolist(), points, label);
      for (const query of queries) {
        const { p, total, finish, raise } = drawItem(NORMS);
        const totals = points.map((point) => total(query, point));
        const distances = totals.map(finish);
        const k = drawItem([2, 10, 128, 129]);
        const [best, order] = findNearest(distances, k);
        assert.deepEqual(toLists(tree.query(query, { k, p })), [best, order], label);
        assert.deepEqual(tree.query(query, { p }), [best[0], order[0]], label);
        const approximate = tree.query(query, { k, p, eps: 0.5 })[0].tolist();
        assert.ok(
          approximate.every((distance, rank) => distance <= 1.5 * best[rank]),
          label,
        );

        // A radius that is the distance of a point puts that point on the boundary.
        const r = drawItem(distances);
        const inside = findIndices(totals, (each) => each <= raise(r));
        assert.deepEqual(tree.query_ball_point(query, r, p), inside, label);
        assert.equal(tree.query_ball_point(query, r, { p, return_length: true }), inside.length);
        assert.deepEqual(
          tree.query(query, { k, p, distance_upper_bound: r })[0].tolist(),
          order.map((i) => (totals[i] < raise(r) ? distances[i] : Infinity)),
          label,
        );

        const corner = drawItem(points);
        const lowest = query.map((x, axis) => drawItem([-Infinity, Math.min(x, corner[axis])]));
        const highest = query.map((x, axis) => Math.max(x, corner[axis]));
        assert.deepEqual(
          tree.query_box(lowest, highest),
          findIndices(points, (point) =>
            point.every((x, axis) => x >= lowest[axis] && x <= highest[axis]),
          ),
          label,
        );
      }
    }
  });

  test(`pairs agree with brute force on points that are ${distribution}`, () => {
    for (const { data, points, queries, pick: drawItem, label } of generateDatasets(
      distribution,
      [2, 5],
      [3, 150],
    )) {
      const { p, total, finish, raise } = drawItem(NORMS);
      const r = finish(total(drawItem(points), drawItem(points)));
      const findNeighbors = (center) =>
        findIndices(points, (point) => total(center, point) <= raise(r));
      const tree = new KDTree(data);
      const pairs = points.flatMap((point, i) =>
        findNeighbors(point).flatMap((j) => (j > i ? [[i, j]] : [])),
      );
      assert.deepEqual(tree.query_pairs(r, p), pairs, label);
      assert.equal(tree.count_neighbors(tree, r, p), 2 * pairs.length + points.length, label);
      assert.deepEqual(
        new KDTree(queries).query_ball_tree(tree, r, p),
        queries.map(findNeighbors),
        label,
      );
    }
  });

  test(`knn agrees with a sorted cdist on points that are ${distribution}`, () => {
    for (const { data, queries, pick: drawItem, label } of generateDatasets(
      distribution,
      [3, 5, 64, 131],
      [5, 1300],
    )) {
      for (const metric of ['euclidean', 'sqeuclidean', 'cosine', 'cityblock']) {
        const k = drawItem([1, 10, 200]);
        const table = cdist(queries, data, metric).tolist();
        const expected = table.map((row) =>
          findNearest(
            row.map((d) => (Number.isNaN(d) ? 9 : d)),
            k,
          ),
        );
        const [distances, indices] = toLists(knn(data, queries, k, { metric }));
        assert.deepEqual(
          indices,
          expected.map(([, order]) => order),
          `${metric}, ${label}`,
        );
        const ofIndices = indices.map((row, q) => row.map((i) => table[q][i] ?? Infinity));
        assert.deepEqual(distances, ofIndices, `${metric}, ${label}`);
      }
    }
  });
}

test('knn is exact where float32 products overflow or underflow', () => {
  const next = createGenerator(1);
  for (const scale of [1e-42, 1e-30, 1e-21, 1e-17, 1e18, 1e30]) {
    const row = (i) => makeList(12, () => (next() - 0.5) * (i % 7 === 0 ? 1 : scale));
    const data = np.array(makeList(300, row), 'float32');
    const queries = makeList(8, row);
    for (const metric of ['euclidean', 'cosine']) {
      const expected = cdist(queries, data, metric)
        .tolist()
        .map((each) => findNearest(each, 5)[1]);
      assert.deepEqual(
        knn(data, queries, 5, metric)[1].tolist(),
        expected,
        `${metric} at ${scale}`,
      );
    }
  }
});

test('a batch that is reordered for locality answers in the order it was given', () => {
  const next = createGenerator(2);
  for (const [m, dtype] of [
    [2, 'float64'],
    [3, 'float32'],
    [6, 'float64'],
  ]) {
    const tree = new KDTree(
      np.array(Float64Array.from({ length: 80_000 * m }, next), dtype).reshape(-1, m),
    );
    const queries = makeList(700, () => makeList(m, next));
    const radii = makeList(700, () => (m * next()) / 100);
    const nearest = queries.map((query) => tree.query(query, 3)[1].tolist());
    assert.deepEqual(tree.query(queries, 3)[1].tolist(), nearest);
    const within = queries.map((query, i) => tree.query_ball_point(query, radii[i]));
    assert.deepEqual(tree.query_ball_point(queries, radii), within);
  }
});
