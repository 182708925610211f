import { ReadFlags } from '../../generated/enums.js';
import { ValueError } from '../../runtime/errors.js';
import { GenfromtxtReader } from './genfromtxt-reader.js';
import { requireNdmin, withText } from './tables.js';

export default function genfromtxt(
  file: unknown,
  dtype: unknown = 'float64',
  comments?: unknown,
  delimiter?: unknown,
  skipHeader?: unknown,
  skipFooter?: unknown,
  converters?: unknown,
  missingValues?: unknown,
  fillingValues?: unknown,
  usecols?: unknown,
  names?: unknown,
  excludelist?: string[],
  deletechars?: string,
  replaceSpace?: string,
  autostrip = false,
  caseSensitive?: unknown,
  defaultfmt?: string,
  unpack?: unknown,
  usemask?: unknown,
  loose = true,
  invalidRaise = true,
  maxRows?: number,
  encoding?: unknown,
  ndmin = 0,
  decimal?: unknown,
): unknown {
  requireNdmin('genfromtxt', ndmin);
  if (usemask)
    throw new ValueError(
      'genfromtxt: usemask must be false, because there are no masked arrays; np.isnan finds missing cells',
    );
  if (maxRows != null && skipFooter)
    throw new ValueError(
      `genfromtxt: skip_footer and max_rows cannot both be set, but got ${skipFooter} and ${maxRows}`,
    );
  if (typeof maxRows !== 'object' && maxRows !== undefined && maxRows < 1)
    throw new ValueError(`genfromtxt: max_rows must be at least 1, but got ${maxRows}`);
  const flags =
    (names === true ? ReadFlags.Names : 0) |
    (autostrip ? ReadFlags.Autostrip : 0) |
    (loose ? ReadFlags.Loose : 0) |
    (invalidRaise ? 0 : ReadFlags.DropsRagged);
  const nameRules = { excludelist, deletechars, replaceSpace, caseSensitive, defaultfmt };
  const request = {
    dtype,
    comments,
    delimiter,
    skipHeader,
    skipFooter,
    converters,
    missingValues,
    fillingValues,
    usecols,
    names,
    nameRules,
    maxRows,
    decimal,
    flags,
  };
  return withText('genfromtxt', file, encoding, (text) =>
    new GenfromtxtReader(text, request).read(ndmin, unpack),
  );
}
