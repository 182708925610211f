// Times one program and checks its results, in Node or in a browser.
//
// A program exports `setUp(np)`, which returns its inputs, and `run(np, inputs, step)`, which leaves
// them unchanged and returns a list of numbers and typed arrays. `step(body)` calls `body`, an
// iteration of the outer loop, and returns its result: the arrays that later iterations use.

/** Allowed error of a float, relative to the largest magnitude in its result. A program may export its own `TOLERANCE`. */
const DEFAULT_TOLERANCE = 1e-12;

/** The first run, the warm-up and the warm runs of one process. */
export const PHASES = [
  { minCount: 1, minMs: 0 },
  { minCount: 1, minMs: 120 },
  { minCount: 3, minMs: 300 },
];

export const runWithScopes = (np, program, inputs) =>
  np.scope(() => program.run(np, inputs, np.scope));

function checkResult(label, actual, expectedArray, tolerance) {
  const isScalar = expectedArray.ndim === 0;
  const expected = isScalar ? [expectedArray.item()] : expectedArray.toTypedArray();
  const values = isScalar ? [actual] : actual;
  const describeType = (list) => `${list.constructor.name}(${list.length})`;
  if (describeType(values) !== describeType(expected))
    throw new Error(`${label} is ${describeType(values)}, expected ${describeType(expected)}`);
  const isFloat = /float|complex/.test(expectedArray.dtype);
  const maxError = isFloat
    ? tolerance * expected.reduce((max, value) => Math.max(max, Math.abs(value)), 0)
    : 0;
  const index = expected.findIndex(
    (value, i) => values[i] !== value && !(isFloat && Math.abs(values[i] - value) <= maxError),
  );
  if (index >= 0)
    throw new Error(
      `${label}[${index}] is ${values[index]}, expected ${expected[index]} within ${maxError}`,
    );
}

/** Throws unless `results` equal the arrays in `expectedBytes`, the .npz file that native.py saved. */
export function checkResults(np, program, results, expectedBytes) {
  const expected = Object.values(np.load(expectedBytes));
  if (results.length !== expected.length)
    throw new Error(`run returned ${results.length} results, expected ${expected.length}`);
  for (const [index, array] of expected.entries())
    checkResult(`results[${index}]`, results[index], array, program.TOLERANCE ?? DEFAULT_TOLERANCE);
}

/** Returns the milliseconds of each run, by phase. Runs are consecutive, so they include garbage collection. */
export async function measureProgram(
  { libraryUrl, programUrl, expectedUrl, usesScope, phases },
  readBytes,
) {
  const np = await import(libraryUrl);
  // A build without threads lacks this function.
  np.set_num_threads?.(1);
  const program = await import(programUrl);
  const inputs = program.setUp(np);
  let results;
  const timesByPhase = phases.map(({ minCount, minMs }) => {
    const times = [];
    for (let totalMs = 0; times.length < minCount || totalMs < minMs; totalMs += times.at(-1)) {
      const start = performance.now();
      results = usesScope ? runWithScopes(np, program, inputs) : program.run(np, inputs);
      times.push(performance.now() - start);
    }
    return times;
  });
  if (expectedUrl) checkResults(np, program, results, await readBytes(expectedUrl));
  return timesByPhase;
}
