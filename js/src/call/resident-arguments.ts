// Writes the arguments of the usual call, which are numbers and resident arrays. No user code can
// run meanwhile, C++ will not call the host, and they always fit the default frame.
import { findOwnState } from '../array/ndarray.js';
import { Tag } from '../generated/enums.js';
import { type ArrayState, canCapture, countBytes } from '../memory/array-state.js';
import { StorageView } from '../memory/recipe.js';
import { markConsumed, markUsedApproximately } from '../memory/residency.js';
import { frame } from '../runtime/frame.js';
import { heap } from '../runtime/wasm.js';
import { addOperand, argumentFacts } from './operands.js';

const MAX_VARIADIC_COUNT = 8;

let arrayCount = 0;

/** Returns the position after the value, or -1 for a value of any other kind. */
function writeResidentValue(value: unknown, position: number): number {
  const halves = heap.int32;
  const numbers = heap.float64;
  if (typeof value === 'number') {
    halves[2 * position] = Tag.Number;
    numbers[position + 1] = value;
    return position + 2;
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return -1;
  let view: ArrayState | StorageView | null = findOwnState(value);
  if (view !== null ? view.lifetime.closed : !(value instanceof StorageView)) return -1;
  view ??= value as StorageView;
  const { storage, layout } = view;
  if (storage === null || storage.address === 0) return -1;
  if (storage.recipe !== null) markConsumed(storage, storage.recipe);
  if (!canCapture(storage, view)) argumentFacts.copiedBytes += countBytes(view);
  markUsedApproximately(storage);
  arrayCount++;
  halves[2 * position] = Tag.Resident | view.head;
  halves[2 * position + 1] = storage.address;
  numbers[position + 1] = view.offset;
  for (let i = 0; i < layout.length; i++) numbers[position + 2 + i] = layout[i] as number;
  return position + 2 + layout.length;
}

/** Returns the number of arrays, or -1 if the arguments need the general writer. */
export function writeResidentArguments(variadicIndex: number, values: unknown[]): number {
  let position = frame.start;
  arrayCount = 0;
  argumentFacts.copiedBytes = 0;
  for (let i = 0; i < values.length && position >= 0; i++) {
    const value = values[i];
    if (value === undefined) {
      heap.int32[2 * position++] = Tag.Missing;
    } else if (i !== variadicIndex) {
      position = writeResidentValue(value, position);
    } else {
      const items = value as unknown[];
      if (items.length > MAX_VARIADIC_COUNT) return -1;
      heap.int32[2 * position] = Tag.List;
      heap.int32[2 * position++ + 1] = items.length;
      for (let j = 0; j < items.length && position >= 0; j++)
        position = writeResidentValue(items[j], position);
    }
  }
  return position < 0 ? -1 : arrayCount;
}

/** Records the arrays that `writeResidentArguments` wrote, for a result that refers to their slots. */
export function addResidentOperands(variadicIndex: number, values: unknown[]): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value !== 'object') continue;
    if (i === variadicIndex) addResidentOperands(-1, value as unknown[]);
    else addOperand(value as StorageView);
  }
}
