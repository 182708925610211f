import { join } from 'node:path';
import { configureWasm } from './compile.ts';
import { listFiles, root, runTool, runToolOnEach, startStage, toolchain } from './shell.ts';

const CPP = ['src/**/*.{h,cpp}', 'bindings/**/*.{h,cpp}', 'cmake/*.h', 'tests/cpp/**/*.{h,cpp}'];

export function format(): void {
  runTool('clang-format', '-i', ...listFiles(...CPP));
  runTool('ruff', 'format', '--quiet', '.');
  runTool('biome', 'check', '--write');
}

/**
 * Does not use CMake's compilation database, which lacks the sources of the unity build and names
 * precompiled headers that clang-tidy cannot read.
 */
function runClangTidy(sources: string[], targetFlags: string[]): void {
  if (sources.length === 0) return;
  const definitions = ['-DHWY_COMPILE_ONLY_STATIC', '-DHWY_IS_DEBUG_BUILD=0', '-DNDEBUG'];
  // Include paths are absolute, as HeaderFilterRegex in .clang-tidy requires.
  const flags = ['-std=c++23', `-I${root}/src`, ...definitions, ...targetFlags];
  // Most of the time goes to visiting third-party templates, so only those in use are parsed.
  const header = 'build/clang-tidy.pch';
  const headerFlags = ['-fdelayed-template-parsing', '-w', '-c', '-xc++-header'];
  runTool('clang++', ...flags, ...headerFlags, 'cmake/precompiled.h', '-o', header);
  runToolOnEach(sources, 'clang-tidy', '--quiet', '{}', '--', ...flags, '-include-pch', header);
}

/** `selectedSources` limits clang-tidy, the slow part, to some sources. */
export function lint(selectedSources: string[]): void {
  startStage('Checking formats, lints and types');
  runTool('clang-format', '--dry-run', '--Werror', ...listFiles(...CPP));
  runTool('ruff', 'format', '--check', '.');
  runTool('ruff', 'check', '.');
  runTool('biome', 'ci', '--error-on-warnings', '--colors=off');
  runTool('tsc', '--project', 'tsconfig.json');

  startStage('Running clang-tidy');
  const selectFiles = (...patterns: string[]): string[] =>
    listFiles(...patterns).filter(
      (file) => selectedSources.length === 0 || selectedSources.includes(file),
    );
  const sysroot = join(toolchain, 'lib/emscripten-4.0.9/cache/sysroot');
  runClangTidy(selectFiles('src/**/*.cpp', 'bindings/**/*.cpp'), [
    '--target=wasm32-unknown-emscripten',
    `--sysroot=${sysroot}`,
    `-isystem${sysroot}/include/c++/v1`,
    `-isystem${sysroot}/include/compat`,
    ...listFiles(join(configureWasm(), 'external/*')).map((directory) => `-isystem${directory}`),
    '-msimd128',
    '-fwasm-exceptions',
    `-I${root}/bindings/probe`,
  ]);
  runClangTidy(selectFiles('tests/cpp/**/*.cpp'), [
    `-isystem${toolchain}/include`,
    '-D__SANITIZE_ADDRESS__',
    ...(process.arch === 'x64' ? ['-mssse3'] : []),
  ]);
}
