// The packed tarball in each runtime and bundler, with no settings and no toolchain.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { build } from 'vite';
import { BROWSERS, visitPages } from './pages.mjs';
import { EXPECTED } from './project/compute.cjs';
import { projectDirectory, root, runCommand, tarball } from './project.mjs';

const runNode = (...args) =>
  runCommand(process.execPath, '--disallow-code-generation-from-strings', ...args);
const runTool = (name, ...args) =>
  runCommand(process.execPath, `node_modules/.bin/${name}`, ...args);
const EXPECTED_WITH_FILES = `${EXPECTED} 3`;

/** The executable at `path` in the platform package that npm installed under `scope`. */
function findScopedProgram(scope, path) {
  const [name] = readdirSync(join(projectDirectory, 'node_modules', scope)).sort();
  return join(projectDirectory, 'node_modules', scope, name, path);
}

test('the package holds the build and its licenses, and no sources', () => {
  assert.deepEqual(readdirSync(join(projectDirectory, 'node_modules/numlane')).sort(), [
    'CHANGELOG.md',
    'LICENSE',
    'NOTICES.md',
    'README.md',
    'dist',
    'package.json',
  ]);
});

test('publint and attw report no problems', () => {
  assert.match(runTool('publint', 'run', tarball, '--strict'), /All good/);
  assert.match(runTool('attw', tarball, '--no-definitely-typed'), /No problems found/);
});

test('the five operators run from it', () => {
  cpSync(join(root, 'examples/five-operators.mjs'), join(projectDirectory, 'five.mjs'));
  const lines = runNode('five.mjs').split('\n');
  const [ticks, steps, bursts] = lines.map((line) => JSON.parse(line.slice(line.indexOf('['))));
  assert.deepEqual(
    steps,
    ticks.map((tick, i) => tick - (ticks[i - 1] ?? tick)),
  );
  assert.deepEqual(bursts.flat(), ticks);
  assert.ok(bursts.length >= 3);
});

test('import and require share one instance, which needs no initialization', () => {
  const program = `import * as imported from 'numlane';
    import { createRequire } from 'node:module';
    const required = createRequire(import.meta.url)('numlane');
    const same = Object.keys(required).every((name) => Object.is(required[name], imported[name]));
    console.log(same, required.invert(imported.array([5], 'int8')).item());`;
  writeFileSync(join(projectDirectory, 'both.mjs'), program);
  assert.equal(runNode('both.mjs'), 'true -6');
});

for (const [name, command] of Object.entries({
  Node: () => [process.execPath],
  Deno: () => [findScopedProgram('@deno', 'deno'), 'run', '--allow-read', '--allow-write'],
  Bun: () => [findScopedProgram('@oven', 'bin/bun')],
})) {
  test(`${name} imports and requires it, reads paths, and passes arrays to a thread`, () => {
    assert.equal(runCommand(...command(), 'imported.mjs'), EXPECTED_WITH_FILES);
    assert.equal(runCommand(...command(), 'required.cjs'), EXPECTED_WITH_FILES);
    assert.equal(runCommand(...command(), 'threads.mjs'), '[3,5,7]');
  });
  test(`${name} loads a package at its first call`, () => {
    assert.equal(runCommand(...command(), 'lazy.mjs'), '1,1,2,2');
  });
}

test('Jest and Vitest run it', () => {
  assert.match(runTool('jest', '--json', '--testMatch', '**/jest.spec.cjs'), /"numPassedTests":1/);
  assert.match(runTool('vitest', 'run', 'vitest.spec'), /1 passed/);
});

test('a runtime without wasm SIMD gets a one-line error', () => {
  for (const disableWasm of [
    'delete globalThis.WebAssembly',
    'WebAssembly.validate = () => false',
  ]) {
    const program = `${disableWasm}; try { require('numlane'); } catch (error) { console.log(error.message); }`;
    assert.equal(
      runNode('--input-type=commonjs', '-e', program),
      'numlane needs WebAssembly SIMD, which this runtime lacks.',
    );
  }
});

test('programs compile against its types under strict, with no casts', () => {
  cpSync(join(root, 'examples/ports'), join(projectDirectory, 'typed'), { recursive: true });
  const programs = readdirSync(join(projectDirectory, 'typed'))
    .filter((name) => !name.endsWith('.py'))
    .map((name) => `typed/${name}`);
  const flags = ['--strict', '--checkJs', '--noEmit', '--module', 'nodenext', '--target', 'es2022'];
  assert.equal(runCommand(join(root, 'node_modules/.bin/tsc'), ...flags, ...programs), '');
});

/** Each bundles an entry into the file given, for a server or a browser, and must not warn. */
const BUNDLERS = {
  esbuild(entry, file, forServer) {
    const platform = forServer ? 'node' : 'browser';
    const { warnings } = buildSync({
      absWorkingDir: projectDirectory,
      entryPoints: [entry],
      outfile: file,
      bundle: true,
      minify: true,
      platform,
    });
    assert.deepEqual(warnings, []);
  },
  async webpack(entry, file, forServer) {
    const webpack = promisify(createRequire(`${projectDirectory}/`)('webpack'));
    const output = { path: projectDirectory, filename: file };
    const stats = await webpack({
      context: projectDirectory,
      entry: `./${entry}`,
      output,
      mode: 'production',
      target: forServer ? 'node' : 'web',
      performance: false,
    });
    assert.equal(stats.toString('errors-warnings').replace(/^webpack .* successfully.*/, ''), '');
  },
  vite: (entry, file, forServer) =>
    build({
      root: projectDirectory,
      logLevel: 'error',
      ssr: { noExternal: true },
      build: {
        ssr: forServer,
        chunkSizeWarningLimit: 4000,
        outDir: '.',
        rollupOptions: {
          input: join(projectDirectory, entry),
          output: { entryFileNames: file, format: forServer ? 'cjs' : 'es' },
          onwarn: assert.fail,
        },
      },
    }),
};

/** The names of the wasm modules whose text is in a bundle. */
function listEmbeddedModules(file) {
  const library = readFileSync(
    join(projectDirectory, 'node_modules/numlane/dist/numlane.js'),
    'utf8',
  );
  const bundled = readFileSync(join(projectDirectory, file), 'utf8');
  const modules = [...library.matchAll(/var (\w+)Binary = \(\) => decode\("([^"]+)"/g)];
  assert.ok(modules.length > 10);
  // Terser escapes the end of an HTML comment.
  return modules
    .filter(([, , text]) => text.split('-->').every((part) => bundled.includes(part)))
    .map(([, name]) => name)
    .sort();
}

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`${name} bundles a program of core functions in 400 KB`, async () => {
    await bundle('core-only.mjs', `${name}-core.js`, false);
    assert.equal(runNode(`${name}-core.js`), '17.5');
    assert.deepEqual(listEmbeddedModules(`${name}-core.js`), ['readCore']);
    const { length } = gzipSync(readFileSync(join(projectDirectory, `${name}-core.js`)), {
      level: 9,
    });
    assert.ok(length <= 400_000, `${length} bytes`);
  });
  test(`${name} bundles only the packages that a program names, and their dependencies`, async () => {
    const program = `import * as np from 'numlane';
      console.log(String(np.fft.rfft([1, 2]).real), np.median([1, 5, 2]));`;
    writeFileSync(join(projectDirectory, 'two-packages.mjs'), program);
    await bundle('two-packages.mjs', `${name}-two.js`, false);
    assert.equal(runNode(`${name}-two.js`), '[ 3. -1.] 2');
    assert.deepEqual(listEmbeddedModules(`${name}-two.js`), [
      'fft',
      'readCore',
      'sets',
      'statistics',
    ]);
  });
  test(`${name} bundles it for a server`, async () => {
    await bundle('imported.mjs', `${name}-server.cjs`, true);
    assert.equal(runNode(`${name}-server.cjs`), EXPECTED_WITH_FILES);
  });
  test(`${name} bundles it for a browser`, () => bundle('page.mjs', `${name}-page.js`, false));
}

for (const [name, openUrl] of Object.entries(BROWSERS)) {
  test(`${name} runs each bundle, a bare module and a Web Worker, with no eval`, async () => {
    const forEachBundler = (value) =>
      Object.fromEntries(Object.keys(BUNDLERS).map((each) => [each, value(each)]));
    const reports = await visitPages(openUrl, projectDirectory, {
      bare: 'bare.mjs',
      ...forEachBundler((each) => `${each}-page.js`),
    });
    assert.deepEqual(reports, { bare: '[3,5,7]', ...forEachBundler(() => EXPECTED) });
  });
}
