import { asarray } from '../generated/operators.js';
import { requireStrings } from '../lib/checks.js';
import type { ArrayInput } from '../types.js';
import { formatBracketed } from './arrays.js';
import { mergeOptions } from './options.js';

export default function array2string(
  a: ArrayInput,
  linewidth: unknown,
  precision: unknown,
  suppress: unknown,
  separator = ' ',
  prefix = '',
  formatter?: unknown,
  threshold?: unknown,
  edgeitems?: unknown,
  sign?: unknown,
  floatmode?: unknown,
  suffix = '',
  legacy?: unknown,
): string {
  requireStrings('array2string', { separator, prefix, suffix });
  const changes = {
    linewidth,
    precision,
    suppress,
    formatter,
    threshold,
    edgeitems,
    sign,
    floatmode,
    legacy,
  };
  return formatBracketed(asarray(a), mergeOptions('array2string', changes), {
    separator,
    prefix: prefix.length,
    suffix: suffix.length,
  });
}
