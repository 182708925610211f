// Every function, with each of its arguments in turn replaced by an invalid value.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { getAllocatedBytes, getState, np } from '../support/internals.mjs';
import { drawInteger, drawItem, ROUNDS } from './random.mjs';
import { CALLS } from './valid-calls.mjs';

const CALLBACK_ERROR = new Error('from a callback');

function makeCyclicList() {
  const list = [];
  list.push(list, list);
  return list;
}

function makeInvalidatedArray(invalidate, wrap) {
  const buffer = new ArrayBuffer(64, { maxByteLength: 64 });
  const array = wrap(new Float64Array(buffer, 0, 8));
  invalidate(buffer);
  return array;
}
const detach = (buffer) => structuredClone(buffer, { transfer: [buffer] });

function makeDisposedArray() {
  const array = np.ones([3]);
  array.dispose();
  return array;
}

const INVALID_LITERALS = [
  ...[undefined, null, true, '', 'x', '0:', Symbol('s'), {}, new Date(0), new Map()],
  ...[0, -1, 2, 33, 0.5, -99, NaN, Infinity, -Infinity, 1e300, 5e-324],
  ...[2 ** 31, 2 ** 32 + 1, -(2 ** 31) - 1, 2 ** 53 - 1, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 70n],
  ...[
    [],
    [[]],
    [null],
    ['a'],
    [-1, -1],
    [NaN, 1],
    [2 ** 32, 2 ** 32],
    [0, 2 ** 40],
    [[1], [1, 2]],
    Array(33).fill(1),
    Array(2),
  ],
];
const INVALID_VALUES = [
  ...INVALID_LITERALS.map((value) => () => value),
  makeCyclicList,
  makeDisposedArray,
  () => Array.from({ length: 33 }).reduce((inner) => [inner], 1),
  () => makeInvalidatedArray(detach, (items) => items),
  () => makeInvalidatedArray(detach, np.asarray),
  () => makeInvalidatedArray((buffer) => buffer.resize(8), np.asarray),
  () => new DataView(new ArrayBuffer(3)),
  () => new np.Complex(NaN, 1),
  () => np.spec([3], 'float64'),
  () => np.zeros(Array(32).fill(1)),
  () => np.zeros([0, 3]),
  () => np.zeros([3, 0], 'int64'),
  () => np.array(1n),
  () => np.full([3, 3], NaN),
  () => np.full([3], Infinity, 'float16'),
  () => np.full([2], -(2n ** 63n)),
  () => np.full([2], 2n ** 64n - 1n, 'uint64'),
  () => np.ones([2, 2], 'complex64'),
  () => np.broadcast_to(true, [2, 3]),
  () => () => {
    throw CALLBACK_ERROR;
  },
  () => () => np.sum(np.ones([1000])),
  () => Object.defineProperty([0], 0, { get: () => np.sum([1]) }),
];

const EXPECTED_ERROR_CLASSES = [
  TypeError,
  np.ValueError,
  np.IndexError,
  np.OverflowError,
  np.MemoryError,
];
const parametersByName = Object.fromEntries(np.ops().map((op) => [op.name, op.parameters]));

function isExpectedError(error) {
  if (error === CALLBACK_ERROR || error.syscall) return true;
  return (
    EXPECTED_ERROR_CLASSES.some((errorClass) => error instanceof errorClass) &&
    /^[\w.]+: /.test(error.message)
  );
}

const serializeContents = (args) =>
  args.map((arg) =>
    arg instanceof np.NDArray && getState(arg).storage?.isExternal === false
      ? Buffer.from(arg.tobytes()).toString('hex')
      : null,
  );

/** Returns a failure message, or undefined if the call succeeds or throws cleanly. */
function checkOutcome(fn, args) {
  const before = serializeContents(args);
  const start = performance.now();
  try {
    fn(...args);
  } catch (error) {
    if (!isExpectedError(error)) return `${error}`;
    if (`${serializeContents(args)}` !== `${before}`) return 'threw, but changed an argument';
  }
  if (performance.now() - start > 10_000) return 'took over 10 seconds';
}

/** Puts a value at a position, or under the keyword of a later parameter. */
function replaceArgument(name, args, position, value) {
  if (position < args.length || !parametersByName[name]?.[position])
    return Object.assign(args, { [position]: value });
  const keywords = args.at(-1)?.constructor === Object ? args.pop() : {};
  return [...args, { ...keywords, [parametersByName[name][position].name]: value }];
}

test('invalid arguments throw documented errors, and nothing leaks or is corrupted', (t) => {
  const unrelatedArray = np.arange(5000);
  const allocatedBytes = getAllocatedBytes();
  const faults = new Map();
  let callCount = 0;
  for (const [name, [fn, makeArguments]] of Object.entries(CALLS)) {
    const positionCount = Math.max(parametersByName[name]?.length ?? 0, makeArguments().length) + 1;
    const tryCall = (...changes) =>
      np.scope(() => {
        const args = changes.reduce(
          (list, [position, make]) => replaceArgument(name, list, position, make()),
          makeArguments(),
        );
        const describeChanges = () =>
          changes.map(
            ([position, make]) =>
              `${position}: ${INVALID_VALUES.indexOf(make) < INVALID_LITERALS.length ? inspect(make(), { maxArrayLength: 3 }) : make}`,
          );
        const fault = checkOutcome(fn, args);
        if (fault)
          faults.set(`${name} ${fault.slice(0, 30)}`, `${name}(${describeChanges()}): ${fault}`);
        callCount++;
      });
    for (let position = 0; position < positionCount; position++)
      for (const make of INVALID_VALUES) tryCall([position, make]);
    for (let i = 0; i < 60 * ROUNDS; i++)
      tryCall(
        [drawInteger(positionCount), drawItem(INVALID_VALUES)],
        [drawInteger(positionCount), drawItem(INVALID_VALUES)],
      );
    unrelatedArray.sum();
  }
  t.diagnostic(`${callCount} calls of ${Object.keys(CALLS).length} functions`);
  assert.equal([...faults.values()].join('\n'), '');
  assert.equal(getAllocatedBytes(), allocatedBytes);
  assert.deepEqual(unrelatedArray.tolist(), [...Array(5000).keys()]);
});
