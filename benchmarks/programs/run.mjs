// Times whole programs in NumPy and numlane, on one thread, and checks that their results are equal.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { measureProgram, PHASES } from './measure.mjs';
import { getExpectedPath, listPrograms, runNumPy, SETS } from './programs.mjs';
import { formatHeader, formatRow, formatSummary } from './report.mjs';

const USAGE = `node benchmarks/programs/run.mjs [name pattern] [options]
  --set <set>       tuning, held-out or all (the default)
  --browser         Run numlane in Chromium.
  --dist <path>     The build to time, in place of dist/.
  --baseline <path> Also time the build in this dist directory.
  --scope           Also time each program with np.scope around the run and each outer iteration.
  --only-numlane    Reuse NumPy's times and results from build/programs/, where they are current.
  --rounds <count>  Processes for each side of each program (2).
  --child <name>    Run one program in this process, as for node --cpu-prof, and print its times.
  --seconds <time>  With --child, the duration of the warm runs.
  --expected <path> With --child, the .npz file of NumPy's results to check against.`;

const ROOT = resolve(import.meta.dirname, '../..');
const CACHE_DIRECTORY = join(ROOT, 'build/programs');
const OPTIONS = {
  set: { type: 'string', default: 'all' },
  browser: { type: 'boolean' },
  dist: { type: 'string', default: join(ROOT, 'dist') },
  baseline: { type: 'string' },
  scope: { type: 'boolean' },
  'only-numlane': { type: 'boolean' },
  rounds: { type: 'string', default: '2' },
  child: { type: 'string' },
  seconds: { type: 'string' },
  expected: { type: 'string' },
  help: { type: 'boolean' },
};

function parsePositive(name, text) {
  if (!(Number(text) > 0)) throw new Error(`--${name} must be a positive number, but is ${text}`);
  return Number(text);
}

function computeMedian(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const summarizeRounds = (rounds) => ({
  firstMs: computeMedian(rounds.flatMap(([first]) => first)),
  warmMs: computeMedian(rounds.flatMap(([, , warm]) => warm)),
});

const buildJob = (program, libraryPath, usesScope, expectedPath) => ({
  libraryUrl: pathToFileURL(libraryPath).href,
  programUrl: program.moduleUrl,
  expectedUrl: expectedPath && pathToFileURL(expectedPath).href,
  usesScope,
  phases: PHASES,
});

async function runChild({ child, dist, scope, seconds, expected }) {
  const program = listPrograms().find(({ name }) => name === child);
  if (!program) throw new Error(`--child must name a program, but is ${child}`);
  const job = buildJob(program, join(dist, 'node.mjs'), scope, expected);
  if (seconds)
    job.phases = PHASES.with(-1, { minCount: 1, minMs: 1000 * parsePositive('seconds', seconds) });
  console.log(JSON.stringify(await measureProgram(job, (url) => readFileSync(new URL(url)))));
}

async function measureNumlane(program, { dist, usesScope }, isBrowser) {
  const expectedPath = getExpectedPath(CACHE_DIRECTORY, program);
  if (isBrowser) {
    const { measureInBrowser } = await import('./browser.mjs');
    return measureInBrowser(buildJob(program, join(dist, 'numlane.js'), usesScope, expectedPath));
  }
  const flags = ['--child', program.name, '--dist', dist, '--expected', expectedPath];
  if (usesScope) flags.push('--scope');
  return JSON.parse(execFileSync(process.execPath, [import.meta.filename, ...flags]));
}

function listSides({ dist, baseline, scope }) {
  return [
    { name: 'numlane', dist, usesScope: false },
    { name: 'baseline', dist: baseline, usesScope: false },
    { name: 'scope', dist, usesScope: true },
    { name: 'baselineScope', dist: baseline, usesScope: true },
  ].filter((side) => side.dist && (scope || !side.usesScope));
}

async function measureSides(program, options) {
  const cachePath = join(CACHE_DIRECTORY, `${program.name}.json`);
  const sourceHash = hash('sha256', readFileSync(program.pythonPath));
  const cache =
    options['only-numlane'] && existsSync(cachePath) ? JSON.parse(readFileSync(cachePath)) : {};
  const isCached = cache.sourceHash === sourceHash;
  const rounds = { numpy: isCached ? cache.rounds : [] };
  // The sides alternate, so that drift in the machine's speed affects all of them.
  for (let round = 0; round < parsePositive('rounds', options.rounds); round++) {
    if (!isCached) rounds.numpy.push(...runNumPy([program], CACHE_DIRECTORY, PHASES));
    for (const side of listSides(options)) {
      rounds[side.name] ??= [];
      rounds[side.name].push(await measureNumlane(program, side, options.browser));
    }
  }
  writeFileSync(cachePath, JSON.stringify({ sourceHash, rounds: rounds.numpy }));
  return Object.fromEntries(
    Object.entries(rounds).map(([side, times]) => [side, summarizeRounds(times)]),
  );
}

/** Runs the benchmark with command-line arguments `args`, prints the report and returns its rows. */
export async function main(args = process.argv.slice(2)) {
  const {
    values: options,
    positionals: [pattern = ''],
  } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (options.help) return console.log(USAGE);
  if (options.child) return runChild(options);
  if (![...SETS, 'all'].includes(options.set))
    throw new Error(`--set must be ${SETS.join(', ')} or all, but is ${options.set}`);
  const programs = listPrograms().filter(
    ({ name, set }) => [set, 'all'].includes(options.set) && new RegExp(pattern).test(name),
  );
  if (programs.length === 0)
    throw new Error(`no program in set ${options.set} matches pattern ${pattern}`);

  const rows = [];
  for (const program of programs) {
    const row = {
      name: program.name,
      set: program.set,
      times: await measureSides(program, options),
    };
    if (rows.length === 0) console.log(formatHeader(row));
    console.log(formatRow(row));
    rows.push(row);
  }
  console.log(`\n${formatSummary(rows)}`);
  return rows;
}

if (import.meta.main) await main();
