// Times programs in Chromium, each in a browser process of its own.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { launchChromium } from '../../tests/support/browser.mjs';

// A cross-origin isolated page has a finer clock.
const ISOLATION_HEADERS = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

async function serveJob(job) {
  const routes = new Map([
    ['/', ['text/html', '<!doctype html><title>numlane</title>']],
    ['/measure.mjs', ['text/javascript', readFileSync(new URL('measure.mjs', import.meta.url))]],
    ['/library.mjs', ['text/javascript', readFileSync(new URL(job.libraryUrl))]],
    ['/program.mjs', ['text/javascript', readFileSync(new URL(job.programUrl))]],
    ['/expected.npz', ['application/zip', readFileSync(new URL(job.expectedUrl))]],
  ]);
  const server = createServer((request, response) => {
    const [type, body] = routes.get(request.url) ?? ['text/plain'];
    response.writeHead(body ? 200 : 404, { ...ISOLATION_HEADERS, 'content-type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

export async function measureInBrowser(job) {
  await using server = await serveJob(job);
  await using browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return await page.evaluate(
    async (pageJob) => {
      const { measureProgram } = await import('/measure.mjs');
      return measureProgram(pageJob, async (url) => (await fetch(url)).bytes());
    },
    {
      ...job,
      libraryUrl: '/library.mjs',
      programUrl: '/program.mjs',
      expectedUrl: '/expected.npz',
    },
  );
}
