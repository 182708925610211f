// Checks of results. They use nothing from Node, so that they run in a browser too.

/** Calls `onValue` with each primitive in C order, and `onArray` with each n-dimensional array. */
function visitResult(value, onValue, onArray) {
  const visit = (item) => visitResult(item, onValue, onArray);
  if (value === null || typeof value !== 'object') onValue(value);
  else if (value.tolist) {
    onArray(value);
    visit(value.tolist());
  } else if (value.to1DArray) visit(value.to1DArray());
  else if ('re' in value) visit([value.re, value.im]);
  else for (const item of value.length === undefined ? Object.values(value) : value) visit(item);
}

/** Every value, dtype and shape of a result as text, for exact comparison. */
export function serializeResult(result) {
  const parts = [];
  visitResult(
    result,
    (value) => parts.push(Object.is(value, -0) ? '-0' : String(value)),
    ({ dtype, shape }) => parts.push(`${dtype}(${shape})`),
  );
  return parts.join(' ');
}

/** A pseudorandom weight of magnitude 1 to 2 and either sign. fingerprint.py has the same. */
function getWeight(index) {
  const residue = index % 65521;
  const hash = (residue * residue * 31 + residue * 7919 + 12345) % 65521;
  return (hash % 2 === 0 ? 1 : -1) * (1 + hash / 65521);
}

/** A summary for comparison across libraries, which may round differently. */
export function computeFingerprint(result) {
  const summary = { count: 0, sum: 0, norm: 0, nonFinite: 0, shapes: [] };
  const addValue = (value) => {
    if (value === undefined || value === null || typeof value === 'string') return;
    const number = Number(value);
    const weight = getWeight(summary.count++);
    if (Number.isFinite(number)) {
      // asinh keeps the sums finite, and stops one huge element from hiding the rest.
      const term = Math.asinh(number);
      summary.sum += weight * term;
      summary.norm += term * term;
    } else summary.nonFinite += weight * (Number.isNaN(number) ? 1 : number > 0 ? 2 : 3);
  };
  visitResult(result, addValue, ({ shape }) => shape.length > 0 && summary.shapes.push([...shape]));
  return { ...summary, norm: Math.sqrt(summary.norm) };
}

export function haveSameValues(a, b) {
  return (
    a.count === b.count &&
    Math.abs(a.sum - b.sum) <= 1e-4 * Math.max(a.norm, b.norm) &&
    Math.abs(a.nonFinite - b.nonFinite) <= 1e-6
  );
}

/** A result of plain lists or typed arrays has no shapes to compare. */
export function haveSameShapes(a, b) {
  if (a.count !== b.count) return false;
  if (a.shapes.length === 0 || b.shapes.length === 0) return true;
  return JSON.stringify(a.shapes) === JSON.stringify(b.shapes);
}
