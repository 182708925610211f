import * as np from 'numlane';
import {
  array,
  COMPLEXES,
  DTYPES,
  FLOATS,
  INTEGERS,
  layouts,
  lists,
  product,
  python,
  REALS,
  sweep,
  vector,
} from '../harness/operands.mjs';

const encode = (text) => new TextEncoder().encode(text);
const asArray = (bytes) => np.array(bytes);
/** Each Python helper is in harness/files.py. */
const getPythonHelper = (name) => `__import__('files').${name}`;

function* arrays() {
  yield* sweep({ lengths: [0, 1, 17], shapes: [[], [0, 3], [5, 7], [3, 1, 4]] });
  yield [array('int8', Array(32).fill(1))];
}

const TABLES = [
  '1 2 3\n4 5 6\n',
  '1 2 3',
  '1\n2\n3\n',
  '7',
  '',
  '\n\n',
  '# only a comment\n',
  '  1\t2 \r\n\r\n3   4 # note\r5 6',
  '1\u00a02\u30003\n4\x1c5\v6\f\n',
  '+1 -2 0\n-0 007 127\n',
  '128 255\n256 65536\n',
  '9007199254740993 9223372036854775807\n-9223372036854775808 1\n',
  '18446744073709551615 1\n',
  '18446744073709551616 1\n',
  '1.5 .5 5.\n1e3 1E-3 -1.25e+2\n',
  'inf -Infinity +INF\nnan -NaN 1e999\n1e-999 4.9e-324 65520\n',
  '0.1000000000000000055511151231257827021181583404541015625 2.2250738585072011e-308\n',
  '1+2j (3-4j) 5j\n-1e3+-2j (7) nan+infj\n',
  ...[
    '1_000',
    '0x10',
    '1e',
    '--1',
    '1d3',
    'nan(1)',
    'j',
    '1+j',
    '2J',
    '(1',
    '2024-01-05',
    'True',
    'false',
    '.',
    '-',
  ].map((cell) => `1 2\n3 ${cell}\n`),
  '1 2\n3\n',
  '1 2\n3 4 5\n',
];
const CSV = [
  '1,2,3\n4,5,6\n',
  ' 1 , 2 ,\t3\r\n4,5,6  \r\n',
  '1,,3\n4,5,\n',
  '1,2,3\n\n4,5,6#x\n#y\n7,8,9',
  '1,2,3\n  \n4,5,6\n',
  '1,2,3\n  # indented\n4,5,6\n',
  'a,b,c\n1,2,3\n4,5,6\n',
  '1,x,3\n4,y,6,7\n8,z,9\n',
  '1,2,3\n,,\n4,NA,-999\n',
  'True,false,TRUE\nFalse,, true\n',
];
const QUOTED = [
  '"1","2"\n3,"4"5\n',
  '"a,""b""\nc",1\n"#",2\n',
  '1, "2"\n',
  '1,"2\n',
  '"",1\n',
  '"1" "2"\n"3 " 4\n',
];
const COLUMNS = [0, -1, [2, 0], [1, 1], [0, -2], [3], [-4], lists([])];
const withText =
  (read) =>
  (text, ...args) =>
    read(encode(text), ...args);
const double = python((cell) => 2 * Number(cell), 'lambda cell: 2 * float(cell)');
const makeLengthConverter = (key) =>
  python({ [key]: (cell) => cell.length }, `{${key}: lambda cell: float(len(cell))}`);

const makeReaderEntry = (name, cases) => ({
  cases,
  call: withText(np[name]),
  oracle: getPythonHelper(name),
  specs: false,
  strides: false,
});

const FLOAT_FORMATS = [
  '%.18e',
  '%e',
  '%.0e',
  '%#.0E',
  '%.25e',
  '%f',
  '%.0f',
  '%#.0f',
  '%.2f',
  '%.17F',
  '%.30f',
  '%g',
  '%.17g',
  '%#.3g',
  '%.0G',
  '%+012.3f',
  '% -12.3e|',
  '%10s',
  '%s',
  '%.3s',
];
const INTEGER_FORMATS = ['%d', '%5i', '%-5u|', '%+05d', '%.4ld', '%x', '%#X', '%#08o'];
const TIES = [
  0.5,
  1.5,
  2.5,
  0.125,
  0.375,
  25,
  35,
  250,
  1e15,
  1e16,
  1e22,
  1e23,
  9.9999995,
  999999.5,
  1e-4,
  1e-5,
  2 ** -44,
  2 ** 63,
  2 ** 64,
  1e19,
  1e19 - 2048,
];

export default {
  save: {
    *cases() {
      for (const [a] of arrays()) yield [null, a];
      yield [null, array('int8', [2]), false];
    },
    call: (...args) => asArray(np.save(...args)),
    oracle: getPythonHelper('save'),
    specs: false,
  },

  load: {
    *cases() {
      yield* arrays();
      const a = array('int16', [2, 3]);
      yield [a, null, true, false, 'latin1'];
      yield [a, { encoding: 'utf-8' }];
      for (const size of [117, 118]) yield [a, { max_header_size: size }];
    },
    call: (a, ...args) => np.load(np.save(null, a), ...args),
    oracle: getPythonHelper('load'),
    specs: false,
  },

  ...Object.fromEntries(
    ['savez', 'savez_compressed'].map((name) => [
      name,
      {
        *cases() {
          for (const dtype of DTYPES) yield [null, ...layouts(dtype, [3, 4])];
          yield [
            null,
            array('int8', []),
            {
              allow_pickle: false,
              kwds: array('bool', [0]),
              args: array('float32', [3]),
              'é/x': array('uint8', [2]),
            },
          ];
          yield [null, array('int8', [2]), { arr_0: array('int8', [2]) }];
          yield [null];
        },
        call: (...args) => np.load(np[name](...args)),
        oracle: getPythonHelper(name),
        specs: false,
      },
    ]),
  ),

  loadtxt: makeReaderEntry('loadtxt', function* () {
    // skiprows keeps to NumPy's rules; tests/js/files.test.mjs has what is read beyond them.
    for (const [text, dtype] of product(TABLES, DTYPES)) yield [text, dtype, { skiprows: 0 }];
    for (const [text, ndmin, unpack] of product(TABLES.slice(0, 10), [0, 1, 2, 3], [false, true]))
      yield [text, { ndmin, unpack }];
    for (const text of CSV) {
      for (const dtype of ['float64', 'float32', 'int16']) yield [text, dtype, '#', ','];
      for (const usecols of COLUMNS) yield [text, { delimiter: ',', usecols }];
      for (const [skiprows, max_rows] of product([0, 1, 9, -1], [null, 0, 1, 2, -1]))
        yield [text, { delimiter: ',', skiprows, max_rows }];
      for (const comments of [null, '', ',', '3', '//', ['#', '6']])
        yield [text, { delimiter: ',', comments }];
      for (const key of [1, -1, 5])
        yield [text, { delimiter: ',', converters: makeLengthConverter(key) }];
      yield [text, { delimiter: ',', usecols: [2, 1], converters: makeLengthConverter(1) }];
      for (const delimiter of [' ', '\t', ';', '→'])
        yield [text.replaceAll(',', delimiter), { delimiter }];
    }
    for (const [text, delimiter, usecols] of product(QUOTED, [',', null], [null, 1]))
      yield [text, { delimiter, usecols, quotechar: '"', skiprows: 0 }];
    for (const delimiter of ['', ',,', '\n', '#']) yield [CSV[0], { delimiter }];
    yield [TABLES[0], { converters: double, encoding: 'latin-1', decimal: '.' }];
    yield ['1,5;2\n', { delimiter: ';', decimal: ',' }];
  }),

  genfromtxt: makeReaderEntry('genfromtxt', function* () {
    const signed = DTYPES.filter((dtype) => !dtype.startsWith('u'));
    for (const [text, dtype] of product(TABLES, signed)) yield [text, dtype, '#', ''];
    for (const [text, ndmin, unpack] of product(TABLES.slice(0, 10), [0, 1, 2], [false, true]))
      yield [text, { ndmin, unpack }];
    for (const text of CSV) {
      const csv = (options) => [text, { delimiter: ',', ...options }];
      for (const dtype of [...signed, 'uint16']) yield csv({ dtype, filling_values: 7 });
      for (const usecols of COLUMNS.slice(0, -2)) yield csv({ usecols });
      for (const [skip_header, skip_footer, invalid_raise] of product(
        [0, 1, 9],
        [0, 1, 2, 9],
        [true, false],
      ))
        yield csv({ skip_header, skip_footer, invalid_raise });
      for (const max_rows of [0, 1, 2]) yield csv({ max_rows });
      for (const missing_values of [null, 'NA,x', ['a', 'NA'], python({ 1: 'NA' }, "{1: 'NA'}")])
        yield csv({ missing_values, loose: false });
      for (const filling_values of [0, [7, 8], python({ 1: 5 }, '{1: 5}')])
        yield csv({ filling_values });
      for (const autostrip of [false, true])
        yield csv({ dtype: 'bool', autostrip, usemask: false });
      for (const comments of [null, '//', '6'])
        yield csv({ comments, encoding: 'utf-8', decimal: '.' });
      yield csv({ converters: makeLengthConverter(1) });
      for (const names of [true, 'p,q,r', ['p']]) yield csv({ names });
      for (const delimiter of [' ', '\t', ', ', '::'])
        yield [text.replaceAll(',', delimiter), { delimiter }];
    }
    for (const [text, delimiter] of product(
      ['  1  2  3\n  4 56789\n', '1234\n\n5678\n# x\n'],
      [3, 2, [3, 2, 9], 0],
    ))
      yield [text, { delimiter }];
    for (const text of ['1,2\n3,4\n', '1,2.5\n3,\n', 'True,1j\nfalse,2\n', '1.5,2.5\n'])
      yield [text, { delimiter: ',', dtype: null, defaultfmt: 'c%02i' }];
    const named = '# Max T,file,a-b,,Max T\n1,2,3,4,5\n6,7,8.5,,0\n';
    for (const options of [
      {},
      { dtype: null },
      { usecols: ['ab', 'file_'] },
      { usecols: 'ab' },
      { unpack: true },
      { case_sensitive: 'lower', replace_space: '' },
      { case_sensitive: false },
      { deletechars: 'a', excludelist: lists(['-b']) },
      { filling_values: { f0: 3 } },
    ])
      yield [named, { delimiter: ',', names: true, ...options }];
  }),

  savetxt: {
    *cases() {
      for (const [a] of sweep({
        lengths: [0, 1, 9],
        shapes: [[], [0, 3], [2, 0], [5, 3], [1, 1, 1]],
      }))
        yield [null, a];
      for (const [dtype, fmt] of product(
        ['bool', ...REALS],
        [...FLOAT_FORMATS, ...INTEGER_FORMATS],
      ))
        yield [null, array(dtype, [60]), fmt];
      for (const [dtype, fmt] of product(FLOATS, ['%d', '%+.3d']))
        yield [null, array(dtype, [60], 'finite'), fmt];
      for (const fmt of [...FLOAT_FORMATS, '%.1e', '%d'])
        yield [null, vector('float64', TIES), fmt];
      yield [null, array('float16', [65536], 'counting bits'), '%s'];
      for (const [dtype, fmt] of product(COMPLEXES, [
        '%.3f',
        '%s',
        '%g%+gj %g%+gj',
        ['%g+%gj', '%e %e'],
        '%g %g',
      ]))
        yield [null, array(dtype, [9, 2]), fmt];
      const a = array(INTEGERS[1], [3, 2]);
      for (const fmt of ['%d: %.1f', ['%d%%', '%x'], ['%d'], '%d %d %d', 'none', '%y', '%', 5])
        yield [null, a, fmt];
      yield [null, a, '%d', ' → ', '\r\n', 'a\nb %d $&', 'end', '// '];
      for (const encoding of [
        'utf-8',
        'utf-8-sig',
        'latin-1',
        'utf-16',
        'utf-16-be',
        'cp1250',
        'ascii',
      ])
        yield [null, a, { header: 'é', comments: '', encoding }];
    },
    call: (...args) => asArray(np.savetxt(...args)),
    oracle: getPythonHelper('savetxt'),
    specs: false,
  },

  'savetxt of any bits': {
    cases: () =>
      product(
        [array('uint64', [4000], { low: 0, high: 2 ** 53 })],
        ['float64', 'float32'],
        ['%.18e', '%.3e', '%.17g', '%.4f', '%s'],
      ),
    call: (a, dtype, fmt) =>
      asArray(np.savetxt(null, np.multiply(a, 0x9e3779b97f4a7c15n).view(dtype), fmt)),
    oracle: `lambda a, dtype, fmt: ${getPythonHelper('savetxt')}(None, (a * 0x9e3779b97f4a7c15).view(dtype), fmt)`,
    specs: false,
  },

  binary_repr: () =>
    product(
      [0, 1, -1, 5, -5, -8, 255, -128, 2 ** 53 - 1, -(2n ** 70n), 1.5],
      [null, 0, -1, 1, 3, 4, 8, 80],
    ),
  base_repr: () =>
    product([0, 1, -7, 255, 2 ** 53 - 1, -(2n ** 70n), 2.5], [1, 2, 3, 16, 36, 37], [0, 3]),
};
