// genfromtxt's options by column: names, missing values, filling values and converters.

import type { NDArray } from '../../array/ndarray.js';
import { ReadFlags } from '../../generated/enums.js';
import { _genfromtxt, array, result_type } from '../../generated/operators.js';
import { IndexError, ValueError } from '../../runtime/errors.js';
import { isPlainObject } from '../../runtime/plain-object.js';
import type { Converter, DType, Scalar } from '../../types.js';
import { cleanNames, type NameRules, parseNames } from './column-names.js';
import {
  applyNdmin,
  convertCells,
  createConverterError,
  readColumnList,
  readConverters,
  requireScalar,
  type Table,
  type Text,
} from './tables.js';
import { addMember } from './transfer.js';

type OptionName =
  | 'dtype'
  | 'comments'
  | 'delimiter'
  | 'skipHeader'
  | 'skipFooter'
  | 'converters'
  | 'missingValues'
  | 'fillingValues'
  | 'usecols'
  | 'names'
  | 'maxRows'
  | 'decimal';
type Request = Record<OptionName, unknown> & { nameRules: NameRules; flags: number };

function getDefaultFillingValue(dtype: DType): Scalar {
  return dtype === 'bool' ? false : dtype.includes('int') ? -1 : Number.NaN;
}

const isByColumn = (option: unknown): boolean => Array.isArray(option) || isPlainObject(option);

/** The index of the first occurrence of each item. */
function indexItems<Item>(items: Item[] = []): Map<Item, number> {
  return new Map(items.map((item, index) => [item, index] as const).reverse());
}

export class GenfromtxtReader {
  private readonly text: Text;
  private readonly request: Request;
  /** For each column of the result: its number in the file, and its name. */
  private usecols: unknown[] | undefined;
  private names: string[] | undefined;
  private columnCount = 1;
  private readonly converters = new Map<number, Converter>();
  private missingValuesByColumn: string[][] = [[]];
  private fillingValuesByColumn: unknown[] = [undefined];

  constructor(text: Text, request: Request) {
    this.text = text;
    this.request = request;
    const { usecols, names, converters, missingValues, fillingValues } = request;
    const selectedColumns = usecols == null ? [] : readColumnList(usecols);
    this.usecols = selectedColumns.length === 0 ? undefined : selectedColumns;
    if (typeof missingValues === 'string') this.missingValuesByColumn = [missingValues.split(',')];
    else if (missingValues && !isByColumn(missingValues))
      this.missingValuesByColumn = [[String(missingValues)]];
    if (!isByColumn(fillingValues)) this.fillingValuesByColumn = [fillingValues];
    const hasColumnOptions =
      converters != null || isByColumn(missingValues) || isByColumn(fillingValues);
    // Every pass over the text must detect the same columns.
    if (converters != null) request.flags |= ReadFlags.HasConverters;
    if (hasColumnOptions || this.usecols) request.flags |= ReadFlags.KeepsEmptyColumns;
    if (names || hasColumnOptions) this.resolveColumns();
  }

  read(ndmin: number, unpack: unknown): unknown {
    const { dtype, nameRules } = this.request;
    if (dtype === null) {
      const types = this.inferTypes();
      const [first] = types;
      if (this.names || !first || types.some((type) => type !== first))
        return this.readColumns(
          types,
          this.names ?? cleanNames([], types.length, nameRules),
          ndmin,
          unpack,
        );
      return this.readArray(first, ndmin, unpack);
    }
    const type = dtype === 'float64' ? dtype : result_type(dtype as DType);
    if (this.names === undefined) return this.readArray(type, ndmin, unpack);
    return this.readColumns(
      this.names.map(() => type),
      this.names,
      ndmin,
      unpack,
    );
  }

  private call(
    dtype: DType | null,
    changes: {
      maxRows?: number;
      skipFooter?: number;
      usecols?: null;
      fillingValue?: unknown;
      flags?: number;
    } = {},
  ) {
    const { comments, delimiter, skipHeader, skipFooter, maxRows, decimal, flags } = this.request;
    return _genfromtxt(
      this.text,
      dtype,
      comments,
      delimiter,
      this.converters.size === 0
        ? null
        : [...this.converters.keys()].map((i) => this.usecols?.[i] ?? i),
      skipHeader,
      changes.skipFooter ?? skipFooter,
      changes.usecols === null ? null : this.usecols,
      changes.maxRows ?? maxRows,
      decimal,
      this.missingValuesByColumn,
      changes.fillingValue,
      flags | (changes.flags ?? 0),
    ) as NDArray | Table;
  }

  /** Reads the first row, to learn the names and the number of the columns. */
  private resolveColumns(): void {
    const { names, nameRules, converters, missingValues, fillingValues } = this.request;
    const firstRow = this.call(null, {
      maxRows: 1,
      skipFooter: 0,
      usecols: null,
      flags: ReadFlags.InFull | ReadFlags.DropsRagged | ReadFlags.HeaderOnly,
    }) as Table;
    firstRow.values.dispose();
    this.columnCount = this.usecols?.length ?? Math.max(firstRow.fileColumns, 1);
    if (
      names &&
      names !== true &&
      this.request.dtype !== null &&
      !this.usecols &&
      parseNames(names).length < firstRow.fileColumns
    )
      throw new ValueError(
        `genfromtxt: names has ${parseNames(names).length} names for ${firstRow.fileColumns} columns`,
      );
    const clean = (given: string[]): string[] => cleanNames(given, this.columnCount, nameRules);
    // NumPy cleans a header's names again when it builds the dtype.
    const header = this.request.dtype === null ? firstRow.names : clean(firstRow.names);
    const allNames = names ? clean(names === true ? header : parseNames(names)) : undefined;
    const columnsByName = indexItems(allNames);
    this.usecols = this.usecols?.map((column) => {
      if (typeof column !== 'string')
        return (column as number) < 0 ? (column as number) + firstRow.fileColumns : column;
      if (columnsByName.has(column)) return columnsByName.get(column);
      throw new ValueError(
        `genfromtxt: usecols has '${column}', but the names are ${allNames?.join(', ')}`,
      );
    });
    const namesAllFileColumns =
      allNames && this.usecols && (names === true || allNames.length > this.columnCount);
    this.names = namesAllFileColumns
      ? this.usecols?.map((column) => allNames[column as number] ?? `f${column}`)
      : allNames;
    if (this.names && this.names.length !== this.columnCount)
      throw new ValueError(
        `genfromtxt: names has ${this.names.length} names for ${this.columnCount} columns`,
      );

    if (isByColumn(missingValues))
      this.missingValuesByColumn = this.expandByColumn(missingValues).map((values) =>
        [values ?? []].flat().map(String),
      );
    if (isByColumn(fillingValues)) this.fillingValuesByColumn = this.expandByColumn(fillingValues);
    if (converters == null) return;
    readConverters('genfromtxt', converters);
    for (const [i, converter] of this.expandByColumn(converters).entries())
      if (converter) this.converters.set(i, converter as Converter);
  }

  /** An option's item for each column of the result, from a list or an object. */
  private expandByColumn(option: unknown): unknown[] {
    const items = Array.from({ length: this.columnCount }, (_, i) =>
      Array.isArray(option) ? option[i] : undefined,
    );
    const indicesByName = indexItems(this.names);
    const indicesByColumn = indexItems(this.usecols);
    for (const [key, item] of Array.isArray(option) ? [] : Object.entries(option as object)) {
      let index = indicesByName.get(key) ?? -1;
      if (index < 0 && /^-?\d+$/.test(key)) {
        const column = Number(key);
        if (!this.usecols && (column >= items.length || column < -items.length))
          throw new IndexError(
            `genfromtxt: converters, missing_values or filling_values has the column ${key}, but there are ${items.length} columns`,
          );
        if (column < 0) index = column + items.length;
        else index = this.usecols ? (indicesByColumn.get(column) ?? -1) : column;
      }
      if (index >= 0) items[index] = item;
    }
    return items;
  }

  private inferTypes(): (DType | null)[] {
    const table = this.call(null, { flags: ReadFlags.InFull }) as Table;
    const isEmpty = table.values.size === 0;
    table.values.dispose();
    for (const [column, items] of this.convert(table, 'float64')) {
      const converted = array(items);
      table.types[column] = converted.dtype;
      converted.dispose();
    }
    return table.types.map((type) => (isEmpty ? 'float64' : type));
  }

  private convert(table: Table, dtype: DType): Map<number, Scalar[]> {
    return convertCells(table, (cell, column, row) => {
      try {
        return requireScalar(this.converters.get(column)?.(cell));
      } catch (cause) {
        const getColumnItem = <Item>(items: Item[]) => items[Math.min(column, items.length - 1)];
        const isMissing =
          cell.trim() === '' || getColumnItem(this.missingValuesByColumn)?.includes(cell.trim());
        if (isMissing || this.request.flags & ReadFlags.Loose)
          return (
            (getColumnItem(this.fillingValuesByColumn) as Scalar) ?? getDefaultFillingValue(dtype)
          );
        throw createConverterError(
          'genfromtxt',
          cell,
          row,
          Number(this.usecols?.[column] ?? column),
          cause,
        );
      }
    });
  }

  /** With `types`, only the columns of type `dtype` matter. */
  private readValues(dtype: DType, types?: (DType | null)[]): NDArray {
    const fillingValuesByColumn = (types ?? this.fillingValuesByColumn).map((type, i) => {
      const given =
        types && type !== dtype
          ? 0
          : this.fillingValuesByColumn[Math.min(i, this.fillingValuesByColumn.length - 1)];
      return given ?? (dtype.startsWith('uint') ? undefined : getDefaultFillingValue(dtype));
    });
    // NumPy's -1 does not fit an unsigned dtype, so there a missing cell needs a filling value.
    const fillingValue = fillingValuesByColumn.includes(undefined) ? null : fillingValuesByColumn;
    const isMixed = types?.some((type) => type !== dtype);
    const result = this.call(dtype, { fillingValue, flags: isMixed ? ReadFlags.FillsAnything : 0 });
    if (!('droppedRows' in result)) return result;
    if (result.droppedRows > 0 && this.request.flags & ReadFlags.DropsRagged)
      console.warn(
        `genfromtxt: left out ${result.droppedRows} rows with another number of columns`,
      );
    for (const [column, items] of this.convert(result, dtype))
      if (!types || types[column] === dtype) result.values.set(':', column, items);
    return result.values;
  }

  private readArray(dtype: DType, ndmin: number, unpack: unknown): NDArray {
    const values = this.readValues(dtype);
    // NumPy returns shape (0,) for a table with no rows.
    return applyNdmin(values.size === 0 ? values.reshape([0]) : values, ndmin, unpack);
  }

  /** In place of NumPy's structured array, an object of its columns. */
  private readColumns(
    types: (DType | null)[],
    names: string[],
    ndmin: number,
    unpack: unknown,
  ): unknown {
    const tables = new Map<DType, NDArray>();
    const columns: Record<string, unknown> = {};
    for (const [i, type] of types.entries()) {
      const name = names[i] as string;
      if (type === null) {
        addMember(
          columns,
          name,
          new ValueError(
            `genfromtxt: the column '${name}' holds text, and arrays hold numbers; leave it out with usecols, or pass converters`,
          ),
        );
        continue;
      }
      const table = tables.get(type) ?? this.readValues(type, types);
      tables.set(type, table);
      addMember(columns, name, applyNdmin(table.get(':', i), ndmin, false));
    }
    for (const table of tables.values()) table.dispose();
    if (!unpack) return columns;
    return names.length === 1 ? columns[names[0] as string] : names.map((name) => columns[name]);
  }
}
