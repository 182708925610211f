// Compares results with the oracle's, decoding its bytes independently of numlane.
import assert from 'node:assert/strict';
import * as np from 'numlane';

export const fromBase64 = (text) => new Uint8Array(Buffer.from(text, 'base64'));

/** The typed array over each dtype's elements or their real and imaginary components. */
export const TYPED_ARRAY_CLASSES = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

/** The spacing of floats at 1, and at 0. */
const SPACINGS = {
  float16: [2 ** -10, 2 ** -24],
  float32: [2 ** -23, 2 ** -149],
  float64: [2 ** -52, 2 ** -1074],
  complex64: [2 ** -23, 2 ** -149],
  complex128: [2 ** -52, 2 ** -1074],
};

function halfToNumber(bits) {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const finite = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  const magnitude = exponent < 31 ? finite : fraction === 0 ? Infinity : NaN;
  return bits >> 15 ? -magnitude : magnitude;
}

function decodeComponents(bytes, dtype) {
  const components = new TYPED_ARRAY_CLASSES[dtype](bytes.slice().buffer);
  return dtype === 'float16' ? Float64Array.from(components, halfToNumber) : components;
}

/** `ulps` is relative to the expected element, or to `scale` if that is larger. */
function compareComponents(actual, expected, dtype, { ulps = 0, scale = 0, signedZeros = true }) {
  assert.equal(actual.length, expected.length, 'the number of elements');
  const [epsilon, smallestSubnormal] = SPACINGS[dtype] ?? [];
  const getFiniteMagnitude = (component) => (Number.isFinite(component) ? Math.abs(component) : 0);
  for (let i = 0; i < expected.length; i++) {
    if (Object.is(actual[i], expected[i])) continue;
    if (actual[i] === expected[i]) {
      if (!signedZeros) continue;
    } else if (epsilon !== undefined) {
      const otherMagnitude = dtype.startsWith('complex') ? getFiniteMagnitude(expected[i ^ 1]) : 0;
      const size = Math.max(getFiniteMagnitude(expected[i]), otherMagnitude, scale);
      if (Math.abs(actual[i] - expected[i]) <= ulps * Math.max(size * epsilon, smallestSubnormal))
        continue;
    }
    const formatComponent = (component) => (Object.is(component, -0) ? '-0' : component);
    throw new Error(
      `${dtype} part ${i} is ${formatComponent(actual[i])}, but should be ${formatComponent(expected[i])}`,
    );
  }
}

export function compareBytes(actual, expected, dtype, tolerance) {
  if (Buffer.compare(actual, expected) === 0) return;
  compareComponents(
    decodeComponents(actual, dtype),
    decodeComponents(expected, dtype),
    dtype,
    tolerance,
  );
}

function compareScalar(actual, { dtype, bytes }, tolerance) {
  const components = [...decodeComponents(fromBase64(bytes), dtype)];
  if (dtype === 'bool') return assert.equal(actual, components[0] !== 0);
  if (typeof components[0] === 'bigint') {
    return assert.equal(
      actual,
      Number.isSafeInteger(Number(components[0])) ? Number(components[0]) : components[0],
    );
  }
  assert.equal(
    actual?.constructor,
    components.length === 2 ? np.Complex : Number,
    'the type of a scalar',
  );
  compareComponents(
    components.length === 2 ? [actual.re, actual.im] : [actual],
    components,
    dtype,
    tolerance,
  );
}

function compareArray(actual, expected, options) {
  assert.ok(actual instanceof np.NDArray, `should be an array, but is ${typeof actual}`);
  assert.equal(actual.dtype, expected.dtype);
  assert.deepEqual(actual.shape, expected.shape);
  if (options.isSpecMode) return;
  if (options.values !== false) {
    compareBytes(actual.tobytes(), fromBase64(expected.bytes), expected.dtype, options);
  }
  if (actual.size === 0) return;
  assert.equal(options.findBufferId(actual), expected.viewOf, 'the argument that it is a view of');
  if (options.strides === false) return;
  const dropUnitAxes = (strides) => strides.filter((_, axis) => expected.shape[axis] > 1);
  assert.deepEqual(dropUnitAxes(actual.strides), dropUnitAxes(expected.strides), 'strides');
}

export function compareResult(actual, expected, options) {
  if (expected.items) {
    assert.ok(Array.isArray(actual), 'should be a list');
    assert.equal(actual.length, expected.items.length, 'the length of a list');
    for (const [i, item] of expected.items.entries()) compareResult(actual[i], item, options);
    for (const [i, field] of expected.fields.entries()) assert.equal(actual[field], actual[i]);
  } else if (expected.record) {
    for (const [name, item] of Object.entries(expected.record))
      compareResult(actual[name], item, options);
  } else if ('plain' in expected) {
    assert.equal(actual ?? null, expected.plain);
  } else if (expected.scalar && !(options.isSpecMode && actual instanceof np.NDArray)) {
    compareScalar(actual, expected, options);
  } else {
    compareArray(actual, expected, options);
  }
}

const ERROR_NAMES = [
  'AxisError',
  'LinAlgError',
  'IndexError',
  'OverflowError',
  'MemoryError',
  'TypeError',
  'ValueError',
];

/** Python's classes that docs/numpy.md maps to ValueError, and the functions that raise each. */
const MAPPED_TO_VALUE_ERROR = {
  ZeroDivisionError: /^(arange|average|cov|(fft\.)?r?fftfreq):/,
  RuntimeError: /^cov:/,
  AttributeError: /^savetxt:/,
};

/** `classNames` is the Python error's class and its ancestors. */
export function compareError(error, classNames) {
  const isMapped = MAPPED_TO_VALUE_ERROR[classNames[0]]?.test(error.message);
  const expected = isMapped
    ? 'ValueError'
    : classNames.find((className) => ERROR_NAMES.includes(className));
  assert.ok(expected, `the oracle raised ${classNames[0]}, which maps to no error of numlane`);
  assert.equal(error.name, expected, `should throw ${expected}, but threw ${error}`);
  assert.match(error.message, /^[\w.]+: /, 'a message starts with the function');
}
