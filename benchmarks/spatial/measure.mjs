// Times one library's tree on one set of points, in a process of its own.
import { computeFingerprint } from '../fingerprint.mjs';
import { sink, timeCalls } from '../timing.mjs';
import { generateInputs } from './points.mjs';

const job = JSON.parse(process.argv[2]);
const { n, m } = job;
const { data, queries } = generateInputs(job);

const toRows = (items) =>
  Array.from({ length: items.length / m }, (_, i) => [...items.subarray(i * m, (i + 1) * m)]);
const lists = toRows(queries);

function fillIndex(index) {
  for (let i = 0; i < data.length; i += 2) index.add(data[i], data[i + 1]);
  index.finish();
  return index;
}

/** Each gives `build`, and what it has of `one` (a list in, indices out) and `batch`. */
const LIBRARIES = {
  numlane(np) {
    const points = np.reshape(data, [n, m]);
    const batch = np.reshape(queries, [-1, m]);
    return {
      build: () => new np.spatial.KDTree(points),
      one: (tree, point, k) => tree.query(point, k)[1],
      batch: (tree, k) => np.scope(() => tree.query(batch, k)[1].toTypedArray()),
    };
  },
  flatbush: ({ default: Flatbush }) => ({
    build: () => fillIndex(new Flatbush(n)),
    one: (tree, point, k) => tree.neighbors(point[0], point[1], k),
  }),
  kdbush: ({ default: KDBush }) => ({ build: () => fillIndex(new KDBush(n)) }),
  'static-kdtree'({ default: createTree }) {
    const points = toRows(data);
    return {
      build: () => createTree(points),
      one: (tree, point, k) => (k === 1 ? tree.nn(point) : tree.knn(point, k)),
    };
  },
};

const { build, one, batch } = LIBRARIES[job.library](await import(job.library));
const results = {};
const isBuildTimed = job.library === 'numlane' || job.library === 'kdbush';
const tree = build();
if (isBuildTimed)
  results.build = { seconds: timeCalls(build), fingerprint: computeFingerprint([]) };
for (const k of one ? [1, 10] : []) {
  const queryEachPoint = () => {
    for (const point of lists) sink.value = one(tree, point, k);
  };
  const single = m <= 3 && {
    fingerprint: computeFingerprint(lists.map((point) => one(tree, point, k))),
    seconds: timeCalls(queryEachPoint) / lists.length,
  };
  if (single) results[`one, k=${k}`] = single;
  // For a peer with no batch call, a batch is that loop.
  results[`batch, k=${k}`] = batch
    ? {
        fingerprint: computeFingerprint(batch(tree, k)),
        seconds: timeCalls(() => batch(tree, k)) / lists.length,
      }
    : single;
}
console.log(JSON.stringify(results));
