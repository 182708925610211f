import { describeOperator } from '../call/description.js';
import type { Parameter } from '../call/signature.js';
import { Role } from '../generated/enums.js';
import { operatorCounts } from '../generated/packages.js';
import type { DType } from '../types.js';

export interface OperatorInfo {
  /** As it is reached from `np`: 'where', 'linalg.solve', 'add.reduce'. */
  name: string;
  doc: string;
  parameters: Parameter[];
  /** The dtypes that it has loops or rules for. It may cast others to these. */
  dtypes: DType[];
}

/** Lists every operator, with its parameters and the dtypes that it accepts. It loads all packages. */
export function ops(): OperatorInfo[] {
  return operatorCounts
    .flatMap(([owner, length]) => Array.from({ length }, (_, i) => describeOperator(owner, i)))
    .filter(({ role }) => [Role.Function, Role.Ufunc, Role.UfuncMethod].includes(role))
    .flatMap(({ name, aliases, doc, parameters, dtypes }) =>
      [name, ...aliases.split(' ').filter(Boolean)].map((each) => ({
        name: each,
        doc,
        parameters,
        dtypes,
      })),
    )
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
