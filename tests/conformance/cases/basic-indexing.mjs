import { array, DTYPES, layouts, product, python, WIDTHS } from '../harness/operands.mjs';

const index = (text) => python(text, `np.s_[${text}]`);
const INDICES = [
  '0',
  '-1',
  '5',
  '1:',
  '::-1',
  '3:1',
  '-100:100:2',
  '4:0:-2',
  '::0',
  '1, 2',
  '1, 2, 0',
  ':, 1',
  '..., 1',
  'None',
  '1:, None, ::-1',
  '1, ..., None',
  '...',
  '..., ...',
  '0, 0, 0, 0',
  '1, 2, 0, ...',
].map(index);

export default {
  'NDArray.get': {
    oracle: 'lambda a, index: a[index]',
    *cases() {
      yield* product(
        [...layouts('int32', [5, 4, 3]), array('int32', []), array('int32', [0, 4])],
        INDICES,
      );
      yield* product(
        DTYPES.map((dtype) => array(dtype, [9])),
        [0, 1, 2, 3, -1, 9, null],
      );
    },
  },
  'NDArray.set': {
    oracle: 'lambda a, index, value: a.__setitem__(index, value)',
    *cases() {
      const values = [7, 2.5, 70000, NaN, array('int8', [3]), array('uint8', [1, 1, 3])];
      yield* product(layouts('int16', [5, 4, 3]), INDICES, values);
      for (const [dtype, length] of product(WIDTHS, [4, 300, 9000])) {
        const a = array(dtype, [length]);
        yield [a, index('1:'), a.get(':-1')];
        yield [a, index(':-1'), a.get('1:')];
        yield [a, index('::-1'), a];
      }
      const square = array('float64', [40, 40]);
      yield [square, index('...'), square.transpose()];
    },
  },
  'NDArray.item': {
    needsValues: true,
    *cases() {
      yield* product(DTYPES.map((dtype) => array(dtype, [1, 1])));
      yield* product(layouts('uint64', [3, 4]), [0, 7, -1, 12, [1, 2], [3, 0], [0, 0, 0]]);
      yield [array('int8', [2])];
    },
  },
};
