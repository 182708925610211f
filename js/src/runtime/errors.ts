import { ErrorKind } from '../generated/enums.js';

/** An argument has the right type but a wrong value or shape. */
export class ValueError extends Error {}

/** An index is out of bounds or malformed. */
export class IndexError extends Error {}

/** An axis is out of bounds. As in NumPy, it is both a ValueError and an IndexError. */
export class AxisError extends ValueError {}

/** A number does not fit the dtype that it has to be stored in. */
export class OverflowError extends Error {}

/** An array is past the limits, or cannot be allocated. */
export class MemoryError extends Error {}

/** A matrix is singular, indefinite or otherwise unfit. */
export class LinAlgError extends ValueError {}

// By name, because minifiers rename classes.
const classes = { ValueError, IndexError, AxisError, OverflowError, MemoryError, LinAlgError };
for (const [name, { prototype }] of Object.entries(classes)) {
  Object.defineProperty(prototype, 'name', { value: name, writable: true, configurable: true });
}

Object.defineProperty(IndexError, Symbol.hasInstance, {
  value(this: { prototype: object }, error: object): boolean {
    const inherits = Object.prototype.isPrototypeOf.call(this.prototype, error);
    return inherits || (this === IndexError && error instanceof AxisError);
  },
});

export type ErrorClass = new (message: string) => Error;

export const errorClasses: Record<ErrorKind, ErrorClass> = {
  [ErrorKind.Type]: TypeError,
  [ErrorKind.Value]: ValueError,
  [ErrorKind.Index]: IndexError,
  [ErrorKind.Axis]: AxisError,
  [ErrorKind.Overflow]: OverflowError,
  [ErrorKind.Memory]: MemoryError,
  [ErrorKind.LinAlg]: LinAlgError,
};

/** Thrown while a call is prepared; the call turns it into an error that names the function. */
export class PendingError {
  readonly kind: ErrorClass;
  readonly message: string;

  constructor(kind: ErrorClass, message: string) {
    this.kind = kind;
    this.message = message;
  }

  toError(functionName: string): Error {
    return new this.kind(`${functionName}: ${this.message}`);
  }
}

export const outOfMemoryError = new PendingError(
  MemoryError,
  'the arrays of one call must fit in 4 GiB',
);
export const freedArrayError = new PendingError(
  ValueError,
  'the array was freed, by dispose() or at the end of a scope; np.keep exempts an array from scopes',
);
export const detachedBufferError = new PendingError(
  TypeError,
  'the ArrayBuffer behind a typed array was detached or shrunk',
);

/** A short account of any value, for messages. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the string '${value.slice(0, 40)}'`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'a list' : `an instance of ${value.constructor?.name ?? 'Object'}`;
}
