// Matches positional and keyword arguments to parameters.

import { NDArray } from '../array/ndarray.js';
import { Role } from '../generated/enums.js';
import type { CachedStep } from '../graph/step-cache.js';
import { isDetached } from '../runtime/element-types.js';
import { describeValue, detachedBufferError } from '../runtime/errors.js';
import { isPlainObject } from '../runtime/plain-object.js';
import type { DType } from '../types.js';
import type { Callable } from './call.js';
import type { Description } from './description.js';

export interface Parameter {
  name: string;
  /** The TypeScript type. */
  type: string;
  /** As Python writes it, or empty. */
  default: string;
  required: boolean;
  variadic: boolean;
  keywordOnly: boolean;
  /** Python's `**kwds`: an object of the keywords that name no other parameter. */
  otherKeywords: boolean;
  /** The operator may write to it. */
  isOutput: boolean;
}

function isKeywords(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' &&
    !(value instanceof NDArray) &&
    !ArrayBuffer.isView(value) &&
    !Array.isArray(value) &&
    isPlainObject(value)
  );
}

export class Signature implements Callable {
  readonly name: string;
  readonly address: number;
  readonly variadicIndex: number;
  /** The position of `out`, or one past any call's arguments. */
  readonly outIndex: number;
  /** The parameters that it may write to, and the first of them or one past any call's arguments. */
  readonly outputIndices: number[];
  readonly firstOutputIndex: number;
  // See OperatorMetadata in src/registry/operator.h.
  readonly isPure: boolean;
  readonly advancesState: boolean;
  readonly isElementwise: boolean;
  readonly fusesOperands: boolean;
  /** Positive while its results have recently been large: see graph/dispatch.ts. */
  remainingTimedCalls = 0;
  /** Its deferred results in a row that were fused with nothing, and the calls that then run at once. */
  unfusedCount = 0;
  remainingEagerCalls = 0;
  readonly cachedSteps: CachedStep[] = [];
  readonly dtypes: DType[];
  private readonly names: string[];
  private readonly positional: number;
  readonly parameters: Parameter[];

  constructor(description: Description) {
    const { name, role, address, parameters, dtypes } = description;
    this.outputIndices = parameters.flatMap(({ isOutput }, i) => (isOutput ? i : []));
    this.firstOutputIndex = this.outputIndices[0] ?? parameters.length;
    this.isPure = description.isPure;
    this.advancesState = description.advancesState;
    this.isElementwise = description.isElementwise;
    this.fusesOperands = description.fusesOperands;
    this.dtypes = dtypes;
    this.name = name.slice(
      role === Role.Method ? name.indexOf('.') + 1 : role === Role.Internal ? 1 : 0,
    );
    this.address = address;
    this.parameters = parameters;
    this.names = parameters.map((parameter) => parameter.name);
    this.outIndex = this.names.includes('out') ? this.names.indexOf('out') : this.names.length;
    this.variadicIndex = parameters.findIndex((parameter) => parameter.variadic);
    this.positional = parameters.filter((parameter) => !parameter.keywordOnly).length;
  }

  /** Rearranges `args`, in place, to have one entry for each parameter up to the last one given. */
  bindArguments(args: unknown[]): unknown[] {
    const last = args.length === 0 ? undefined : args[args.length - 1];
    const hasKeywords = isKeywords(last);
    if (hasKeywords) args.pop();
    if (this.variadicIndex >= 0) args[this.variadicIndex] = args.splice(this.variadicIndex);
    else if (args.length > this.positional) this.checkExtraArguments(args);
    if (hasKeywords) this.bindKeywords(args, last);
    return args;
  }

  /** As `bindArguments`, for a method. */
  bindMethodArguments(self: unknown, args: unknown[]): unknown[] {
    if (this.variadicIndex === 1 && !isKeywords(args[args.length - 1])) return [self, args];
    // A spread is slow.
    const values = new Array<unknown>(args.length + 1);
    values[0] = self;
    for (let i = 0; i < args.length; i++) values[i + 1] = args[i];
    return this.bindArguments(values);
  }

  /** For scripted functions; C++ checks the others. */
  check(args: unknown[]): unknown[] {
    const missing = this.parameters.find(({ required }, i) => required && args[i] === undefined);
    if (missing) throw new TypeError(`${this.name}: the argument '${missing.name}' is missing`);
    for (const value of args) {
      if (typeof value === 'symbol') throw new TypeError(`${this.name}: cannot take a symbol`);
      if (ArrayBuffer.isView(value) && isDetached(value))
        throw detachedBufferError.toError(this.name);
    }
    return args;
  }

  private checkExtraArguments(args: unknown[]): void {
    const surplus = args.findIndex((value, i) => i >= this.positional && value !== undefined);
    if (surplus >= 0) {
      const names = this.names.slice(0, this.positional).join(', ');
      throw new TypeError(
        `${this.name}: takes at most ${this.positional} positional arguments (${names}), but got ${describeValue(args[surplus])} as argument ${surplus + 1}`,
      );
    }
    args.length = this.positional;
  }

  private bindKeywords(args: unknown[], keywords: Record<string, unknown>): void {
    const otherKeywordsIndex = this.parameters.at(-1)?.otherKeywords ? this.names.length - 1 : -1;
    for (const name of Object.keys(keywords)) {
      const position = this.names.indexOf(name);
      if (
        otherKeywordsIndex >= 0 &&
        (position < 0 || position === otherKeywordsIndex || position === this.variadicIndex)
      ) {
        args[otherKeywordsIndex] ??= Object.create(null);
        (args[otherKeywordsIndex] as Record<string, unknown>)[name] = keywords[name];
        continue;
      }
      if (position < 0 || position === this.variadicIndex) {
        throw new TypeError(
          `${this.name}: has no keyword '${name}'; its parameters are ${this.names.join(', ')}`,
        );
      }
      const value = keywords[name];
      if (value === undefined) continue;
      while (args.length <= position) args.push(undefined);
      if (args[position] !== undefined)
        throw new TypeError(`${this.name}: got '${name}' both by position and as a keyword`);
      args[position] = value;
    }
  }
}
