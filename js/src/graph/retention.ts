// Decides whether a buffer that has bytes keeps its recipe, so that it can be dropped at no cost.
import type { Capture, Recipe, Snapshot } from '../memory/recipe.js';
import { attachRecipe, releaseRecipe } from '../memory/residency.js';
import type { Storage } from '../memory/storage.js';
import { createStamp } from './expression.js';
import { getMinRecipeBytes } from './settings.js';

/** The most steps that may have to run in a row to compute a dropped buffer again. */
const MAX_DEPTH = 512;
/** A call counts as this many steps, which also bounds a log of small writes. */
const CALL_COST = 2;
/** The most bytes that a recipe may keep alive, as a multiple of its own buffer's. */
const MAX_SOURCE_RATIO = 8;
/** Smaller sources, as a share of the buffer, are not counted. */
const MIN_SOURCE_SHARE = 1 / 256;

/** Sets `depth` and `sources`. */
function measureRecipe(root: Recipe, minSourceBytes: number): void {
  const stamp = createStamp();
  const sources: Snapshot[] = [];
  let cost = 0;
  let inputDepth = 0;
  const addSource = (source: Snapshot): void => {
    if (source.visitStamp === stamp || source.storage.byteLength < minSourceBytes) return;
    source.visitStamp = stamp;
    sources.push(source);
  };
  const visit = (recipe: Recipe): void => {
    cost += recipe.step === null ? CALL_COST : 1;
    for (let i = 0; i < recipe.captures.length; i++) {
      const { snapshot } = recipe.captures[i] as Capture;
      const input = snapshot.storage.recipe;
      if (input === null) {
        addSource(snapshot);
      } else if (input.visitStamp !== stamp) {
        input.visitStamp = stamp;
        if (!input.wasMaterialized) visit(input);
        inputDepth = Math.max(inputDepth, input.depth);
        input.sources.forEach(addSource);
      }
    }
  };
  visit(root);
  root.depth = inputDepth + cost;
  root.sources = sources;
}

/** Gives a recipe to the buffer that it has just produced, or releases it if it costs too much. */
export function retainRecipe(storage: Storage, recipe: Recipe): void {
  const { byteLength } = storage;
  storage.recipe = null;
  if (byteLength >= getMinRecipeBytes()) {
    measureRecipe(recipe, byteLength * MIN_SOURCE_SHARE);
    let sourceBytes = 0;
    for (const source of recipe.sources) sourceBytes += source.storage.byteLength;
    if (recipe.depth <= MAX_DEPTH && sourceBytes <= MAX_SOURCE_RATIO * byteLength) {
      attachRecipe(storage, recipe);
      return;
    }
  }
  releaseRecipe(recipe);
}
