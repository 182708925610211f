import type { NDArray } from '../../array/ndarray.js';
import { _loadtxt } from '../../generated/operators.js';
import { describeValue } from '../../runtime/errors.js';
import type { Converter } from '../../types.js';
import {
  applyNdmin,
  convertCells,
  createConverterError,
  isTable,
  readColumnList,
  readConverters,
  requireNdmin,
  requireScalar,
  type Table,
  withText,
} from './tables.js';

function indexConvertersByColumn(converters: unknown): Map<number, Converter> {
  return new Map(
    readConverters('loadtxt', converters).map(([key, converter]) => {
      if (/^-?\d+$/.test(key)) return [Number(key), converter];
      throw new TypeError(
        `loadtxt: a key of converters must be a column's number, but got ${describeValue(key)}`,
      );
    }),
  );
}

function applyConverters(
  table: Table,
  converters: Converter | Map<number, Converter>,
  usecols: unknown,
): void {
  const { values } = table;
  const fileColumnIndices: number[] = usecols == null ? [] : (readColumnList(usecols) as number[]);
  const getConverter = (column: number): Converter | undefined => {
    if (typeof converters === 'function') return converters;
    return (
      converters.get(fileColumnIndices[column] ?? column) ??
      converters.get(column - table.fileColumns)
    );
  };
  const columns = convertCells(table, (cell, column, row) => {
    try {
      return requireScalar(getConverter(column)?.(cell));
    } catch (cause) {
      throw createConverterError('loadtxt', cell, row, fileColumnIndices[column] ?? column, cause);
    }
  });
  for (const [column, items] of columns) values.set(':', column, items);
}

export default function loadtxt(
  file: unknown,
  dtype?: unknown,
  comments?: unknown,
  delimiter?: unknown,
  givenConverters?: unknown,
  skiprows?: unknown,
  usecols?: unknown,
  unpack?: unknown,
  ndmin = 0,
  encoding?: unknown,
  maxRows?: unknown,
  quotechar?: unknown,
  decimal?: unknown,
): NDArray {
  requireNdmin('loadtxt', ndmin);
  const converters =
    givenConverters == null || typeof givenConverters === 'function'
      ? (givenConverters as Converter | undefined)
      : indexConvertersByColumn(givenConverters);
  const converted = converters instanceof Map ? [...converters.keys()] : converters && true;
  const result = withText(
    'loadtxt',
    file,
    encoding,
    (text) =>
      _loadtxt(
        text,
        dtype ?? undefined,
        comments,
        delimiter,
        converted,
        skiprows,
        usecols,
        maxRows,
        quotechar,
        decimal,
      ) as NDArray | Table,
  );
  if (!isTable(result)) return applyNdmin(result, ndmin, unpack);
  applyConverters(result, converters as Converter, usecols);
  return applyNdmin(result.values, ndmin, unpack);
}
