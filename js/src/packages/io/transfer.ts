// Moves a file's bytes between the caller's bytes or path, and arrays.

import { getState, type NDArray } from '../../array/ndarray.js';
import { getSpan, type Storage } from '../../memory/storage.js';
import { describeValue } from '../../runtime/errors.js';
import { createSource, getPath, readPath, type Source, type Write, writePath } from './paths.js';

const getFileParameter = (caller: string): string => (caller.endsWith('txt') ? 'fname' : 'file');

/** `file` as bytes, if it is a buffer or a view of one. */
export function viewBytes(file: unknown): Uint8Array | undefined {
  if (file instanceof Uint8Array) return file;
  if (ArrayBuffer.isView(file))
    return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  const isBuffer = /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(file));
  return isBuffer ? new Uint8Array(file as ArrayBuffer) : undefined;
}

export function readFile<Result>(
  caller: string,
  file: unknown,
  use: (source: Source) => Result,
): Result {
  const bytes = viewBytes(file);
  if (bytes !== undefined) return use(createSource(bytes));
  const path = getPath(caller, file);
  if (path !== undefined) return readPath(caller, path, use);
  throw new TypeError(
    `${caller}: ${getFileParameter(caller)} must be a path, a Uint8Array or an ArrayBuffer, but got ${describeValue(file)}`,
  );
}

/** Fills an array that the last call returned, which is still in the heap. */
export function readIntoArray(array: NDArray, source: Source, position: number): void {
  const storage = getState(array).storage as Storage;
  source.copyTo(getSpan(storage, 0, storage.byteLength), position);
}

export function joinBytes(parts: Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0] as Uint8Array;
  const joined = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let position = 0;
  for (const part of parts) {
    joined.set(part, position);
    position += part.length;
  }
  return joined;
}

/** The path to save to, with `suffix` added as NumPy adds it, or null to return the bytes. */
export function getOutputPath(caller: string, file: unknown, suffix = ''): string | null {
  if (file === null) return null;
  const path = getPath(caller, file);
  if (path !== undefined) return path.endsWith(suffix) ? path : path + suffix;
  throw new TypeError(
    `${caller}: ${getFileParameter(caller)} must be a path, or null to return the bytes, but got ${describeValue(file)}`,
  );
}

/** All that `produce` writes. It may reuse the memory that it passes. */
export function collectBytes(produce: (write: Write) => void): Uint8Array {
  const parts: Uint8Array[] = [];
  produce((bytes) => parts.push(bytes.slice()));
  return joinBytes(parts);
}

export function writeOrReturn(
  caller: string,
  path: string | null,
  bytes: Uint8Array,
): Uint8Array | undefined {
  if (path === null) return bytes;
  writePath(caller, path, (write) => write(bytes));
}

/** Adds a member by any name. Given an error, the member throws it when it is read. */
export function addMember(members: object, name: string, value: unknown): void {
  const fail = (): never => {
    throw value;
  };
  const access = value instanceof Error ? { get: fail } : { value, writable: true };
  Object.defineProperty(members, name, { ...access, enumerable: true, configurable: true });
}
