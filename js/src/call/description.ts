import type { Role } from '../generated/enums.js';
import { loadPackage, type Package } from '../runtime/packages.js';
import { wasm } from '../runtime/wasm.js';
import type { DType } from '../types.js';
import { call } from './call.js';
import type { Parameter } from './signature.js';

/** See src/registry/describe.cpp and src/registry/operator.h. */
export interface Description {
  name: string;
  doc: string;
  parameters: Parameter[];
  dtypes: DType[];
  returns: string;
  method: boolean;
  aliases: string;
  role: Role;
  script: string;
  isImplementedInJs: boolean;
  inputCount: number;
  outputCount: number;
  isPure: boolean;
  advancesState: boolean;
  fusesOperands: boolean;
  isElementwise: boolean;
  address: number;
}

const describer = { name: 'describe', address: wasm.describer(), variadicIndex: -1 };

/** A package's operators count from 0, and are followed by those loaded before it, and then null. */
export function describeOperator(owner: Package, index: number): Description {
  return call(describer, [loadPackage(owner), index]) as Description;
}
