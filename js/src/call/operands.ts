// The array arguments of the call in progress.

import { getState, NDArray } from '../array/ndarray.js';
import { StorageView } from '../memory/recipe.js';
import type { Storage } from '../memory/storage.js';

/** A typed array has no Storage until a result needs one. */
type Operand = NDArray | StorageView | ArrayBufferView;

const slots: (Operand | null)[] = [];
let slotCount = 0;

/** What the writing of the last call's arguments found. */
export const argumentFacts = {
  /** The arrays that have no bytes, and that are not nodes of the call's expression. */
  pending: [] as StorageView[],
  /** C++ would read one of them even to defer the call. */
  needsValues: false,
  /** What a recipe would have to copy of the others. */
  copiedBytes: 0,
  /** The `visitStamp` of the recipes in the call's expression, or -1. */
  expressionStamp: -1,
};

export function addOperand(operand: Operand): Operand {
  slots[slotCount++] = operand;
  return operand;
}

export function getOperand(slot: number): Operand {
  return slots[slot] as Operand;
}

/** Returns how many there were. */
export function clearOperands(): number {
  const count = slotCount;
  while (slotCount > 0) slots[--slotCount] = null;
  return count;
}

export function getBytes(slot: number): Storage | ArrayBufferView {
  const operand = getOperand(slot);
  if (operand instanceof NDArray) return getState(operand).storage as Storage;
  return operand instanceof StorageView ? operand.storage : operand;
}
