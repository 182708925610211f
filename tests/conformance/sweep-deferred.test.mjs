// The whole sweep again with every elementwise call deferred: through the pipeline, and through
// generated loops. Pending operands also take each consumer's fused path.
import { registerHooks } from 'node:module';
import { bundleUrl, evictAll, getState, np, settings } from '../support/internals.mjs';

registerHooks({
  resolve: (specifier, context, resolveDefault) =>
    specifier === 'numlane'
      ? { url: bundleUrl, shortCircuit: true }
      : resolveDefault(specifier, context),
});
Object.assign(settings, { minDeferredSize: 0, minRecipeBytes: 0, maxRepeatedMsPerByte: 1 });

/** Drops a result that has a recorded call, so that it is read from a repetition of that call. */
function dropResult(result) {
  const recipe = result instanceof np.NDArray ? getState(result).storage?.recipe : null;
  if (!recipe?.call) return;
  recipe.isConsumed = true;
  evictAll();
}

const { runs } = await import('./harness/check.mjs');
runs.length = 0;
for (const [engine, minCompiledWork] of [
  ['pipeline', Number.POSITIVE_INFINITY],
  ['generated loops', 0],
]) {
  const setUp = () => Object.assign(settings, { minCompiledWork });
  runs.push(
    {
      mode: 'resident',
      name: engine,
      setUp,
      afterCall: minCompiledWork === 0 ? undefined : dropResult,
    },
    { mode: 'pending', name: `${engine}, pending operands`, setUp },
  );
}
await import('./sweep.test.mjs');
