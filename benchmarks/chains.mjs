// Times chains of elementwise calls beside jax-js's jit on its wasm backend. jax-js has to free each
// result, so numlane is timed both ways: with nothing freed, and with the result disposed.
// node benchmarks/chains.mjs [name pattern] [--sizes 100000,2000000] [--baseline <dist directory>]
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import * as jax from '@jax-js/jax';
import { timeCalls } from './timing.mjs';

const FLOATS = ['float32', 'float64'];

/** `use` marks each use of an input: a call of jax-js consumes its arguments. */
const CHAINS = {
  where: {
    dtypes: FLOATS,
    run: (np, use, a, b, c) =>
      np.where(
        np.greater(use(a), use(b)),
        np.add(np.multiply(use(a), 2), use(c)),
        np.multiply(np.subtract(use(b), use(c)), 0.5),
      ),
  },
  polynomial: {
    dtypes: FLOATS,
    run: (np, use, a) =>
      [3, -2, 0.5].reduce(
        (y, term) => np.add(np.multiply(y, use(a)), term),
        np.multiply(use(a), 4),
      ),
  },
  norm: {
    dtypes: FLOATS,
    run: (np, use, a, b, c) =>
      np.sqrt(np.add(np.add(np.square(use(a)), np.square(use(b))), np.square(use(c)))),
  },
  relu: {
    dtypes: FLOATS,
    run: (np, use, a, b, c) =>
      np.minimum(np.maximum(np.add(np.multiply(np.subtract(use(a), 0.5), use(b)), use(c)), 0), 1),
  },
  gaussian: {
    dtypes: FLOATS,
    run: (np, use, a, b, c) =>
      np.multiply(np.exp(np.multiply(np.square(np.subtract(use(a), use(b))), -0.5)), use(c)),
  },
  integers: {
    dtypes: ['int32'],
    run: (np, use, a, b, c) =>
      np.maximum(
        np.subtract(np.multiply(np.add(use(a), use(b)), use(c)), np.multiply(use(a), use(b))),
        use(c),
      ),
  },
};

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { sizes: { type: 'string', default: '100000,2000000' }, baseline: { type: 'string' } },
});
const importBuild = (directory) => import(pathToFileURL(resolve(directory, 'node.mjs')));
const numlane = await importBuild(resolve(import.meta.dirname, '../dist'));
const baseline = options.baseline && (await importBuild(options.baseline));
await jax.init('wasm');
jax.defaultDevice('wasm');

function createInputs(dtype, size) {
  const Items = { float32: Float32Array, float64: Float64Array, int32: Int32Array }[dtype];
  const scale = dtype === 'int32' ? 1000 : 1;
  return [1, 2, 3].map((k) => Items.from({ length: size }, (_, i) => scale * Math.sin(k * i * i)));
}

function prepareNumlane(np, run, inputs) {
  const arrays = inputs.map((items) => np.array(items));
  // A release before deferred evaluation computes each call at once.
  const materialize = np.materialize ?? ((array) => array);
  return () => materialize(run(np, (array) => array, ...arrays));
}

async function timeJax(run, inputs, dtype, expected) {
  const arrays = inputs.map((items) => jax.numpy.array(items, { dtype }));
  const compiled = jax.jit((...tracers) => {
    const result = run(jax.numpy, (tracer) => tracer.ref, ...tracers);
    for (const tracer of tracers) tracer.dispose();
    return result;
  });
  const call = () => compiled(...arrays.map((array) => array.ref));
  // Its exp has the precision of float32.
  assert.ok(numlane.allclose(call().dataSync(), expected, { atol: 1e-5 }));
  // Only this asynchronous method runs the kernel without copying its result out.
  const timeFor = async (durationMs) => {
    const start = performance.now();
    let callCount = 0;
    for (; performance.now() - start < durationMs; callCount++)
      (await call().blockUntilReady()).dispose();
    return (performance.now() - start) / callCount / 1000;
  };
  await timeFor(50);
  const seconds = await timeFor(300);
  for (const array of arrays) array.dispose();
  return seconds;
}

const printRow = (name, cells) =>
  console.log(name.padEnd(30) + cells.map((cell) => cell.padStart(12)).join(''));

printRow('Microseconds', ['not freed', 'disposed', 'jax-js', ...(baseline ? ['baseline'] : [])]);
for (const [name, { dtypes, run }] of Object.entries(CHAINS)) {
  if (!new RegExp(positionals[0] ?? '').test(name)) continue;
  for (const dtype of dtypes) {
    for (const size of options.sizes.split(',').map(Number)) {
      const inputs = createInputs(dtype, size);
      const call = prepareNumlane(numlane, run, inputs);
      const times = [
        timeCalls(call, true),
        timeCalls(() => call().dispose(), true),
        await timeJax(run, inputs, dtype, call()),
      ];
      if (baseline) times.push(timeCalls(prepareNumlane(baseline, run, inputs), true));
      printRow(
        `${name} ${dtype} ${size}`,
        times.map((seconds) => (seconds * 1e6).toFixed(1)),
      );
    }
  }
}
