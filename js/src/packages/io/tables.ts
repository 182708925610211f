// What loadtxt and genfromtxt share: getting the text, converters, and the result's shape.
import { Complex } from '../../array/complex.js';
import { NDArray } from '../../array/ndarray.js';
import { empty } from '../../generated/operators.js';
import { describeValue, ValueError } from '../../runtime/errors.js';
import { isPlainObject } from '../../runtime/plain-object.js';
import type { Converter, DType, Scalar } from '../../types.js';
import { isUtf8, toUtf8, utf8 } from './encodings.js';
import { getPath, gunzip } from './paths.js';
import { readFile, readIntoArray, viewBytes } from './transfer.js';

/** See Table in src/packages/io/table.h. */
export interface Table {
  values: NDArray;
  names: string[];
  fileColumns: number;
  convertedColumns: number[];
  convertedCells: string;
  types: (DType | null)[];
  droppedRows: number;
}

export type Text = Uint8Array | NDArray;

export function checkCompressionSuffix(caller: string, path?: string | null): void {
  if (path && /\.(bz2|xz|lzma)$/.test(path))
    throw new ValueError(`${caller}: only .gz compression is supported, but fname is '${path}'`);
}

/** The first bytes of files that are mistaken for text tables, in hexadecimal. */
const BINARY_FORMATS: [signature: RegExp, description: string][] = [
  [/^1f8b/, 'gzip data; decompress it, or pass a path that ends in .gz'],
  [/^504b0304/, 'a zip archive (.zip, .xlsx or .npz); extract it, export it as CSV, or use load'],
  [/^425a683.314159/, 'bzip2 data; decompress it first'],
  [/^fd377a585a/, 'xz data; decompress it first'],
  [/^28b52ffd/, 'Zstandard data; decompress it first'],
  [/^d0cf11e0/, 'an .xls or other Office file; export it as CSV'],
  [/^934e554d5059/, 'an .npy file; use load'],
];
const SIGNATURE_BYTES = 7;

function checkIsText(caller: string, bytes: Uint8Array): void {
  let start = '';
  for (const byte of bytes.subarray(0, SIGNATURE_BYTES))
    start += byte.toString(16).padStart(2, '0');
  const format = BINARY_FORMATS.find(([signature]) => signature.test(start));
  if (format) throw new ValueError(`${caller}: fname must contain text, but got ${format[1]}`);
}

function joinLines(caller: string, lines: unknown[]): Uint8Array {
  const invalid = lines.findIndex((line) => typeof line !== 'string');
  if (invalid >= 0)
    throw new TypeError(
      `${caller}: fname must be a list of strings, but item ${invalid} is ${describeValue(lines[invalid])}`,
    );
  return utf8.encode((lines as string[]).map((line) => line.replace(/\r?\n$/, '')).join('\n'));
}

/** Calls `use` with the file as UTF-8. A path is read straight into the heap. */
export function withText<Result>(
  caller: string,
  file: unknown,
  encoding: unknown,
  use: (text: Text) => Result,
): Result {
  if (Array.isArray(file)) return use(joinLines(caller, file));
  const needsDecoding = !isUtf8(caller, encoding);
  const bytes = viewBytes(file);
  if (bytes !== undefined && !needsDecoding) {
    checkIsText(caller, bytes);
    return use(bytes);
  }
  const path = getPath(caller, file);
  if (path?.includes('\n'))
    throw new ValueError(
      `${caller}: a string is a path; to read text, pass text.split('\\n') or its bytes`,
    );
  checkCompressionSuffix(caller, path);
  const isGzip = path?.endsWith('.gz');
  return readFile(caller, file, (source) => {
    if (isGzip || needsDecoding) {
      const rawBytes = source.start(source.size);
      const unpacked = isGzip ? gunzip(caller, rawBytes) : rawBytes;
      checkIsText(caller, unpacked);
      return use(needsDecoding ? toUtf8(caller, unpacked, encoding) : unpacked);
    }
    checkIsText(caller, source.start(SIGNATURE_BYTES));
    const text = empty(source.size, 'uint8');
    try {
      readIntoArray(text, source, 0);
      return use(text);
    } finally {
      text.dispose();
    }
  });
}

export function requireNdmin(caller: string, ndmin: unknown): void {
  if (ndmin !== 0 && ndmin !== 1 && ndmin !== 2)
    throw new ValueError(`${caller}: ndmin must be 0, 1 or 2, but got ${describeValue(ndmin)}`);
}

/** Drops axes of length 1 as far as `ndmin` allows, and frees `values` if that makes a view. */
export function applyNdmin(values: NDArray, ndmin: number, unpack: unknown): NDArray {
  const { shape } = values;
  const kept = shape.length > ndmin ? shape.filter((length) => length !== 1) : values.shape;
  while (kept.length < ndmin) kept.push(1);
  if (kept.length === shape.length && !unpack) return values;
  const result =
    kept.length === shape.length ? values.T : values.reshape(unpack ? kept.reverse() : kept);
  values.dispose();
  return result;
}

export function isTable(result: NDArray | Table): result is Table {
  return !(result instanceof NDArray);
}

/** The entries of an object of converters by column. */
export function readConverters(caller: string, converters: unknown): [string, Converter][] {
  const entries = isPlainObject(converters) ? Object.entries(converters) : undefined;
  const invalid = entries
    ? entries.find(([, each]) => typeof each !== 'function')
    : ['', converters];
  if (invalid === undefined) return entries as [string, Converter][];
  throw new TypeError(
    `${caller}: converters must map columns to functions, but got ${describeValue(invalid[1])}`,
  );
}

/** The values of each converted column, by its index in the result. */
export function convertCells(
  { convertedColumns, convertedCells }: Table,
  convert: (cell: string, column: number, row: number) => Scalar,
): Map<number, Scalar[]> {
  const columns = new Map(convertedColumns.map((column) => [column, [] as Scalar[]]));
  const cells = convertedCells.split('\0');
  for (let i = 0, row = 0; i < cells.length - 1; row++) {
    for (const [column, items] of columns) items.push(convert(cells[i++] as string, column, row));
  }
  return columns;
}

export function createConverterError(
  caller: string,
  cell: string,
  row: number,
  column: number,
  cause: unknown,
): Error {
  return new ValueError(
    `${caller}: data row ${row + 1}, column ${column + 1}: the converter failed on '${cell.slice(0, 100)}': ${cause}`,
    { cause },
  );
}

export function requireScalar(value: unknown): Scalar {
  if (/^(number|bigint|boolean)$/.test(typeof value) || value instanceof Complex)
    return value as Scalar;
  throw new TypeError(`a converter must return a number, but returned ${describeValue(value)}`);
}

/** The columns that `usecols` gives, as numbers or names. */
export function readColumnList(usecols: unknown): (number | string)[] {
  if (typeof usecols === 'string') return usecols.split(',').map((name) => name.trim());
  const unpacked = usecols instanceof NDArray ? usecols.tolist() : usecols;
  const items =
    typeof unpacked === 'object' && unpacked !== null && Symbol.iterator in unpacked
      ? [...(unpacked as [])]
      : [unpacked];
  return items.map((item) => (typeof item === 'bigint' ? Number(item) : item));
}
