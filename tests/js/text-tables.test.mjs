// Layout detection in loadtxt and genfromtxt: tables as spreadsheets and loggers save them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import * as np from 'numlane';

const encode = (text) => new TextEncoder().encode(text);

function toPlain(result) {
  if (result instanceof np.NDArray) return result.tolist();
  return Object.fromEntries(Object.entries(result).map(([name, a]) => [name, a.tolist()]));
}

/** Each case is the text, the expected values or error message, and the keywords. */
function checkCases(readers, cases) {
  for (const [text, expected, options = {}] of cases) {
    for (const read of readers) {
      const label = `${read === np.loadtxt ? 'loadtxt' : 'genfromtxt'} of ${JSON.stringify(text)} with ${JSON.stringify(options)}`;
      let actual;
      try {
        actual = toPlain(read(encode(text), options));
      } catch (error) {
        if (!(error instanceof np.ValueError)) throw error;
        actual = error.message;
      }
      if (expected instanceof RegExp) assert.match(String(actual), expected, label);
      else assert.deepEqual(actual, expected, `${label} gave ${JSON.stringify(actual)}`);
    }
  }
}

const BOTH = [np.loadtxt, np.genfromtxt];
const NAMES = { names: true };
const GRID = [
  [1, 2, 3],
  [4, 5, 6],
];

test('a row of missing values is data, wherever it is', () => {
  for (const marker of ['NA', 'n/a', 'NaN', 'NULL', 'None', '-', '?', '#N/A']) {
    const row = `${marker},${marker}`;
    checkCases(
      [np.genfromtxt],
      [
        [`${marker}\n${marker}\n1\n2`, [NaN, NaN, 1, 2]],
        [`v\n${marker}\n1`, [NaN, 1]],
        [`${row}\n1,2`, [NaN, 2], { usecols: 1 }],
        [`a,b\n${row}\n1,2`, { a: [NaN, 1], b: [NaN, 2] }, NAMES],
        [`a b\n${marker} ${marker}\n1 2`, { a: [NaN, 1], b: [NaN, 2] }, NAMES],
        [`a,b\n1,2\n${row}`, { a: [1, NaN], b: [2, NaN] }, NAMES],
        [`a,b\n${row}\n${row}`, { a: [NaN, NaN], b: [NaN, NaN] }, NAMES],
        [`a,b\n${`${row}\n`.repeat(300)}1,2`, [...Array(300).fill(NaN), 2], { usecols: 1 }],
        [`name,v\nann,${marker}\nbob,2`, [NaN, 2], { usecols: 1 }],
        [`ann,${marker}\nbob,2`, [NaN, 2], { usecols: 1 }],
        [`${row}\n1,2`, /line 1 holds only missing values/, NAMES],
      ],
    );
  }
  checkCases([np.loadtxt], [['a,b\nNA,NA\n1,2', /line 2, column 1: cannot read 'NA'/]]);
  checkCases([np.genfromtxt], [['Na,K\n1,2', { Na: 1, K: 2 }, NAMES]]);
});

test('a row below the header whose used columns are empty is data', () => {
  const text = 'name,v\nann,\nbob,2';
  checkCases([np.loadtxt], [[text, /line 2, column 2 is empty/, { usecols: 1 }]]);
  checkCases(
    [np.genfromtxt],
    [
      [text, [NaN, 2], { usecols: 1 }],
      [text, { v: [NaN, 2] }, { names: true, usecols: 'v' }],
      [text, { name: [NaN, NaN], v: [NaN, 2] }, NAMES],
      ['name,v\nann,\nbob,', [NaN, NaN], { usecols: 1 }],
      ['name,v\nbob,2\nMary Jane Smith,', [2, NaN], { usecols: 1 }],
      ['name,n,v\nann,unknown,\nbob,1,2', [NaN, 2], { usecols: 2 }],
      ['name\tv\nann\t\nbob\t2', [NaN, 2], { usecols: 1 }],
      ['a,b\nERR,\n1,2', [NaN, 2], { usecols: 1 }],
      ['a,b\n,\n\n1,2\n,', [1, 2]],
    ],
  );
});

test('names come from the header, between titles and units', () => {
  for (const heading of [
    't,v\ns,m',
    't,v\n(sec),[kg/m^3]',
    't,v\n-,°C',
    't,v\nseconds,Volts\n,Avg',
    'Spring run\nt,v\nms,kPa',
    'Spring run,\n,\nt,v\nms,kPa',
    'Readings, spring\nt,v',
    'Site,North\n\nt,v',
    'Site,North\nSerial,123456\nt,v',
    '# t,v',
    '# Spring run\n# t,v\n# s,m',
    'Spring run\n#t,v',
    '# made by hand\nt,v',
    't,v,',
    '"t","v"',
  ])
    checkCases([np.genfromtxt], [[`${heading}\n0,1\n2,3`, { t: [0, 2], v: [1, 3] }, NAMES]]);
  checkCases(
    [np.genfromtxt],
    [
      ['Spring run\nt v\ns m\n--- ---\n0 1', { t: 0, v: 1 }, NAMES],
      ['My Data\nx y\n0 1', { x: 0, y: 1 }, NAMES],
      ['"t, local",v\ns,m\n0,1', { t_local: 0, v: 1 }, NAMES],
      ['time of day,v\nbells,stones\n0,1', /ambiguous/, NAMES],
      ['id t v\ns m\n7 0 1', { id: 7, t: 0, v: 1 }, NAMES],
      ['t,v\n0,1,\n2,3,', { t: [0, 2], v: [1, 3] }, NAMES],
      [',t,v\n,0,1\n,2,3', { t: [0, 2], v: [1, 3] }, NAMES],
      ['t,v\n0,1,\n2,3,', { p: [0, 2], q: [1, 3] }, { names: 'p,q' }],
      ['Sales\nid,2020,2021\n1,2,3', { id: 1, 2020: 2, 2021: 3 }, NAMES],
      ['a,b', { a: [], b: [] }, NAMES],
      ['v,p,q\n,ann,x\n,a;b,y', { v: [NaN, NaN] }, { names: true, usecols: 0 }],
      ['a;b\n', { a: [], b: [] }, NAMES],
      ['a b\n', { a: [], b: [] }, NAMES],
      ['# a,b\n', { a: [], b: [] }, NAMES],
      ['Spring run\nt,v\ns,m\n', { t: [], v: [] }, NAMES],
      ['Spring run\nlevel\n1\n2', { level: [1, 2] }, NAMES],
      ['a,a,a_1\n1,2,3', /'a_1' occurs more than once/, NAMES],
    ],
  );
});

test('the header and the rows agree on the delimiter', () => {
  checkCases(BOTH, [
    ['day,n\nMar 5 2021,19\nApr 6 2021,20', [19, 20], { usecols: 1 }],
    ['sample date,total count\nMar 5 2021,19\nApr 6 2021,20', [19, 20], { usecols: 1 }],
    ['day;n\n5 3 2021;19\n6 4 2021;20', [19, 20], { usecols: 1 }],
    ['day,n\n5 3 2021,19\n6 4 2021,20', [19, 20], { usecols: 1 }],
    ['day\tn\nMar 5 2021\t19\nApr 6 2021\t20', [19, 20], { usecols: 1 }],
    ['n,tags\n1,x;55\n2,y;66', [1, 2], { usecols: 0 }],
    ['Readings, spring\n1,5;2\n3,5;4', [2, 4], { usecols: 1 }],
    ['a, m;b, s\n1,5;2,5\n3,5;4,5', [2.5, 4.5], { usecols: 1 }],
    ['x y label\n1 2 New York\n3 4 Rome', [2, 4], { usecols: 1 }],
    ['a\t\tb\tc\n1\t\t2\t3\n4\t5\t\t\t6', GRID],
    ['sep=;\na;b;c\n1;2;3\n4;5;6', GRID],
    ['sep=|\r\n1|2|3\r\n4|5|6', GRID],
    [
      'city v w\nRome 3 4\nNew York 1 2',
      /line \d has . columns, but the table has/,
      { usecols: 2 },
    ],
    ['a,b\n1,2\n1,234,5', /line 3 has 3 columns, but the table has 2/, { usecols: 1 }],
    ['a,b\n1,5,2,5\n3,5,4,5', /line 1 is ambiguous.*has 2 columns where line 2 has 4/],
  ]);
});

test('# is text inside a cell, and a comment at the start of a line or after a row', () => {
  for (const delimiter of [',', ';', '\t']) {
    const convert = (text) => text.replaceAll(',', delimiter);
    checkCases(BOTH, [
      [convert('a,v\nApt #4,7\n12 #4,8'), [7, 8], { usecols: 1 }],
      [convert('v,color,w\n1,#ff0000,7\n2,# 3,8'), [7, 8], { usecols: 2 }],
      [convert('a,b,c\n# x\n1,2,3 # y, z\n  # x\n#7,8,9\n4,5,6 #y'), GRID],
      [convert('a,v\nann,1\n#12,2\nbob,3'), /'#12.2' is ambiguous.*comments: null/, { usecols: 1 }],
      [convert('a,v\nann,1\n#12,2'), [1, 2], { usecols: 1, comments: null }],
    ]);
    checkCases(
      [np.genfromtxt],
      [
        [convert('a,v\nApt #4,7'), { a: NaN, v: 7 }, NAMES],
        [convert('year,#days,v\n1,2,3'), { year: 1, days: 2, v: 3 }, NAMES],
      ],
    );
  }
});

test('a preamble and a footer are left out', () => {
  checkCases(BOTH, [
    ['Serial,123456\na,b,c\n1,2,3\n4,5,6', GRID],
    ['Serial,123456\n1,2,3\n4,5,6', GRID],
    ['Serial,123456,\nRate,10,\n,,\na,b,c\n1,2,3\n4,5,6', GRID],
    [`${'Offset,1\n'.repeat(40)}a,b,c\n1,2,3\n4,5,6`, GRID],
    ['TOA5,Station,CR1000,1234,OS 27\na,b,c\n1,2,3\n4,5,6', GRID],
    ['2024-01-05 12:00\na;b;c\n1;2;3\n4;5;6', GRID],
    ['Run 5 of the spring series\n1 2 3\n4 5 6\nEnd', GRID],
    ['1,2,3\n4,5,6\nEnd of data\n', GRID],
    ['a,b,c\r\n1,2,3\r\n4,5,6\r\n,,\r\nSource: the lab,,\r\nRows,2\r\n', GRID],
    ['Serial,123456,\nname,a,b\nann,1,2\nbob,3,4\n\nExported by Ann', [2, 4], { usecols: 2 }],
    ['Serial,123\nRate,10\n\nname,v\nann,1\nbob,2\n-----', [1, 2], { usecols: 1 }],
    ['a\tb\tc\n1\t2\t3\n4\t5\t6\nEnd of data', GRID],
    ['v\n1\n2\nEnd of data', [1, 2]],
    ['v,note\n1,x\n2,"first\nand the last line"', [1, 2], { usecols: 0 }],
  ]);
});

test('rows that may be data are never left out', () => {
  checkCases(BOTH, [
    ['1,2\n3,4\na,b,c\n1,2,3\n4,5,6\n7,8,9', /line 3 has 3 columns/],
    ['1 2\n3 4\nERR', /line 3 has 1 columns/],
    ['1,2,3\nann,1\nbob,2\ncy,3', /line 2 has 2 columns/],
    ['1,2\n3,4,5\n6,7,8', /line 2 has 3 columns/],
    ['1,2,3\n4,5,6\n7,8', /line 3 has 2 columns/],
    ['1,2,3\nSensor reset\n4,5,6', /line 2 has 1 columns/],
    ['name,v\nann,1\nbob', /line 3 has 1/, { usecols: 1 }],
    ['ann,1\nbob,2,3\ncy,4,5', /line 1 has 2/, { usecols: 2 }],
  ]);
  checkCases(
    [np.genfromtxt],
    [
      ['1,2\nERR,ERR', [2, NaN], { usecols: 1 }],
      ['a,b\nERR,ERR\n1,2', [NaN, 2], { usecols: 1 }],
      ['total count\noffline\n2', [NaN, 2]],
      ['v\n１２\n2\nabout 3 kg', [NaN, 2, NaN]],
      ['id,v\nA1,5\nA2,ERR\n7,2', [5, NaN, 2], { usecols: 1 }],
      ['1\n2\noops', [1, 2, NaN]],
      ['name,a,b\nann,1,\nbob,x,y\ncy,3,4', [1, NaN, 3], { usecols: 1 }],
      ['t,v\n2024-01-05T12:00,ERR\n2024-01-05T13:00,2', [NaN, 2], { usecols: 1 }],
      ['1\t\t3\n4\t5\t', [NaN, 5], { usecols: 1 }],
    ],
  );
});

test('what could be read in two ways is an error, and the keyword that it names resolves it', () => {
  checkCases(
    [np.genfromtxt],
    [
      ['Site,North\ntime,level\n0,1', /lines 1 and 2 are ambiguous.*skip_header/, NAMES],
      ['Site,North\ntime,level\n0,1', { time: 0, level: 1 }, { names: true, skip_header: 1 }],
      ['name,v\nann,late\nbob,2', /lines 1 and 2 are ambiguous.*skip_header/, { usecols: 1 }],
      ['level\nabout 1\n2', /lines 1 and 2 are ambiguous/],
      ['name,v\nann,late\nbob,2', [NaN, 2], { usecols: 1, skip_header: 1 }],
      ['ann,\nbob,2', /line 1 is ambiguous.*skip_header/, { usecols: 1 }],
      ['ann,\nbob,2', [NaN, 2], { usecols: 1, skip_header: 0 }],
      ['Mar 5 2021,19\nApr 6 2021,20', /ambiguous.*delimiter: ','.*delimiter: ''/, { usecols: 1 }],
      ['1,5 2,5\n3,5 4,5', /ambiguous.*decimal: ','/],
      ['1,5 2,5\n3,5 4,5', [2.5, 4.5], { decimal: ',', usecols: 1 }],
      ['v\n1 kg\n2 kg', /line 1 has 1 names/, NAMES],
      ['Measurement results\nh m\n1 2', /lines 1 and 2 are ambiguous/, NAMES],
      ['a b\n1 2 3', /line 1 has 2 names, but line 2 has 3 columns/, NAMES],
      ['a,b\n"1,234",5', { b: 5 }, { names: true, usecols: 'b' }],
    ],
  );
  checkCases(
    [np.loadtxt],
    [
      ['1\t\t3\n4\t5\t6', /line 2 is ambiguous.*delimiter: '\\t'.*skiprows/, { usecols: 1 }],
      ['1\t\t3\n4\t5\t6', [3, 5], { usecols: 1, skiprows: 0 }],
      ['New York\t5\t6\nRome\t7\t8', /line 2 is ambiguous/, { usecols: 2 }],
      ['Mar 5 2021,19\nApr 6 2021,20', /ambiguous.*delimiter: ','/, { usecols: 1 }],
      ['"Mar 5 2021"\t"19"', /line 1 is ambiguous/, { usecols: 1 }],
      ['Mar 5 2021\t19\nApr 6 2021\t20', /line 1 is ambiguous/, { usecols: 1 }],
    ],
  );
  const converters = { 0: (cell) => Number(cell.replace(/[, ]/g, '')) };
  checkCases(BOTH, [
    ['price\n1,234\n2,500', /line 2 is ambiguous.*converters/],
    ['price\n1 234\n2 500', /line 2 is ambiguous.*converters/],
    ['a,b\n"1,234",5', /line 2 is ambiguous.*converters/],
    ['a;b\n1.234,5;2,5', /line 2, column 1.*converters/],
    ['a;b\n1\u00a0234,5;2,5', /line 2, column 1.*converters/],
  ]);
  checkCases(
    [np.genfromtxt],
    [
      ['price\n1,234\n2,500', [1234, 2500], { converters }],
      ['price\n1 234\n2 500', { price: [1234, 2500] }, { converters, names: true }],
      ['a,b\n"1,234",5', [1234, 5], { converters }],
    ],
  );
});

test('whitespace that NumPy reads gives its result', () => {
  checkCases(BOTH, [
    ['1\t\t2\t3\n4\t\t5\t6', GRID],
    ['1 2\t3\n4\t5 6', GRID],
    ['1\t2\t3\t# x\n4\t5\t6\t# y', GRID],
    ['1\t2\t3#x\n4\t5\t6', GRID],
    ['2024-01-05 12:00\t5\n2024-01-05 13:00\t6', [5, 6], { usecols: 2 }],
    ['1 2 3\n4 5', [2, 5], { usecols: 1 }],
    ['\t1 2 3\n\t4 5 6', [1, 4], { usecols: 0 }],
    ['x 1\t\ny 4\t', [1, 4], { usecols: 1 }],
    ['ann\t\t1\nbob\t\t4', [1, 4], { usecols: 1 }],
    ['1 2 3\t# 7;8\n4 5 6\t# 9;0', [2, 5], { usecols: 1 }],
    ['1 nan\t3\n4\tinf 6', [3, 6], { usecols: 2 }],
    ['1 2 3\t\n4 5 6\t', GRID],
    ['\t1 2 3\n\t4 5 6', GRID],
    ['\ta b c\n\t1 2 3\n\t4 5 6', GRID],
    ['1#x\n2', [1, 2]],
  ]);
});

test('a file that is not UTF-8 text is an error that names its format', () => {
  const bigEndian = Buffer.from('\ufeff1,2\n3,4\n', 'utf16le').swap16();
  for (const read of BOTH) {
    for (const [bytes, format] of [
      [gzipSync('1,2\n'), /gzip/],
      [np.savez(null, [1]), /zip archive.*xlsx/],
      [np.save(null, [1]), /\.npy/],
      [Buffer.from('425a6839314159265359', 'hex'), /bzip2/],
      [Buffer.from('fd377a585a000004', 'hex'), /xz/],
    ]) {
      for (const encoding of [null, 'latin-1', 'utf-16'])
        assert.throws(() => read(bytes, { encoding }), format);
    }
    for (const encoding of [null, 'utf-16'])
      assert.throws(() => read(bigEndian, { encoding }), /utf-16be/);
    assert.deepEqual(read(bigEndian, { encoding: 'utf-16be', usecols: 1 }).tolist(), [2, 4]);
  }
});

test('options by column take time linear in the number of columns', () => {
  const measure = (count) => {
    const names = Array.from({ length: count }, (_, i) => `c${i}`);
    const row = names.map((_, i) => `${i},5`).join(';');
    const byName = (value) => Object.fromEntries(names.map((name) => [name, value]));
    const options = { names: true, usecols: names.toReversed(), missing_values: byName('x') };
    const start = process.cpuUsage();
    np.scope(() => {
      const columns = np.genfromtxt([names.join(';'), row, row], options);
      assert.deepEqual(columns[names.at(-1)].tolist(), [count - 0.5, count - 0.5]);
    });
    return process.cpuUsage(start).user;
  };
  const [small, large] = [2500, 40_000].map((count) => Math.min(measure(count), measure(count)));
  // 16 times the columns: quadratic time would be 256 times as long.
  assert.ok(large < 64 * small, `${small} µs for 2,500 columns, but ${large} µs for 40,000`);
});
