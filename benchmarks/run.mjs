// npm run bench -- [pattern] [--modes freed,unfreed,typed,list] [--sizes 100,10000] [--every 5] [--browser]
// docs/speed.md gives the method, and docs/contributing.md the format of a case.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { closeBrowser, measureInBrowser } from './browser.mjs';
import { haveSameShapes, haveSameValues } from './fingerprint.mjs';
import { benchLargeFiles } from './large-files.mjs';
import { benchPackage } from './package.mjs';
import { benchPeak } from './peak.mjs';
import { printRow, printSummary } from './report.mjs';
import { benchTrees } from './spatial/trees.mjs';

const SIZES = [100, 10_000, 1_000_000];
/** A JS peer that takes longer is left out of the case. */
const PEER_TIMEOUT_MS = 20_000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    modes: { type: 'string' },
    sizes: { type: 'string' },
    repeats: { type: 'string', default: '1' },
    every: { type: 'string', default: '1' },
    browser: { type: 'boolean' },
    'reuse-peers': { type: 'boolean' },
  },
});
const pattern = new RegExp(positionals[0] ?? '');
const selectedSizes = options.sizes?.split(',').map((size) => Number(size) || size);
const resolvePath = (name) => fileURLToPath(new URL(name, import.meta.url));

// While tuning, the peers' times can be kept from the run before.
const peerTimesPath = resolvePath('../build/peer-times.jsonl');
const cachedPeerTimes = existsSync(peerTimesPath)
  ? Object.fromEntries(
      readFileSync(peerTimesPath, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    )
  : {};

function spawn(command, script, job, source, makeInput) {
  const key = JSON.stringify([job, source]);
  const isPeer = job.library !== 'numlane';
  if (isPeer && options['reuse-peers'] && cachedPeerTimes[key]) return cachedPeerTimes[key];
  const env = { PATH: process.env.PATH, OPENBLAS_NUM_THREADS: '1', PYTHONWARNINGS: 'ignore' };
  const { status, error, stdout, stderr } = spawnSync(
    command,
    [resolvePath(script), JSON.stringify(job)],
    {
      env,
      input: makeInput?.(),
      timeout: isPeer && job.sizes ? PEER_TIMEOUT_MS : undefined,
    },
  );
  if (status !== 0 && error?.code !== 'ETIMEDOUT')
    throw new Error(`${JSON.stringify(job)} failed: ${stderr}`);
  const results = status === 0 ? JSON.parse(stdout) : job.sizes?.map(() => null);
  if (isPeer) appendFileSync(peerTimesPath, `${JSON.stringify([key, results])}\n`);
  return results;
}

/** By library, a result for each size. */
async function timeLibraries(family, name, benchCase, mode, sizes) {
  const source = Object.values(benchCase).join().replace(/\s/g, '');
  const measureInJs = async (library, jobMode = mode) => {
    const results = [];
    // What one size leaves unfreed must not slow the next.
    for (const group of jobMode === 'unfreed' ? sizes.map((n) => [n]) : [sizes]) {
      const job = { family, name, library, mode: jobMode, sizes: group };
      results.push(
        ...(options.browser
          ? await measureInBrowser(job)
          : spawn(process.execPath, 'measure.mjs', job, source)),
      );
    }
    return results;
  };
  const {
    numpy: expression,
    numpyStatement: statement,
    numpySetUp: setUp = '',
    inputs,
  } = benchCase;
  const times = { numlane: await measureInJs('numlane') };
  if (benchCase.peer !== null) times['numpy-ts'] = await measureInJs('numpy-ts');
  if (benchCase.loop && mode !== 'list') times.loop = await measureInJs('loop', 'freed');
  if (mode === 'freed' || benchCase.modes?.[0] === mode) {
    times.NumPy = spawn(process.env.NUMLANE_PYTHON, 'native.py', {
      expression,
      statement,
      setUp,
      inputs: sizes.map((n) => inputs(n)),
    });
    for (const library of [...Object.keys(benchCase.others ?? {}), ...(benchCase.variants ?? [])])
      times[library] = await measureInJs(library);
  }
  return times;
}

/** With repeats, the libraries alternate, and each keeps its best time. */
async function measure(family, name, benchCase, mode) {
  // A case with a single size ignores --sizes.
  const sizes = (benchCase.sizes?.length !== 1 && selectedSizes) || (benchCase.sizes ?? SIZES);
  const best = await timeLibraries(family, name, benchCase, mode, sizes);
  for (let repeat = 1; repeat < options.repeats; repeat++) {
    for (const [library, results] of Object.entries(
      await timeLibraries(family, name, benchCase, mode, sizes),
    ))
      best[library] = best[library].map((previous, i) =>
        results[i]?.seconds < previous?.seconds ? results[i] : previous,
      );
  }
  return sizes.map((size, i) => buildRow({ name, mode, size }, best, i, benchCase.checksValues));
}

/** `checksValues` is false where only the count of numbers is unique, and null where not even that. */
function buildRow(label, { numlane, ...peers }, i, checksValues = true) {
  const actual = numlane[i].fingerprint;
  const row = { ...label, seconds: numlane[i].seconds, ratios: {}, differs: [] };
  for (const [peer, results] of Object.entries(peers)) {
    if (!results?.[i]) continue;
    const { seconds, fingerprint } = results[i];
    row.ratios[peer] = seconds / row.seconds;
    if (
      (checksValues !== null && !haveSameShapes(fingerprint, actual)) ||
      (checksValues && !haveSameValues(fingerprint, actual))
    )
      row.differs.push(peer);
  }
  if (row.differs.includes('NumPy') || row.differs.includes('SciPy')) process.exitCode = 1;
  return row;
}

for (const file of readdirSync(resolvePath('cases')).sort()) {
  const family = file.replace('.mjs', '');
  const {
    default: cases,
    targets,
    modes = ['freed'],
    defaultModes,
  } = await import(`./cases/${file}`);
  const selectedCases = Object.entries(cases)
    .filter(([name]) => pattern.test(`${family}: ${name}`))
    .filter((_, i) => i % options.every === 0);
  if (selectedCases.length === 0) continue;
  console.log(
    `\n${family}: microseconds per call, and how many times faster that is than each peer`,
  );
  const rows = [];
  for (const [name, benchCase] of selectedCases) {
    const caseModes = benchCase.modes ?? modes;
    const requestedModes = options.modes
      ?.split(',')
      .filter((mode) => caseModes.includes(mode) || mode === 'unfreed');
    for (const mode of requestedModes ?? defaultModes ?? caseModes)
      rows.push(...(await measure(family, name, benchCase, mode)).map(printRow));
  }
  printSummary(rows, targets);
}
benchTrees(pattern, { spawn, buildRow }, selectedSizes);
await closeBrowser();
benchLargeFiles(pattern);
await benchPeak(pattern);
benchPackage(pattern);
