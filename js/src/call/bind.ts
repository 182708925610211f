// JS functions for the operators that C++ declares. js/scripts/generate.ts writes the calls of these.
import type { NDArray } from '../array/ndarray.js';
import { dispatch } from '../graph/dispatch.js';
import { describeValue } from '../runtime/errors.js';
import type { Package } from '../runtime/packages.js';
import type { Dynamic } from '../types.js';
import { callWithClampedOutput, hasClampedOutput } from './clamped-output.js';
import { describeOperator } from './description.js';
import { type Parameter, Signature } from './signature.js';

export type BoundOperator = (...args: unknown[]) => Dynamic;
type ResultConverter = (result: never) => unknown;

/** An operator is described, and its package loaded, at its first call. */
const loadSignature = (owner: Package, index: number): Signature =>
  new Signature(describeOperator(owner, index));

function callOperator(signature: Signature, values: unknown[]): unknown {
  if (values.length > signature.outIndex && hasClampedOutput(values[signature.outIndex]))
    return callWithClampedOutput(signature, values);
  return dispatch(signature, values);
}

export function bindFunction(owner: Package, index: number): BoundOperator {
  let signature: Signature | undefined;
  return (...args) => {
    signature ??= loadSignature(owner, index);
    return callOperator(signature, signature.bindArguments(args));
  };
}

/** `methods` gives the index of each of its methods, from its own. */
export function bindUfunc(
  owner: Package,
  index: number,
  methods: Record<string, number>,
): BoundOperator {
  const ufunc = bindFunction(owner, index) as BoundOperator & Record<string, BoundOperator>;
  for (const name in methods) ufunc[name] = bindFunction(owner, index + (methods[name] as number));
  return ufunc;
}

/** `implementation` gets one argument for each parameter, which is undefined if it was not given. */
export function bindScript(
  owner: Package,
  index: number,
  implementation: (...args: never[]) => unknown,
): BoundOperator {
  let signature: Signature | undefined;
  return (...args) => {
    signature ??= loadSignature(owner, index);
    return implementation(...(signature.check(signature.bindArguments(args)) as never[]));
  };
}

export function convertResults(operator: BoundOperator, convert: ResultConverter): BoundOperator {
  return function (this: unknown, ...args) {
    return convert(operator.apply(this, args) as never);
  };
}

/** The receiver is the operator's first argument. */
export function bindMethod(owner: Package, index: number): BoundOperator {
  let signature: Signature | undefined;
  return function (this: unknown, ...args) {
    signature ??= loadSignature(owner, index);
    return callOperator(signature, signature.bindMethodArguments(this, args));
  };
}

/** An object whose state C++ keeps in an array. */
export interface StatefulObject {
  /** @internal */
  _getState(): NDArray;
}

/** As `bindMethod`. Each argument whose declared type is `className` is passed as its state. */
export function bindStatefulMethod(
  owner: Package,
  index: number,
  className: string,
): BoundOperator {
  let signature: Signature | undefined;
  return function (this: unknown, ...args) {
    signature ??= loadSignature(owner, index);
    const values = signature.bindMethodArguments(this, args);
    for (let i = 0; i < values.length; i++) {
      const { name, type } = signature.parameters[i] as Parameter;
      if (type !== className) continue;
      const value = values[i] as (StatefulObject & { _className: string }) | undefined;
      if (value?._className !== className) {
        throw new TypeError(
          `${signature.name}: ${name} must be a ${className}, but got ${describeValue(value)}`,
        );
      }
      values[i] = value._getState();
    }
    return callOperator(signature, values);
  };
}

/** The base of a class that the registry declares methods of. */
export function defineBaseClass<Methods>(
  className: string,
  methods: Record<string, BoundOperator>,
): (new () => Methods) & { prototype: object } {
  class Base {}
  for (const [name, value] of Object.entries({ ...methods, _className: className }))
    Object.defineProperty(Base.prototype, name, { value, writable: true, configurable: true });
  return Base as never;
}
