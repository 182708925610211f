// Generated loops must give the bits of the kernels that they replace.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { np, settings, wasm } from '../support/internals.mjs';
import { drawInteger, drawItem, ROUNDS } from './random.mjs';

const INTEGERS = ['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'];
const FLOATS = ['float32', 'float64'];
const REALS = ['bool', ...INTEGERS, ...FLOATS];
const WITH_LANES = [...REALS, 'complex64', 'complex128'];
const DTYPES = [...WITH_LANES, 'float16'];

/** Functions, their input count, and the dtypes in which they must have a short form. */
const SHORT_FORMS = [
  ['add multiply', 2, WITH_LANES],
  ['subtract', 2, WITH_LANES.slice(1)],
  ['square negative positive conjugate', 1, WITH_LANES.slice(1)],
  ['rint', 1, WITH_LANES.slice(-4)],
  ['divide', 2, FLOATS],
  ['sqrt reciprocal fabs isnan isfinite', 1, FLOATS],
  ['absolute floor ceil trunc logical_not', 1, REALS],
  ['minimum maximum logical_and logical_or logical_xor', 2, REALS],
  ['equal not_equal less less_equal greater greater_equal', 2, REALS],
  ['bitwise_and bitwise_or bitwise_xor', 2, REALS.slice(0, -2)],
  ['invert', 1, REALS.slice(0, -2)],
  ['clip', 3, REALS],
  ['where', 3, WITH_LANES],
].flatMap(([names, ...rest]) => names.split(' ').map((name) => [name, ...rest]));
const KERNEL_CALLS = [
  ['exp', 1],
  ['sin', 1],
  ['floor_divide', 2],
  ['right_shift', 2],
  ['fmax', 2],
];

const POWERS_OF_TWO = [7, 8, 15, 16, 24, 31, 32, 52, 53, 63, 64];
const FLOAT_EDGES = [
  ...[0, 0.5, 1, 1.5, 2, 2.5, 3, 1e-40, 5e-324, 3e38, 1e308, Infinity, NaN],
  ...POWERS_OF_TWO.flatMap((bits) => [2 ** bits, 2 ** bits - 0.5, 2 ** bits * (1 + 2 ** -20)]),
].flatMap((value) => [value, -value]);
const INTEGER_EDGES = [0, 1, 2, ...POWERS_OF_TWO].flatMap((bits) =>
  [-1n, 0n, 1n].flatMap((delta) => [2n ** BigInt(bits) + delta, delta - 2n ** BigInt(bits)]),
);

const MODES = {
  eager: { minDeferredSize: 2 ** 31 - 1, minCompiledWork: Infinity },
  pipeline: { minDeferredSize: 0, minCompiledWork: Infinity },
  generated: { minDeferredSize: 0, minCompiledWork: 0 },
};

function runInMode(mode, compute) {
  Object.assign(settings, mode);
  try {
    return compute();
  } finally {
    Object.assign(settings, MODES.eager);
  }
}

const table = wasm.wasmExports.__indirect_function_table;
const compiledIndices = [];
const { compile } = wasm.loopHost;
wasm.loopHost.compile = (...args) => {
  compiledIndices.push(compile(...args));
  return compiledIndices.at(-1);
};

function countCompilations(compute) {
  const before = compiledIndices.length;
  compute();
  return compiledIndices.length - before;
}

/** Edge values, small numbers and random bits, which include signaling NaNs and bools above 1. */
function createItems(dtype, count) {
  const { itemsize } = np.zeros([0], dtype);
  const bytes = Uint8Array.from({ length: count * itemsize }, () => drawInteger(256));
  const width = dtype.startsWith('complex') ? itemsize / 2 : itemsize;
  const view = new DataView(bytes.buffer);
  for (let offset = 0; offset < bytes.length; offset += width) {
    if (dtype === 'bool') {
      bytes[offset] *= drawInteger(2);
    } else if (INTEGERS.includes(dtype)) {
      const value = drawItem(INTEGER_EDGES);
      if (drawInteger(4) === 0) continue;
      for (let i = 0; i < width; i++) bytes[offset + i] = Number((value >> BigInt(8 * i)) & 255n);
    } else if (drawInteger(16) === 0) {
      view.setUint16(offset + width - 2, { 2: 0x7d00, 4: 0x7f81, 8: 0x7ff1 }[width], true);
    } else if (drawInteger(8) !== 0) {
      const value = drawItem([
        drawItem(FLOAT_EDGES),
        drawItem([0, -0, 1]),
        (drawInteger(4000) - 2000) / 7,
      ]);
      view[`setFloat${8 * width}`](offset, value, true);
    }
  }
  return np.frombuffer(bytes, dtype).copy();
}

const LAYOUTS = {
  contiguous: (create, [rows, columns]) => create(rows, columns),
  constant: (create) => create(1, 1).reshape([]),
  column: (create, [rows]) => create(rows, 1),
  row: (create, [, columns]) => create(1, columns),
  interior: (create, [rows, columns]) => create(rows, columns + 3).get(':, 1:-2'),
  strided: (create, [rows, columns]) => create(rows, 3 * columns).get(':, ::-3'),
  transposed: (create, [rows, columns]) => create(columns, rows).T,
};

const createOperand = (dtype, shape, layout = 'contiguous') =>
  LAYOUTS[layout](
    (rows, columns) => createItems(dtype, rows * columns).reshape(rows, columns),
    shape,
  );

/** Where `isExempt` is set, a NaN equals any other NaN. */
function serialize(array, isExempt) {
  const items = array.copy('C');
  if (/float|complex/.test(items.dtype)) {
    const lanes = items.dtype.startsWith('complex') ? [items.real, items.imag] : [items];
    for (const part of lanes)
      np.copyto(part, NaN, { where: np.logical_and(np.isnan(part), isExempt) });
  }
  return `${array.dtype} ${array.shape} ${Buffer.from(items.tobytes()).toString('hex')}`;
}

function assertModesAgree(compute, isExempt, label) {
  const modes = Object.keys(MODES);
  const [expected, ...others] = modes.map((mode) =>
    runInMode(MODES[mode], () => {
      const results = compute();
      np.materialize(...results);
      return results;
    })
      .map((result) => serialize(result, isExempt))
      .join(),
  );
  for (const [i, actual] of others.entries()) {
    if (actual === expected) continue;
    const index = [...actual].findIndex((digit, j) => digit !== expected[j]);
    const [got, correct] = [actual, expected].map((text) =>
      text.slice(Math.max(index - 16, 0), index + 16),
    );
    assert.fail(`${label}: ${modes[i + 1]} gave ${got}, not ${correct}, at digit ${index}`);
  }
  assert.ok(!compiledIndices.includes(0), `${label}: the engine refused a module`);
}

/** A NaN's payload is compared too, unless two NaNs may meet in one instruction. */
function assertShortForm(label, compute, operands) {
  const nanCount = operands.reduce((total, x) => np.add(total, np.isnan(x)), 0n);
  const isExempt = /(multiply|square|power) complex/.test(label) || np.greater(nanCount, 1n);
  wasm.dropCaches();
  const count = countCompilations(() =>
    assertModesAgree(() => [compute(...operands)], isExempt, label),
  );
  assert.equal(count, 1, `${label}: expected one generated loop`);
}

Object.assign(settings, MODES.eager);

test('each short form gives the bits of its kernel', () => {
  // More than one tile, or else the eager call would gather a column instead of broadcasting it.
  const shape = [9, 261];
  for (const [name, inputCount, dtypes] of SHORT_FORMS) {
    const layouts = ['contiguous', 'constant', 'constant', 'column'].slice(
      0,
      inputCount > 1 ? 4 : 1,
    );
    for (const dtype of dtypes) {
      for (const layout of layouts) {
        // A float clip with broadcast bounds is not deferred.
        if (name === 'clip' && layout === 'column') continue;
        const operands = Array.from({ length: inputCount }, (_, i) =>
          createOperand(
            name === 'where' && i === 0 ? 'bool' : dtype,
            shape,
            i === 0 ? undefined : layout,
          ),
        );
        if (name === 'clip' && layout === 'constant')
          for (const bound of operands.slice(1)) if (np.isnan(bound)) bound.fill(0);
        assertShortForm(`${name} ${dtype} ${layout}`, np[name], operands);
      }
    }
  }
});

test('each cast gives the bits of its kernel', () => {
  for (const from of WITH_LANES) {
    const operand = createOperand(from, [1, 1501]);
    for (const to of WITH_LANES) {
      const isKernelCall =
        from.replace('u', '') === to.replace('u', '') ||
        (from.startsWith('complex') && to === 'bool') ||
        (/float|complex/.test(from) && to === 'uint64') ||
        (from.endsWith('int64') && /float32|complex64/.test(to));
      if (!isKernelCall) assertShortForm(`${from} to ${to}`, (x) => x.astype(to), [operand]);
    }
  }
});

test('constants that select a formula give the bits of the kernel', () => {
  const assertConstants = (name, dtype, values, isShort) => {
    const x = createOperand(dtype, [1, 517]);
    const constants = values.map((value) => np.array(value).astype(dtype));
    const label = `${name} ${dtype} by ${values}`;
    const compute = (operand) => np[name](operand, ...constants);
    if (isShort) assertShortForm(label, compute, [x]);
    else assertModesAgree(() => [compute(np.negative(x))], false, label);
  };
  const limits = [0, -0, 1, Infinity, NaN];
  for (const dtype of FLOATS) {
    for (const exponent of [2, 0.5, -1, 3, 4]) assertConstants('power', dtype, [exponent], true);
    for (const exponent of [0, 5, -2, 2.5]) assertConstants('power', dtype, [exponent], false);
    for (const limit of limits) {
      assertConstants('minimum', dtype, [limit], true);
      assertConstants('maximum', dtype, [limit], true);
      for (const upper of limits)
        assertConstants('clip', dtype, [limit, upper], !Number.isNaN(limit + upper));
    }
  }
  for (const dtype of ['complex64', 'complex128']) {
    for (const exponent of [2, 3, 0.5, new np.Complex(2, 1)])
      assertConstants('power', dtype, [exponent], exponent === 2);
  }
  for (const dtype of INTEGERS) {
    const bitCount = Number(dtype.match(/\d+/));
    for (const count of [0, 1, bitCount - 1, bitCount, -1]) {
      for (const name of ['left_shift', 'right_shift'])
        assertConstants(name, dtype, [BigInt(count)], count >= 0 && count < bitCount);
    }
    for (const exponent of [1n, 2n, 3n, 4n])
      assertConstants('power', dtype, [exponent], exponent > 1n);
  }
});

/** A function of no arguments that returns its results, and the text of its steps. */
function createChain(shape) {
  const dtypes = Array.from({ length: 1 + drawInteger(3) }, () =>
    drawItem(drawInteger(2) ? DTYPES : FLOATS),
  );
  const layouts = Array.from({ length: 2 + drawInteger(4) }, (_, i) =>
    i === 0 || drawInteger(2) === 0
      ? drawItem(['contiguous', 'interior'])
      : drawItem(Object.keys(LAYOUTS)),
  );
  const leaves = layouts.map((layout) => createOperand(drawItem(dtypes), shape, layout));
  const text = leaves.map(({ dtype }, i) => `${dtype} ${layouts[i]}`);
  const values = [...leaves];
  const steps = [];
  for (const stepCount = 1 + drawInteger(14); steps.length < stepCount; ) {
    const [name, inputCount] = drawItem(drawInteger(8) === 0 ? KERNEL_CALLS : SHORT_FORMS);
    const inputs = Array.from({ length: inputCount }, () => drawInteger(values.length));
    inputs[drawInteger(inputCount)] = steps.length === 0 ? 0 : values.length - 1 - drawInteger(2);
    const [dtype, exponent] = [
      drawItem([...dtypes, drawItem(DTYPES)]),
      drawItem([2, 0.5, -1, 3, 4]),
    ];
    const [step, description] = drawItem([
      ...Array(6).fill([(v) => np[name](...inputs.map((i) => v[i])), name]),
      [(v) => np.asarray(v[inputs[0]]).astype(dtype), dtype],
      [(v) => np.power(v[inputs[0]], exponent), `power ${exponent}`],
    ]);
    try {
      const value = step(values);
      if (!(value instanceof np.NDArray)) continue;
      values.push(value);
    } catch (error) {
      if (error instanceof TypeError) continue;
      throw error;
    }
    steps.push(step);
    text.push(`${description}(${inputs})`);
  }
  const sharedIndex = leaves.length + drawInteger(steps.length);
  const compute = () => {
    const v = [...leaves];
    for (const step of steps) v.push(step(v));
    return [v.at(-1), v[sharedIndex]];
  };
  return { compute, text: `${shape}: ${text.join('; ')}` };
}

const CONSUMERS = [
  ([last]) => [last],
  (results) => results,
  // The target's neighbors show a store past the end.
  ([last]) => {
    const target = np.ones([...last.shape.slice(0, -1), (last.shape.at(-1) ?? 1) + 70], last.dtype);
    target.set('..., 1:-69', last);
    return [target];
  },
  ([last]) => [np.array(np.sum(last, null, { keepdims: true }))],
];

function assertRandomChains(chainCount) {
  for (let i = 0; i < chainCount; i++) {
    const shape = [
      drawItem([1, 1, 2, 5]),
      drawItem([1 + (i % 70), 256 + (i % 64), drawInteger(20) ? 33 : 9001]),
    ];
    const { compute, text } = createChain(shape);
    const consumer = drawInteger(CONSUMERS.length);
    np.scope(() =>
      assertModesAgree(() => CONSUMERS[consumer](compute()), true, `${text}; consumer ${consumer}`),
    );
  }
}

test('random chains give the same bits eagerly, in the pipeline and in generated loops', () => {
  const chainCount = 2000 * ROUNDS;
  assert.ok(countCompilations(() => assertRandomChains(chainCount)) > chainCount / 2);
});

test('a loop reads long rows and stacked planes in place', () => {
  for (const shape of [
    [2, 2, 40_003],
    [3, 4, 5, 67],
  ]) {
    const size = shape.reduce((product, length) => product * length);
    const x = createItems('int32', size).reshape(shape);
    const [left, right, first] = ['..., 1:, 1:', '..., :-1, :-1', '..., 1:, :1'].map((index) =>
      x.get(index),
    );
    const compute = () => [left.add(right).multiply(first).subtract(3n)];
    assertModesAgree(compute, false, `shape ${shape}`);
  }
});

test('a result that overwrites its input is computed once, at every tail length', () => {
  for (const dtype of ['uint8', 'int32', 'float64']) {
    for (let length = 1; length <= 130; length++) {
      const initial = createItems(dtype, 2 * (length + 2)).reshape(2, -1);
      const compute = () => {
        const x = initial.copy();
        const interior = x.get(':, 1:-1');
        np.add(interior.multiply(3n), interior, { out: interior });
        return [x];
      };
      assertModesAgree(compute, true, `${dtype} rows of ${length}`);
    }
  }
});

test('the function in the table computes the result, and a new scalar needs no new code', () => {
  wasm.dropCaches();
  const run = (compute) => runInMode(MODES.generated, () => compute().sum());
  const x = np.arange(100).astype('float64');
  assert.equal(
    run(() => x.add(1).multiply(2)),
    10100,
  );
  const addThenMultiply = table.get(compiledIndices.at(-1));
  assert.equal(
    countCompilations(() =>
      assert.equal(
        run(() => x.add(2).multiply(3)),
        15450,
      ),
    ),
    0,
  );
  assert.equal(
    run(() => x.multiply(1).add(2)),
    5150,
  );
  table.set(compiledIndices.at(-1), addThenMultiply);
  assert.equal(
    run(() => x.multiply(1).add(2)),
    10100,
  );
  wasm.dropCaches();
});

test('a chain is compiled once its work reaches minCompiledWork', () => {
  const x = np.ones([1000]);
  const run = () => np.materialize(x.add(1).sqrt().negative().floor());
  const counts = runInMode({ minDeferredSize: 0, minCompiledWork: 10_000 }, () =>
    Array.from({ length: 5 }, () => countCompilations(run)),
  );
  assert.deepEqual(counts, [0, 0, 1, 0, 0]);
});

test('steps are ordered so that kernel calls split a chain as little as possible', () => {
  const x = np.ones([100]);
  const run = () => np.materialize(x.add(1).exp().multiply(2).add(x.subtract(3).sin().square()));
  assert.equal(
    countCompilations(() => runInMode(MODES.generated, run)),
    2,
  );
});

test('the cache is bounded, and reuses its table slots', () => {
  const x = np.ones([8]);
  const countLiveLoops = () =>
    [...new Set(compiledIndices)].filter((index) => table.get(index)).length;
  wasm.dropCaches();
  const tableLength = table.length;
  const compileStructure = (bits) => {
    let y = x;
    for (let bit = 0; bit < 10; bit++) y = (bits >> bit) & 1 ? y.add(x) : y.multiply(x);
    assert.equal(y.sum(), 8 * bits.toString(2).split('1').length);
  };
  const count = countCompilations(() =>
    runInMode(MODES.generated, () => {
      for (let bits = 1; bits <= 1000; bits++) {
        compileStructure(bits);
        compileStructure(0);
      }
    }),
  );
  assert.equal(count, 1001, 'the structure in use stays cached');
  assert.equal(countLiveLoops(), 128);
  assert.ok(table.length <= tableLength + 128);
  wasm.dropCaches();
  assert.equal(countLiveLoops(), 0);
});

test('a failed allocation during compilation is harmless', () => {
  const x = np.arange(100).astype('float64');
  let unusedFailures = 0;
  for (let allowed = 0; unusedFailures === 0; allowed++) {
    wasm.dropCaches();
    const total = runInMode(MODES.generated, () => {
      const y = x.subtract(x).exp().add(x).multiply(2);
      wasm.planAllocationFailures(allowed, 1);
      return y.sum();
    });
    unusedFailures = wasm.planAllocationFailures(0, 0);
    assert.equal(total, 10100);
  }
  wasm.dropCaches();
  assert.ok(compiledIndices.every((index) => table.get(index) === null));
});

// Last, because a failed compilation disables the generator.
test('results are right where compiling is forbidden, and it is tried once', (context) => {
  const { mock } = context.mock.method(WebAssembly, 'Module', function Module() {
    throw new WebAssembly.CompileError('Wasm code generation disallowed by embedder');
  });
  wasm.loopHost.compile = compile;
  assertRandomChains(100);
  assert.equal(mock.callCount(), 1);
});
