// Recipes for arguments, which the oracle and numlane each turn into their own arrays.

export const SIGNED = ['int8', 'int16', 'int32', 'int64'];
export const UNSIGNED = ['uint8', 'uint16', 'uint32', 'uint64'];
export const INTEGERS = [...SIGNED, ...UNSIGNED];
export const FLOATS = ['float16', 'float32', 'float64'];
export const COMPLEXES = ['complex64', 'complex128'];
export const REALS = [...INTEGERS, ...FLOATS];
export const DTYPES = ['bool', ...REALS, ...COMPLEXES];
/** One dtype of each item size, for functions that only move elements. */
export const WIDTHS = ['uint8', 'float16', 'int32', 'float64', 'complex128'];

/** Around each vector and block width. */
export const LENGTHS = [0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130];
/** Around the iterator's buffer, for items of 8 bytes and of 1. */
export const LONG_LENGTHS = [1023, 1025, 8193];

let nextBaseId = 0;

export class Operand {
  constructor(base, steps = []) {
    this.base = base;
    this.steps = steps;
  }

  /** A view by an index string. Views of one operand overlap as they would in NumPy. */
  get(index) {
    return new Operand(this.base, [...this.steps, ['get', index]]);
  }

  transpose(axes = null) {
    return new Operand(this.base, [...this.steps, ['transpose', axes]]);
  }

  broadcast(shape) {
    return new Operand(this.base, [...this.steps, ['broadcast', shape]]);
  }

  toString() {
    const { dtype, shape, padding } = this.base;
    const steps = this.steps.map(([step, argument]) => `.${step}(${argument ?? ''})`);
    return `${padding ? 'unaligned ' : ''}${dtype}[${shape}]${steps.join('')}`;
  }
}

/**
 * A contiguous array. `values` is a list of its elements, `{ low, high }` for a uniform range, or:
 * 'edges' (all magnitudes, with limits, zeros, infinities and NaN), 'finite', 'nans' (finite, or
 * NaN), 'small' (whole, from -4 to 4, so that sums are exact and ties are common) or
 * 'counting bits' (each bit pattern in turn).
 */
export function array(dtype, shape, values = 'edges', padding = 0) {
  return new Operand({ id: nextBaseId++, dtype, shape, values, padding });
}

/** A 1-d array of these elements. */
export const vector = (dtype, values) => array(dtype, [values.length], values);

const sliceEachAxis = (shape, slice) => shape.map(() => slice).join(', ') || '...';

/** Factories for an array of a given shape, in each layout. */
export const LAYOUTS = {
  contiguous: array,
  unaligned: (dtype, shape, values) => array(dtype, shape, values, 1),
  offset: (dtype, shape, values) =>
    array(
      dtype,
      shape.map((n) => n + 2),
      values,
    ).get(sliceEachAxis(shape, '1:-1')),
  reversed: (dtype, shape, values) => array(dtype, shape, values).get(sliceEachAxis(shape, '::-1')),
  stepped: (dtype, shape, values) =>
    array(
      dtype,
      shape.map((n) => 2 * n),
      values,
    ).get(sliceEachAxis(shape, '::2')),
  transposed: (dtype, shape, values) => array(dtype, shape.toReversed(), values).transpose(),
  broadcast: (dtype, shape, values) => array(dtype, shape.slice(1), values).broadcast(shape),
};

/** An array of that dtype and shape in every layout. */
export function layouts(dtype, shape, values) {
  return Object.values(LAYOUTS).map((make) => make(dtype, shape, values));
}

const SHAPES = [[], [0, 3], [37], [5, 7], [70, 3], [3, 1, 4]];

/**
 * Yields lists of `count` arrays of one dtype and shape: for each dtype, every length, and several
 * shapes in every layout. Within a list the layouts differ.
 */
export function* sweep({
  count = 1,
  dtypes = DTYPES,
  values,
  lengths = [...LENGTHS, ...LONG_LENGTHS],
  shapes = SHAPES,
} = {}) {
  const factories = Object.values(LAYOUTS);
  const makeList = (make) => Array.from({ length: count }, (_, i) => make(i));
  for (const dtype of dtypes) {
    for (const length of lengths) yield makeList(() => array(dtype, [length], values));
    for (const [s, shape] of shapes.entries()) {
      const layoutCount = shape.length === 0 || shape.includes(0) ? 1 : factories.length;
      for (let layout = 0; layout < layoutCount; layout++) {
        yield makeList((i) => factories[(layout + i * s) % factories.length](dtype, shape, values));
      }
    }
  }
}

/** Every combination of one item from each list. */
export function* product(first, ...rest) {
  for (const item of first) {
    if (rest.length === 0) yield [item];
    else for (const others of product(...rest)) yield [item, ...others];
  }
}

/** An argument with `encoding` options that say how it is passed to Python. */
export class PythonLiteral {
  constructor(value, encoding) {
    this.value = value;
    this.encoding = encoding;
  }
}

/** Whole numbers reach Python as ints, unless they are inside this. */
export const floats = (value) => new PythonLiteral(value, { floats: true });
/** JS arrays reach Python as tuples, unless they are inside this. */
export const lists = (value) => new PythonLiteral(value, { lists: true });
/** A JS value with the Python expression that stands for it. */
export const python = (value, source) => new PythonLiteral(value, { source });
/** An array that keeps its data when the others become specs. */
export const withValues = (value) => new PythonLiteral(value, { withValues: true });
