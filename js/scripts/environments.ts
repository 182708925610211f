// Finds or installs the programs that the tasks need. It runs before `npm ci`, so it imports no package.
import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '../..');
export const cacheDirectory = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'numlane',
);

/** Progress goes to stderr, because `npm pack` prints its result on stdout. */
export function runOrExit(command: string, args: string[], options?: SpawnSyncOptions): void {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: [0, 2, 2], ...options });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

function exitWithMessage(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Returns the prefix of the conda environment that `file` describes. */
export function installEnvironment(name: string, file: string): string {
  const recipe = join(root, file);
  const digest = createHash('sha256').update(readFileSync(recipe)).digest('hex');
  const prefix = join(cacheDirectory, `${name}-${digest.slice(0, 12)}`);
  const markerPath = join(prefix, '.completed');
  if (existsSync(markerPath)) return prefix;

  const manager =
    ['micromamba', 'mamba', 'conda'].find((each) => spawnSync(each, ['--version']).status === 0) ??
    exitWithMessage(
      `The ${name} environment needs micromamba, mamba or conda on the PATH: get micromamba from ` +
        'https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
    );
  console.error(`Creating ${prefix} with ${manager} (first run only)...`);
  rmSync(prefix, { recursive: true, force: true });
  runOrExit(manager, ['env', 'create', '--yes', '--prefix', prefix, '--file', recipe]);
  writeFileSync(markerPath, '');
  return prefix;
}

/** The program that an environment variable names, or else the first of `names` on the PATH. */
function findProgram(variable: string, names: string[]): string | undefined {
  const configured = process.env[variable];
  const directories = (process.env.PATH ?? '').split(delimiter);
  const search = (name: string) => directories.map((directory) => join(directory, name));
  if (!configured) return names.flatMap(search).find(existsSync);
  return (
    [configured, ...search(configured)].find(existsSync) ??
    exitWithMessage(`${variable} is '${configured}', which does not exist.`)
  );
}

export function findChromium(): string {
  return (
    findProgram('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']) ??
    exitWithMessage(
      'The browser tests need Chromium. Run `sudo apt-get install chromium` (on Debian), ' +
        'or set CHROMIUM to the path of Chromium or Chrome.',
    )
  );
}

export function findOrInstallFirefox(): string {
  return (
    findProgram('FIREFOX', ['firefox-esr', 'firefox']) ??
    join(installEnvironment('firefox', 'tests/browser/environment.yml'), 'bin/firefox')
  );
}
