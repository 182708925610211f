// Replaces js/src/call/call.ts in a bundle, and appends each call to the file NUMLANE_RECORDING.
// call_reader.cpp reads the format, whose fields are little-endian doubles and length-prefixed bytes.
import { tracingChannel } from 'node:diagnostics_channel';
import { openSync, writeFileSync } from 'node:fs';
import { Complex } from '../../../js/src/array/complex.ts';
import { getState, NDArray } from '../../../js/src/array/ndarray.ts';
import { Slice } from '../../../js/src/array/slice.ts';
import { call as callWasm, NEVER_DEFER } from '../../../js/src/call/call.ts';
import { Head } from '../../../js/src/generated/enums.ts';
import { settings } from '../../../js/src/graph/settings.ts';
import { getSpan } from '../../../js/src/memory/storage.ts';
import { elementTypesByDType, getViewElementType } from '../../../js/src/runtime/element-types.ts';
import { errorClasses } from '../../../js/src/runtime/errors.ts';

export * from '../../../js/src/call/call.ts';

const SUCCESS = -1;
const isInt64 = (value) => typeof value === 'bigint' && BigInt.asIntN(64, value) === value;

/** JS rejects such an argument before the call reaches C++. */
class InvalidArgumentError extends Error {}

/** The shape and elements of a nested list whose rows have equal shapes, or else undefined. */
function flattenList(list) {
  if (!list.some(Array.isArray)) return { shape: [list.length], elements: Array.from(list) };
  const rows = list.map((row) => (Array.isArray(row) ? flattenList(row) : undefined));
  if (rows.some((row) => !row || String(row.shape) !== String(rows[0].shape))) return undefined;
  return { shape: [list.length, ...rows[0].shape], elements: rows.flatMap((row) => row.elements) };
}

/** The dtype and data of the array that C++ receives for a list of `elements`, if it gets one. */
function packElements(elements) {
  const isNumber = (element) => typeof element === 'number';
  if (elements.every((element) => element === null || isNumber(element))) {
    if (elements.length > 0 && !elements.some(isNumber)) return undefined;
    return ['float64', Float64Array.from(elements, (element) => element ?? Number.NaN)];
  }
  if (elements.every((element) => typeof element === 'boolean'))
    return ['bool', Uint8Array.from(elements)];
  return elements.every(isInt64) ? ['int64', BigInt64Array.from(elements)] : undefined;
}

class CallWriter {
  chunks = [];
  memoryIndices = new Map();

  /** Each field is a number, a string, a typed array, or a list of fields. */
  write(...fields) {
    for (const field of fields) {
      if (typeof field === 'number') {
        const chunk = Buffer.allocUnsafe(8);
        chunk.writeDoubleLE(field);
        this.chunks.push(chunk);
      } else if (Array.isArray(field)) {
        this.write(field.length, ...field);
      } else {
        const view = typeof field === 'string' ? Buffer.from(field) : field;
        this.write(view.byteLength);
        this.chunks.push(Buffer.from(getSpan(view, 0, view.byteLength)));
      }
    }
  }

  /** Arguments with the same `owner` share memory, whose contents only the first one writes. */
  writeMemory(owner, contents) {
    const isNew = !this.memoryIndices.has(owner);
    if (isNew) this.memoryIndices.set(owner, this.memoryIndices.size);
    this.write(this.memoryIndices.get(owner));
    if (isNew) this.write(contents);
  }

  writeExternalMemory({ buffer, byteOffset, byteLength }) {
    this.write('external');
    this.writeMemory(buffer, new Uint8Array(buffer));
    this.write(byteOffset, byteLength);
  }

  writeArray(array) {
    const { storage, head, offset, lifetime } = getState(array);
    if (lifetime.closed) throw new InvalidArgumentError();
    const { code } = elementTypesByDType[array.dtype];
    this.write('array', code, offset, array.shape, array.strides, head >> Head.ReadOnlyShift);
    if (storage === null) return this.write('spec');
    if (storage.isExternal) return this.writeExternalMemory(storage.backingView);
    this.write('resident');
    this.writeMemory(storage, getSpan(storage, 0, storage.byteLength));
  }

  writeView(view) {
    const type = getViewElementType(view);
    const { code, size } = type ?? elementTypesByDType.uint8;
    this.write(type ? 'array' : 'bytes', code, 0, [view.byteLength / size], [size], 0);
    this.writeExternalMemory(view);
  }

  writeLiteral(shape, dtype, data, hugeIntegerDigits = '') {
    this.write('literal', elementTypesByDType[dtype].code, shape, data, hugeIntegerDigits);
  }

  writeBigInt(value) {
    if (isInt64(value)) return this.writeLiteral([], 'int64', BigInt64Array.of(value));
    if (BigInt.asUintN(64, value) === value)
      return this.writeLiteral([], 'uint64', BigUint64Array.of(value));
    const digits = value.toString(2).replace('-', '');
    this.writeLiteral([], 'float64', Float64Array.of(Number(value)), digits);
  }

  writeItems(tag, items) {
    if (items.includes(undefined)) throw new InvalidArgumentError();
    this.write(tag, items.length);
    for (const item of items) this.writeValue(item);
  }

  writeList(list) {
    const flattened = flattenList(list);
    const packed = flattened && packElements(flattened.elements);
    if (packed) this.writeLiteral(flattened.shape, ...packed);
    else this.writeItems('list', list);
  }

  writeValue(value) {
    if (value === undefined || value === null) this.write(String(value));
    else if (typeof value === 'boolean') this.write('boolean', Number(value));
    else if (/^(number|string)$/.test(typeof value)) this.write(typeof value, value);
    else if (typeof value === 'bigint') this.writeBigInt(value);
    else if (value instanceof NDArray) this.writeArray(value);
    else if (ArrayBuffer.isView(value)) this.writeView(value);
    else if (value instanceof ArrayBuffer) this.writeView(new DataView(value));
    else if (Array.isArray(value)) this.writeList(value);
    else if (value instanceof Slice)
      this.writeItems('slice', [value.start, value.stop, value.step]);
    else if (value instanceof Complex)
      this.writeLiteral([], 'complex128', Float64Array.of(value.re, value.im));
    else throw new InvalidArgumentError();
  }
}

// Every call runs at once, on arrays that hold their bytes.
Object.assign(settings, { minDeferredSize: NEVER_DEFER, minRecipeBytes: Number.POSITIVE_INFINITY });

const file = openSync(process.env.NUMLANE_RECORDING, 'w');
const registryNames = new Map();

let isInCase = false;
tracingChannel('numlane:case').subscribe({
  start() {
    isInCase = true;
  },
  end() {
    isInCase = false;
  },
});

function appendRecord(writer, errorKind) {
  writer.write(errorKind);
  writeFileSync(file, Buffer.concat(writer.chunks));
}

export function call(operator, values) {
  if (operator.name === 'describe') {
    // Every operator is described before its first call. `operator.name` lacks the class prefix.
    const description = callWasm(operator, values);
    registryNames.set(description?.address, description?.name);
    return description;
  }
  if (!isInCase) return callWasm(operator, values);
  const writer = new CallWriter();
  writer.write(registryNames.get(operator.address), values.length);
  try {
    for (const [i, value] of values.entries()) {
      if (i === operator.variadicIndex) writer.writeItems('list', value);
      else writer.writeValue(value);
    }
  } catch (error) {
    if (error instanceof InvalidArgumentError) return callWasm(operator, values);
    throw error;
  }
  try {
    const result = callWasm(operator, values);
    appendRecord(writer, SUCCESS);
    return result;
  } catch (error) {
    const kind = Object.keys(errorClasses).find((key) => errorClasses[key] === error.constructor);
    appendRecord(writer, Number(kind));
    throw error;
  }
}
