// The decimal digits of a float's magnitude.

import type { NDArray } from '../array/ndarray.js';
import { _shortest_decimals } from '../generated/operators.js';

export type FloatType = 'float16' | 'float32' | 'float64';

/** The nearest value of that type. */
export function roundTo(type: FloatType, x: number): number {
  if (type !== 'float16') return type === 'float32' ? Math.fround(x) : x;
  // Adding a float64 whose spacing is that of float16 here rounds to it, with ties to even.
  const roundingConstant = 1.5 * 2 ** (Math.max(Math.floor(Math.log2(x)), -14) + 42);
  return x + roundingConstant - roundingConstant;
}

/** d.ddd times ten to the exponent. */
export interface Decimal {
  digits: string;
  exponent: number;
}

function parseExponential(exponential: string): Decimal {
  const [mantissa, exponent] = exponential.split('e') as [string, string];
  return { digits: mantissa.replace('.', ''), exponent: Number(exponent) };
}

/** For each finite magnitude, the fewest digits that parse back to it. */
export function findShortestDecimals(type: FloatType, magnitudes: number[]): Decimal[] {
  if (type === 'float64') return magnitudes.map((x) => parseExponential(x.toExponential()));
  const result = _shortest_decimals(magnitudes, type) as NDArray;
  const pairs: Int32Array = result.toTypedArray();
  result.dispose();
  return magnitudes.map((_, i) => {
    const digits = String(pairs[2 * i]);
    const exponent = (pairs[2 * i + 1] as number) + digits.length - 1;
    return { digits: digits.replace(/(?!^)0+$/, ''), exponent };
  });
}

/** The digits of `x` times ten to `fractionDigits`, rounded to an integer. toFixed would round ties up. */
export function getScaledDigits(x: number, fractionDigits: number): string {
  const isTie =
    Number.isInteger(x * 2 ** (fractionDigits + 1)) && !Number.isInteger(x * 2 ** fractionDigits);
  if (!isTie && fractionDigits >= 0 && fractionDigits <= 100 && x < 1e21)
    return x
      .toFixed(fractionDigits)
      .replace('.', '')
      .replace(/^0+(?=.)/, '');
  let denominator = 1n;
  for (; !Number.isInteger(x); x *= 2 ** 32) denominator <<= 32n;
  const numerator = BigInt(x) * 10n ** BigInt(Math.max(fractionDigits, 0));
  denominator *= 10n ** BigInt(Math.max(-fractionDigits, 0));
  const integer = numerator / denominator;
  const twiceRemainder = 2n * (numerator % denominator) + (integer & 1n);
  return String(twiceRemainder > denominator ? integer + 1n : integer);
}

/** `x` with `fractionDigits` digits after the first. */
export function roundToSignificant(x: number, fractionDigits: number): Decimal {
  const { exponent } = parseExponential(x.toExponential(30));
  const digits = getScaledDigits(x, fractionDigits - exponent).padEnd(fractionDigits + 1, '0');
  return {
    digits: digits.slice(0, fractionDigits + 1),
    exponent: exponent + digits.length - (fractionDigits + 1),
  };
}
