// With no bundler: as a page it sends an array to itself as a Web Worker, and reports the answer.
import * as np from './node_modules/numlane/dist/numlane.js';

if (typeof document === 'undefined') {
  self.onmessage = ({ data }) => postMessage(np.save(null, np.load(data).sum(1)));
} else {
  const worker = new Worker(import.meta.url, { type: 'module' });
  worker.postMessage(np.save(null, np.arange(6).reshape(2, 3).T));
  worker.onmessage = ({ data }) =>
    fetch(
      `/report?${new URLSearchParams({ from: 'bare', result: JSON.stringify(np.load(data)) })}`,
    );
}
