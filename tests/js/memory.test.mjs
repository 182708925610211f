import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import * as np from 'numlane';

/** Runs `program(np, assert)` in a new process, and returns its peak RSS in MB. */
function runInSubprocess(program) {
  const source = `(${program})(require('numlane'), require('node:assert/strict'));
    console.log(process.resourceUsage().maxRSS / 1000)`;
  return Number(
    execFileSync(process.execPath, ['--expose-gc', '--input-type=commonjs', '-e', source]),
  );
}

const countResidentBuffers = () => np.memory().residentBuffers;
const assertFreed = (array) => assert.throws(() => array.tolist(), /freed/);

test('24 GB of temporaries and millions of small arrays, none freed, stay under 600 MB', () => {
  const peak = runInSubprocess((np, assert) => {
    const kept = np.arange(1e6);
    const small = np.arange(10);
    for (let i = 0; i < 3000; i++) np.invert(kept);
    for (let i = 0; i < 3e6; i++) np.invert(small);
    assert.deepEqual([kept.get(-1), small.get(-1)], [999999, 9]);
  });
  assert.ok(peak < 600, `${peak} MB`);
});

test('a long loop inside one scope also runs in bounded memory', () => {
  const peak = runInSubprocess((np, assert) => {
    const [large, small] = [np.arange(1e6), np.arange(10)];
    const first = np.scope(() => {
      const first = np.invert(small);
      for (let i = 0; i < 300; i++) np.invert(large);
      for (let i = 0; i < 2e6; i++) np.invert(small);
      return first;
    });
    assert.equal(first.get(0), -1);
  });
  assert.ok(peak < 600, `${peak} MB`);
});

test('addresses above 2 GiB work, and live data may exceed the heap', () => {
  runInSubprocess((np, assert) => {
    const wide = np.full(6e8, 5, 'int32');
    wide.set(-1, 9);
    const tail = np.ediff1d(wide.get('-3:'));
    assert.ok(np.memory().heapBytes > 2 ** 31);
    assert.deepEqual(tail.tolist(), [0, 4]);
    assert.deepEqual(np.invert(wide.get('::-599999999')).tolist(), [-10, -6]);
    const high = np.where([true, false], wide.get('-2:'), new Int32Array([1, 2]));
    assert.deepEqual(high.toTypedArray(), new Int32Array([5, 2]));

    const second = np.full(6e8, 6, 'int32');
    assert.throws(() => np.subtract(wide, second), np.MemoryError);
    assert.deepEqual([wide.get(-1), second.get(-1)], [9, 6]);
  });
});

test('5 GB of live arrays are all read back', () => {
  runInSubprocess((np, assert) => {
    const length = 25e6;
    const arrays = Array.from({ length: 25 }, (_, i) => np.arange(i, i + length));
    for (const [i, array] of arrays.entries())
      assert.equal(array.sum(), (length * (length - 1)) / 2 + i * length);
  });
});

test('an exported typed array outlives its array', () => {
  runInSubprocess((np, assert) => {
    const items = np.arange(3, { dtype: 'int32' }).toTypedArray();
    globalThis.gc();
    for (let i = 0; i < 20; i++) np.ones(4e6);
    assert.deepEqual(items, new Int32Array([0, 1, 2]));
  });
});

test('evicted arrays are restored intact, and their views stay views', () => {
  const arrays = [1, 100, 1e4, 1e6].map((n) => np.arange(n));
  const views = arrays.map((a) => a.get('::-1'));
  const evictAll = () => {
    for (let i = 0; i < 40; i++) np.ones(2e6);
    assert.ok(np.memory().residentBytes < 40 * 16e6);
  };
  evictAll();
  for (const view of views) view.set(0, -5);
  evictAll();
  for (const a of arrays) np.invert(a, a);
  evictAll();
  for (const view of views) {
    assert.deepEqual(
      view.tolist(),
      Array.from({ length: view.size }, (_, i) => (i === 0 ? 4 : i - view.size)),
    );
  }
});

test('dispose frees one array, and other views stay valid', () => {
  np.scope(() => {
    const a = np.arange(4);
    const view = a.get('2:');
    const before = countResidentBuffers();
    a.dispose();
    a.dispose();
    assertFreed(a);
    assert.throws(() => np.invert(a), /freed/);
    assert.deepEqual(view.tolist(), [2, 3]);
    view[Symbol.dispose]();
    assert.equal(countResidentBuffers(), before - 1);
  });
});

test('a scope frees all that it does not return', () => {
  const outer = np.ones(2);
  let temporary;
  const { pieces } = np.scope(() => {
    temporary = np.subtract(outer, 3);
    np.scope(() => np.asarray(outer));
    return { pieces: np.scope(() => np.split(temporary, 2)) };
  });
  assertFreed(temporary);
  assert.deepEqual([pieces[1].tolist(), outer.tolist()], [[-2], [1, 1]]);
});

test('a scope keeps what it returns in Maps, Sets and class instances', () => {
  class Layer {
    weights = np.ones(1);
    self = this;
    get unreadable() {
      throw new Error();
    }
  }
  const [map, set, layer] = np.scope(() => [
    new Map([[np.ones(1), { value: np.ones(1) }]]),
    new Set([np.ones(1)]),
    new Layer(),
  ]);
  const [[key, { value }]] = map;
  for (const array of [key, value, ...set, layer.weights]) assert.deepEqual(array.tolist(), [1]);
});

test('keep takes an array out of every enclosing scope', () => {
  let cached;
  np.scope(() => {
    np.scope(() => {
      const view = np.arange(3).get('1:');
      cached = np.keep(view);
      assert.equal(cached, view);
    });
  });
  assert.deepEqual(cached.tolist(), [1, 2]);
  cached.dispose();
  assert.throws(() => np.keep(cached), /freed/);
  assert.throws(() => np.keep([1]), TypeError);
});

test('a scope frees when it throws, but not when it returns a promise', async () => {
  let created;
  const failing = () => {
    created = np.ones(1);
    throw new RangeError();
  };
  assert.throws(() => np.scope(failing), RangeError);
  assertFreed(created);
  const later = np.scope(async () => {
    const a = np.ones(1);
    await null;
    return a.tolist();
  });
  assert.deepEqual(await later, [1]);
});

test('200,000 rejected calls leak nothing and do not corrupt the module', () => {
  runInSubprocess((np, assert) => {
    const a = np.arange(500);
    const invalidCalls = [
      () => np.split(a, 7),
      () => np.invert(new Float64Array(500)),
      () => np.where(a, a, [[1], [2, 3]]),
      () => np.knn_mindistance(a, np.broadcast_to(1, [500]), new Int8Array(500)),
    ];
    const before = np.memory().heapBytes;
    let count = 0;
    Error.stackTraceLimit = 0;
    for (let i = 0; i < 200000; i++) {
      try {
        np.scope(invalidCalls[i % invalidCalls.length]);
      } catch (error) {
        if (error instanceof np.ValueError || error instanceof TypeError) count++;
      }
    }
    assert.deepEqual([count, np.memory().heapBytes], [200000, before]);
    assert.equal(np.invert(a).get(-1), -500);
  });
});
