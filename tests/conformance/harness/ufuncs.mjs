// The cases that every ufunc gets.
import * as np from 'numlane';
import { array, DTYPES, floats, layouts, product, sweep } from './operands.mjs';

const CASTINGS = ['no', 'safe', 'same_kind', 'unsafe'];

function* scalarCases(dtypes, values, isFloatBeside, hugeScalar) {
  for (const dtype of dtypes) {
    // See "Plain numbers" in docs/numpy.md.
    const integers = [0, 3, -2, 300].map((n) => (isFloatBeside(dtype) ? floats(n) : n));
    for (const scalar of [...integers, 0.5, NaN, true, 2n, hugeScalar, new np.Complex(1, -2)]) {
      yield [array(dtype, [19], values), scalar];
      yield [scalar, array(dtype, [19], values)];
    }
  }
}

function* keywordCases(inputCount, outputCount, dtype) {
  const makeOperands = (shape, operandDType = dtype) =>
    Array.from({ length: inputCount }, () => array(operandDType, shape, { low: 1, high: 5 }));
  const makeOutputs = (make) =>
    outputCount === 1 ? make() : Array.from({ length: outputCount }, make);
  for (const [other, casting] of product(
    ['bool', 'uint8', 'int64', 'float32', 'float64'],
    CASTINGS,
  )) {
    if (casting !== 'unsafe' || /float/.test(other)) {
      yield [...makeOperands([5]), { out: makeOutputs(() => array(other, [5])), casting }];
    }
    yield [...makeOperands([5]), { dtype: other, casting }];
  }
  for (const order of ['C', 'F', 'A', 'K'])
    yield [...makeOperands([4, 3]).map((a) => a.transpose()), { order }];
  for (const where of [array('bool', [3, 20]), array('bool', [20]), false, array('int8', [20])]) {
    yield [...makeOperands([3, 20]), { where, out: makeOutputs(() => array('float64', [3, 20])) }];
  }
  if (outputCount > 1) return;
  for (const out of [...layouts(dtype, [3, 20]), array(dtype, [2, 3, 20]), array(dtype, [20])]) {
    yield [...makeOperands([3, 20]), out];
  }
  for (const [first, out] of [
    [':-1', '1:'],
    ['1:', ':-1'],
    ['::-1', ':'],
    [':', ':'],
  ]) {
    const shared = array(dtype, [1100], { low: 1, high: 5 });
    yield [...makeOperands([1]).fill(shared.get(first), 0, 1), { out: shared.get(out) }];
  }
}

/**
 * The sweep of a ufunc: its own dtypes at every length and layout, every other dtype or pair of
 * dtypes, scalars, broadcasting, overlap, and each keyword. `isFloatBeside(dtype)` says whether a
 * whole number is read as a float. Other options pass through to the entry.
 */
export function ufunc(
  name,
  {
    values = 'edges',
    isFloatBeside = () => false,
    dtypes = DTYPES,
    hugeScalar = 2n ** 63n,
    ...options
  } = {},
) {
  function* cases() {
    const { parameters, dtypes: loopDTypes } = np.ops().find((op) => op.name === name);
    const inputCount = parameters.findIndex((parameter) => parameter.name === 'out');
    const outputCount = parameters[inputCount].type === 'UfuncOutputs' ? 2 : 1;
    const sweptDTypes = loopDTypes.filter((dtype) => dtypes.includes(dtype));
    const defaultDType =
      sweptDTypes.findLast((dtype) => /^(float64|int32)$/.test(dtype)) ?? sweptDTypes[0];
    yield* sweep({ count: inputCount, dtypes: sweptDTypes, values, shapes: [] });
    yield* sweep({
      count: inputCount,
      dtypes: [sweptDTypes[0], defaultDType],
      values,
      lengths: [],
    });
    for (const types of product(...Array(inputCount).fill(dtypes))) {
      yield types.map((dtype) => array(dtype, [37], values));
    }
    yield* keywordCases(inputCount, outputCount, defaultDType);
    if (inputCount === 1) return;
    yield* scalarCases(dtypes, values, isFloatBeside, hugeScalar);
    for (const shapes of [
      [[50, 3], [3]],
      [
        [9, 70],
        [9, 1],
      ],
      [[5, 1], [6]],
      [[2], [3]],
    ]) {
      yield shapes.map((shape) => array(defaultDType, shape, values));
    }
  }
  return { cases, ...options };
}

/** The entries of several ufuncs, whose names are separated by spaces. */
export const ufuncs = (names, options) =>
  Object.fromEntries(names.split(' ').map((name) => [name, ufunc(name, options)]));
