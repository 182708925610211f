// Runs the conformance sweep on a bundle that records its calls in the file given as the argument.
import { registerHooks } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { BUNDLE_OPTIONS, useVariants } from '../../../js/scripts/bundle.ts';

const DEFAULT_MAX_CASES = '20';

process.env.NUMLANE_RECORDING = resolve(process.argv[2]);
process.env.NUMLANE_MAX_CASES ??= DEFAULT_MAX_CASES;

const recorderPlugin = {
  name: 'recorder',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/call\.js$/ }, () => ({
      path: join(import.meta.dirname, 'recorder.mjs'),
    })),
};

const outfile = `${process.env.NUMLANE_RECORDING}.mjs`;
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: [join(import.meta.dirname, '../../../js/src/index.ts')],
  external: ['node:*'],
  plugins: [recorderPlugin, useVariants('bundle')],
  outfile,
});

registerHooks({
  resolve: (specifier, context, nextResolve) =>
    nextResolve(specifier === 'numlane' ? pathToFileURL(outfile).href : specifier, context),
});
await import('../../conformance/sweep.test.mjs');
