// The demo, built as a static site and served under a policy that forbids eval.
import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';
import { CONTENT_SECURITY_POLICY } from '../support/browser.mjs';

export async function serveDemo() {
  const site = {
    root: fileURLToPath(new URL('../../web-demo', import.meta.url)),
    logLevel: 'error',
    build: { outDir: '../build/demo', emptyOutDir: true },
    preview: {
      host: '127.0.0.1',
      port: 0,
      headers: { 'Content-Security-Policy': CONTENT_SECURITY_POLICY },
    },
  };
  await build(site);
  return preview(site);
}
