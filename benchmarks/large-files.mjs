// Reading 100 MB from disk: loadtxt against NumPy's, and load against reading the bytes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as np from 'numlane';

const runBestOfThree = (command, args) =>
  [1, 2, 3].map(() => JSON.parse(execFileSync(command, args))).sort((a, b) => a[0] - b[0])[0];

/** The seconds that a new process takes, and the bytes by which its peak RSS grows. */
const measureInNode = (call) =>
  runBestOfThree(process.execPath, [
    '--input-type=commonjs',
    '-e',
    `const np = require('numlane');
    const [rss, start] = [process.memoryUsage.rss(), performance.now()];
    ${call};
    console.log(JSON.stringify([(performance.now() - start) / 1000, process.resourceUsage().maxRSS * 1024 - rss]));`,
  ]);

export function benchLargeFiles(pattern) {
  if (!pattern.test('disk: 100 MB files')) return;
  const directory = mkdtempSync(join(tmpdir(), 'numlane-'));
  const [csv, npy] = ['table.csv', 'table.npy'].map((name) => join(directory, name));
  const table = np.random.default_rng(1).uniform(0, 1000, [920_000, 10]);
  np.savetxt(csv, table, '%.6f', ',');
  np.save(npy, table);

  const loadtxt = `np.loadtxt(${JSON.stringify(csv)}`;
  const [seconds, growth] = measureInNode(`${loadtxt}, { delimiter: ',' })`);
  const [numpySeconds] = runBestOfThree(process.env.NUMLANE_PYTHON, [
    '-c',
    `import numpy as np, timeit; print([timeit.timeit(lambda: ${loadtxt}, delimiter=','), number=1)])`,
  ]);
  const memoryRatio = (growth - table.nbytes) / statSync(csv).size;
  const [[loadSeconds], [readSeconds]] = ['np.load', 'fs.readFileSync'].map((read) =>
    measureInNode(`${read}(${JSON.stringify(npy)})`),
  );
  rmSync(directory, { recursive: true });

  const formatStatus = (isMet) => `target ${isMet ? 'met' : 'MISSED'}:`;
  console.log(
    `\n${formatStatus(numpySeconds / seconds >= 2)} loadtxt, 2x NumPy; measured ${(numpySeconds / seconds).toFixed(2)}x, in ${seconds.toFixed(2)} s`,
  );
  console.log(
    `${formatStatus(memoryRatio < 3)} its peak memory, the result and under 3x the file; measured ${memoryRatio.toFixed(2)}x`,
  );
  console.log(`load takes ${(loadSeconds / readSeconds).toFixed(2)}x as long as reading the file`);
}
