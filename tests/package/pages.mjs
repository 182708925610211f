// Serves a directory under a strict policy, and collects the reports of its pages.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFile, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { findOrInstallFirefox } from '../../js/scripts/environments.ts';
import { CONTENT_SECURITY_POLICY, launchChromium } from '../support/browser.mjs';

const TIMEOUT_MS = 60_000;

/** Each opens a URL, and returns a function that closes the browser. */
export const BROWSERS = {
  async Chromium(url) {
    const browser = await launchChromium();
    try {
      await (await browser.newPage()).goto(url);
    } catch (error) {
      await browser.close();
      throw error;
    }
    return () => browser.close();
  },
  async Firefox(url, directory) {
    const profile = mkdtempSync(join(directory, 'firefox-'));
    // With no name lookups, it makes no telemetry requests.
    writeFileSync(join(profile, 'user.js'), 'user_pref("network.dns.disabled", true);');
    const program = findOrInstallFirefox();
    const child = spawn(program, ['--headless', '--no-remote', '--profile', profile, url], {
      stdio: 'ignore',
      detached: true, // a process group, because `program` may be a script that forks Firefox
    });
    await once(child, 'spawn');
    const exited = once(child, 'exit');
    return () => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      return exited;
    };
  },
};

/** `scripts` gives the module that each page loads. Returns what each reported. */
export async function visitPages(openUrl, directory, scripts) {
  const reports = {};
  const server = createServer((request, response) => {
    const { pathname, searchParams, search } = new URL(request.url, 'http://host');
    const send = (type, body) =>
      response
        .writeHead(200, {
          'Content-Type': type,
          'Content-Security-Policy': CONTENT_SECURITY_POLICY,
        })
        .end(body);
    if (pathname === '/report') {
      reports[searchParams.get('from')] = searchParams.get('result');
      if (Object.keys(scripts).every((name) => name in reports)) server.emit('reported');
      response.end();
    } else if (pathname === '/') {
      const frames = Object.keys(scripts).map((name) => `<iframe src="/?${name}"></iframe>`);
      send(
        'text/html',
        search
          ? `<script type="module" src="/${scripts[search.slice(1)]}"></script>`
          : frames.join(''),
      );
    } else {
      readFile(join(directory, pathname), (_, bytes) => send('text/javascript', bytes));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const reported = once(server, 'reported', { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    () => {},
  );
  try {
    const close = await openUrl(`http://127.0.0.1:${server.address().port}/`, directory);
    await reported;
    await close();
  } finally {
    server.close();
    server.closeAllConnections();
  }
  return reports;
}
