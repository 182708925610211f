import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import * as np from 'numlane';
import { checkResults } from '../../benchmarks/programs/measure.mjs';
import { getExpectedPath, listPrograms, runNumPy } from '../../benchmarks/programs/programs.mjs';

const programs = listPrograms();
const outputDirectory = mkdtempSync(join(tmpdir(), 'numlane-programs-'));
before(() => runNumPy(programs, outputDirectory));
after(() => rmSync(outputDirectory, { recursive: true }));

for (const program of programs) {
  test(`the port of ${program.set}/${program.name} gives NumPy's results`, async () => {
    const port = await import(program.moduleUrl);
    const expectedBytes = readFileSync(getExpectedPath(outputDirectory, program));
    checkResults(np, port, port.run(np, port.setUp(np)), expectedBytes);
  });
}

test('checkResults rejects a wrong value, dtype, length or result count', () => {
  const expectedBytes = np.savez(null, { floats: np.array([1, 2]), integers: np.arange(2) });
  const [floats, integers] = [Float64Array.of(1, 2), BigInt64Array.of(0n, 1n)];
  const checkAgainstFile = (...results) => checkResults(np, {}, results, expectedBytes);
  checkAgainstFile(floats, integers);
  assert.throws(() => checkAgainstFile(floats.with(1, 2 + 1e-10), integers), /results\[0\]\[1\]/);
  assert.throws(() => checkAgainstFile(floats.with(0, NaN), integers), /is NaN/);
  assert.throws(() => checkAgainstFile(floats, integers.toReversed()), /results\[1\]\[0\]/);
  assert.throws(() => checkAgainstFile(Float32Array.from(floats), integers), /Float32Array/);
  assert.throws(() => checkAgainstFile(floats.slice(1), integers), /Float64Array\(1\)/);
  assert.throws(() => checkAgainstFile(floats), /returned 1 results/);
});
