import './array/members.js';

export { Complex } from './array/complex.js';
export type { Flags } from './array/flags.js';
export { NDArray } from './array/ndarray.js';
export type { Slice } from './array/slice.js';
export type { Parameter } from './call/signature.js';
export * from './generated/functions.js';
export * from './generated/namespaces.js';
export type * from './generated/types.js';
export * from './lib/constants.js';
export * from './lib/dtypes.js';
export type { OperatorInfo } from './lib/ops.js';
export { AxisError, IndexError, MemoryError, OverflowError, ValueError } from './runtime/errors.js';
