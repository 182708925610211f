import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { jobCount, root, runTool, startStage, toolchain } from './shell.ts';

/** A directory for each toolchain, because CMake cannot change compilers in place. */
function getBuildDirectory(target: string): string {
  return join(root, 'build', basename(toolchain), target);
}

function configure(directory: string, launcher: string[], options: string[]): void {
  if (existsSync(join(directory, 'build.ninja'))) return;
  const [command, ...args] = [...launcher, 'cmake', '-S', root, '-B', directory, '-G', 'Ninja'];
  runTool(
    command as string,
    ...args,
    `-DNUMLANE_TOOLCHAIN=${toolchain}`,
    '-DCMAKE_CXX_COMPILER_LAUNCHER=ccache',
    ...options,
  );
}

/** Returns the directory that holds compile_commands.json. */
export function configureWasm(): string {
  const directory = getBuildDirectory('wasm');
  configure(directory, ['emcmake'], []);
  return directory;
}

export function buildTargets(directory: string, ...targets: string[]): void {
  runTool('ninja', '-C', directory, '-k', '0', '-j', jobCount, ...targets);
}

/** Builds a program of cmake/native.cmake with ASan and UBSan, and returns its path. */
export function compileNativeProgram(name: string): string {
  startStage(`Compiling ${name} with ASan and UBSan`);
  const directory = getBuildDirectory('native');
  configure(directory, [], ['-DCMAKE_CXX_COMPILER=g++']);
  buildTargets(directory, name);
  return join(directory, name);
}
