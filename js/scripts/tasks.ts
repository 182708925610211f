// The npm scripts. run.ts starts this file once the toolchain is in place.
import { bundle, emitTypes } from './bundle.ts';
import { compileNativeProgram } from './compile.ts';
import { generate } from './generate.ts';
import { linkModules } from './link.ts';
import { format, lint } from './lint.ts';
import { listFiles, runNode, runProgram, startStage } from './shell.ts';

const [task = '', ...args] = process.argv.slice(2);

async function build(quick = false): Promise<void> {
  const modules = await linkModules(quick);
  startStage('Generating the functions and bundling the package');
  await generate(modules);
  await bundle(modules);
  emitTypes();
}

function runTests(...testFiles: string[]): void {
  const timeoutMs = 600_000 * Number(process.env.NUMLANE_ROUNDS ?? 1);
  runNode('--test', '--test-reporter=spec', `--test-timeout=${timeoutMs}`, ...testFiles);
}

function replaySweep(): void {
  const recording = 'build/sweep-calls.bin';
  const program = compileNativeProgram('replay_calls');
  startStage("Recording the sweep's calls");
  const testFlags = ['--test-reporter=dot', '--test-skip-pattern=is swept'];
  runNode(...testFlags, 'tests/cpp/replay/record.mjs', recording);
  startStage("Replaying the sweep's calls");
  runProgram(program, recording);
}

function runFuzzer(...fuzzerArgs: string[]): void {
  const program = compileNativeProgram('fuzz_parsers');
  startStage('Fuzzing the parsers');
  runNode('tests/cpp/fuzz/seeds.mjs', 'build/corpus');
  const limits = ['-max_len=1024', '-timeout=5', '-artifact_prefix=build/'];
  // libFuzzer reruns input files, but not together with a corpus directory.
  const corpus = fuzzerArgs.every((arg) => arg.startsWith('-')) ? ['build/corpus'] : [];
  runProgram(program, ...corpus, ...limits, ...fuzzerArgs);
}

const tasks: Record<string, () => Promise<void> | void> = {
  build: () => build(args.includes('--quick')),

  async start() {
    await build();
    startStage('The five operators');
    runNode('examples/five-operators.mjs');
    startStage('The demo');
    runNode('node_modules/vite/bin/vite.js', 'web-demo', ...args);
  },

  /** Given test files, runs only those, on a quick build. Also takes "cpp" or "replay". */
  async test() {
    if (args[0] === 'cpp')
      return runProgram(compileNativeProgram('engine_tests'), ...args.slice(1));
    await build(args.length > 0);
    if (args[0] === 'replay') return replaySweep();
    if (args.length > 0) return runTests(...args);
    const nativeTests = compileNativeProgram('engine_tests');
    startStage('Running the C++ tests');
    runProgram(nativeTests);
    replaySweep();
    runFuzzer('-max_total_time=20', '-verbosity=0', '-print_final_stats=1');
    startStage('Running the JS, conformance, fault and browser tests');
    runTests(...listFiles('tests/{js,conformance,faults,browser}/*.test.mjs'));
    startStage('Testing the packed tarball');
    // Last and alone, because npm rebuilds dist/ whenever it packs.
    runTests(...listFiles('tests/package/*.test.mjs'));
  },

  async bench() {
    await build(args.includes('--quick'));
    const [first = '', ...others] = args.filter((arg) => arg !== '--quick');
    if (first === 'programs') runNode('benchmarks/programs/run.mjs', ...others);
    else if (first === 'chains') runNode('benchmarks/chains.mjs', ...others);
    else runNode('benchmarks/run.mjs', first, ...others);
  },

  /** Passes any arguments on to libFuzzer. */
  async fuzz() {
    await build(true);
    runFuzzer('-max_total_time=120', ...args);
  },

  async lint() {
    await build();
    lint(args);
  },

  format,
};

await tasks[task]?.();
