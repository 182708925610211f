// Builds dist/: one CommonJS bundle that Node's `import` and `require` share, and an ES module for
// everything else.
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { generatedDirectory, writeGenerated } from './generated-files.ts';
import type { LinkedModules } from './link.ts';
import { root, runTool } from './shell.ts';

const dist = join(root, 'dist');

/** Replaces generated modules with those of the same name in generated/variants/<variant>. */
export function useVariants(...variants: string[]): Plugin {
  return {
    name: 'variants',
    setup: ({ onResolve }) =>
      onResolve({ filter: /\/(binaries|module|namespaces)\.js$/ }, ({ path }) => {
        const found = variants
          .map((variant) => join(generatedDirectory, 'variants', variant, basename(path, '.js')))
          .flatMap((stem) => [`${stem}.ts`, `${stem}.js`])
          .find(existsSync);
        return found === undefined ? undefined : { path: found };
      }),
  };
}

export const BUNDLE_OPTIONS: BuildOptions = {
  bundle: true,
  target: 'es2022',
  format: 'esm',
  logLevel: 'warning',
  // Emscripten's glue is passed the wasm bytes, so it never needs its own URL.
  define: { 'import.meta.url': '""' },
};

async function listExports(path: string): Promise<string[]> {
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: [path],
    plugins: [useVariants('node')],
    metafile: true,
    write: false,
  });
  return Object.values(metafile.outputs).flatMap(({ exports }) => exports);
}

/** esbuild turns `export * as` into a statement that no later bundler can drop, unlike an object. */
async function writeNamespaceObjects(): Promise<void> {
  const lines = [];
  for (const name of await listExports(join(generatedDirectory, 'namespaces.ts'))) {
    const members = await listExports(join(generatedDirectory, `np.${name}.ts`));
    lines.push(
      `import * as ${name}Module from '../../np.${name}.js';`,
      `export const ${name} = { ${members.map((member) => `${member}: ${name}Module.${member}`)} };`,
    );
  }
  writeGenerated('variants/bundle/namespaces.ts', ...lines);
}

export async function bundle({ corePath, packages }: LinkedModules): Promise<void> {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  await writeNamespaceObjects();
  const entry = join(root, 'js/src/index.ts');
  await build({
    ...BUNDLE_OPTIONS,
    entryPoints: [entry],
    outfile: join(dist, 'numlane.js'),
    plugins: [useVariants('bundle')],
  });

  // Node reads a file many times faster than it can parse and decode the inlined text.
  for (const { name, path } of [{ name: 'numlane', path: corePath }, ...packages])
    copyFileSync(path, join(dist, `${name}.wasm`));
  // esbuild's own CommonJS has a getter for each export, which slows both start-up and `np.name`.
  const names = await listExports(entry);
  const contents = `import * as np from './index.ts';
    setExports({ ${names.map((name) => `${name}: np.${name}`)} });`;
  await build({
    ...BUNDLE_OPTIONS,
    stdin: { contents, resolveDir: join(root, 'js/src') },
    outfile: join(dist, 'numlane.cjs'),
    plugins: [useVariants('bundle', 'node')],
    // Node parses it at every start. Names are kept for stack traces, and lines stay short for them.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    banner: {
      js: "'use strict';\nconst setExports = (exported) => { module.exports = exported; };",
    },
  });

  // Importing the bundle would have Node scan it for its exports, which is slow.
  writeFileSync(
    join(dist, 'node.mjs'),
    `import { createRequire } from 'node:module';
const np = createRequire(import.meta.url)('./numlane.cjs');
const { ${names.map((name) => `${name}: _${name}`).join(', ')} } = np;
export { ${names.map((name) => `_${name} as ${name}`).join(', ')} };\n`,
  );
}

/** One set of CommonJS declarations serves both, so that there is one NDArray type too. */
export function emitTypes(): void {
  runTool('tsc', '--project', 'js/tsconfig.json');
  writeFileSync(join(dist, 'types/package.json'), '{ "type": "commonjs" }\n');
  writeFileSync(join(dist, 'node.d.mts'), "export * from './types/index.js';\n");
}
