// Runs one call on resident arrays, on borrowed buffers, on specs, or on pending arrays.
import { tracingChannel } from 'node:diagnostics_channel';
import { inspect } from 'node:util';
import * as np from 'numlane';
import {
  compareBytes,
  compareError,
  compareResult,
  fromBase64,
  TYPED_ARRAY_CLASSES,
} from './compare.mjs';
import { Operand, PythonLiteral } from './operands.mjs';
import { isKeywords } from './oracle.mjs';

/** How each case is run. sweep-deferred.test.mjs replaces these. */
export const runs = [{ mode: 'resident' }, { mode: 'borrowed' }, { mode: 'spec' }];

/** Lets tests/cpp/replay tell the calls of a case from those that build and compare its arrays. */
const caseChannel = tracingChannel('numlane:case');

/** The arguments of one run, and the buffers behind them. */
class Arguments {
  buffers = new Map();
  hasSpecs = false;

  constructor(mode, contents, rawTypedArrays) {
    Object.assign(this, { mode, contents, rawTypedArrays });
  }

  buildArray({ base, steps }, mode) {
    if (!this.buffers.has(base.id)) {
      const bytes = fromBase64(this.contents[base.id]);
      const byteArray = mode === 'borrowed' ? np.asarray(bytes) : np.array(bytes);
      this.buffers.set(base.id, { base, bytes, byteArray });
    }
    const { bytes, byteArray } = this.buffers.get(base.id);
    const isPlain = steps.length === 0 && base.shape.length === 1 && base.padding === 0;
    if (
      mode === 'borrowed' &&
      isPlain &&
      this.rawTypedArrays &&
      !/bool|float16|complex/.test(base.dtype)
    ) {
      return new TYPED_ARRAY_CLASSES[base.dtype](bytes.buffer);
    }
    this.hasSpecs ||= mode === 'spec';
    let array =
      mode === 'spec'
        ? np.spec(base.shape, base.dtype)
        : np.frombuffer(byteArray, base.dtype, -1, base.padding).reshape(base.shape);
    for (const [step, argument] of steps) {
      array = step === 'broadcast' ? np.broadcast_to(array, argument) : array[step](argument);
    }
    if (mode !== 'pending' || steps.length > 0) return array;
    const buffer = this.buffers.get(base.id);
    buffer.pendingCopy ??= array.astype(array.dtype);
    return buffer.pendingCopy;
  }

  build(value, mode = this.mode) {
    if (value instanceof PythonLiteral) {
      return this.build(
        value.value,
        value.encoding.withValues && mode === 'spec' ? 'resident' : mode,
      );
    }
    if (value instanceof Operand) return this.buildArray(value, mode);
    if (Array.isArray(value)) return value.map((item) => this.build(item, mode));
    if (!isKeywords(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, this.build(item, mode)]),
    );
  }

  findBufferId(array) {
    const owner = array.base ?? array;
    for (const [id, { bytes, byteArray }] of this.buffers) {
      if (owner === byteArray || owner.buffer === bytes.buffer) return id;
    }
    return null;
  }
}

/** A pending operand is a copy, so the call must neither write to an argument nor return a view of one. */
const canUseCopies = ({ after, result }) =>
  Object.keys(after).length === 0 && !/"viewOf":\d/.test(JSON.stringify(result ?? null));

function runCase({ mode, afterCall }, entry, args, response) {
  if (mode === 'pending' && !canUseCopies(response)) return;
  const builder = new Arguments(mode, response.before, entry.rawTypedArrays);
  const builtArgs = builder.build(args);
  const isSpecMode = mode === 'spec';
  if (isSpecMode && (!builder.hasSpecs || entry.specs === false)) return;
  let result;
  let error;
  try {
    result = caseChannel.traceSync(() => entry.call(...builtArgs));
    afterCall?.(result);
  } catch (thrown) {
    error = thrown;
  }
  if (isSpecMode && entry.needsValues) {
    const isValueDependent =
      error instanceof TypeError && /depends on .*values/.test(error.message);
    if (isValueDependent || (response.error && !error)) return;
  }
  if (response.error) {
    if (!error) throw new Error(`should throw ${response.error[0]}: ${response.message}`);
    compareError(error, response.error);
  } else {
    if (error) throw error;
    compareResult(result, response.result, {
      ...entry,
      isSpecMode,
      findBufferId: (a) => builder.findBufferId(a),
    });
  }
  if (isSpecMode) return;
  for (const [id, { base, byteArray }] of builder.buffers) {
    const actual = byteArray.tobytes().subarray(base.padding);
    const expected = fromBase64(response.after[id] ?? response.before[id]).subarray(base.padding);
    compareBytes(actual, expected, base.dtype, id in response.after ? entry : {});
  }
}

export function describeValue(value) {
  if (value instanceof PythonLiteral) return describeValue(value.value);
  if (value instanceof Operand) return String(value);
  if (Array.isArray(value)) return `[${value.map(describeValue).join(', ')}]`;
  if (!isKeywords(value)) return inspect(value);
  return `{ ${Object.entries(value)
    .map(([name, item]) => `${name}: ${describeValue(item)}`)
    .join(', ')} }`;
}

/** Returns a failure message, or undefined if the case passes in every mode. */
export function checkCase(entry, args, response) {
  for (const run of runs) {
    try {
      run.setUp?.();
      np.scope(() => runCase(run, entry, args, response));
    } catch (error) {
      const values =
        error.generatedMessage === false
          ? ` (${inspect(error.actual)}, not ${inspect(error.expected)})`
          : '';
      return `${describeValue(args)} (${run.name ?? run.mode}): ${error.message.replace(/\s+/g, ' ').slice(0, 300)}${values}`;
    }
  }
}
