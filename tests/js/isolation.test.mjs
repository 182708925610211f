// Nothing that JS does to an NDArray object, and no write of a call, reaches memory that is not its own.
import looseAssert from 'node:assert';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import * as np from 'numlane';

const isObject = (value) => typeof value === 'object' && value !== null;

/** As lodash's cloneDeep: the same prototype, own properties cloned, functions shared. */
function cloneDeep(value) {
  if (!isObject(value)) return value;
  const clone = Object.create(Object.getPrototypeOf(value));
  for (const key of Reflect.ownKeys(value)) clone[key] = cloneDeep(value[key]);
  return clone;
}

function freezeDeep(value) {
  if (Object(value) !== value || Object.isFrozen(value)) return value;
  Object.freeze(value);
  for (const key of Reflect.ownKeys(value)) freezeDeep(value[key]);
  return value;
}

/** As Vue's reactive. */
const proxyDeep = (value) =>
  isObject(value) ? new Proxy(value, { get: (...args) => proxyDeep(Reflect.get(...args)) }) : value;

const createState = () => ({
  weights: np.arange(3),
  rng: np.random.default_rng(1),
  tree: new np.spatial.KDTree([[0], [5]]),
});

function assertWorks({ weights, rng, tree }) {
  assert.equal(String(weights.add(weights)), '[0 2 4]');
  assert.equal(rng.integers(100), 47);
  assert.equal(tree.query([4])[1], 1);
}

test('a clone is rejected, and the original still works', () => {
  for (const state of [createState(), freezeDeep(createState())]) {
    const clone = cloneDeep(state);
    for (const use of [
      () => clone.weights.tolist(),
      () => clone.weights.fill(0),
      () => clone.weights.dispose(),
      () => np.sum([clone.weights]),
      () => clone.rng.random(),
      () => clone.tree.query([0]),
      () => Object.create(np.NDArray.prototype).shape,
    ])
      assert.throws(use, { name: 'TypeError', message: /clone/ });
    assertWorks(state);
  }
});

test('a frozen state works, and so do other arrays', () => {
  const state = freezeDeep(createState());
  for (let i = 0; i < 3000; i++) assert.equal(np.full(1000, i).get(-1), i);
  assertWorks(state);
  state.weights.dispose();
});

test('a state behind proxies works', () => {
  assertWorks(proxyDeep(createState()));
});

test('structuredClone and postMessage throw at the sender', () => {
  const { port1 } = new MessageChannel();
  try {
    for (const value of Object.values(createState())) {
      assert.throws(() => structuredClone({ value }), { name: 'DataCloneError' });
      assert.throws(() => port1.postMessage(value), { name: 'DataCloneError' });
    }
    assert.throws(() => structuredClone(np.ones(1)), /np\.save/);
  } finally {
    port1.close();
  }
});

test('a deep comparison fails on unequal arrays, with a short message', () => {
  const arrays = Array.from({ length: 900 }, (_, i) => np.full(3, i));
  const trees = [0, 1].map((x) => new np.spatial.KDTree([[x]]));
  for (const compare of [assert.deepStrictEqual, looseAssert.deepEqual]) {
    for (const [a, b] of [arrays, trees])
      assert.throws(
        () => compare(a, b),
        (error) => error.message.length < 1000,
      );
  }
});

test('flat reads each element when it reaches it', () => {
  const a = np.zeros([2, 2]);
  const elements = a.T.flat;
  assert.equal(elements.next().value, 0);
  a.set(1, 0, 7);
  assert.deepEqual([...elements], [7, 0, 0]);
  assert.equal(np.broadcast_to(1, [2e9]).flat.next().value, 1);
});

/** Each adds 1 to column `j` of `m` in place. They run in workers, as source text. */
const COLUMN_UPDATES = [
  (np, m, j) => np.add(m.get(':', j), 1, m.get(':', j)),
  (_, m, j) => m.set(':', j, m.get(':', j).add(1)),
  (np, m, j) => m.set(np.arange(m.shape[0]), j, m.get(':', j).add(1)),
  (np, m, j) => np.add.at(m, [':', j], 1),
  (np, m, j) => np.add(m, 1, { out: m, where: np.arange(2).equal(j) }),
  (np, m, j) => np.copyto(m, m.add(1), { casting: 'unsafe', where: np.arange(2).equal(j) }),
];

test('workers that update their own columns of shared memory keep every update', async (t) => {
  const [rowCount, roundCount] = [2000, 100];
  for (const dtype of ['int16', 'float64']) {
    const buffer = new SharedArrayBuffer(2 * rowCount * np.empty(0, dtype).itemsize);
    const gate = new Int32Array(new SharedArrayBuffer(4));
    const source = `
      const np = require('numlane');
      const { buffer, gate, column } = require('node:worker_threads').workerData;
      const m = np.frombuffer(buffer, '${dtype}').reshape(-1, 2);
      Atomics.add(gate, 0, 1);
      while (Atomics.load(gate, 0) < 2);
      for (let round = 0; round < ${roundCount}; round++)
        for (const update of [${COLUMN_UPDATES}]) update(np, m, column);`;
    const workers = [0, 1].map(
      (column) => new Worker(source, { eval: true, workerData: { buffer, gate, column } }),
    );
    t.after(() => Promise.all(workers.map((worker) => worker.terminate())));
    await Promise.all(workers.map((worker) => once(worker, 'exit')));
    assert.deepEqual(np.unique(np.frombuffer(buffer, dtype)).tolist(), [
      roundCount * COLUMN_UPDATES.length,
    ]);
  }
});

test('a write to shared memory at any alignment gives the bytes that it gives elsewhere', () => {
  for (const dtype of ['bool', 'int16', 'float32', 'int64', 'complex128']) {
    for (const offset of [0, 1, 2, 4]) {
      const [plain, shared] = [ArrayBuffer, SharedArrayBuffer].map((Memory) => {
        const bytes = new Uint8Array(new Memory(200)).fill(1);
        const a = np.frombuffer(bytes, dtype, 12, offset);
        a.set('1::3', np.arange(4));
        np.put(a, [0, 11], 0);
        return [...bytes];
      });
      assert.deepEqual(shared, plain);
    }
  }
});
