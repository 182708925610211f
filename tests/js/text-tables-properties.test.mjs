// Random tables in random dialects must give their values back, or an error.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import * as np from 'numlane';

const TABLE_COUNT = 4000 * Number(process.env.NUMLANE_ROUNDS ?? 1);
const MARKERS = ['NA', 'na', 'N/A', 'NaN', 'null', 'NULL', 'None', '-', '?'];
const NAMES = ['time', 'level', 'x', 'y', 'speed', 'total count', 'Max T', 'run #', 'depth'];
const UNITS = ['s', 'm', 'kg', '°C', 'm/s', '%', '(ms)', 'hPa'];
const LABELS = {
  word: ['ann', 'bob', 'Rome', 'x17'],
  phrase: ['New York', 'Apt #4', 'Room 5', 'Smith, Ann', 'a;b', 'say "hi"', 'two\nlines'],
  date: ['2024-01-05', '2024-02-06'],
  timestamp: ['2024-01-05 12:00:00', '2024-01-05 13:30:00'],
  spelledDate: ['Mar 5 2021', 'Apr 16 2021'],
};
const PREAMBLES = [
  [['Spring run']],
  [['Report 2024'], []],
  [['Logger export'], ['Serial', '123456'], ['Rate', '10'], []],
];
const FOOTERS = [[['End of data']], [[], ['Source: the lab']]];

const rng = np.random.default_rng(11 + Number(process.env.NUMLANE_SEED ?? 0));
const drawInteger = (limit) => Math.floor(rng.random() * limit);
const drawBoolean = (probability) => rng.random() < probability;
const drawItem = (items) => items[drawInteger(items.length)];

function drawDialect() {
  const delimiter = drawItem([',', ',', ';', '\t', ' ']);
  return {
    delimiter,
    decimal: delimiter !== ' ' && drawBoolean(delimiter === ';' ? 0.6 : 0.15) ? ',' : '.',
    newline: drawItem(['\n', '\r\n']),
    quotesAll: drawBoolean(0.15),
    padsRows: delimiter !== ' ' && drawBoolean(0.5),
    byteOrderMark: drawBoolean(0.2) ? '\ufeff' : '',
  };
}

function formatRow(cells, { delimiter, quotesAll }) {
  const needsQuotes = (cell) => quotesAll || cell.includes(delimiter) || /["\n]/.test(cell);
  return cells
    .map((cell) => (needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell))
    .join(delimiter);
}

/** The text of a random table, the keywords to read it with, and its used columns. */
function drawTable() {
  const dialect = drawDialect();
  const { delimiter, decimal } = dialect;
  const width = 1 + drawInteger(5);
  const hasHeader = drawBoolean(0.65);
  // Without a header, loadtxt gives NumPy's result, which splits at the spaces inside quotes.
  const kinds =
    delimiter === ' ' && !hasHeader ? [LABELS.word, LABELS.date] : Object.values(LABELS);
  const labels = Array.from({ length: width }, () => (drawBoolean(0.2) ? drawItem(kinds) : null));
  labels[drawInteger(width)] = null;
  const usecols = labels.flatMap((choices, column) => (choices ? [] : [column]));
  const missingRate = drawItem([0, 0, 0.1, 0.5]);
  const scale = drawItem([1, 10, 100]);

  const drawCell = (choices) => {
    if (choices) return drawItem(choices);
    if (!drawBoolean(missingRate))
      return String((drawInteger(4000) - 1000) / scale).replace('.', decimal);
    return delimiter !== ' ' && drawBoolean(0.5) ? '' : drawItem(MARKERS);
  };
  const rows = [];
  for (const count = drawItem([2, 3, 8, 130]); rows.length < count; ) {
    const row = labels.map(drawCell);
    if (row.some(Boolean)) rows.push(row);
  }
  // Without a header, nothing shows a column that is empty throughout, or a table with no number.
  if (!hasHeader) rows.at(-1).splice(0, width, ...labels.map((choices) => choices?.[0] ?? '7'));

  const first = drawInteger(NAMES.length);
  const names =
    width === 1
      ? [drawItem(['level', 'total count'])]
      : labels.map((_, column) => NAMES[(first + column) % NAMES.length]);
  const units = labels.map(() => drawItem(UNITS));
  const pad = (row) =>
    dialect.padsRows
      ? [...row, ...Array(width).fill('')].slice(0, Math.max(width, row.length))
      : row;
  const hasNotes =
    hasHeader && rows.some((row) => usecols.some((column) => /\d/.test(row[column])));
  const lines = [
    ...(hasNotes && drawBoolean(0.35) ? drawItem(PREAMBLES).map(pad) : []),
    ...(hasHeader ? [names] : []),
    ...(hasHeader && drawBoolean(0.25) ? [units] : []),
    ...rows,
  ].map((row) => (row.some(Boolean) ? formatRow(row, dialect) : row.join(delimiter)));
  if (hasNotes && delimiter !== ' ' && drawBoolean(0.2))
    lines.push(...drawItem(FOOTERS).map((row) => row.join(delimiter)));

  const parseCell = (cell) => (/\d/.test(cell) ? Number(cell.replace(',', '.')) : NaN);
  return {
    text: dialect.byteOrderMark + lines.join(dialect.newline) + drawItem(['', dialect.newline]),
    options: usecols.length < width ? { usecols } : {},
    names: hasHeader && usecols.map((i) => names[i].replaceAll(' ', '_').replace('#', '')),
    columns: usecols.map((column) => rows.map((row) => parseCell(row[column]))),
  };
}

test('a random table gives its values or an error, and most tables give their values', (t) => {
  const counts = new Map();
  const misreads = [];
  for (let i = 0; i < TABLE_COUNT; i++) {
    const { text, options, names, columns } = drawTable();
    const bytes = new TextEncoder().encode(text);
    const checkReader = (reader, expected, read, mayCount = true) => {
      const count = counts.getOrInsert(reader, { tried: 0, read: 0 });
      if (mayCount) count.tried++;
      try {
        const actual = np.scope(read);
        if (!isDeepStrictEqual(actual, expected)) misreads.push({ reader, text, options });
        if (mayCount) count.read++;
      } catch (error) {
        if (!(error instanceof np.ValueError)) throw error;
      }
    };
    const asColumns = { ...options, ndmin: 2, unpack: true };
    const isComplete = !columns.flat().some(Number.isNaN);
    checkReader('loadtxt', columns, () => np.loadtxt(bytes, asColumns).tolist(), isComplete);
    checkReader('genfromtxt', columns, () => np.genfromtxt(bytes, asColumns).tolist());
    if (!names) continue;
    checkReader(
      'genfromtxt with names',
      names.map((name, index) => [name, columns[index]]),
      () =>
        Object.entries(np.genfromtxt(bytes, { ...options, names: true })).map(([name, column]) => [
          name,
          column.tolist(),
        ]),
    );
  }
  misreads.sort((a, b) => a.text.length - b.text.length);
  assert.deepEqual(misreads.slice(0, 5), []);
  for (const [reader, { tried, read }] of counts) {
    t.diagnostic(`${reader} read ${read} of ${tried} tables`);
    assert.ok(read > 0.95 * tried, `${reader} read only ${read} of ${tried} tables`);
  }
});
