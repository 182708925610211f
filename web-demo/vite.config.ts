import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  // The built package, which a user's project would find in node_modules.
  resolve: { alias: { numlane: fileURLToPath(new URL('../dist/numlane.js', import.meta.url)) } },
  // Otherwise the dev server finds it only when the worker starts, and reloads the page.
  optimizeDeps: { include: ['numpy-ts'] },
  worker: { format: 'es' },
  build: { chunkSizeWarningLimit: 4000 },
});
