// Decompositions of generated hard matrices. linalg/check_decompositions.py measures the errors.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as np from 'numlane';

const SEED = process.env.NUMLANE_SEED ?? '0';
const ROUNDS = Number(process.env.NUMLANE_ROUNDS ?? 1);
const CASE_COUNT = Math.ceil(2000 * ROUNDS);
const CHECKED_FUNCTION_COUNT = 12;

function decodeArgument(value) {
  if (value.data === undefined) return value;
  return np.frombuffer(Uint8Array.fromBase64(value.data), value.dtype).reshape(value.shape);
}

function encodeResult(result) {
  if (Array.isArray(result)) return result.map(encodeResult);
  const array = np.asarray(result);
  return { dtype: array.dtype, shape: array.shape, data: array.tobytes().toBase64() };
}

function answerCall({ name, args }) {
  try {
    return np.scope(() => ({ result: encodeResult(np.linalg[name](...args.map(decodeArgument))) }));
  } catch (error) {
    if (!(error instanceof np.linalg.LinAlgError)) throw error;
    return { error: error.message };
  }
}

test('errors on hard matrices are within a small multiple of n * eps', {
  timeout: 600_000 * Math.ceil(ROUNDS),
}, async (t) => {
  const script = fileURLToPath(new URL('linalg/check_decompositions.py', import.meta.url));
  const checker = spawn(process.env.NUMLANE_PYTHON, ['-B', script, SEED, String(CASE_COUNT)], {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, OPENBLAS_NUM_THREADS: '1' },
  });
  t.after(() => checker.kill());
  let report;
  for await (const line of createInterface({ input: checker.stdout })) {
    const message = JSON.parse(line);
    if (message.failures) report = message;
    else checker.stdin.write(`${JSON.stringify(answerCall(message))}\n`);
  }
  assert.ok(report, 'check_decompositions.py exited without a report');
  for (const [name, count] of Object.entries(report.passed))
    t.diagnostic(`${name}: ${count} cases within ${report.largest[name].toFixed(2)} (n + 2) eps`);
  assert.equal(report.failures.join('\n'), '');
  // A case on which NumPy fails too is skipped, so check that most were not.
  const wellCovered = Object.values(report.passed).filter((count) => count > CASE_COUNT / 8);
  assert.equal(wellCovered.length, CHECKED_FUNCTION_COUNT);
});
