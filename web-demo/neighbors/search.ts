// The page shows the body of this function.
import * as np from 'numlane';
import type { Cloud } from './cloud.ts';

export function search({ tree, lowest, highest }: Cloud, pointer: number[], k: number) {
  const [distances, indices] = tree.query([pointer], k);
  const radius = distances.max();
  const isPruned = np.knn_mindistance(pointer, lowest, highest).greater(radius);
  return { indices, radius, isPruned };
}
