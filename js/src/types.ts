import type { Complex } from './array/complex.js';
import type { NDArray } from './array/ndarray.js';
import type { Slice } from './array/slice.js';
import type * as dtypes from './lib/dtypes.js';

export type DType = (typeof dtypes)[keyof typeof dtypes];
/** A dtype's name, or one of NumPy's codes such as 'f4' or '<i2'. */
export type DTypeInput = DType | (string & {});

export type NumberArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array;
export type TypedArray = NumberArray | BigInt64Array | BigUint64Array;
/** Any typed array, Float16Array included, whatever the `lib` setting. */
export type AnyTypedArray = ArrayBufferView & { readonly length: number };

export type Scalar = number | bigint | boolean | Complex;
/** Anything that is read as an array. */
export type ArrayInput = NDArray | AnyTypedArray | Scalar | readonly ArrayInput[];
/** Anything that a result can be written into. */
export type ArrayOutput = NDArray | AnyTypedArray;
export type ArraySequence = readonly ArrayInput[] | NDArray;
/** Input that is known to have one axis. */
export type Vector = AnyTypedArray | readonly (number | bigint)[];
export type UfuncOutput = ArrayOutput | readonly [ArrayOutput | null];
export type UfuncOutputs = readonly [ArrayOutput | null, ArrayOutput | null];

/** A whole number, a bigint, or a 0-d array of integers. */
export type Integer = number | bigint | NDArray;
export type Integers = Integer | readonly Integer[] | AnyTypedArray;
export type Index = string | null | Slice | ArrayInput;

export type Callback = (...args: Dynamic[]) => unknown;

export type Order = 'C' | 'F' | 'A' | 'K';
export type IndexMode = 'raise' | 'wrap' | 'clip';
export type PadWidths = ArrayInput | { readonly [axis: number]: number | readonly number[] };
export type PadMode =
  | 'constant'
  | 'edge'
  | 'linear_ramp'
  | 'maximum'
  | 'mean'
  | 'median'
  | 'minimum'
  | 'reflect'
  | 'symmetric'
  | 'wrap'
  | 'empty';
export type SortKind = 'quicksort' | 'mergesort' | 'heapsort' | 'stable';
export type QuantileMethod =
  | 'inverted_cdf'
  | 'averaged_inverted_cdf'
  | 'closest_observation'
  | 'interpolated_inverted_cdf'
  | 'hazen'
  | 'weibull'
  | 'linear'
  | 'median_unbiased'
  | 'normal_unbiased'
  | 'lower'
  | 'higher'
  | 'midpoint'
  | 'nearest';
export type BinEstimator =
  'auto' | 'fd' | 'doane' | 'scott' | 'stone' | 'rice' | 'sturges' | 'sqrt';
/** A lowest and a highest value for each dimension, or null to take them from the data. */
export type Ranges = ArrayInput | readonly (ArrayInput | null)[];
export type Casting = 'no' | 'equiv' | 'safe' | 'same_kind' | 'unsafe';

/** A result whose type depends on a dtype or a number of axes, which TypeScript cannot know. */
// biome-ignore lint/suspicious/noExplicitAny: a union would force a cast on every use.
export type Dynamic = any;

/** Only an argument of type `any` has this type. */
export type Untyped = { readonly untyped: never };

/** A path or a `file:` URL. Paths work in Node, Deno and Bun. */
export type FilePath = string | { readonly href: string };
export type FileInput = FilePath | ArrayBufferLike | ArrayBufferView;
export type FileBytes = Uint8Array<ArrayBuffer>;
/** A file, or a list of its lines. */
export type TextInput = FileInput | readonly string[];
export type DecimalMark = '.' | ',';
export type Converter = (cell: string) => Scalar;
/** Keys are columns' numbers in the file, or their names. */
export type ByColumn<Item> = { readonly [column: string]: Item };
export type ColumnChoice = Integers | string | readonly (number | string)[];
export type ColumnNames = boolean | string | readonly string[];
export type MissingValues =
  | string
  | number
  | readonly (string | number)[]
  | ByColumn<string | number | readonly (string | number)[]>;
export type FillingValues = Scalar | readonly Scalar[] | ByColumn<Scalar>;

export type Formatters = {
  [Kind in
    | 'all'
    | 'bool'
    | 'int'
    | 'int_kind'
    | 'float'
    | 'float_kind'
    | 'complexfloat'
    | 'complex_kind']?: Callback;
};
export type FloatMode = 'fixed' | 'unique' | 'maxprec' | 'maxprec_equal';
export type Sign = '-' | '+' | ' ';

export interface PrintOptions {
  edgeitems: number;
  threshold: number;
  floatmode: FloatMode;
  precision: number;
  suppress: boolean;
  linewidth: number;
  nanstr: string;
  infstr: string;
  sign: Sign;
  formatter: Formatters | null;
  legacy: false;
  override_repr: Callback | null;
}

export interface IntegerInfo {
  bits: number;
  dtype: DType;
  /** A bigint for 64-bit dtypes, where it is past the safe integers. */
  min: Dynamic;
  max: Dynamic;
}

export type FloatInfo = { dtype: DType } & Record<
  | 'bits'
  | 'eps'
  | 'epsneg'
  | 'iexp'
  | 'machep'
  | 'max'
  | 'maxexp'
  | 'min'
  | 'minexp'
  | 'negep'
  | 'nexp'
  | 'nmant'
  | 'precision'
  | 'resolution'
  | 'smallest_normal'
  | 'smallest_subnormal'
  | 'tiny',
  number
>;
