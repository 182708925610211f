import { array, DTYPES, floats, layouts, product, python, REALS } from '../harness/operands.mjs';

const STATISTICS = ['maximum', 'minimum', 'mean', 'median'];
const MODES = ['constant', 'edge', 'linear_ramp', 'reflect', 'symmetric', 'wrap', ...STATISTICS];
const makeSmallArray = (dtype, shape) => array(dtype, shape, 'small');
const PER_AXIS = [
  [1, 2],
  [3, 0],
];

export default {
  pad: {
    *cases() {
      for (const mode of MODES) {
        for (const dtype of mode === 'constant' || mode === 'reflect' ? DTYPES : REALS)
          yield [makeSmallArray(dtype, [4, 2]), 2, mode];
        yield* product(layouts('int16', [3, 4, 2], 'small'), [[2, 1]], [mode]);
        yield* product(
          [1, 2, 3, 70].map((n) => makeSmallArray('float64', [n])),
          [0, [0, 17], [9, 4], [[5]]],
          [mode],
        );
        yield* product(
          [makeSmallArray('int32', [70, 66]), makeSmallArray('int8', [0, 3])],
          [PER_AXIS, [[0], [2]]],
          [mode],
        );
        yield [makeSmallArray('int8', []), 1, mode];
      }
      const a = makeSmallArray('int16', [3, 4]);
      yield* product(
        [a],
        [
          -1,
          0.5,
          [1, 2, 3],
          [
            [1, 2],
            [3, 4],
            [5, 6],
          ],
          2n,
        ],
      );
      yield* product(
        [a],
        [python({ 1: [1, 2], '-2': 3 }, '{1: (1, 2), -2: 3}'), python({ 2: 1 }, '{2: 1}')],
        ['edge'],
      );
      for (const values of [7, -1, [1, 2], PER_AXIS, floats(2.5), [[4], [5]]]) {
        for (const dtype of ['uint8', 'float32', 'complex64']) {
          yield [makeSmallArray(dtype, [3, 4]), [1, 3], { constant_values: values }];
          if (values !== -1)
            yield [makeSmallArray(dtype, [3, 4]), [1, 3], 'linear_ramp', { end_values: values }];
        }
      }
      for (const [mode, stat_length] of product(STATISTICS, [
        null,
        2,
        [1, 9],
        [
          [1, 2],
          [3, 1],
        ],
        -1,
      ]))
        yield [a, 2, mode, { stat_length }];
      yield [a, 1, 'maximum', { stat_length: 0 }];
      for (const [dtype, mode, width] of product(
        ['uint8', 'float32'],
        ['reflect', 'symmetric'],
        [1, [11, 4]],
      ))
        yield [makeSmallArray(dtype, [3, 4]), width, mode, { reflect_type: 'odd' }];
      yield* [
        [a, 1, 'nearest'],
        [a, 1, 'edge', { constant_values: 1 }],
      ];
    },
  },
  'pad with nothing': {
    cases: () => [[makeSmallArray('int16', [3, 4]), PER_AXIS, 'empty']],
    values: false,
  },
  'pad by a function': {
    specs: false,
    oracle: 'lambda a, width, mode, kwargs: np.pad(a, width, mode, **kwargs)',
    cases: () =>
      product(
        [makeSmallArray('int16', [3, 4])],
        [1, PER_AXIS],
        [
          python(
            (line, [before], axis, { value }) => line.set(`:${before}`, value + axis),
            "lambda line, widths, axis, kwargs: line[:widths[0]].fill(kwargs['value'] + axis)",
          ),
        ],
        [{ kwargs: python({ value: 5 }, "{'value': 5}") }],
      ),
  },
};
