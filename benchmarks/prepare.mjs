// Makes a case's inputs in one library and mode, and times its call. It runs in a browser too.

import { createTypedArray, isNumlane } from '../tests/support/inputs.mjs';
import { computeFingerprint } from './fingerprint.mjs';
import { timeCalls } from './timing.mjs';

function toArray(np, items, { dtype, shape }) {
  // numpy-ts's array() reads a typed array element by element; this is a hundred times faster.
  const flat = isNumlane(np) ? np.array(items, dtype) : np.empty([items.length], dtype);
  if (!isNumlane(np)) flat.data.set(items);
  if (shape.length === 1) return flat;
  const shaped = flat.reshape(...shape);
  flat.dispose();
  return shaped;
}

/** The same elements in another layout. A vector cannot be transposed, so it is stepped. */
function applyLayout(np, array, layout) {
  if (layout === undefined) return array;
  if (layout === 'transposed' && array.ndim > 1) return array.T.copy().T;
  const doubled = np.repeat(array, 2, array.ndim - 1);
  const index = [...Array(array.ndim - 1).fill(':'), '::2'];
  return isNumlane(np) ? doubled.get(...index) : doubled.slice(...index);
}

function disposeResult(result, inputs) {
  if (typeof result !== 'object' || result === null || inputs.includes(result)) return;
  if (result.dispose) result.dispose();
  else if (Array.isArray(result)) {
    if (typeof result[0] === 'object') for (const item of result) disposeResult(item, inputs);
  } else if (result.constructor === Object) disposeResult(Object.values(result), inputs);
}

/** A large elementwise result would otherwise not be computed. Lists of numbers are not searched. */
function materialize(np, result) {
  const first = Array.isArray(result) ? result[0] : result;
  return first instanceof np.NDArray ? np.materialize(result) : result;
}

function prepareCall(benchCase, np, { library, mode }, size) {
  const recipes = benchCase.inputs(size);
  const raw = recipes.map((recipe, i) =>
    recipe?.dtype ? createTypedArray(recipe, i + 1) : recipe,
  );
  if (library === 'loop') return { call: () => benchCase.loop(...raw) };
  if (benchCase.others?.[library]) return { call: benchCase.others[library](np, ...raw) };
  const run = (library === 'numpy-ts' && benchCase.peer) || benchCase.run;
  const wrap = (items, i) =>
    recipes[i]?.dtype ? applyLayout(np, toArray(np, items, recipes[i]), recipes[i].layout) : items;
  if (mode === 'typed' || mode === 'list') {
    const plainInputs =
      mode === 'typed'
        ? raw
        : raw.map((items, i) => (recipes[i]?.dtype ? wrap(items, i).tolist() : items));
    return { call: wrapPlainDataCall(np, mode, run, plainInputs, recipes) };
  }
  let arrays = raw.map(wrap);
  if (benchCase.setUp) arrays = benchCase.setUp(np, ...arrays, benchCase.variants && library);
  if (isNumlane(np)) np.materialize(arrays);
  const [a, b, c, d] = arrays;
  const call = isNumlane(np)
    ? () => materialize(np, run(np, a, b, c, d))
    : () => run(np, a, b, c, d);
  return {
    call,
    timed: mode === 'freed' && !benchCase.inPlace ? () => disposeResult(call(), arrays) : call,
  };
}

/** Plain data goes in and comes out, by each library's best idiom. */
function wrapPlainDataCall(np, mode, run, plainInputs, recipes) {
  const isPeer = !isNumlane(np);
  const wrap = (items, i) => {
    if (!recipes[i]?.dtype) return items;
    if (mode === 'list') return isPeer ? np.array(items, recipes[i].dtype) : items;
    if (isPeer) return toArray(np, items, recipes[i]);
    return recipes[i].shape.length === 1 ? items : np.reshape(items, recipes[i].shape);
  };
  const unwrap = (array) => {
    if (Array.isArray(array)) return array.map(unwrap);
    if (array?.constructor === Object) return Object.values(array).map(unwrap);
    if (!array?.tolist) return array;
    if (mode === 'list') return array.tolist();
    if (!isPeer) return array.toTypedArray();
    // Its data is a view of the wasm heap, which is valid only until the array is freed.
    if (array.base === null) return array.data.slice();
    const contiguous = array.copy();
    const items = contiguous.data.slice();
    contiguous.dispose();
    return items;
  };
  return () => {
    const args = plainInputs.map(wrap);
    const result = run(np, args[0], args[1], args[2], args[3]);
    const plain = unwrap(result);
    disposeResult(result, args);
    for (const arg of args) arg?.dispose?.();
    return plain;
  };
}

/** The result is null for a size at which a peer throws. */
export function measure(benchCase, np, job) {
  return job.sizes.map((size) => {
    try {
      const { call, timed = call } = prepareCall(benchCase, np, job, size);
      const fingerprint = computeFingerprint(call());
      return { fingerprint, seconds: timeCalls(timed, job.mode === 'unfreed') };
    } catch (error) {
      if (job.library === 'numlane') throw error;
      return null;
    }
  });
}
