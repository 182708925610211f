// Large matrix products, as a fraction of the peak multiply-add throughput of 128-bit vectors.
import { timeCalls } from './timing.mjs';

/** Independent enough to hide their latency, and few enough to stay in registers. */
const ACCUMULATOR_COUNT = 13;
const ROUNDS = 100_000;
const MATRIX_ORDER = 1000;
const REPEAT_COUNT = 10;

/** A function that does nothing but multiply and add, and the operations in a call of it. */
async function compilePeakLoop(vectorType) {
  const { default: binaryen } = await import('binaryen');
  const emitPerAccumulator = (write) =>
    Array.from({ length: ACCUMULATOR_COUNT }, (_, i) => write(`$sum${i}`, 16 * i)).join('\n');
  const module = binaryen.parseText(`(module (memory 1)
    (func (export "run") (param $left i32) (local $factor v128) ${emitPerAccumulator((sum) => `(local ${sum} v128)`)}
      (local.set $factor (v128.load (i32.const 512)))
      ${emitPerAccumulator((sum, offset) => `(local.set ${sum} (v128.load (i32.const ${offset})))`)}
      (loop $again
        ${emitPerAccumulator((sum) => `(local.set ${sum} (${vectorType}.add (${vectorType}.mul (local.get ${sum}) (local.get $factor)) (local.get $factor)))`)}
        (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
      ${emitPerAccumulator((sum, offset) => `(v128.store (i32.const ${offset}) (local.get ${sum}))`)}))`);
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(module.emitBinary())).exports;
  return [() => run(ROUNDS), 2 * ACCUMULATOR_COUNT * Number(vectorType.at(-1)) * ROUNDS];
}

export async function benchPeak(pattern) {
  if (!pattern.test('peak: matmul')) return;
  const np = await import('numlane');
  for (const [dtype, vectorType] of Object.entries({ float64: 'f64x2', float32: 'f32x4' })) {
    const a = np.random.default_rng(1).random([MATRIX_ORDER, MATRIX_ORDER], dtype);
    const [loop, operations] = await compilePeakLoop(vectorType);
    let [measured, peak] = [0, 0];
    for (let repeat = 0; repeat < REPEAT_COUNT; repeat++) {
      measured = Math.max(
        measured,
        (2 * MATRIX_ORDER ** 3) / timeCalls(() => np.matmul(a, a).dispose()),
      );
      peak = Math.max(peak, operations / timeCalls(loop));
    }
    const status = measured / peak >= 0.8 ? 'met' : 'MISSED';
    console.log(
      `target ${status}: matmul in ${dtype}, 80% of the peak of ${(peak / 1e9).toFixed(1)} GFLOP/s; measured ${Math.round((100 * measured) / peak)}%`,
    );
  }
}
