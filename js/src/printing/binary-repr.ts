import { readBigInt, readDigitCount } from '../packages/io/integers.js';
import { ValueError } from '../runtime/errors.js';

export default function binaryRepr(num: unknown, givenWidth?: unknown): string {
  const value = Number.isSafeInteger(num) ? (num as number) : readBigInt('binary_repr', 'num', num);
  if (givenWidth == null) return value.toString(2);
  const width = readDigitCount('binary_repr', 'width', givenWidth);
  if (Number(value) === 0) return '0'.repeat(Math.max(width || 1, 0));
  let digits = value.toString(2);
  if (value < 0) {
    const bits = BigInt(value) === -1n ? 1 : (~BigInt(value)).toString(2).length + 1;
    digits = BigInt.asUintN(bits, BigInt(value)).toString(2);
  }
  if (width < digits.length)
    throw new ValueError(
      `binary_repr: width must be at least ${digits.length} for num ${value}, but got ${width}`,
    );
  return digits.padStart(width, value < 0 ? '1' : '0');
}
