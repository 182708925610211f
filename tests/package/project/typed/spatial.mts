import * as np from 'numlane';

const points = [
  [0, 0],
  [3, 4],
];
const tree: np.spatial.KDTree = new np.spatial.KDTree(points, { leafsize: 16 });
const [distance, index] = tree.query([1, 1]);
const total: number = distance + index + tree.n + tree.count_neighbors(tree, 1, { p: 1 });
const shape: number[] = tree.query(points, 2, { p: 1 })[1].shape;
const ranked: number[] = tree.query([1, 1], { k: 2 })[0].tolist();
const near: number[] = tree.query_ball_point([1, 1], 2).concat(tree.query_box([0, 0], [1, 1]));
const each: number[][] = tree.query_ball_point(points, 2).concat(tree.query_ball_tree(tree, 1));
const count: number = tree.query_ball_point([1, 1], 2, { return_length: true });
const pairs: [number, number][] = tree.query_pairs(5);
const table: np.NDArray = tree.query_pairs(5, { output_type: 'ndarray' });
const copy: np.NDArray = np.spatial.KDTree.frombytes(tree.tobytes()).data;
const square: np.NDArray = np.spatial.squareform(np.spatial.pdist(points, 'minkowski', { p: 3 }));
const [, indices] = np.spatial.knn(points, [[1, 1]], 1, { metric: 'cosine' });

export const results = [
  total,
  shape,
  ranked,
  near,
  each,
  count,
  pairs,
  table,
  copy,
  square,
  indices.shape,
];
