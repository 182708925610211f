import { isInShortScope } from '../memory/lifetime.js';

/** The tests lower these, so that small arrays take the paths of large ones. */
export const settings = {
  /** An elementwise call with fewer elements in its result runs at once. */
  minDeferredSize: 2048,
  /** A buffer with fewer bytes is cheaper to copy out than to keep a recipe for. */
  minRecipeBytes: 8192,
  /** A call that takes longer for each byte of its result is not repeated. */
  maxRepeatedMsPerByte: 1.5e-6,
  /**
   * A chain is compiled once its evaluations add up to this many elements times steps, which repays
   * the compilation. 0 compiles every chain at once, and Infinity none.
   */
  minCompiledWork: 1_000_000,
};

// Temporaries that a scope frees cost no eviction, so only much larger ones repay a graph.
export const getMinDeferredSize = (): number =>
  settings.minDeferredSize * (isInShortScope() ? 16 : 1);
export const getMinRecipeBytes = (): number =>
  settings.minRecipeBytes * (isInShortScope() ? 32 : 1);
