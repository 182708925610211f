// The k-d tree against SciPy's and the JS indexes. docs/spatial.md gives the method.
import { printRow, printSummary } from '../report.mjs';
import { generateInputs } from './points.mjs';

const SIZES = [10_000, 1_000_000];
const JS_PEERS = { 2: ['flatbush', 'kdbush'], 3: ['static-kdtree'], 8: [], 16: [] };

const inMode = (mode) => (row) => row.mode === mode;
const TARGETS = [
  ...[
    ['flatbush', 4],
    ['static-kdtree', 4],
    ['SciPy', 2],
  ].flatMap(([peer, ratio]) => [
    { title: 'batches, geometric mean', peer, mean: ratio, where: inMode('batch') },
    { title: 'the worst batch', peer, minRatio: ratio, where: inMode('batch') },
    { title: 'the worst single query', peer, minRatio: 1, where: inMode('one') },
  ]),
  { title: 'the worst build', peer: 'kdbush', minRatio: 1, where: inMode('build') },
  { title: 'the worst build', peer: 'SciPy', minRatio: 1, where: inMode('build') },
];

function measureRows(job, { spawn, buildRow }) {
  const measureInJs = (library) =>
    spawn(process.execPath, 'spatial/measure.mjs', { ...job, library });
  const encodePoints = () =>
    Buffer.concat(Object.values(generateInputs(job)).map((items) => new Uint8Array(items.buffer)));
  const times = {
    ...Object.fromEntries(['numlane', ...JS_PEERS[job.m]].map((name) => [name, measureInJs(name)])),
    SciPy: spawn(process.env.NUMLANE_PYTHON, 'spatial/native.py', job, '', encodePoints),
  };
  return Object.keys(times.numlane).map((task) => {
    const [mode, detail = ''] = task.split(',');
    const taskResults = Object.entries(times).map(([name, all]) => [
      name,
      all[task] && [all[task]],
    ]);
    const name = `${job.distribution} ${job.m}-d${detail}`;
    return buildRow({ name, mode, size: job.n }, Object.fromEntries(taskResults), 0);
  });
}

/** Runs the sets of points whose name, such as 'kdtree: uniform 2-d', matches. */
export function benchTrees(pattern, runner, sizes = SIZES) {
  const jobs = Object.keys(JS_PEERS)
    .flatMap((m) =>
      ['uniform', 'clustered'].map((distribution) => ({ distribution, m: Number(m) })),
    )
    .filter(({ distribution, m }) => pattern.test(`kdtree: ${distribution} ${m}-d`))
    .flatMap((job) => sizes.map((n) => ({ ...job, n })));
  if (jobs.length === 0) return;
  console.log(
    '\nkdtree: microseconds per build or query, and how many times faster than each peer',
  );
  printSummary(
    jobs.flatMap((job) => measureRows(job, runner).map(printRow)),
    TARGETS,
  );
}
