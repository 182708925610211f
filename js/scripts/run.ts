// Entry point of every npm script. It installs what is missing, then hands over to tasks.ts.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  cacheDirectory,
  findChromium,
  findOrInstallFirefox,
  installEnvironment,
  root,
  runOrExit,
} from './environments.ts';

function installPackages(): void {
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const names = Object.keys(devDependencies);
  if (names.every((name) => existsSync(join(root, 'node_modules', name)))) return;
  console.error('Installing the npm development packages...');
  runOrExit('npm', ['ci', '--ignore-scripts', '--include=dev', '--dry-run=false']);
}

/** Runs before the build, so that a missing browser stops the task at once. */
function prepareBrowsers([task, ...args]: string[]): void {
  const runsTestsIn = (directory: string): boolean =>
    task === 'test' && (args.length === 0 || args.some((arg) => arg.includes(`${directory}/`)));
  if (runsTestsIn('browser') || runsTestsIn('package') || args.includes('--browser'))
    findChromium();
  if (runsTestsIn('package')) findOrInstallFirefox();
}

prepareBrowsers(process.argv.slice(2));
const toolchain = installEnvironment('toolchain', 'environment.yml');
installPackages();
runOrExit(process.execPath, ['js/scripts/tasks.ts', ...process.argv.slice(2)], {
  stdio: 'inherit',
  env: {
    CCACHE_DIR: join(cacheDirectory, 'ccache'),
    ...process.env,
    NUMLANE_TOOLCHAIN: toolchain,
  },
});
