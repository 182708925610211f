// One call into wasm: write the arguments, run the operator, read the result.
import { Tag } from '../generated/enums.js';
import { settings } from '../graph/settings.js';
import { evictAll, evictOverBudget } from '../memory/residency.js';
import { takeQueuedReleases } from '../runtime/allocator.js';
import { outOfMemoryError, PendingError } from '../runtime/errors.js';
import { frame, requireIdle, resetFrame } from '../runtime/frame.js';
import { loopHost } from '../runtime/loops.js';
import { heap, wasm } from '../runtime/wasm.js';
import { host } from './host.js';
import { argumentFacts, clearOperands } from './operands.js';
import { NEEDS_VALUES, readNewArray, readValue, resultFacts } from './read-result.js';
import { addResidentOperands, writeResidentArguments } from './resident-arguments.js';
import { writeItems, writeValue } from './write-arguments.js';

export interface Callable {
  readonly name: string;
  readonly address: number;
  /** The position of the parameter that takes the remaining arguments, or -1. */
  readonly variadicIndex: number;
}

/** The graph behind the arguments that have not been computed. */
export interface CallExpression {
  readonly stamp: number;
  /** Returns the number of nodes. */
  write(): number;
}

/** As `minDeferredSize`: the largest 32-bit size. */
export const NEVER_DEFER = -1;

// See Request in bindings/module.cpp.
const request = wasm.request() / 4;
wasm.loopHost = loopHost;
wasm.host = host;

/** Runs the operator on the arguments in the frame, and leaves the frame at the result. */
function invoke(
  operator: Callable,
  argumentCount: number,
  nodeCount: number,
  minDeferredSize: number,
  copiedBytes: number,
): void {
  const halves = heap.int32;
  halves[request] = operator.address;
  halves[request + 1] = argumentCount;
  halves[request + 2] = takeQueuedReleases();
  halves[request + 4] = nodeCount;
  halves[request + 5] = minDeferredSize;
  halves[request + 6] = Math.min(copiedBytes, 2 ** 31);
  if (nodeCount !== 0) halves[request + 7] = Math.min(settings.minCompiledWork, 2 ** 32 - 1);
  wasm.call();
  heap.refresh();
  frame.start = (heap.int32[request + 3] as number) >>> 3;
  frame.next = frame.start;
}

/** Reads the result of a call whose operands were not recorded, as most results do not refer to them. */
function readResidentResult(operator: Callable, values: unknown[], arrayCount: number): unknown {
  const position = frame.next;
  const head = heap.int32[2 * position] as number;
  const tag: Tag = head & 0xff;
  if (tag === Tag.Number) return heap.float64[position + 1];
  if (tag === Tag.Missing) return undefined;
  let result: unknown;
  if (tag === Tag.Resident) {
    frame.next++;
    result = readNewArray(head, heap.int32[2 * position + 1] as number);
    frame.next = position;
    arrayCount++;
  } else {
    try {
      addResidentOperands(operator.variadicIndex, values);
      result = readValue();
    } finally {
      arrayCount = clearOperands();
      resetFrame();
    }
  }
  if (arrayCount > 0) evictOverBudget(arrayCount);
  return result;
}

function attempt(
  operator: Callable,
  values: unknown[],
  minDeferredSize: number,
  expression: CallExpression | null,
): unknown {
  resultFacts.newBytes = -1;
  if (argumentFacts.pending.length !== 0) argumentFacts.pending = [];
  const arrayCount =
    expression === null ? writeResidentArguments(operator.variadicIndex, values) : -1;
  if (arrayCount < 0) return attemptWithAnyOperands(operator, values, minDeferredSize, expression);
  invoke(operator, values.length, 0, minDeferredSize, argumentFacts.copiedBytes);
  return readResidentResult(operator, values, arrayCount);
}

function attemptWithAnyOperands(
  operator: Callable,
  values: unknown[],
  minDeferredSize: number,
  expression: CallExpression | null,
): unknown {
  let operandCount = 0;
  let result: unknown;
  const facts = argumentFacts;
  facts.needsValues = minDeferredSize === NEVER_DEFER;
  facts.copiedBytes = 0;
  facts.expressionStamp = expression === null ? -1 : expression.stamp;
  frame.busy = true;
  try {
    const nodeCount = expression === null ? 0 : expression.write();
    for (let i = 0; i < values.length; i++) {
      if (i === operator.variadicIndex) writeItems(values[i] as unknown[]);
      else writeValue(values[i], 0);
    }
    const hasPending = facts.pending.length !== 0;
    if (hasPending && facts.needsValues) return NEEDS_VALUES;
    invoke(operator, values.length, nodeCount, minDeferredSize, hasPending ? 0 : facts.copiedBytes);
    result = readValue();
  } finally {
    frame.busy = false;
    operandCount = clearOperands();
    resetFrame();
  }
  if (operandCount > 0) evictOverBudget(operandCount);
  return result;
}

/**
 * `values` has one entry for each parameter, up to the last that is given. The result is a
 * DeferredStep if the call was deferred, and NEEDS_VALUES if `argumentFacts.pending` must be
 * computed first.
 */
export function call(
  operator: Callable,
  values: unknown[],
  minDeferredSize = NEVER_DEFER,
  expression: CallExpression | null = null,
): unknown {
  requireIdle(operator.name);
  try {
    return attempt(operator, values, minDeferredSize, expression);
  } catch (thrown) {
    let error = thrown;
    try {
      if (error === outOfMemoryError) {
        evictAll();
        return attempt(operator, values, minDeferredSize, expression);
      }
    } catch (again) {
      error = again;
    }
    throw error instanceof PendingError ? error.toError(operator.name) : error;
  }
}
