import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import * as np from 'numlane';

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url));
  worker.postMessage(np.save(null, np.arange(6).reshape(2, 3).T));
  worker.once('message', (bytes) => console.log(JSON.stringify(np.load(bytes))));
} else {
  parentPort.once('message', (bytes) =>
    parentPort.postMessage(np.save(null, np.load(bytes).sum(1))),
  );
}
