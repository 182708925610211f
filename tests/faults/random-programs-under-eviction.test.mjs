// Random programs of views, writes, scopes and disposals under eviction, compared with NumPy.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { np, residents } from '../support/internals.mjs';
import { drawInteger, drawItem, ROUNDS } from './random.mjs';

const SLOT_COUNT = 8;
const SLICES = ['::-1', '1:', ':-1', '::2', ':', '2::3'];

/** Each takes the slots and slot indices, runs one step, and returns that step as Python source. */
const STEPS = [
  (v, i) => {
    const [rows, columns, dtype] = [
      drawItem([1, 3, 40]),
      drawItem([2, 5, 70]),
      drawItem(['int16', 'int64', 'float64']),
    ];
    const created = np.arange(rows * columns).astype(dtype);
    // One in three is a borrowed buffer.
    v[i] = np.reshape(drawInteger(3) === 0 ? created.toTypedArray() : created, [rows, columns]);
    return `v[${i}] = np.arange(${rows * columns}).astype('${dtype}').reshape(${rows}, ${columns})`;
  },
  (v, i, j) => {
    const index = `${drawItem(SLICES)}, ${drawItem(SLICES)}`;
    v[i] = v[j].get(index);
    return `v[${i}] = v[${j}][${index}]`;
  },
  (v, i, j) => {
    v[i] = v[j].T;
    return `v[${i}] = v[${j}].T`;
  },
  (v, i) => {
    const [index, value] = [drawItem(SLICES), drawInteger(100)];
    v[i].set(index, value);
    return `v[${i}][${index}] = ${value}`;
  },
  (v, i) => {
    np.maximum(v[i], v[i].get('::-1, ::-1'), v[i]);
    return `np.maximum(v[${i}], v[${i}][::-1, ::-1], v[${i}])`;
  },
  (v, i, j) => {
    v[i].set(v[i].greater(20), v[j].sum() % 50);
    return `v[${i}][v[${i}] > 20] = v[${j}].sum() % 50`;
  },
  (v, i, j) => {
    v[i] = np.scope(() => np.scope(() => v[j].multiply(3n).remainder(97)).get('::-1'));
    return `v[${i}] = (v[${j}] * 3 % 97)[::-1]`;
  },
  (v, i) => {
    const view = v[i].view();
    v[i].dispose();
    v[i] = view;
    return 'pass';
  },
  (v, i) => {
    v[i].sort(0);
    return `v[${i}].sort(0)`;
  },
];

test('random programs agree with NumPy while their buffers are evicted and restored', (t) => {
  Object.defineProperty(residents, 'budget', { get: () => 20_000, set() {} });
  const slots = [];
  const lines = [...Array(SLOT_COUNT).keys()].map((i) => STEPS[0](slots, i));
  const snapshots = [];
  const stepCount = 20_000 * ROUNDS;
  for (let step = 0; step < stepCount; step++) {
    lines.push(drawItem(STEPS)(slots, drawInteger(SLOT_COUNT), drawInteger(SLOT_COUNT)));
    if (drawInteger(10) > 0) continue;
    const i = drawInteger(SLOT_COUNT);
    snapshots.push(slots[i].tolist());
    lines.push(`seen.append(v[${i}].tolist())`);
  }
  const runner = `import json, sys, numpy as np
v, seen = {}, []
for line in sys.stdin: exec(line)
print(json.dumps(seen))`;
  const output = execFileSync(process.env.NUMLANE_PYTHON, ['-c', runner], {
    input: lines.join('\n'),
    maxBuffer: 2 ** 29,
  });
  assert.deepEqual(snapshots, JSON.parse(output));
  assert.ok(
    residents.evictedBytes > 100 * stepCount,
    `only ${residents.evictedBytes} bytes were evicted`,
  );
  t.diagnostic(`${stepCount} steps, ${residents.evictedBytes} bytes evicted`);
});
