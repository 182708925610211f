// Random programs beside NumPy, with every call deferred and a tiny heap budget. No bytes, strides
// or errors may show that a result was computed late, or twice.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { np, residents, settings, wasm } from '../support/internals.mjs';
import { drawInteger, drawItem, ROUNDS } from './random.mjs';

const SLOT_COUNT = 7;
const DTYPES = ['float64', 'float64', 'float64', 'float32', 'int64', 'int32', 'uint8'];
const SAME_SHAPE_INDICES = ['...', '::-1', ':, ::-1', '::-1, ::-1'];
const PART_INDICES = ['1:', ':-1', ':, 1:', ':, :-1', '1:, 1:', ':-1, :-1', '0', ':, 2', ':, :1'];
const BINARY = ['add', 'subtract', 'multiply', 'maximum', 'minimum'];

/** Generates each statement as a JS function of the slots `v`, and as Python. */
class Program {
  constructor(shape) {
    this.shape = shape;
    this.typedArrays = [];
    this.rng = np.random.default_rng(1);
  }

  /** A chain of elementwise calls over the slots. Its values stay finite. */
  chain(depth, index = drawItem(SAME_SHAPE_INDICES)) {
    if (depth === 0) {
      const i = drawInteger(SLOT_COUNT);
      if (index === '...') return [(v) => v[i], `v[${i}]`];
      return [(v) => v[i].get(index), `v[${i}][${index}]`];
    }
    const next = () =>
      this.chain(drawInteger(depth), SAME_SHAPE_INDICES.includes(index) ? undefined : index);
    const [a, aText] = next();
    const [b, bText] = next();
    const name = drawItem(BINARY);
    const dtype = drawItem(['float64', 'float32', 'int64']);
    return drawItem([
      [(v) => np[name](a(v), b(v)), `np.${name}(${aText}, ${bText})`],
      [(v) => np[name](a(v), b(v)).clip(0n, 99n), `np.${name}(${aText}, ${bText}).clip(0, 99)`],
      [(v) => a(v).multiply(0.375).add(1.5), `(${aText} * 0.375 + 1.5)`],
      [(v) => np.where(a(v).less(b(v)), a(v), 3n), `np.where(${aText} < ${bText}, ${aText}, 3)`],
      [(v) => a(v).clip(0n, 99n).astype(dtype), `${aText}.clip(0, 99).astype('${dtype}')`],
      [
        (v) => a(v).subtract(b(v).max(-1, { keepdims: true })),
        `(${aText} - ${bText}.max(-1, keepdims=True))`,
      ],
      [(v) => np.roll(a(v), 1, 0), `np.roll(${aText}, 1, 0)`],
      [
        (v) => np.sort(a(v), 0).cumsum(0).clip(0n, 99n),
        `np.sort(${aText}, 0).cumsum(0).clip(0, 99)`,
      ],
      [
        (v) => {
          const left = a(v);
          return left.add(this.rng.integers(0, 9, left.shape));
        },
        `(lambda a: a + rng.integers(0, 9, a.shape))(${aText})`,
      ],
    ]);
  }

  boundedChain(index) {
    const [run, text] = this.chain(1 + drawInteger(3), index);
    return [(v) => run(v).clip(1n, 99n), `${text}.clip(1, 99)`];
  }

  create(i) {
    const [dtype, factor] = [drawItem(DTYPES), 1 + drawInteger(50)];
    const [rows, columns] = this.shape;
    const kind = drawInteger(4);
    const shape = kind === 0 ? [columns, rows] : this.shape;
    return [
      (v) => {
        let items = np
          .arange(rows * columns)
          .multiply(BigInt(factor))
          .remainder(89)
          .astype(dtype);
        if (kind === 1) this.typedArrays[i] = items = items.toTypedArray();
        v[i] = kind === 0 ? np.reshape(items, shape).T : np.reshape(items, shape);
      },
      `t = (np.arange(${rows * columns}) * ${factor} % 89).astype('${dtype}'); ` +
        `${kind === 1 ? `typed[${i}] = t; ` : ''}v[${i}] = t.reshape(${shape})${kind === 0 ? '.T' : ''}`,
    ];
  }

  statement() {
    const [i, j] = [drawInteger(SLOT_COUNT), drawInteger(SLOT_COUNT)];
    const [a, aText] = this.boundedChain();
    const part = drawItem(PART_INDICES);
    const [p, pText] = this.boundedChain(drawInteger(8) === 0 ? drawItem(PART_INDICES) : part);
    const same = drawItem(SAME_SHAPE_INDICES);
    const [value, axis] = [drawInteger(90), drawItem([null, 0, 1])];
    const reduction = drawItem(['sum', 'mean', 'min', 'max', 'any', 'argmax']);
    const axisText = axis ?? 'None';
    const assign = [
      (v) => {
        v[i] = a(v);
      },
      `v[${i}] = ${aText}`,
    ];
    const assignPart = [(v) => v[i].set(part, p(v)), `v[${i}][${part}] = ${pText}`];
    const writes = [
      [(v) => v[i].fill(value), `v[${i}].fill(${value})`],
      [(v) => v[i].sort(0), `v[${i}].sort(0)`],
      [(v) => v[i].set(1, 2, value), `v[${i}][1, 2] = ${value}`],
      [(v) => v[i].set([2, 0], value), `v[${i}][[2, 0]] = ${value}`],
      [(v) => np.put(v[i], [1, 4], value), `np.put(v[${i}], [1, 4], ${value})`],
      [(v) => np.putmask(v[i], a(v).less(9), value), `np.putmask(v[${i}], ${aText} < 9, ${value})`],
      [(v) => np.place(v[i], a(v).less(9), [value]), `np.place(v[${i}], ${aText} < 9, [${value}])`],
      [(v) => np.fill_diagonal(v[i], value), `np.fill_diagonal(v[${i}], ${value})`],
      [
        (v) => np.put_along_axis(v[i], [[1]], value, 1),
        `np.put_along_axis(v[${i}], np.array([[1]]), ${value}, 1)`,
      ],
      [(v) => np.maximum.at(v[i], [0, 0], value), `np.maximum.at(v[${i}], [0, 0], ${value})`],
      [
        (v) => np.random.default_rng(value).shuffle(v[i]),
        `np.random.default_rng(${value}).shuffle(v[${i}])`,
      ],
      [(v) => v[i].byteswap(true).byteswap(true), 'pass'],
      [
        (v) => {
          v[i].byteswap(true);
          v[j] = v[i].equal(0n).astype('int64');
          v[i].byteswap(true);
        },
        `v[${i}].byteswap(True); v[${j}] = (v[${i}] == 0).astype('int64'); v[${i}].byteswap(True)`,
      ],
      [
        (v) =>
          np.take(a(v).astype(v[i].dtype), [...Array(this.shape[0]).keys()].reverse(), 0, v[i]),
        `v[${i}][...] = ${aText}.astype(v[${i}].dtype)[::-1]`,
      ],
      [
        (v) => np.max(a(v).astype(v[i].dtype), 0, v[i].get(1)),
        `v[${i}][1] = ${aText}.astype(v[${i}].dtype).max(0)`,
      ],
      [
        () => {
          if (this.typedArrays[i])
            this.typedArrays[i][3] =
              typeof this.typedArrays[i][3] === 'bigint' ? BigInt(value) : value;
        },
        `if ${i} in typed: typed[${i}][3] = ${value}`,
      ],
    ].filter(([, text]) => i !== j || !text.includes('byteswap'));
    return drawItem([
      assign,
      assign,
      assign,
      assignPart,
      assignPart,
      drawItem(writes),
      drawItem(writes),
      drawInteger(3) === 0 ? this.create(i) : assign,
      [
        (v) => {
          v[i] = v[j].get(same);
        },
        `v[${i}] = v[${j}][${same}]`,
      ],
      [
        (v) => {
          v[i] = v[j].copy();
        },
        `v[${i}] = v[${j}].copy()`,
      ],
      [(v) => v[i].set(same, a(v)), `v[${i}][${same}] = ${aText}`],
      [(v) => v[i].set(a(v).less(20), value), `v[${i}][${aText} < 20] = ${value}`],
      [
        (v) => {
          np.minimum(v[i], a(v), v[i]);
        },
        `np.minimum(v[${i}], ${aText}, out=v[${i}])`,
      ],
      [
        (v) => {
          np.maximum(a(v), v[j], { out: v[i].get(same), where: v[j].less(40) });
        },
        `np.maximum(${aText}, v[${j}], out=v[${i}][${same}], where=v[${j}] < 40)`,
      ],
      [(v) => np.copyto(v[i], a(v)), `np.copyto(v[${i}], ${aText})`],
      [
        (v, seen) => seen(np[reduction](a(v), axis)),
        `seen(np.${reduction}(${aText}, ${axisText}))`,
      ],
      [(v, seen) => seen(v[i].sum(axis)), `seen(v[${i}].sum(${axisText}))`],
      [(v, seen) => seen(v[i]), `seen(v[${i}])`],
      [
        (v) => {
          v[i] = np.scope(() => a(v));
        },
        assign[1],
      ],
      [(v) => np.scope(() => v[i].set(part, p(v))), assignPart[1]],
      [
        (v) => {
          np.materialize(v[i], v[j]);
        },
        'pass',
      ],
      [
        (v) => {
          const view = v[i].view();
          v[i].dispose();
          v[i] = view;
        },
        'pass',
      ],
      [
        (v) => {
          const result = a(v);
          v[i].dispose();
          v[i] = result;
        },
        assign[1],
      ],
      // A result that is read only when the program ends.
      [
        (v) => {
          v.push(a(v));
          if (value % 2 === 0) v.at(-1).sum();
        },
        `v.append(${aText})`,
      ],
    ]);
  }
}

function describe(value) {
  if (!(value instanceof np.NDArray)) return String(Number(value));
  const strides = value.strides.filter((_, axis) => value.shape[axis] > 1);
  return `${value.dtype} ${value.shape} ${strides} ${Buffer.from(value.tobytes()).toString('base64')}`;
}

const ORACLE = `import base64, json, sys, numpy as np
v, typed, log = [], {}, []
def seen(x):
    if not isinstance(x, np.ndarray): return log.append(float(x))
    strides = ','.join(str(s) for s, n in zip(x.strides, x.shape) if n > 1)
    log.append(f"{x.dtype} {','.join(map(str, x.shape))} {strides} {base64.b64encode(x.tobytes()).decode()}")
for line in sys.stdin:
    try: exec(line)
    except TypeError: log.append('TypeError')
    except ValueError: log.append('ValueError')
print(json.dumps(log))`;

function runPrograms({ programCount, failsAllocations }) {
  const lines = [];
  const log = [];
  const sources = [];
  const seen = (value) => {
    log.push(describe(value));
    sources.push(lines.length);
  };
  for (let count = 0; count < programCount; count++) {
    const budget = drawItem([20_000, 60_000, 200_000, 16e6]);
    Object.defineProperty(residents, 'budget', { get: () => budget, set() {} });
    const program = new Program(
      drawItem([
        [3, 5],
        [4, 37],
        [33, 3],
        [5, 140],
      ]),
    );
    const v = [];
    const run = ([statement, text]) => {
      lines.push(text);
      // A call that runs out of memory once is tried again.
      if (failsAllocations) wasm.planAllocationFailures(drawInteger(40), 1);
      try {
        statement(v, seen);
      } catch (error) {
        if (!(error instanceof np.ValueError || /cannot cast/.test(error.message))) throw error;
        log.push(error.name);
        sources.push(lines.length);
      } finally {
        wasm.planAllocationFailures(0, 0);
      }
    };
    lines.push(`v, typed, rng = [None] * ${SLOT_COUNT}, {}, np.random.default_rng(1)`);
    for (let i = 0; i < SLOT_COUNT; i++) run(program.create(i));
    for (let step = drawItem([20, 100, 400]); step > 0; step--) run(program.statement());
    run([() => v.forEach(seen), 'for x in v: seen(x)']);
  }
  const options = { input: lines.join('\n'), maxBuffer: 2 ** 29 };
  const expected = JSON.parse(execFileSync(process.env.NUMLANE_PYTHON, ['-c', ORACLE], options));
  for (const [i, item] of expected.entries()) {
    if (log[i] === String(item)) continue;
    const context = lines.slice(Math.max(sources[i] - 4, 0), sources[i]).join('\n');
    assert.fail(`${context}\ngave ${log[i]?.slice(0, 99)}\n not ${String(item).slice(0, 99)}`);
  }
  assert.equal(log.length, expected.length);
  assert.ok(log.filter((item) => item.endsWith('Error')).length < log.length / 3);
}

for (const [evaluator, minCompiledWork] of [
  ['the pipeline', Infinity],
  ['generated loops', 0],
]) {
  const forced = {
    minDeferredSize: 0,
    minRecipeBytes: 0,
    maxRepeatedMsPerByte: 1,
    minCompiledWork,
  };

  test(`deferred programs agree with NumPy in ${evaluator}`, () => {
    Object.assign(settings, forced);
    runPrograms({ programCount: 60 * ROUNDS, failsAllocations: false });
  });

  test(`deferred programs agree with NumPy in ${evaluator} when allocations fail`, () => {
    Object.assign(settings, forced);
    runPrograms({ programCount: 25 * ROUNDS, failsAllocations: true });
  });
}

test('programs agree with NumPy when only some calls are deferred or recorded', () => {
  // The programs' arrays fall on both sides of these, and of their multiples inside a scope.
  Object.assign(settings, { minDeferredSize: 20, minRecipeBytes: 100, minCompiledWork: 5000 });
  runPrograms({ programCount: 60 * ROUNDS, failsAllocations: false });
});
