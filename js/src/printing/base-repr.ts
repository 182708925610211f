import { readBigInt, readDigitCount } from '../packages/io/integers.js';
import { ValueError } from '../runtime/errors.js';

export default function baseRepr(number: unknown, base: unknown = 2, padding: unknown = 0): string {
  const radix = Number(readBigInt('base_repr', 'base', base));
  if (radix < 2 || radix > 36)
    throw new ValueError(`base_repr: base must be from 2 to 36, but got ${radix}`);
  const value = readBigInt(
    'base_repr',
    'number',
    Number.isFinite(number) ? Math.trunc(number as number) : number,
  );
  const zeros = readDigitCount('base_repr', 'padding', padding);
  if (value === 0n && zeros === 0) return '0';
  const digits = value === 0n ? '' : (value < 0n ? -value : value).toString(radix).toUpperCase();
  return `${value < 0n ? '-' : ''}${'0'.repeat(Math.max(zeros, 0))}${digits}`;
}
