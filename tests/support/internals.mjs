// The test build of the module, with its internals exported.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { BUNDLE_OPTIONS, useVariants } from '../../js/scripts/bundle.ts';

// An invalid string argument may be read as a path, so the tests run in a temporary directory.
const directory = mkdtempSync(join(tmpdir(), 'numlane-'));
process.chdir(directory);
process.on('exit', () => rmSync(directory, { recursive: true }));

const outfile = join(directory, 'internals.mjs');
await build({
  ...BUNDLE_OPTIONS,
  stdin: {
    contents: `export * from './index.ts';
      export * as np from './index.ts';
      export { evictAll, residents } from './memory/residency.ts';
      export { describeOperator } from './call/description.ts';
      export { operatorCounts } from './generated/packages.ts';
      export { settings } from './graph/settings.ts';
      export { getState } from './array/ndarray.ts';
      export { wasm } from './runtime/wasm.ts';`,
    resolveDir: fileURLToPath(new URL('../../js/src', import.meta.url)),
  },
  plugins: [useVariants('probe')],
  outfile,
});
export const bundleUrl = pathToFileURL(outfile).href;
const internals = await import(bundleUrl);
export const { getState, np, evictAll, residents, settings, wasm } = internals;

export const describeAllOperators = () =>
  internals.operatorCounts.flatMap(([owner, length]) =>
    Array.from({ length }, (_, i) => internals.describeOperator(owner, i)),
  );

/** The bytes still allocated in the heap after evicting every array and cache. */
export function getAllocatedBytes() {
  evictAll();
  return wasm.allocatedBytes();
}
