// Formats the table of times, and the summary against the targets. A ratio above 1 favors numlane.
import { SETS } from './programs.mjs';

const TARGETS = { meanRatio: 1.5, minRatio: 0.5, maxFirstRunExcessMs: 50, minBaselineRatio: 1 };
const NAME_WIDTH = 30;

const formatMs = (ms) => ms.toFixed(1);
const formatRatio = (ratio) => `${ratio.toFixed(2)}x`;
const formatTarget = (target, isMet) => `(target ${target}: ${isMet ? 'met' : 'MISSED'})`;
const getRatio = ({ times }, reference, side) => times[reference].warmMs / times[side].warmMs;
const computeGeometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const findMinimum = (rows, getValue) =>
  rows.reduce((min, row) => (getValue(row) < getValue(min) ? row : min));

/** Each is a heading, the reference side and the measured side. */
const COMPARISONS = [
  ['ratio', 'numpy', 'numlane'],
  ['vs baseline', 'baseline', 'numlane'],
  ['scope ratio', 'numpy', 'scope'],
  ['scope vs baseline', 'baselineScope', 'scope'],
];

const listComparisons = ({ times }) =>
  COMPARISONS.filter(([, reference, side]) => times[reference] && times[side]);

const listCells = (row) => [
  ['NumPy first', formatMs(row.times.numpy.firstMs)],
  ['NumPy ms', formatMs(row.times.numpy.warmMs)],
  ['first ms', formatMs(row.times.numlane.firstMs)],
  ['warm ms', formatMs(row.times.numlane.warmMs)],
  ...(row.times.scope ? [['scope ms', formatMs(row.times.scope.warmMs)]] : []),
  ...listComparisons(row).map(([heading, ...sides]) => [
    heading,
    formatRatio(getRatio(row, ...sides)),
  ]),
];

const formatLine = (label, cells) =>
  label.padEnd(NAME_WIDTH) +
  cells.map(([heading, text = heading]) => text.padStart(heading.length + 3)).join('');

export const formatHeader = (row) =>
  formatLine(
    'program',
    listCells(row).map(([heading]) => [heading]),
  );

export const formatRow = (row) => formatLine(`${row.set}/${row.name}`, listCells(row));

function formatMeans(label, rows) {
  const means = listComparisons(rows[0]).map(([heading, ...sides]) => [
    heading,
    computeGeometricMean(rows.map((row) => getRatio(row, ...sides))),
  ]);
  const target = formatTarget(formatRatio(TARGETS.meanRatio), means[0][1] >= TARGETS.meanRatio);
  const [first, ...others] = means.map(([heading, mean]) => `${heading} ${formatRatio(mean)}`);
  return `Geometric mean, ${label} (${rows.length}): ${[`${first} ${target}`, ...others].join(', ')}`;
}

function formatWorst(rows, [heading, reference, side]) {
  const worst = findMinimum(rows, (row) => getRatio(row, reference, side));
  const minRatio = reference === 'numpy' ? TARGETS.minRatio : TARGETS.minBaselineRatio;
  const missCount = rows.filter((row) => getRatio(row, reference, side) < minRatio).length;
  return `Worst ${heading}: ${formatRatio(getRatio(worst, reference, side))} in ${worst.name}; ${missCount} under ${formatRatio(minRatio)} ${formatTarget('none', missCount === 0)}`;
}

export function formatSummary(rows) {
  const groups = [
    ...SETS.map((set) => [set, rows.filter((row) => row.set === set)]),
    ['all', rows],
  ];
  const getExcessMs = ({ times }) => times.numlane.firstMs - times.numlane.warmMs;
  const slowest = findMinimum(rows, (row) => -getExcessMs(row));
  const target = formatTarget(
    `${TARGETS.maxFirstRunExcessMs} ms`,
    getExcessMs(slowest) <= TARGETS.maxFirstRunExcessMs,
  );
  return [
    ...groups
      .filter(([, members]) => members.length > 0)
      .map(([label, members]) => formatMeans(label, members)),
    ...listComparisons(rows[0]).map((comparison) => formatWorst(rows, comparison)),
    `Largest first-run excess: ${formatMs(getExcessMs(slowest))} ms in ${slowest.name} ${target}`,
  ].join('\n');
}
