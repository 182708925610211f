import { withBytes } from '../../array/export-data.js';
import type { NDArray } from '../../array/ndarray.js';
import { _load, _save } from '../../generated/operators.js';
import type { Source } from './paths.js';
import { readIntoArray } from './transfer.js';

type Allocation = [array: NDArray, dataOffset: number, isBigEndian: boolean];

/** See kNpyPreambleBytes in src/packages/io/npy_header.h. */
export const PREAMBLE_BYTES = 12;

/** `start` holds the preamble and up to `maxHeaderSize` more bytes. */
export function readNpy(source: Source, start: Uint8Array, maxHeaderSize: number): NDArray {
  const [array, dataOffset, isBigEndian] = _load(start, source.size, maxHeaderSize) as Allocation;
  readIntoArray(array, source, dataOffset);
  if (isBigEndian) array.byteswap(true);
  return array;
}

/** Calls `use` with temporary views of the two parts of the array's .npy file. */
export function withNpy<Result>(
  array: unknown,
  use: (parts: [Uint8Array, Uint8Array]) => Result,
): Result {
  const [header, data] = _save(array) as [NDArray, NDArray];
  try {
    // The data comes first, because viewing it may make a call.
    return withBytes(data, (body) => withBytes(header, (head) => use([head, body])));
  } finally {
    header.dispose();
    data.dispose();
  }
}
