// The size of the core and of each package, and the time from import to a first result.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const formatGzipped = (bytes) => `${Math.round(gzipSync(bytes, { level: 9 }).length / 1000)} KB`;

function bundle(contents) {
  const options = { bundle: true, minify: true, format: 'esm', write: false, external: ['node:*'] };
  return buildSync({ stdin: { contents, resolveDir: root }, ...options }).outputFiles[0].contents;
}

function measureStartUp(library) {
  const program = `const start = performance.now();
    const np = await import('${library}');
    np.add(np.array([1, 2]), 3).tolist();
    process.stdout.write(String(performance.now() - start));`;
  const run = () =>
    Number(execFileSync(process.execPath, ['--input-type=module', '-e', program], { cwd: root }));
  return Array.from({ length: 21 }, run).sort((a, b) => a - b)[10];
}

export function benchPackage(pattern) {
  console.log('\nGzipped wasm modules:');
  for (const name of readdirSync(join(root, 'dist')).filter((each) => each.endsWith('.wasm')))
    console.log(`  ${name.padEnd(18)}${formatGzipped(readFileSync(join(root, 'dist', name)))}`);
  if (!pattern.test('package: size and start-up')) return;
  const coreProgram = readFileSync(join(root, 'tests/package/project/core-only.mjs'), 'utf8');
  console.log(
    `A program of core functions: ${formatGzipped(bundle(coreProgram))} minified and gzipped (target 400, aim 350)`,
  );
  for (const library of ['numlane', 'numpy-ts']) {
    const size = formatGzipped(bundle(`export * from '${library}';`));
    console.log(
      `${library}: ${size} in all; ${measureStartUp(library).toFixed(0)} ms from import to a result (target 35)`,
    );
  }
}
