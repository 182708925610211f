import { Head } from '../generated/enums.js';
import { type ElementType, elementTypes } from '../runtime/element-types.js';
import type { Lifetime } from './lifetime.js';
import type { Storage } from './storage.js';

/** The private part of an NDArray. */
export interface ArrayState {
  /** Null for a spec. */
  storage: Storage | null;
  /** The dtype, the number of axes and writeability, as the frame holds them. */
  head: number;
  readonly offset: number;
  /** The shape, then the strides. */
  readonly layout: number[];
  lifetime: Lifetime;
}

export function countElements(layout: number[]): number {
  let count = 1;
  for (let axis = (layout.length >> 1) - 1; axis >= 0; axis--) count *= layout[axis] as number;
  return count;
}

export function getElementType(head: number): ElementType {
  return elementTypes[(head >> Head.DTypeShift) & 0xff] as ElementType;
}

export function countBytes({ head, layout }: Pick<ArrayState, 'head' | 'layout'>): number {
  return countElements(layout) * getElementType(head).size;
}

/**
 * True if a recipe may refer to the view's buffer in place of a copy of the view. A user's typed
 * array can change unseen, and a small part of a large buffer must not keep it all alive.
 */
export function canCapture(storage: Storage, view: Pick<ArrayState, 'head' | 'layout'>): boolean {
  return (
    !storage.isExternal &&
    (storage.byteLength <= 4096 || storage.byteLength <= 16 * countBytes(view))
  );
}

/** True only for an array that is certainly in C order, with no gaps. */
export function isContiguous(layout: number[], itemSize: number): boolean {
  const ndim = layout.length >> 1;
  let stride = itemSize;
  for (let axis = ndim - 1; axis >= 0; axis--) {
    if (layout[ndim + axis] !== stride) return false;
    stride *= layout[axis] as number;
  }
  return true;
}
