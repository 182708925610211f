// A Uint8ClampedArray as `out`. The call computes in floats, and JS rounds and clamps the result.

import { withItems } from '../array/export-data.js';
import { NDArray, wrapView } from '../array/ndarray.js';
import { dispatch } from '../graph/dispatch.js';
import { scope } from '../memory/scope.js';
import type { Signature } from './signature.js';

function isClamped(value: unknown): value is Uint8ClampedArray {
  return (
    ArrayBuffer.isView(value) &&
    (value as Uint8ClampedArray)[Symbol.toStringTag] === 'Uint8ClampedArray'
  );
}

export function hasClampedOutput(out: unknown): boolean {
  return Array.isArray(out) ? out.some(isClamped) : isClamped(out);
}

/** Narrow integers would wrap before they are clamped. Those of 64 bits would lose digits as floats. */
function convertIntegers(value: unknown, depth = 0): unknown {
  if (Array.isArray(value))
    return depth > 0 ? value : value.map((item) => convertIntegers(item, depth + 1));
  const array = ArrayBuffer.isView(value) && 'length' in value ? wrapView(value) : value;
  const isNarrow = array instanceof NDArray && /int(8|16|32)/.test(array.dtype);
  return isNarrow ? array.astype('float64') : value;
}

export function callWithClampedOutput(signature: Signature, values: unknown[]): unknown {
  const { outIndex, parameters, dtypes } = signature;
  const isList = Array.isArray(values[outIndex]);
  const outputs = (isList ? values[outIndex] : [values[outIndex]]) as unknown[];
  const dtype = values[parameters.findIndex(({ name }) => name === 'dtype')];
  const computesInFloats = dtypes.includes('float64') && (dtype ?? null) === null;
  return scope(() => {
    // They start with the old contents, which a `where` mask keeps.
    const temporaries = outputs.map((out) =>
      isClamped(out) ? wrapView(out).astype('float64') : out,
    );
    const converted = values.map((value, i) => {
      if (i === outIndex) return isList ? temporaries : temporaries[0];
      const isOperand = parameters[i]?.required || parameters[i]?.variadic;
      return computesInFloats && isOperand ? convertIntegers(value) : value;
    });
    const result = dispatch(signature, converted);
    const storeOutput = (item: unknown): unknown => {
      const out = outputs[temporaries.indexOf(item)];
      if (!isClamped(out)) return item;
      withItems(item as NDArray, signature.name, 'float64', Float64Array, (items) =>
        out.set(items as Float64Array),
      );
      return wrapView(out);
    };
    return Array.isArray(result) ? result.map(storeOutput) : storeOutput(result);
  });
}
