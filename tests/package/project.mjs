// A user's project outside the checkout, with the packed tarball installed in it.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const projectDirectory = mkdtempSync(join(tmpdir(), 'numlane-'));
process.on('exit', () => rmSync(projectDirectory, { recursive: true }));

const env = {
  ...process.env,
  NODE_TEST_CONTEXT: undefined,
  NO_COLOR: '1',
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
};

export const runCommand = (command, ...args) =>
  execFileSync(command, args, {
    cwd: projectDirectory,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
    timeout: 300_000,
  }).trim();

cpSync(join(root, 'tests/package/project'), projectDirectory, { recursive: true });
const quietFlags = ['--no-audit', '--no-fund', '--silent', '--ignore-scripts'];
runCommand('npm', 'ci', ...quietFlags);
// `npm test` has just built dist/, so `prepare` need not.
export const tarball = runCommand('npm', 'pack', root, ...quietFlags);
runCommand('npm', 'install', `./${tarball}`, ...quietFlags);
