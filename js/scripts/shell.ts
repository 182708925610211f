import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { globSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '../..');
export const toolchain = process.env.NUMLANE_TOOLCHAIN as string;
export const jobCount = String(availableParallelism());

// Functions, because tests import this module without NUMLANE_TOOLCHAIN set.
const getUserEnvironment = (): NodeJS.ProcessEnv => ({
  ...process.env,
  NUMLANE_PYTHON: join(toolchain, 'bin/python'),
});

const getBuildEnvironment = (): NodeJS.ProcessEnv => ({
  ...process.env,
  PATH: [join(toolchain, 'bin'), join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  // Lets other checkouts, such as the one that `npm install git+...` makes, share the cache.
  CCACHE_BASEDIR: root,
  CCACHE_NOHASHDIR: '1',
  // For precompiled headers: see cmake/targets.cmake.
  CCACHE_DEPEND: '1',
  CCACHE_PCH_EXTSUM: '1',
  CCACHE_SLOPPINESS: 'pch_defines,time_macros,include_file_mtime,include_file_ctime',
});

function spawnOrExit(
  command: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  output: 1 | 2,
  input?: string,
): void {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    env,
    input,
    stdio: [input === undefined ? 0 : 'pipe', output, 2],
  });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs a build tool. It prints to stderr, because `npm pack` prints its result on stdout. */
export function runTool(command: string, ...args: string[]): void {
  spawnOrExit(command, args, getBuildEnvironment(), 2);
}

/** Runs a build tool once for each file, on all cores. `{}` in `command` stands for the file. */
export function runToolOnEach(paths: string[], ...command: string[]): void {
  if (paths.length === 0) return;
  spawnOrExit(
    'xargs',
    ['-I', '{}', '-P', jobCount, ...command],
    getBuildEnvironment(),
    2,
    paths.join('\n'),
  );
}

/** Runs the commands of build tools on all cores. */
export async function runToolsInParallel(commands: string[][]): Promise<void> {
  const queue = commands.values();
  const runQueue = async (): Promise<void> => {
    for (const [command, ...args] of queue) {
      const child = spawn(command as string, args, {
        cwd: root,
        env: getBuildEnvironment(),
        stdio: [0, 2, 2],
      });
      const [status] = await once(child, 'exit');
      if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed`);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, runQueue));
}

export function runProgram(command: string, ...args: string[]): void {
  spawnOrExit(command, args, getUserEnvironment(), 1);
}

export function runNode(...args: string[]): void {
  runProgram(process.execPath, ...args);
}

const stages: [name: string, startMs: number][] = [];

/** Starts a stage. The time of each is printed at exit. */
export function startStage(stage: string): void {
  console.error(`\n== ${stage}`);
  if (stages.push([stage, performance.now()]) === 1) process.on('exit', printStageTimes);
}

function printStageTimes(): void {
  console.error('\n== Seconds by stage');
  for (const [i, [name, startMs]] of stages.entries()) {
    const seconds = ((stages[i + 1]?.[1] ?? performance.now()) - startMs) / 1000;
    console.error(`${seconds.toFixed(0).padStart(6)}  ${name}`);
  }
}

export function listFiles(...patterns: string[]): string[] {
  return globSync(patterns, { cwd: root }).sort();
}
