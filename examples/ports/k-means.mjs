// Lloyd's algorithm on three rings of points.
import * as np from 'numlane';

const angles = np.linspace(0, 2 * np.pi, 50, { endpoint: false });
const ring = np.column_stack([np.cos(angles), np.sin(angles)]);
const points = np.concatenate([
  ring.add([0, 1]),
  ring.multiply(2).add([6, 2]),
  ring.multiply(0.5).add([3, 7]),
]);

const k = 3;
let centers = points.get([0, 20, 60]);
let distances = np.empty(0);
let labels = np.empty(0);
for (let round = 0; round < 100; round++) {
  distances = points.get(':', np.newaxis).subtract(centers).power(2).sum({ axis: 2 });
  labels = distances.argmin({ axis: 1 });
  const moved = np.array(
    Array.from({ length: k }, (_, j) => points.get(labels.equal(j)).mean({ axis: 0 })),
  );
  if (np.allclose(moved, centers)) break;
  centers = moved;
}

console.log(`${centers.round(3).add(0)}`);
console.log(`${labels.equal(np.arange(k).get(':', null)).sum({ axis: 1 })}`);
console.log(distances.min({ axis: 1 }).sum().toFixed(3));
