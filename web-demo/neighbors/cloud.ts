// Clustered points, their tree, and boxes that each hold an equal number of them.
import * as np from 'numlane';
import { timeCall } from '../view.ts';

export interface Cloud {
  points: np.NDArray;
  tree: np.spatial.KDTree;
  buildMilliseconds: number;
  lowest: np.NDArray;
  highest: np.NDArray;
}

/** Halves the points along each axis in turn, as a k-d tree does. */
function partitionPoints(points: np.NDArray, depth: number): np.NDArray[] {
  if (depth === 0) return [points];
  const order = np.argpartition(points.get(':', (depth + 1) % 2), points.size >> 2);
  return np.array_split(points.get(order), 2).flatMap((half) => partitionPoints(half, depth - 1));
}

export function makeCloud(count: number, size: number[]): Cloud {
  return np.scope(() => {
    const rng = np.random.default_rng(11);
    const centers = rng.uniform(0.1, 0.9, [16, 2]).multiply(size);
    const spreads = rng.uniform(25, 110, [16, 1]);
    const clusters = rng.integers(0, 16, [count]);
    const points = rng
      .normal(centers.get(clusters), spreads.get(clusters), [count, 2])
      .remainder(size);
    const [tree, buildMilliseconds] = timeCall(() => new np.spatial.KDTree(points));
    const groups = partitionPoints(points, 7);
    const lowest = np.stack(groups.map((group) => group.min(0)));
    const highest = np.stack(groups.map((group) => group.max(0)));
    return { points, tree, buildMilliseconds, lowest, highest };
  });
}

/** The points as gray pixels, more opaque where they are denser. */
export function renderDensity({ points }: Cloud, width: number, height: number): OffscreenCanvas {
  const canvas = new OffscreenCanvas(width, height);
  const dotSize = points.size > 100_000 ? 1 : 2;
  const bytes = np.scope(() => {
    const [counts] = np.histogram2d(
      points.get(':, 1'),
      points.get(':, 0'),
      [height / dotSize, width / dotSize],
      [
        [0, height],
        [0, width],
      ],
    );
    const pixels = np.full([height, width, 4], 135, 'uint8');
    pixels.set(
      '..., 3',
      counts
        .multiply(dotSize === 1 ? 45 : 200)
        .minimum(255)
        .repeat(dotSize, 0)
        .repeat(dotSize, 1),
    );
    return pixels.tobytes();
  });
  canvas
    .getContext('2d')
    ?.putImageData(new ImageData(new Uint8ClampedArray(bytes.buffer), width), 0, 0);
  return canvas;
}
