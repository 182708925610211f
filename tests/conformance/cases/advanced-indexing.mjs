import * as np from 'numlane';
import {
  array,
  DTYPES,
  INTEGERS,
  LAYOUTS,
  LENGTHS,
  layouts,
  lists,
  product,
  python,
  vector,
  WIDTHS,
} from '../harness/operands.mjs';

const parseIndexItem = (text) => python(text, `np.s_[${text}]`);
const ALL = parseIndexItem(':');
const getIndexRange = (length) => ({ low: -length, high: length });
const makeIndices = (length, shape, dtype = 'int64') =>
  array(dtype, shape, dtype.startsWith('u') ? { low: 0, high: length } : getIndexRange(length));

/** Draws from a sequence that NUMLANE_SEED fixes. */
function createGenerator() {
  let state = 1 + Number(process.env.NUMLANE_SEED ?? 0);
  const drawInteger = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below: drawInteger, oneOf: (items) => items[drawInteger(items.length)] };
}

/** Yields an array, a random mix of index items for it, and the generator. */
function* randomIndices(count) {
  const random = createGenerator();
  const { below: drawInteger, oneOf } = random;
  const drawLayout = (dtype, shape, values) =>
    (shape.length === 0 || shape.includes(0) ? array : oneOf(Object.values(LAYOUTS)))(
      dtype,
      shape,
      values,
    );
  for (let i = 0; i < count; i++) {
    const shape = Array.from({ length: 1 + drawInteger(4) }, () => oneOf([1, 2, 3, 4, 5, 9]));
    const common = Array.from({ length: 1 + drawInteger(3) }, () => oneOf([1, 2, 3, 3, 4, 10]));
    const items = [];
    let hasEllipsis = false;
    for (let axis = 0; axis < shape.length && (items.length === 0 || drawInteger(8) > 0); axis++) {
      if (drawInteger(8) === 0) items.push(oneOf([null, null, true]));
      const length = shape[axis];
      const kind = drawInteger(10);
      if (kind < 3) {
        items.push(parseIndexItem(oneOf([':', '1:', '::-1', '::2', ':-1'])));
      } else if (kind === 3) {
        items.push(drawInteger(2 * length) - length);
      } else if (kind === 4 && !hasEllipsis) {
        hasEllipsis = true;
        const skipped = drawInteger(shape.length - axis);
        items.push(
          parseIndexItem('...'),
          ...shape.slice(axis + skipped).map((n) => lists([n - 1, 0])),
        );
        break;
      } else if (kind === 5) {
        const covered = shape.slice(axis, axis + 1 + drawInteger(2));
        items.push(drawLayout('bool', covered));
        axis += covered.length - 1;
      } else {
        const own = common
          .slice(drawInteger(common.length))
          .map((n) => (drawInteger(4) === 0 ? 1 : n));
        const dtype = oneOf(INTEGERS);
        const range = dtype.startsWith('u') ? { low: 0, high: length } : getIndexRange(length);
        items.push(drawLayout(dtype, own, range));
      }
    }
    yield [drawLayout(oneOf(WIDTHS), shape), items, random];
  }
}

const cube = () => array('int16', [2, 3, 4]);
const SPECIAL = [
  [lists([0, 1]), ALL, lists([1, 2])],
  [0, ALL, lists([1, 2])],
  [ALL, lists([0]), parseIndexItem('...'), lists([1])],
  [lists([])],
  [lists([]), lists([9])],
  [lists([9]), parseIndexItem('0:0')],
  [lists([2])],
  [lists([-3])],
  [lists([0n, 1n])],
  [lists([2 ** 32])],
  [lists([0.5])],
  [lists([0, 1]), lists([0, 1, 2])],
  [lists([true, false])],
  [lists([true, false, true])],
  [lists([[0], [0, 1]])],
  [array('float64', [2], 'small')],
  [array('bool', [2, 4])],
  [array('bool', [2, 3, 4, 1])],
  [array('int8', [], [1])],
  [array('int8', [], [1]), 2, 3],
  [array('bool', [], [true])],
  [vector('uint32', [2 ** 32 - 1])],
  [vector('uint64', [2n ** 64n - 1n])],
  [vector('int64', [-(2n ** 63n)])],
  [true],
  [false],
  [true, false],
  [ALL, true, 1],
  [false, lists([0, 1])],
  [1.5],
];

/** Around the tile in which offsets are computed. */
const COUNTS = [...LENGTHS, 1023, 1024, 1025, 3100];

function* sizeCases() {
  for (const [i, count] of COUNTS.entries()) {
    for (const dtype of INTEGERS)
      yield [array(WIDTHS[i % 5], [100]), makeIndices(100, [count], dtype)];
    for (const dtype of WIDTHS) yield [array(dtype, [count]), array('bool', [count])];
  }
  for (const dtype of DTYPES) yield [array(dtype, [300]), array('uint8', [9, 7], 'counting bits')];
  for (let bytes = 1; bytes < 70; bytes++) yield [array('uint8', [9, bytes]), makeIndices(9, [12])];
  yield [array('float64', [5, 70]), makeIndices(5, [4])];
  for (const a of layouts('float32', [600, 9])) {
    yield [a, makeIndices(600, [1100])];
    yield [a, array('bool', [600])];
    yield [a, array('bool', [600, 9])];
    yield [a, ALL, makeIndices(9, [2])];
    yield [a, ALL, makeIndices(9, [12])];
  }
  // So few that a borrowed array is not copied into the heap.
  yield [array('float64', [4000]), lists([3999, 0, -7, 0])];
  yield [array('float64', [2000, 3]).get('::-1'), lists([1999, 0, 5])];
}

const setItem = 'lambda a, *rest: a.__setitem__(rest[:-1], rest[-1])';
const GET = { oracle: 'lambda a, *index: a[index]', needsValues: true };
const SET = { oracle: setItem, needsValues: true };

/** Values of the selection's shape that all differ, made alike on both sides. */
const SET_DISTINCT = {
  needsValues: true,
  oracle: `lambda a, *index: a.__setitem__(index,
    np.arange(a[index].size).reshape(a[index].shape))`,
  call(a, ...index) {
    const shape = a.get(...index).shape ?? [];
    a.set(...index, np.arange(shape.reduce((x, y) => x * y, 1)).reshape(shape));
  },
};

export default {
  'NDArray.get by size': { ...GET, cases: sizeCases },
  'NDArray.get special': {
    ...GET,
    *cases() {
      for (const index of SPECIAL) yield [cube(), ...index];
      yield* product([array('int8', []), array('int8', [0, 2])], [true, false, lists([0])]);
    },
  },
  'NDArray.get from specs': {
    oracle: GET.oracle,
    cases: () => [
      [cube(), makeIndices(2, [5, 1]), ALL, makeIndices(4, [6])],
      [cube(), ALL, lists([true, false, true])],
      [cube(), array('int8', [], [1])],
      [cube(), lists([2])],
    ],
  },
  'NDArray.get random': {
    ...GET,
    *cases() {
      for (const [a, index] of randomIndices(2500)) yield [a, ...index];
    },
  },
  'NDArray.set by size': { ...SET_DISTINCT, cases: sizeCases },
  'NDArray.set a scalar': {
    ...SET,
    *cases() {
      for (const args of sizeCases()) yield [...args, 1];
      for (const index of SPECIAL) yield [cube(), ...index, 5];
    },
  },
  'NDArray.set random': {
    ...SET_DISTINCT,
    *cases() {
      for (const [a, index] of randomIndices(1500)) yield [a, ...index];
    },
  },
  'NDArray.set values': {
    ...SET,
    *cases() {
      const values = [
        70000,
        NaN,
        2.5,
        lists([1, 2, 3, 4]),
        array('float32', [3, 1], 'small'),
        array('int8', [1, 1, 2, 3, 4]),
        array('int8', [2, 1, 1, 1]),
        array('uint8', [1]),
        array('uint8', [1, 1]),
        array('uint8', [2]),
        ...layouts('int16', [2, 3, 4]),
      ];
      const indices = [
        [lists([1, 0])],
        [ALL, lists([2, 2, 0])],
        [lists([[0], [1]]), lists([0, 1, 0])],
        [lists([0, 1]), 1, lists([3, 3])],
        [array('bool', [2, 3, 4], [true, ...Array(22).fill(false), true])],
      ];
      for (const [index, value] of product(indices, values)) yield [cube(), ...index, value];
    },
  },
  'NDArray.set overlapping or invalid': {
    ...SET,
    // NumPy reads a mask while it writes, so its answer is defined only for a copy.
    oracle: 'lambda a, index, value: a.__setitem__(index.copy(), value)',
    *cases() {
      for (const length of [9, 3000]) {
        const a = makeIndices(length, [length]);
        yield [a, makeIndices(length, [length]), a];
        yield [a, a, makeIndices(length, [length])];
        yield [a, a.get('::-1'), a];
        yield [a, vector('int32', [...Array(length - 1).keys(), length]), 7];
        const flags = array('bool', [length]);
        yield [flags, flags.get('::-1'), false];
        yield [flags.get('1:'), flags.get(':-1'), true];
      }
    },
  },
};
