// A call on a caller's or an evicted buffer copies about as many bytes as it uses.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawInteger, drawItem, ROUNDS } from '../faults/random.mjs';
import { evictAll, np, residents, wasm } from '../support/internals.mjs';

/** The bytes that `run` copies between the heap and JS. */
function countCopiedBytes(run) {
  const { host } = wasm;
  let copiedBytes = 0;
  const countingHost = { ...host };
  for (const name of ['read', 'write', 'writeChanges', 'readBlocks', 'writeBlocks']) {
    countingHost[name] = (...args) => {
      copiedBytes += name.endsWith('Blocks') ? args[5] * args[6] : args[2];
      host[name](...args);
    };
  }
  const residentBefore = residents.bytes;
  wasm.host = countingHost;
  try {
    const result = run();
    assert.ok(copiedBytes > 0);
    return { result, copiedBytes: copiedBytes + residents.bytes - residentBefore };
  } finally {
    wasm.host = host;
  }
}

const SIDE = 1000;
const CALLS = {
  searchsorted: (a) => np.searchsorted(a, 123456.5),
  'searchsorted of a list': (a) => np.searchsorted(a, [5, NaN, -1, 9e5], 'right'),
  'searchsorted of a strided view': (a) => np.searchsorted(a.get('::3'), 77),
  interp: (a) => np.interp(4321.25, a, a),
  'interp out of range': (a) => np.interp([-1, 2e6, NaN], a, a.get('::-1')),
  'add.at': (a) => np.add.at(a, [3, 3, -1], [1, 2, 3]),
  'maximum.at': (a) => np.maximum.at(a, [0, -1], 7),
  take: (a) => np.take(a, [0, -1]),
  put: (a) => np.put(a, [0, -1], 4),
  'a column sum': (_, m) => m.get(':', 7).sum(),
  'a reversed column': (_, m) => m.get('::-1', 7).copy(),
  'three columns': (_, m) => m.get(':, 4:7').sum(0),
  'a list of columns': (_, m) => m.get(':', [6, 4]),
  'take of a column': (_, m) => np.take(m, 5, 1),
  'a grid': (_, m) => m.get('::50, ::50').add(1),
  'a column write': (_, m) => m.set(':', 7, np.arange(SIDE)),
  'a bigint write to a column': (_, m) => m.set(':', 7, 5n),
  'a write to a list of columns': (_, m) => m.set(':', [6, 4], [1, 2]),
  'a column as out': (_, m) => np.add(m.get(':', 1), m.get(':', 2), m.get(':', 1)),
  trace: (_, m) => np.trace(m),
  fill_diagonal: (_, m) => np.fill_diagonal(m, 3),
};

const toPlain = (result) => (result instanceof np.NDArray ? result.tolist() : result);

for (const kind of ['ArrayBuffer', 'SharedArrayBuffer', 'evicted']) {
  test(`sparse calls copy under 1% of a large buffer: ${kind}`, () => {
    for (const [name, run] of Object.entries(CALLS)) {
      const expected = np.arange(SIDE ** 2, { dtype: 'float64' });
      const a =
        kind === 'evicted'
          ? np.empty(SIDE ** 2)
          : np.frombuffer(new globalThis[kind](expected.nbytes));
      np.copyto(a, expected);
      const expectedResult = toPlain(run(expected, expected.reshape(SIDE, SIDE)));
      if (kind === 'evicted') evictAll();
      const { result, copiedBytes } = countCopiedBytes(() =>
        toPlain(run(a, a.reshape(SIDE, SIDE))),
      );
      assert.ok(copiedBytes < a.nbytes / 100, `${name}: ${copiedBytes} bytes`);
      assert.deepEqual(result, expectedResult, name);
      assert.ok(np.array_equal(a, expected), name);
    }
  });
}

test("reads and writes through random sparse views of a caller's buffer match resident ones", () => {
  const drawSlice = (length) => {
    const start = drawInteger(length);
    return drawItem([
      start,
      np.slice(start, start + drawItem([2, 3, 90])),
      np.slice(null, null, drawItem([1, -1, 17, -40])),
    ]);
  };
  for (let round = 0; round < 300 * ROUNDS; round++) {
    const dtype = drawItem(['uint8', 'int16', 'float32', 'int64', 'complex128']);
    const shape = [3, 40, 400];
    const expected = np.arange(48000).astype(dtype).reshape(shape);
    const buffer = new (drawItem([ArrayBuffer, SharedArrayBuffer]))(expected.nbytes + 1);
    const actual = np.frombuffer(buffer, dtype, 48000, drawInteger(2)).reshape(shape);
    np.copyto(actual, expected);
    const index = [...shape.map(drawSlice), '...'];
    const [actualView, expectedView] = [actual, expected].map((array) => array.get(...index).T);
    assert.ok(np.array_equal(actualView, expectedView));
    const where = expectedView.real.greater(100);
    for (const out of [actualView, expectedView]) np.add(out, out, { out, where });
    assert.ok(np.array_equal(actual, expected), `${dtype} ${JSON.stringify(index)}`);
  }
});

test('searches that read single elements match those of a resident array', () => {
  for (const dtype of ['int16', 'uint64', 'float32', 'float64', 'complex128']) {
    const sorted = np.arange(4e5).floor_divide(50).astype(dtype);
    if (dtype.startsWith('float')) sorted.set('-1000:', NaN);
    const external = np.frombuffer(sorted.tobytes(), dtype);
    const values = [-1, 0, 17, 17.5, 7979, 7999, 9000, NaN];
    // Many values make the call read the whole array.
    const many = np.resize(values, 1e4);
    for (const side of ['left', 'right'])
      assert.deepEqual(
        values.map((value) => np.searchsorted(external, value, side)),
        np.searchsorted(sorted, many, side).get(':8').tolist(),
      );
    const xp = np.arange(4e5).multiply(0.3);
    assert.deepEqual(
      values.map((value) => np.interp(value, xp, external)),
      np.interp(many, xp, sorted).get(':8').tolist(),
    );
  }
});

test('calls on overlapping rows and columns match those on a resident array', () => {
  const side = 40;
  const drawLine = () => {
    const [index, line] = [drawInteger(3), drawItem([':', '::-1'])];
    return drawItem([
      [line, index],
      [line, index],
      [index, line],
    ]);
  };
  const calls = [
    (x, y) => x.set(':', y),
    (x, y) => x.set('1::2', y.get('::2')),
    (x, y) => x.set([0, -1], y.get(':2')),
    (x, y) => x.set(y.greater(500), 7),
    (x, y, z) => np.subtract(x, y, z) === z,
    (x, y, z) => np.add(x, y, { out: z, where: x.less(y) }) === z,
    (x, y, z) => np.clip(x, 100, y, z) === z,
    (x, y) => np.copyto(x, y),
    (x, y) => [x.sum(), y.mean(), x.max(), x.multiply(y).tolist()],
  ];
  for (let round = 0; round < 1000 * ROUNDS; round++) {
    const dtype = drawItem(['int16', 'float32', 'float64']);
    const expected = np
      .arange(side ** 2)
      .multiply(1.1)
      .astype(dtype)
      .reshape(side, side);
    const Memory = drawItem([ArrayBuffer, SharedArrayBuffer, null]);
    const actual = Memory
      ? np.frombuffer(new Memory(expected.nbytes), dtype).reshape(side, side)
      : np.empty_like(expected);
    np.copyto(actual, expected);
    const [run, lines] = [drawItem(calls), [drawLine(), drawLine(), drawLine()]];
    const expectedResult = run(...lines.map((line) => expected.get(...line)));
    evictAll();
    const label = `${run} on ${JSON.stringify(lines)} of ${dtype} in ${Memory?.name}`;
    assert.deepEqual(run(...lines.map((line) => actual.get(...line))), expectedResult, label);
    assert.ok(np.array_equal(actual, expected), label);
  }
});
