// Eviction neither retains nor copies much more than the arrays that are alive.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evictAll, getState, np, residents, settings } from '../support/internals.mjs';

/** The JS objects of one array, as measured in Node. */
const OBJECT_BYTES = 400;

test('a kept array retains at most 3 times its bytes and objects, whatever was evicted with it', () => {
  for (const [temporaryLength, keptLength] of [
    [450, 3],
    [3, 3],
    [3, 450],
    [31, 16],
    [450, 450],
  ]) {
    const source = np.arange(450, { dtype: 'float64' });
    const kept = Array.from({ length: 500 }, (_, i) => {
      let temporary = source.get(np.slice(temporaryLength));
      for (let step = 0; step < 40; step++) temporary = temporary.add(1);
      return source.get(np.slice(keptLength)).add(i);
    });
    evictAll();
    const slabs = new Set(kept.map((array) => getState(array).storage.buffer));
    const retainedBytes = [...slabs].reduce((total, slab) => total + slab.byteLength, 0);
    assert.ok(
      retainedBytes <= 3 * kept.length * (8 * keptLength + OBJECT_BYTES),
      `${keptLength} beside ${temporaryLength}: ${retainedBytes} bytes`,
    );
    for (const [i, array] of kept.entries())
      assert.deepEqual(
        array.tolist(),
        Array.from({ length: keptLength }, (_, j) => i + j),
      );
  }
});

test('growing an array evicts under a fifth of the bytes that its versions take', () => {
  // A busy machine must not make a call seem too slow to repeat.
  settings.maxRepeatedMsPerByte = Infinity;
  const STEP_COUNT = 150;
  const CHUNK_LENGTH = 1e4;
  // It is reused, so a version that is computed again must not read it.
  const chunk = new Float64Array(CHUNK_LENGTH);
  const fillChunk = (i) => chunk.fill(i);
  const appenders = {
    'concatenate with an array': (a, i) => np.concatenate([a, np.array(fillChunk(i))]),
    'concatenate with a typed array': (a, i) => np.concatenate([a, fillChunk(i)]),
    "concatenate with a typed array's view": (a, i) =>
      np.concatenate([a, np.asarray(fillChunk(i))]),
    'append with a list': (a, i) => np.append(a, [...fillChunk(i)]),
    hstack: (a, i) => np.hstack([a, np.full(CHUNK_LENGTH, i)]),
    vstack: (a, i) => np.vstack([a.reshape(-1, CHUNK_LENGTH), np.full(CHUNK_LENGTH, i)]),
  };
  for (const [name, append] of Object.entries(appenders)) {
    evictAll();
    const evictedBefore = residents.evictedBytes;
    const versions = [np.zeros(0)];
    for (let i = 0; i < STEP_COUNT; i++) versions.push(append(versions[i], i));
    const totalBytes = versions.reduce((total, version) => total + version.nbytes, 0);
    const evictedBytes = residents.evictedBytes - evictedBefore;
    assert.ok(evictedBytes < totalBytes / 5, `${name}: ${evictedBytes} of ${totalBytes} bytes`);
    for (const count of [STEP_COUNT, 50])
      assert.ok(
        np.array_equal(versions[count].ravel(), np.arange(count).repeat(CHUNK_LENGTH)),
        name,
      );
  }
});
