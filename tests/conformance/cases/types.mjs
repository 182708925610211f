import * as np from 'numlane';
import {
  array,
  COMPLEXES,
  DTYPES,
  FLOATS,
  floats,
  INTEGERS,
  layouts,
  product,
  python,
} from '../harness/operands.mjs';

const FAMILIES = [
  'generic',
  'number',
  'integer',
  'signedinteger',
  'unsignedinteger',
  'inexact',
  'floating',
  'complexfloating',
];
const KINDS = [
  'bool',
  'signed integer',
  'unsigned integer',
  'integral',
  'real floating',
  'complex floating',
  'numeric',
];
const getTypeLiteral = (name) => python(np[name], `np.${name}`);

const makeInfoEntry = (name, dtypes, fields) => ({
  oracle: `lambda dtype: {name: getattr(np.${name}(dtype), name) for name in '${fields}'.split()}`,
  cases: () => product([...dtypes, 'bool']),
});

function* overlappingViews(maxWork) {
  const cube = array('int16', [6, 8, 5]);
  const indices = [
    '::2',
    '1::2',
    ':, ::3',
    ':, 1::3',
    ':, 4::2',
    '..., 0',
    '::-1, :, 1:',
    '2:3, 5',
    ':0',
    '1::3, 2::5, ::4',
  ];
  const views = [...indices.map((index) => cube.get(index)), array('int16', [3])];
  yield* product(views, views);
  yield* product(views, views, [maxWork]);
}

export default {
  *result_type() {
    yield* product(DTYPES, DTYPES);
    yield* product(['int8', 'uint16', 'float16'], ['uint8', 'int64'], ['float16', 'complex64']);
    yield* product(
      DTYPES.map((dtype) => array(dtype, [2])),
      [3, 0.5, true, 3n, new np.Complex(1, 1)],
    );
    yield [floats(3)];
    yield [];
  },
  promote_types: () => product(DTYPES, [...DTYPES, 'nonsense']),
  *can_cast() {
    yield* product(DTYPES, DTYPES, ['no', 'equiv', 'safe', 'same_kind', 'unsafe']);
    yield* product([array('int16', [2]), 3], ['int8', 'float32']);
  },
  min_scalar_type: {
    needsValues: true,
    *cases() {
      yield* product([
        0,
        255,
        256,
        -128,
        -129,
        2 ** 32,
        -(2 ** 31) - 1,
        2n ** 63n,
        0.5,
        65000.5,
        1e39,
        NaN,
        -Infinity,
        true,
      ]);
      yield* product([new np.Complex(1, 1), new np.Complex(1, 1e39), new np.Complex(NaN, 0)]);
      for (const [dtype, shape] of product(DTYPES, [[], [], [], [], [2]]))
        yield [array(dtype, shape)];
    },
  },
  isdtype: () =>
    product(DTYPES.map(getTypeLiteral), [
      ...KINDS,
      getTypeLiteral('int8'),
      ['bool', 'integral'],
      [],
      'nonsense',
      3,
    ]),
  issubdtype: () =>
    product(
      [...DTYPES, ...FAMILIES].map(getTypeLiteral),
      [...DTYPES, ...FAMILIES].map(getTypeLiteral),
    ),
  iinfo: makeInfoEntry('iinfo', INTEGERS, 'bits dtype min max'),
  finfo: makeInfoEntry(
    'finfo',
    [...FLOATS, ...COMPLEXES],
    'bits dtype eps epsneg iexp machep max maxexp min minexp negep nexp nmant precision resolution smallest_normal smallest_subnormal tiny',
  ),
  isscalar: () =>
    product([1, 0.5, 2n, true, 'text', new np.Complex(1, 1), [1], null, array('int8', [])]),
  shares_memory: { specs: false, cases: () => overlappingViews(1000) },
  may_share_memory: { specs: false, cases: () => overlappingViews(-1) },
  *'NDArray.byteswap'() {
    for (const dtype of DTYPES) yield* product(layouts(dtype, [5, 3]).slice(0, -1), [false, true]);
  },
  'NDArray.attributes': {
    oracle:
      'lambda a: (a.real, a.imag + 0, a.mT, a.flags.c_contiguous, a.flags.f_contiguous, a.nbytes)',
    call: (a) => [
      a.real,
      a.imag.add(0n),
      a.mT,
      a.flags.c_contiguous,
      a.flags.f_contiguous,
      a.nbytes,
    ],
    cases: () =>
      product([...layouts('complex64', [2, 3, 4]), ...layouts('int8', [1, 4]), array('int8', [3])]),
  },
};
