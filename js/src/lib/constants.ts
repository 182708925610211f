export const pi: number = Math.PI;
export const e: number = Math.E;
export const euler_gamma: number = 0.5772156649015329;
export const inf: number = Number.POSITIVE_INFINITY;
export const nan: number = Number.NaN;
/** In an index, adds an axis of length 1. */
export const newaxis: null = null;

// The families of dtypes, for issubdtype.
export const generic = 'generic';
export const number = 'number';
export const integer = 'integer';
export const signedinteger = 'signedinteger';
export const unsignedinteger = 'unsignedinteger';
export const inexact = 'inexact';
export const floating = 'floating';
export const complexfloating = 'complexfloating';
