// NumPy's str and repr of an array.
import { getState, type NDArray } from '../array/ndarray.js';
import { scope } from '../memory/scope.js';
import type { PrintOptions, Scalar } from '../types.js';
import { formatAlignedElements, formatScalar } from './elements.js';

export interface LayoutOptions {
  separator: string;
  /** The widths of the text that the caller puts before and after. */
  prefix: number;
  suffix: number;
}

/** The elements that are shown, in C order: `edgeCount` at each end of a longer axis. */
function getVisibleElements(array: NDArray, edgeCount: number): Scalar[] {
  const getEdgeIndices = (length: number): number[] =>
    // As in NumPy, the last item is shown even if `edgeCount` is 0.
    Array.from({ length: edgeCount + Math.max(edgeCount, 1) }, (_, i) =>
      i < edgeCount ? i : length - Math.max(edgeCount, 1) + i - edgeCount,
    );
  let visible = array;
  for (const [axis, length] of array.shape.entries())
    if (length > 2 * edgeCount)
      visible = visible.get(...Array(axis).fill(':'), getEdgeIndices(length));
  return visible.ravel().tolist();
}

function wrapWords(words: string[], separator: string, indent: number, width: number): string {
  const lines: string[] = [];
  let line = '';
  for (const [i, word] of words.entries()) {
    if (line !== '' && indent + line.length + word.length > width) {
      lines.push(line.trimEnd());
      line = '';
    }
    line += i < words.length - 1 ? word + separator : word;
  }
  return [...lines, line].join(`\n${' '.repeat(indent)}`);
}

/** As `array2string`. */
export function formatBracketed(
  array: NDArray,
  options: PrintOptions,
  { separator, prefix, suffix }: LayoutOptions,
): string {
  if (array.size === 0) return '[]';
  const { shape, dtype } = array;
  const edgeCount = array.size > options.threshold ? options.edgeitems : Infinity;
  const texts = formatAlignedElements(
    dtype,
    scope(() => getVisibleElements(array, edgeCount)),
    options,
  );
  if (shape.length === 0)
    return dtype === 'bool' ? (texts[0] as string).trim() : (texts[0] as string);

  let next = 0;
  const lineEnd = separator.trimEnd();
  const write = (axis: number): string => {
    const isLast = axis === shape.length - 1;
    const take = (count: number): string[] =>
      Array.from({ length: count }, () => (isLast ? (texts[next++] as string) : write(axis + 1)));
    const length = shape[axis] as number;
    const items =
      length > 2 * edgeCount
        ? [...take(edgeCount), '...', ...take(Math.max(edgeCount, 1))]
        : take(length);
    const indent = prefix + axis + 1;
    if (isLast)
      return `[${wrapWords(items, separator, indent, options.linewidth - suffix - axis - Math.max(lineEnd.length, 1))}]`;
    return `[${items.join(lineEnd + '\n'.repeat(shape.length - 1 - axis) + ' '.repeat(indent))}]`;
  };
  return write(0);
}

const formatTuple = (shape: number[]): string =>
  `(${shape.join(', ')}${shape.length === 1 ? ',' : ''})`;
const formatSpec = ({ shape, dtype }: NDArray): string =>
  `spec(shape=${formatTuple(shape)}, dtype=${dtype})`;

export function formatStr(array: NDArray, options: PrintOptions): string {
  if (getState(array).storage === null) return formatSpec(array);
  if (array.ndim === 0) return formatScalar(array.dtype, array.item());
  return formatBracketed(array, options, { separator: ' ', prefix: 0, suffix: 0 });
}

export function formatRepr(array: NDArray, options: PrintOptions): string {
  if (getState(array).storage === null) return formatSpec(array);
  if (options.override_repr !== null) return String(options.override_repr(array));
  const { size, shape, dtype } = array;
  const opening = 'array(';
  const start =
    opening +
    formatBracketed(array, options, { separator: ', ', prefix: opening.length, suffix: 1 });
  const suffixFields = [];
  if (size === 0 ? shape.length !== 1 : size > options.threshold)
    suffixFields.push(`shape=${formatTuple(shape)}`);
  if (size === 0 || !['bool', 'int64', 'float64', 'complex128'].includes(dtype))
    suffixFields.push(`dtype=${dtype}`);
  if (suffixFields.length === 0) return `${start})`;
  const end = `${suffixFields.join(', ')})`;
  const fits = start.length - start.lastIndexOf('\n') + 1 + end.length <= options.linewidth;
  return `${start},${fits ? ' ' : `\n${' '.repeat(opening.length)}`}${end}`;
}
