import { withBytes } from '../../array/export-data.js';
import { NDArray } from '../../array/ndarray.js';
import { slice } from '../../array/slice.js';
import { _savetxt, asarray } from '../../generated/operators.js';
import { requireStrings } from '../../lib/checks.js';
import { scope } from '../../memory/scope.js';
import { describeValue, ValueError } from '../../runtime/errors.js';
import type { ArrayInput } from '../../types.js';
import { fromUtf8, utf8 } from './encodings.js';
import { gzip, type Write, writePath } from './paths.js';
import { checkCompressionSuffix } from './tables.js';
import { collectBytes, getOutputPath, writeOrReturn } from './transfer.js';

/** Rows are formatted about this many elements at a time, so that memory stays small. */
const BATCH_ELEMENTS = 2 ** 15;

function buildRowFormat(
  fmt: unknown,
  delimiter: string,
  columns: number,
  isComplex: boolean,
): string {
  if (Array.isArray(fmt) && fmt.every((each) => typeof each === 'string')) {
    if (fmt.length === columns) return fmt.join(delimiter);
    throw new ValueError(
      `savetxt: fmt must have a format for each of ${columns} columns, but has ${fmt.length}`,
    );
  }
  if (typeof fmt !== 'string')
    throw new ValueError(
      `savetxt: fmt must be a string or a list of them, but got ${describeValue(fmt)}`,
    );
  const count = fmt.split('%').length - 1;
  const expectedCount = isComplex ? 2 * columns : columns;
  const cellFormat = isComplex ? ` (${fmt}+${fmt}j)` : fmt;
  if (count === 1)
    return columns === 0 ? '' : cellFormat + (delimiter + cellFormat).repeat(columns - 1);
  if (count === expectedCount) return fmt;
  throw new ValueError(
    `savetxt: fmt must have 1 or ${expectedCount} % formats, but '${fmt}' has ${count}`,
  );
}

export default function savetxt(
  file: unknown,
  input: unknown,
  fmt: unknown = '%.18e',
  delimiter = ' ',
  newline = '\n',
  header = '',
  footer = '',
  comments = '# ',
  encoding?: unknown,
): unknown {
  requireStrings('savetxt', { delimiter, newline, header, footer, comments });
  const path = getOutputPath('savetxt', file);
  checkCompressionSuffix('savetxt', path);
  return scope(() => {
    const array = input instanceof NDArray ? input : asarray(input as ArrayInput);
    if (array.ndim !== 1 && array.ndim !== 2)
      throw new ValueError(`savetxt: X must have 1 or 2 dimensions, but has ${array.ndim}`);
    const [count, columns = 1] = array.shape as [number, number?];
    const rows = array.ndim === 2 ? array : array.get(':', null);
    const format = buildRowFormat(fmt, delimiter, columns, array.dtype.startsWith('complex'));
    const step = Math.ceil(BATCH_ELEMENTS / Math.max(columns, 1));

    const produce = (write: Write): void => {
      // A lone CR ends a line too, and what follows it must not be read as data.
      const writeComment = (text: string): void => {
        if (text)
          write(
            utf8.encode(comments + text.replace(/\r?\n|\r/g, (end) => end + comments) + newline),
          );
      };
      writeComment(header);
      for (let first = 0; first === 0 || first < count; first += step) {
        const batch = count <= step ? rows : rows.get(slice(first, first + step));
        const bytes = _savetxt(batch, format, newline, Array.isArray(input)) as NDArray;
        withBytes(bytes, write);
        bytes.dispose();
      }
      writeComment(footer);
    };

    const isGzip = path?.endsWith('.gz');
    if (path !== null && !isGzip && encoding == null) return writePath('savetxt', path, produce);
    const text =
      encoding == null
        ? collectBytes(produce)
        : fromUtf8('savetxt', collectBytes(produce), encoding);
    return writeOrReturn('savetxt', path, isGzip ? gzip('savetxt', text) : text);
  });
}
