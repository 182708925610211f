// Timing. It uses nothing from Node, so that it runs in a browser too.

let warmUpMs = 200; // the first call of a process also waits for the optimising compilers
const BATCH_MS = 1;

/** Holds the last result, so that the engine cannot drop the work. */
export const sink = { value: undefined };

function timeBatch(call, count) {
  const start = performance.now();
  for (let i = 0; i < count; i++) sink.value = call();
  return performance.now() - start;
}

/**
 * Seconds per call: the median of short batches, which ignores other load on the machine. With
 * `isAmortized`, it is the mean of a longer run, so that garbage collection counts in full.
 */
export function timeCalls(call, isAmortized = false) {
  let count = 1;
  for (let elapsedMs = 0; elapsedMs < warmUpMs; ) {
    const elapsed = timeBatch(call, count);
    if (elapsed < BATCH_MS) count *= 2;
    elapsedMs += elapsed;
  }
  warmUpMs = 20;
  const batches = [];
  let total = 0;
  while (total < (isAmortized ? 300 : 40) || (batches.length < 5 && total < 500)) {
    batches.push(timeBatch(call, count));
    total += batches.at(-1);
  }
  const batch = isAmortized
    ? total / batches.length
    : batches.sort((a, b) => a - b)[batches.length >> 1];
  return batch / count / 1000;
}
