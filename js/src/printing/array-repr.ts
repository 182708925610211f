import { asarray } from '../generated/operators.js';
import type { ArrayInput } from '../types.js';
import { formatRepr } from './arrays.js';
import { mergeOptions } from './options.js';

export default function arrayRepr(
  a: ArrayInput,
  linewidth: unknown,
  precision: unknown,
  suppress: unknown,
): string {
  return formatRepr(asarray(a), mergeOptions('array_repr', { linewidth, precision, suppress }));
}
