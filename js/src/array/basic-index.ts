// Addresses an element or a basic slice. Anything else, and any error, is left to src/index.
import { Head } from '../generated/enums.js';
import { type ArrayState, countElements } from '../memory/array-state.js';
import { Slice } from './slice.js';

/** In place of a byte offset. */
export const NOT_FOUND = -1;

const MAX_DIMS = 32;
const MAX_CACHED_STRINGS = 1024;
const MAX_STRING_LENGTH = 64;
const ELLIPSIS = Symbol('...');
const NDIM_MASK = 0xff << Head.NdimShift;

type Item = number | Slice | null | typeof ELLIPSIS;
export type ViewLayout = Pick<ArrayState, 'head' | 'offset' | 'layout'>;

const isInt32 = (value: unknown): value is number =>
  typeof value === 'number' && (value | 0) === value;

/** The non-negative form of `index`, or NOT_FOUND if it is not an integer within `length`. */
function normalizeIndex(index: unknown, length: number): number {
  if (!isInt32(index) || index < -length || index >= length) return NOT_FOUND;
  return index < 0 ? index + length : index;
}

/** The byte offset of the element at the first `count` entries of `index`, or NOT_FOUND. */
export function findElement(
  { offset, layout }: ViewLayout,
  index: unknown[],
  count: number,
): number {
  if (2 * count !== layout.length) return NOT_FOUND;
  for (let axis = 0; axis < count; axis++) {
    const position = normalizeIndex(index[axis], layout[axis] as number);
    if (position === NOT_FOUND) return NOT_FOUND;
    if (position !== 0) offset += position * (layout[count + axis] as number);
  }
  return offset;
}

/** As `findElement`, for an index into the elements in C order. */
export function findFlatElement({ offset, layout }: ViewLayout, index: unknown): number {
  let remaining = normalizeIndex(index, countElements(layout));
  if (remaining === NOT_FOUND) return NOT_FOUND;
  const ndim = layout.length >> 1;
  for (let axis = ndim - 1; remaining !== 0; axis--) {
    const length = layout[axis] as number;
    offset += (remaining % length) * (layout[ndim + axis] as number);
    remaining = (remaining / length) | 0;
  }
  return offset;
}

const ITEM_PATTERN = / *(?:(\.\.\.)|(None)|(-?\d+)?(?:(:)(-?\d+)?(?::(-?\d+)?)?)?) *(?:,|$)/y;

const parseBound = (text: string | undefined): number | null => (text ? Number(text) : null);

/** Null for text outside the usual grammar. */
function parseItems(text: string): Item[] | null {
  const items: Item[] = [];
  ITEM_PATTERN.lastIndex = 0;
  do {
    const match = ITEM_PATTERN.exec(text);
    if (match === null) return null;
    const start = parseBound(match[3]);
    if (match[4]) items.push(new Slice(start, parseBound(match[5]), parseBound(match[6])));
    else if (match[1]) items.push(ELLIPSIS);
    else if (match[2] || start !== null) items.push(start);
    else return null;
  } while (ITEM_PATTERN.lastIndex < text.length);
  return items;
}

const parsedStrings = new Map<string, Item[] | null>();

function getParsedItems(text: string): Item[] | null {
  if (text.length > MAX_STRING_LENGTH) return null;
  let items = parsedStrings.get(text);
  if (items === undefined) {
    items = parseItems(text);
    if (parsedStrings.size === MAX_CACHED_STRINGS) parsedStrings.clear();
    parsedStrings.set(text, items);
  }
  return items;
}

/** The entries of `index` with strings expanded, or null if one is not a basic index. */
function listItems(index: unknown[], count: number): Item[] | null {
  if (count === 1 && typeof index[0] === 'string') return getParsedItems(index[0]);
  const items: Item[] = [];
  for (let i = 0; i < count; i++) {
    const entry = index[i];
    if (typeof entry === 'string') {
      const parsed = getParsedItems(entry);
      if (parsed === null) return null;
      for (let j = 0; j < parsed.length; j++) items.push(parsed[j] as Item);
    } else if (typeof entry === 'number' || entry === null || entry instanceof Slice) {
      items.push(entry);
    } else {
      return null;
    }
  }
  return items;
}

function clampBound(bound: number, length: number, lowest: number): number {
  return Math.min(Math.max(bound < 0 ? bound + length : bound, lowest), lowest + length);
}

/** The view at the first `count` entries of `index`, or null. It has at least one axis. */
export function findView(
  { head, offset, layout: source }: ViewLayout,
  index: unknown[],
  count: number,
): ViewLayout | null {
  const items = listItems(index, count);
  if (items === null) return null;
  const sourceNdim = source.length >> 1;
  let ndim = sourceNdim;
  let unindexedCount = sourceNdim;
  let ellipsisCount = 0;
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (item === null) ndim++;
    else if (typeof item === 'symbol') ellipsisCount++;
    else unindexedCount--;
    if (typeof item === 'number') ndim--;
  }
  if (unindexedCount < 0 || ellipsisCount > 1 || ndim === 0 || ndim > MAX_DIMS) return null;

  const layout = new Array<number>(2 * ndim);
  let sourceAxis = 0;
  let axis = 0;
  // An index with no ellipsis has an implied one at its end.
  for (let i = 0; i <= items.length - ellipsisCount; i++) {
    const item = i < items.length ? (items[i] as Item) : ELLIPSIS;
    if (item === null) {
      layout[axis] = 1;
      layout[ndim + axis++] = 0;
      continue;
    }
    if (typeof item === 'symbol') {
      for (let j = 0; j < unindexedCount; j++) {
        layout[axis] = source[sourceAxis] as number;
        layout[ndim + axis++] = source[sourceNdim + sourceAxis++] as number;
      }
      continue;
    }
    const length = source[sourceAxis] as number;
    const stride = source[sourceNdim + sourceAxis++] as number;
    let first: number;
    if (typeof item === 'number') {
      first = normalizeIndex(item, length);
      if (first === NOT_FOUND) return null;
    } else {
      const step = item.step === null ? 1 : item.step;
      if (!isInt32(step) || step === 0) return null;
      const lowest = step > 0 ? 0 : -1;
      const start = item.start === null ? (step > 0 ? 0 : -1) : item.start;
      const stop = item.stop === null ? (step > 0 ? length : -length - 1) : item.stop;
      if (!isInt32(start) || !isInt32(stop)) return null;
      first = clampBound(start, length, lowest);
      const last = clampBound(stop, length, lowest);
      const distance = step > 0 ? last - first : first - last;
      if (distance <= 0) first = 0;
      const selected = distance <= 0 ? 0 : (((distance - 1) / Math.abs(step)) | 0) + 1;
      layout[axis] = selected;
      layout[ndim + axis++] = selected > 1 && stride !== 0 ? stride * step : stride;
    }
    if (first !== 0) offset += first * stride;
  }
  return { head: (head & ~NDIM_MASK) | (ndim << Head.NdimShift), offset, layout };
}
