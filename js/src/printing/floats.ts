// Floats as NumPy formats them: as scalars, and in aligned columns.

import type { PrintOptions } from '../types.js';
import {
  type Decimal,
  type FloatType,
  findShortestDecimals,
  getScaledDigits,
  roundTo,
  roundToSignificant,
} from './digits.js';

/** The magnitudes from which an array, and a scalar, is written with an exponent. */
const SCIENTIFIC_THRESHOLDS = {
  float16: [1e3, 1e3],
  float32: [1e6, 1e6],
  float64: [1e8, 1e16],
} as const;

interface Parts {
  integer: string;
  fraction: string;
  exponent: number;
}

const isNegative = (x: number): boolean => x < 0 || Object.is(x, -0);

function splitScientific({ digits, exponent }: Decimal): Parts {
  return { integer: digits.slice(0, 1), fraction: digits.slice(1), exponent };
}

/** `digits` is an integer that has been scaled by ten to `fractionDigits`. */
function splitPositional(digits: string, fractionDigits: number): Parts {
  const padded =
    fractionDigits < 0
      ? digits + '0'.repeat(-fractionDigits)
      : digits.padStart(fractionDigits + 1, '0');
  const point = padded.length - Math.max(fractionDigits, 0);
  return { integer: padded.slice(0, point), fraction: padded.slice(point), exponent: 0 };
}

/** The `shortest` digits of `x`, unless their precision is outside `minPrecision` to `maxPrecision`. */
function computeParts(
  x: number,
  shortest: Decimal,
  scientific: boolean,
  minPrecision: number,
  maxPrecision: number,
): Parts {
  const parts = scientific
    ? splitScientific(shortest)
    : splitPositional(shortest.digits, shortest.digits.length - 1 - shortest.exponent);
  const fractionDigits = Math.min(Math.max(parts.fraction.length, minPrecision), maxPrecision);
  if (fractionDigits === parts.fraction.length && minPrecision < maxPrecision) return parts;
  const rounded = scientific
    ? splitScientific(roundToSignificant(x, fractionDigits))
    : splitPositional(getScaledDigits(x, fractionDigits), fractionDigits);
  return { ...rounded, fraction: rounded.fraction.replace(/0+$/, '').padEnd(minPrecision, '0') };
}

function formatExponent(exponent: number, width: number): string {
  return `e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(width, '0')}`;
}

/** As `str` writes a scalar. `ending` follows an integer. */
export function formatFloatScalar(type: FloatType, x: number, ending: string): string {
  if (Number.isNaN(x)) return 'nan';
  const sign = isNegative(x) ? '-' : '';
  const magnitude = Math.abs(x);
  if (magnitude === Infinity) return `${sign}inf`;
  const scientific =
    magnitude !== 0 && (magnitude < 1e-4 || magnitude >= SCIENTIFIC_THRESHOLDS[type][1]);
  const [shortest] = findShortestDecimals(type, [magnitude]) as [Decimal];
  const { integer, fraction, exponent } = computeParts(
    magnitude,
    shortest,
    scientific,
    0,
    Infinity,
  );
  const mantissa = `${sign}${integer}${fraction && `.${fraction}`}`;
  return mantissa + (scientific ? formatExponent(exponent, 2) : fraction ? '' : ending);
}

function needsExponents(type: FloatType, magnitudes: number[], suppress: boolean): boolean {
  const largest = magnitudes.reduce((a, b) => Math.max(a, b), 0);
  const smallest = magnitudes.reduce((a, b) => (b === 0 ? a : Math.min(a, b)), largest);
  if (largest === 0) return false;
  const hasWideRange = smallest < roundTo(type, 1e-4) || roundTo(type, largest / smallest) > 1000;
  return largest >= SCIENTIFIC_THRESHOLDS[type][0] || (hasWideRange && !suppress);
}

export const getMaxWidth = (texts: string[]): number =>
  texts.reduce((width, text) => Math.max(width, text.length), 0);

/** The texts of floats, all of one width, with their decimal points aligned. */
export function formatAlignedFloats(
  type: FloatType,
  values: number[],
  options: PrintOptions,
): string[] {
  const { floatmode, sign, nanstr, infstr } = options;
  const getSignText = (x: number): string => (isNegative(x) ? '-' : sign === '+' ? '+' : '');
  const finite = values.filter(Number.isFinite);
  const magnitudes = finite.map(Math.abs);
  const decimals = findShortestDecimals(type, magnitudes);
  const scientific = needsExponents(type, magnitudes, options.suppress);
  const computeSignedParts = (index: number, minPrecision: number, maxPrecision: number): Parts => {
    const x = finite[index] as number;
    const parts = computeParts(
      Math.abs(x),
      decimals[index] as Decimal,
      scientific,
      minPrecision,
      maxPrecision,
    );
    return { ...parts, integer: getSignText(x) + parts.integer };
  };

  const precision = floatmode === 'unique' ? Infinity : options.precision;
  const unpadded = finite.map((_, index) =>
    computeSignedParts(index, floatmode === 'fixed' ? precision : 0, precision),
  );
  const fractionDigits = getMaxWidth(unpadded.map(({ fraction }) => fraction));
  const exponentWidth = Math.max(
    2,
    getMaxWidth(unpadded.map(({ exponent }) => String(Math.abs(exponent)))),
  );
  const right = 1 + fractionDigits + (scientific ? 2 + exponentWidth : 0);
  const left =
    getMaxWidth(unpadded.map(({ integer }) => integer)) +
    (sign === ' ' && !finite.some(isNegative) ? 1 : 0);
  const signsInfinity = sign !== '-' || values.includes(-Infinity);
  const specialWidth =
    finite.length < values.length
      ? Math.max(nanstr.length, infstr.length + (signsInfinity ? 1 : 0))
      : 0;
  const width = Math.max(left + right, specialWidth);

  const padsFraction = scientific || floatmode === 'maxprec_equal';
  let next = 0;
  return values.map((x) => {
    if (!Number.isFinite(x))
      return (getSignText(x) + (Number.isNaN(x) ? nanstr : infstr)).padStart(width);
    const index = next++;
    let parts = unpadded[index] as Parts;
    if (padsFraction && parts.fraction.length < fractionDigits)
      parts = computeSignedParts(index, fractionDigits, fractionDigits);
    const tail = `.${parts.fraction}${scientific ? formatExponent(parts.exponent, exponentWidth) : ''}`;
    return (parts.integer + tail.padEnd(right)).padStart(width);
  });
}
