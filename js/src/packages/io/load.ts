import { describeValue, ValueError } from '../../runtime/errors.js';
import { PREAMBLE_BYTES, readNpy } from './npy.js';
import { isZip, readNpz } from './npz.js';
import { readFile } from './transfer.js';

/** The minimum max_header_size with allow_pickle, which in NumPy marks a file as trusted. */
const TRUSTED_HEADER_BYTES = 2 ** 20;

export default function load(
  file: unknown,
  mmapMode?: unknown,
  allowPickle?: unknown,
  _fixImports?: unknown,
  encoding: unknown = 'ASCII',
  maxHeaderSize = 10000,
): unknown {
  if (mmapMode != null && mmapMode !== 'r' && mmapMode !== 'c')
    throw new ValueError(
      `load: mmap_mode must be null, 'r' or 'c', because the data are copied, but got ${describeValue(mmapMode)}`,
    );
  if (encoding !== 'ASCII' && encoding !== 'latin1' && encoding !== 'bytes')
    throw new ValueError(
      `load: encoding must be 'ASCII', 'latin1' or 'bytes', but got ${describeValue(encoding)}`,
    );
  if (!(typeof maxHeaderSize === 'number' && maxHeaderSize >= 0))
    throw new TypeError(
      `load: max_header_size must be a number of bytes, but got ${describeValue(maxHeaderSize)}`,
    );
  const limit = Math.min(Math.max(maxHeaderSize, allowPickle ? TRUSTED_HEADER_BYTES : 0), 2 ** 30);
  return readFile('load', file, (source) => {
    const start = source.start(PREAMBLE_BYTES + limit);
    if (isZip(start)) return readNpz(source, limit);
    const array = readNpy(source, start, limit);
    if (mmapMode === 'r') array.flags.writeable = false;
    return array;
  });
}
