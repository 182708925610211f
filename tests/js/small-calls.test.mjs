// The fast paths for elements, basic slices and small ufuncs give what the general C++ paths give.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawInteger, drawItem, ROUNDS } from '../faults/random.mjs';
import { evictAll, np } from '../support/internals.mjs';

const DTYPES =
  'bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 complex64 complex128'.split(
    ' ',
  );
const NUMBERS = [
  0,
  -0,
  1,
  2,
  -1,
  0.1,
  -2.5,
  127,
  128,
  -129,
  255,
  256,
  2 ** 15,
  2 ** 16,
  2 ** 31,
  -(2 ** 31),
  2 ** 32,
  -(2 ** 40) - 3,
  2 ** 53,
  1e300,
  NaN,
  Infinity,
];

const drawShape = () =>
  Array.from({ length: drawInteger(4) }, () => drawItem([0, 1, 2, 3, 3, 5, 5]));

/** Two equal arrays of random bytes, with equal layouts. */
function drawTwins(dtype = drawItem(DTYPES), shape = drawShape()) {
  const byteCount = 2 * np.empty(shape, dtype).nbytes;
  const bytes = Uint8Array.from({ length: byteCount + 3 }, () =>
    drawInteger(dtype === 'bool' ? 2 : 256),
  );
  const [offset, isExternal] = [drawInteger(4), drawInteger(3) === 0];
  const index = drawItem([':', ':', '::-1', '::2']);
  const isTransposed = drawInteger(4) === 0;
  const size = shape.reduce((a, b) => a * b, 1);
  return [0, 1].map(() => {
    const external = np.frombuffer(bytes.slice(), dtype, 2 * size, offset);
    const whole = isExternal ? external : external.copy();
    const line = whole.get(index).get(np.slice(BigInt(size)));
    return {
      whole,
      array: isTransposed ? line.reshape(shape.toReversed()).transpose() : line.reshape(shape),
    };
  });
}

function drawIndexEntry() {
  const drawBound = () =>
    drawItem([
      null,
      null,
      drawInteger(15) - 7,
      drawInteger(7) - 3,
      drawItem([2 ** 31, -(2 ** 31), 2 ** 31 - 1]),
    ]);
  const drawText = () =>
    drawItem([
      `${drawInteger(6) - 3}`,
      `${drawBound() ?? ''}:${drawBound() ?? ''}`,
      `${drawBound() ?? ''}:${drawBound() ?? ''}:${drawBound() ?? ''}`,
      drawItem(['...', 'None', ':', '-0', '', '-', '1 2', ':::', '1: 2', 'None:2', '....']),
    ]);
  return drawItem([
    drawInteger(6) - 3,
    drawInteger(12) - 6,
    np.slice(drawBound(), drawBound(), drawBound()),
    drawText(),
    `${drawText()}${drawItem([',', ', ', ' , '])}${drawText()}`,
    drawItem([null, null, '...', 0.5, -0, NaN]),
  ]);
}

function drawIndex(array) {
  if (drawInteger(3) === 0)
    return array.shape.map((length) => drawInteger(2 * length + 0.1) - length);
  return Array.from({ length: 1 + drawInteger(array.ndim + 1) }, drawIndexEntry);
}

/** An equal index that TypeScript leaves to C++: it has bigints, and long strings. */
function convertForGeneralPath(entry) {
  if (typeof entry === 'string') return entry.padStart(100);
  if (Number.isInteger(entry)) return BigInt(entry);
  if (entry === null) return 'newaxis';
  if (typeof entry !== 'object') return entry;
  return np.slice(
    ...[entry.start, entry.stop, entry.step ?? 1].map((bound) =>
      bound === null ? null : BigInt(bound),
    ),
  );
}

function describeOutcome(run) {
  try {
    const result = run();
    if (!(result instanceof np.NDArray)) return result;
    const { dtype, shape, strides, flags } = result;
    return [dtype, shape, strides, flags.writeable, flags.owndata, result.tolist()];
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

/** Calls `check` with twins that are resident, evicted or a caller's. */
function forEachTwins(check) {
  for (let round = 0; round < 4 * ROUNDS; round++) {
    const pairs = Array.from({ length: 250 }, () => drawTwins());
    if (round % 2 === 1) evictAll();
    for (const pair of pairs) for (let i = 0; i < 8; i++) check(...pair);
  }
}

test('get, item, T and flat agree with C++', () => {
  forEachTwins(({ array }, { array: twin }) => {
    const index = drawIndex(array);
    const itemIndex = drawItem([index.filter(Number.isInteger), [drawInteger(40) - 20]]);
    for (const [name, entries] of [
      ['get', index],
      ['item', itemIndex],
    ])
      assert.deepEqual(
        describeOutcome(() => array[name](...entries)),
        describeOutcome(() => twin[name](...entries.map(convertForGeneralPath))),
        `${name} ${JSON.stringify(entries)} of ${twin.dtype} (${twin.shape})`,
      );
  });
  forEachTwins(({ array }, { array: twin }) => {
    assert.deepEqual([...array.flat], twin.ravel().tolist());
    assert.deepEqual(
      describeOutcome(() => array.T),
      describeOutcome(() => twin.transpose()),
    );
  });
});

test('set agrees with C++', () => {
  forEachTwins((fast, general) => {
    const index = drawIndex(fast.array);
    const value = drawItem([
      drawItem(NUMBERS),
      drawItem(NUMBERS),
      drawItem([true, false, 3n, [1], [[1, 2]], np.arange(3)]),
    ]);
    const label = `${JSON.stringify(index)} = ${value} in ${fast.array.dtype} (${fast.array.shape})`;
    assert.equal(
      describeOutcome(() => fast.array.set(...index, value)),
      describeOutcome(() => general.array.set(...index.map(convertForGeneralPath), value)),
      label,
    );
    assert.deepEqual(fast.whole.tolist(), general.whole.tolist(), label);
  });
});

test('a small ufunc call agrees with the same call given a keyword', () => {
  const names =
    'add subtract multiply divide power floor_divide less equal maximum logical_and left_shift ldexp arctan2 negative sqrt isnan abs'.split(
      ' ',
    );
  for (let round = 0; round < 6000 * ROUNDS; round++) {
    const name = drawItem(names);
    const [dtype, shape] = [drawItem(DTYPES), drawShape()];
    const inputs = Array.from({ length: names.indexOf(name) < 13 ? 2 : 1 }, () =>
      drawInteger(4) === 0
        ? Array(2).fill({ array: drawItem(NUMBERS) })
        : drawTwins(drawItem([dtype, dtype, drawItem(DTYPES)]), shape),
    );
    const outKind = drawItem(['none', 'none', 'new', 'input', 'flipped']);
    const newOut = drawTwins(drawItem([dtype, 'bool']), shape);
    const [fast, general] = [[], [{ casting: 'same_kind' }]].map((keywords, side) => {
      const arrays = inputs.map((twins) => twins[side].array);
      const out = { new: newOut[side].array, input: arrays[0], flipped: arrays[0] }[outKind];
      if (outKind === 'flipped' && out instanceof np.NDArray) arrays[0] = np.flip(out);
      return describeOutcome(() => {
        const result = np[name](...arrays, ...(out === undefined ? [] : [out]), ...keywords);
        assert.ok(out === undefined || result === out);
        return result;
      });
    });
    assert.deepEqual(fast, general, `${name} of ${dtype} (${shape}) with out ${outKind}`);
  }
});

test('the fast paths reject read-only, freed, detached and shrunk arrays', () => {
  assert.throws(() => np.broadcast_to(np.ones(1), [2]).set(0, 2), /read-only/);
  assert.throws(() => np.broadcast_to(np.ones(1), [2]).set(':', 2), /read-only/);
  const buffers = [0, 1].map(() => new ArrayBuffer(32, { maxByteLength: 32 }));
  const arrays = [...buffers.map((buffer) => np.asarray(new Float64Array(buffer))), np.ones(4)];
  for (const array of arrays) array.set(0, array.get(1));
  buffers[0].transfer();
  buffers[1].resize(16);
  arrays[2].dispose();
  for (const a of arrays)
    for (const use of [
      () => a.get(0),
      () => a.get(':'),
      () => a.set(0, 1),
      () => a.item(0),
      () => a.T,
    ])
      assert.throws(use, /detached or shrunk|freed/);
});

test('an element write does not change a deferred result, and a view of one reads it', () => {
  const a = np.zeros(1e4);
  const sum = a.add(1);
  const view = sum.get('::2');
  a.set(0, 5);
  a.set('1:3', 6);
  assert.deepEqual([view.get(0), sum.get(1), a.get(0), a.get(1)], [1, 1, 5, 6]);
});

test('set copies a row of the same dtype, also from an overlapping one', () => {
  for (const dtype of DTYPES) {
    const a = np.arange(8).mod(3).astype(dtype).reshape(2, 4);
    a.set(0, '1:', a.get(0, ':-1'));
    a.set(1, ':-1', a.get(1, '1:'));
    a.set(0, '::-1', a.get(0).copy());
    assert.deepEqual(
      a.tolist(),
      np
        .array(
          [
            [2, 1, 0, 0],
            [2, 0, 1, 1],
          ],
          dtype,
        )
        .tolist(),
    );
    assert.throws(() => a.set(0, '1:', a.get(1)), np.ValueError);
  }
});
