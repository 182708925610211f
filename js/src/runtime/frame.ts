// The call frame: 8-byte words of wasm memory. bindings/frame.h describes the format.
import { flushReleases } from './allocator.js';
import { outOfMemoryError } from './errors.js';
import { heap, wasm } from './wasm.js';

const DEFAULT_WORDS = 2 ** 13;
const MAX_WORDS = 2 ** 29 - 2 ** 20;
const defaultStart = wasm.resizeFrame(DEFAULT_WORDS, 0) / 8;

/** Positions count words from the start of the heap. */
export const frame = {
  start: defaultStart,
  end: defaultStart + DEFAULT_WORDS,
  next: defaultStart,
  busy: false,
};

/** A getter or a Proxy in a list could otherwise free or evict an array that a call is using. */
export function requireIdle(functionName: string): void {
  if (frame.busy)
    throw new TypeError(
      `${functionName}: cannot run while the arguments of another call are being read`,
    );
}

function grow(needed: number): void {
  const used = frame.next - frame.start;
  const words = Math.max(used + needed + DEFAULT_WORDS, Math.min(2 * used, MAX_WORDS));
  flushReleases();
  const address = words > MAX_WORDS ? 0 : wasm.resizeFrame(words, used) >>> 0;
  if (address === 0) throw outOfMemoryError;
  heap.refresh();
  frame.start = address / 8;
  frame.end = frame.start + words;
  frame.next = frame.start + used;
}

/** Reserves more words, and returns the position of the first. The heap's views may change. */
export function reserveWords(words: number): number {
  if (frame.next + words > frame.end) grow(words);
  const position = frame.next;
  frame.next = position + words;
  return position;
}

/** Writes a value's first word, claims `extraWords` after it, and returns the position of those. */
export function writeStart(head: number, payload: number, extraWords: number): number {
  const position = reserveWords(1 + extraWords);
  const halves = heap.int32;
  halves[2 * position] = head;
  halves[2 * position + 1] = payload;
  return position + 1;
}

/** Gives back the memory of a long call. */
export function resetFrame(): void {
  frame.next = defaultStart;
  if (frame.start === defaultStart) return;
  wasm.resizeFrame(DEFAULT_WORDS, 0);
  frame.start = defaultStart;
  frame.end = defaultStart + DEFAULT_WORDS;
}
