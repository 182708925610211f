// Writes the TypeScript functions, namespaces and classes for the operators of the registry.
import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Role } from '../src/generated/enum-values.ts';
import {
  escapeIdentifier,
  formatDocComment,
  formatOverloads,
  type RegisteredOperator,
} from './declarations.ts';
import { writeGenerated } from './generated-files.ts';
import { listFiles, root } from './shell.ts';

/** Without this, bundlers would keep every function, and with it every package. */
const PURE = '/* @__PURE__ */';

const getIdentifier = ({ name }: RegisteredOperator): string =>
  escapeIdentifier(name.replaceAll('.', '_'));
const getOwner = ({ name }: RegisteredOperator): string =>
  name.slice(0, Math.max(name.lastIndexOf('.'), 0));
const getLastPart = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
const listAliases = ({ aliases }: RegisteredOperator): string[] =>
  aliases.split(' ').filter(Boolean);
const formatLocation = ({ packageName, index }: RegisteredOperator): string =>
  `packages.${packageName}Package, ${index}`;
const importScript = (operator: RegisteredOperator): string =>
  `import ${getIdentifier(operator)}Script from '../${operator.script}.js';`;

/** Writes types.ts, which joins the core's and each package's. Returns the import of its names. */
function writeTypes(): string {
  const paths = listFiles('js/src/types.ts', 'js/src/packages/*/types.ts');
  writeGenerated(
    'types.ts',
    ...paths.map(
      (path) => `export type * from '${relative('js/src/generated', path).slice(0, -3)}.js';`,
    ),
  );
  const names = paths.flatMap((path) => [
    ...readFileSync(join(root, path), 'utf8').matchAll(/^export (?:type|interface) (\w+)/gm),
  ]);
  return `import type { ${names.map(([, name]) => name)} } from './types.js';`;
}

function declareFunction(operator: RegisteredOperator, value: string, moreTypes = ''): string {
  const type =
    operator.role === Role.Internal
      ? 'bind.BoundOperator'
      : `{\n${formatOverloads(operator).join('\n')}\n}${moreTypes}`;
  return `${formatDocComment(operator)}\nexport const ${getIdentifier(operator)} = ${PURE} ${value} as ${type};`;
}

/** Ufuncs have the same few sets of methods, so each set is declared once. */
class UfuncMethodSets {
  readonly declarations: string[] = [];
  private readonly names = new Map<string, string>();

  getName(ufunc: RegisteredOperator, methods: RegisteredOperator[]): string {
    const fields = methods.map((each) => {
      const name = getLastPart(each.name);
      return `readonly ${name}: {\n${formatOverloads({ ...each, name: `ufunc.${name}` }).join('\n')}\n};`;
    });
    const offsets = methods.map((each) => `${getLastPart(each.name)}: ${each.index - ufunc.index}`);
    const key = [...fields, ...offsets].join();
    if (!this.names.has(key)) {
      const name = `UfuncMethods${this.names.size + 1}`;
      this.names.set(key, name);
      this.declarations.push(
        `interface ${name} {\n${fields.join('\n')}\n}`,
        `const ${name} = { ${offsets} };`,
      );
    }
    return this.names.get(key) as string;
  }
}

/** operators.ts has those that C++ implements. scripts.ts has the others, which import the first. */
function writeFunctions(operators: RegisteredOperator[], imports: string[]): void {
  const methodSets = new UfuncMethodSets();
  const functions = operators.filter(({ role }) =>
    [Role.Function, Role.Ufunc, Role.Internal].includes(role),
  );
  const compiled = functions
    .filter(({ script }) => script === '')
    .map((operator) => {
      if (operator.role !== Role.Ufunc)
        return declareFunction(operator, `bind.bindFunction(${formatLocation(operator)})`);
      const methods = operators.filter(
        (each) => each.role === Role.UfuncMethod && getOwner(each) === operator.name,
      );
      const set = methodSets.getName(operator, methods);
      return declareFunction(
        operator,
        `bind.bindUfunc(${formatLocation(operator)}, ${set})`,
        ` & ${set}`,
      );
    });
  writeGenerated('operators.ts', ...imports, ...methodSets.declarations, ...compiled);
  const scripts = functions
    .filter(({ script }) => script !== '')
    .flatMap((operator) => {
      const script = `${getIdentifier(operator)}Script`;
      const value = operator.isImplementedInJs
        ? `bind.bindScript(${formatLocation(operator)}, ${script})`
        : `bind.convertResults(${PURE} bind.bindFunction(${formatLocation(operator)}), ${script})`;
      return [importScript(operator), declareFunction(operator, value)];
    });
  writeGenerated('scripts.ts', ...imports, ...scripts);
}

function exportFunction(operator: RegisteredOperator): string {
  const { name, role, script } = operator;
  if (role === Role.Utility) return `export { ${name} } from '../${script}.js';`;
  const names = [getLastPart(name), ...listAliases(operator)];
  return `export { ${names.map((each) => `${getIdentifier(operator)} as ${each}`)} } from './${script === '' ? 'operators' : 'scripts'}.js';`;
}

/** A module for each namespace, which also exports what js/src/packages/<name>/namespace.ts does. */
function writeNamespace(path: string, operators: RegisteredOperator[]): void {
  const prefix = path === '' ? '' : `${path}.`;
  const members = operators.filter(({ name }) => name.startsWith(prefix));
  const nested = members.filter((operator) => getOwner(operator) !== path);
  const children = new Set(nested.map(({ name }) => name.slice(prefix.length).split('.')[0]));
  for (const child of children) writeNamespace(prefix + child, nested);
  const ownExports = members.filter((operator) => getOwner(operator) === path).map(exportFunction);
  const namespaces = [...children].map(
    (child) => `export * as ${child} from './np.${prefix}${child}.js';`,
  );
  if (path === '') {
    writeGenerated('functions.ts', ...ownExports);
    writeGenerated('namespaces.ts', ...namespaces);
    return;
  }
  const hasExtras = existsSync(join(root, `js/src/packages/${path}/namespace.ts`));
  const extras = hasExtras ? [`export * from '../packages/${path}/namespace.js';`] : [];
  writeGenerated(`np.${path}.ts`, ...ownExports, ...namespaces, ...extras);
}

/** The base class that has a class's methods, which are given with their names. */
function writeClass(
  className: string,
  methods: Map<string, RegisteredOperator>,
  imports: string[],
): void {
  const operators = [...new Set(methods.values())];
  const packageNames = [...new Set(operators.map(({ packageName }) => packageName))];
  if (packageNames.length > 1)
    throw new Error(`${className} has methods in the packages ${packageNames}`);
  const isStateful = operators.some(({ parameters }) => parameters[0]?.type === className);
  const values = [...methods].map(([name, operator]) => {
    const method = isStateful
      ? `${PURE} bind.bindStatefulMethod(${formatLocation(operator)}, '${className}')`
      : `${PURE} bind.bindMethod(${formatLocation(operator)})`;
    const script = `${getIdentifier(operator)}Script`;
    return `${name}: ${operator.script === '' ? method : `${PURE} bind.convertResults(${method}, ${script})`}`;
  });
  writeGenerated(
    `${className}.ts`,
    ...imports,
    isStateful
      ? `import type { ${className} } from '../packages/${packageNames}/namespace.js';`
      : '',
    ...operators.filter(({ script }) => script !== '').map(importScript),
    `export interface ${className}Methods {\n${[...methods].flatMap(([name, operator]) => formatOverloads(operator, name)).join('\n')}\n}`,
    // NDArray installs its methods itself: see js/src/array/members.ts.
    className === 'NDArray'
      ? `export const arrayMethods = {\n${values.join(',\n')}\n};`
      : `export const ${className}Base = ${PURE} bind.defineBaseClass<${className}Methods>('${className}', {\n${values.join(',\n')}\n});`,
  );
}

function writeClasses(operators: RegisteredOperator[], imports: string[]): void {
  // A declared method overrides a function of the same name.
  const entries = [
    ...operators
      .filter(({ method }) => method)
      .flatMap((operator) =>
        [operator.name, ...listAliases(operator)].map((name) => ({
          className: 'NDArray',
          name,
          operator,
        })),
      ),
    ...operators
      .filter(({ role }) => role === Role.Method)
      .map((operator) => ({
        className: getOwner(operator),
        name: getLastPart(operator.name),
        operator,
      })),
  ];
  for (const [className, methods] of Map.groupBy(entries, (entry) => entry.className))
    writeClass(className, new Map(methods.map(({ name, operator }) => [name, operator])), imports);
}

export function writeBindings(operators: RegisteredOperator[]): void {
  const duplicate = operators.find(({ name }, i) => name === operators[i + 1]?.name);
  if (duplicate !== undefined) throw new Error(`${duplicate.name} is declared twice`);
  const imports = [
    writeTypes(),
    "import type { Complex } from '../array/complex.js';",
    "import type { NDArray } from '../array/ndarray.js';",
    "import * as bind from '../call/bind.js';",
    "import * as packages from './packages.js';",
  ];
  writeFunctions(operators, imports);
  writeNamespace(
    '',
    operators.filter(({ role }) => [Role.Function, Role.Ufunc, Role.Utility].includes(role)),
  );
  writeClasses(operators, imports);
}
