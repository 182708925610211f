// Times cases in Chromium, each in a page of its own.
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { launchChromium } from '../tests/support/browser.mjs';

const scripts = new Map();
let browser;

function bundleScript({ family, library }) {
  const contents = `
    import cases from './cases/${family}.mjs';
    import { measure } from './prepare.mjs';
    import * as library from '${['loop', 'unfused'].includes(library) ? 'numlane' : library}';
    globalThis.measure = (job) => measure(cases[job.name], library, job);`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
  if (!scripts.has(contents))
    scripts.set(
      contents,
      buildSync({ stdin, bundle: true, write: false, format: 'esm', external: ['node:*'] })
        .outputFiles[0].text,
    );
  return scripts.get(contents);
}

export async function measureInBrowser(job) {
  browser ??= await launchChromium();
  const page = await browser.newPage();
  // An isolated page has a finer clock.
  const headers = {
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  };
  await page.route('**/', (route) =>
    route.fulfill({
      headers,
      contentType: 'text/html',
      body: '<script type="module" src="case.js"></script>',
    }),
  );
  await page.route('**/case.js', (route) =>
    route.fulfill({ contentType: 'text/javascript', body: bundleScript(job) }),
  );
  try {
    await page.goto('http://localhost/');
    return await page.evaluate((pageJob) => globalThis.measure(pageJob), job);
  } finally {
    await page.close();
  }
}

export const closeBrowser = () => browser?.close();
