// The text of an array's elements.
import type { Complex } from '../array/complex.js';
import type { DType, PrintOptions, Scalar } from '../types.js';
import type { FloatType } from './digits.js';
import { formatAlignedFloats, formatFloatScalar, getMaxWidth } from './floats.js';

const COMPONENT_DTYPES = { complex64: 'float32', complex128: 'float64' } as const;
const isComplex = (dtype: DType): dtype is keyof typeof COMPONENT_DTYPES =>
  dtype in COMPONENT_DTYPES;
const isFloat = (dtype: DType): dtype is FloatType => dtype.startsWith('float');

/** As `str` writes a scalar. */
export function formatScalar(dtype: DType, value: Scalar): string {
  if (isFloat(dtype)) return formatFloatScalar(dtype, value as number, '.0');
  if (!isComplex(dtype)) return dtype === 'bool' ? (value ? 'True' : 'False') : String(value);
  const { re, im } = value as Complex;
  const imaginary = `${formatFloatScalar(COMPONENT_DTYPES[dtype], im, '')}j`;
  if (Object.is(re, 0)) return imaginary;
  return `(${formatFloatScalar(COMPONENT_DTYPES[dtype], re, '')}${imaginary.startsWith('-') ? '' : '+'}${imaginary})`;
}

function formatAlignedIntegers(values: (number | bigint)[], sign: string): string[] {
  const plus = sign === '+' ? '+' : sign === ' ' && values.every((value) => value >= 0) ? ' ' : '';
  const texts = values.map((value) => (value < 0 ? '' : plus) + value);
  const width = getMaxWidth(texts);
  return texts.map((text) => text.padStart(width));
}

function findFormatter(
  dtype: DType,
  { formatter }: PrintOptions,
): ((value: Scalar) => unknown) | undefined {
  if (formatter === null) return undefined;
  const specific = isComplex(dtype)
    ? (formatter.complexfloat ?? formatter.complex_kind)
    : isFloat(dtype)
      ? (formatter.float ?? formatter.float_kind)
      : dtype === 'bool'
        ? formatter.bool
        : (formatter.int ?? formatter.int_kind);
  return specific ?? formatter.all;
}

export function formatAlignedElements(
  dtype: DType,
  values: Scalar[],
  options: PrintOptions,
): string[] {
  const formatter = findFormatter(dtype, options);
  if (formatter !== undefined) return values.map((value) => String(formatter(value)));
  if (dtype === 'bool') return values.map((value) => (value ? ' True' : 'False'));
  if (isFloat(dtype)) return formatAlignedFloats(dtype, values as number[], options);
  if (!isComplex(dtype)) return formatAlignedIntegers(values as number[], options.sign);
  const reals = formatAlignedFloats(
    COMPONENT_DTYPES[dtype],
    (values as Complex[]).map(({ re }) => re),
    options,
  );
  const imaginaries = formatAlignedFloats(
    COMPONENT_DTYPES[dtype],
    (values as Complex[]).map(({ im }) => im),
    { ...options, sign: '+' },
  );
  return imaginaries.map((text, i) => reals[i] + text.replace(/ *$/, 'j$&'));
}
