import { asarray } from '../generated/operators.js';
import type { ArrayInput } from '../types.js';
import { formatStr } from './arrays.js';
import { mergeOptions } from './options.js';

export default function arrayStr(
  a: ArrayInput,
  linewidth: unknown,
  precision: unknown,
  suppress: unknown,
): string {
  return formatStr(asarray(a), mergeOptions('array_str', { linewidth, precision, suppress }));
}
