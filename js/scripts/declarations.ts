// TypeScript overloads for an operator, from its description in the registry.
import type { Description } from '../src/call/description.ts';
import type { Parameter } from '../src/call/signature.ts';

export interface RegisteredOperator extends Description {
  packageName: string;
  /** Its position in that package's registry. */
  index: number;
}

interface Case {
  parameters: Parameter[];
  result: string;
}

function formatType(parameter: Parameter): string {
  return parameter.default === 'None' ? `${parameter.type} | null` : parameter.type;
}

/** Splits at separators outside brackets. */
function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if ('([{'.includes(character)) depth++;
    if (')]}'.includes(character)) depth--;
    if (character === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** Parses OperatorMetadata::returns (src/registry/operator.h). An omitted parameter has type `never`. */
function parseCases({ name, parameters, returns }: Description): Case[] {
  return splitOutsideBrackets(returns.replaceAll(/\bany\b/g, 'Dynamic'), ';').map((text) => {
    const [result, conditions = ''] = text.split(' => ').reverse() as [string, string?];
    const narrowed = parameters.map((parameter) => ({ ...parameter }));
    for (const condition of splitOutsideBrackets(conditions, ',')) {
      const [, absent, target, type] = /^(-?)(\w+)(?:: (.*))?$/.exec(condition) ?? [];
      const parameter = narrowed.find((each) => each.name === target);
      if (parameter === undefined) throw new Error(`${name}: '${condition}' names no parameter`);
      Object.assign(
        parameter,
        absent ? { type: 'never' } : { type, default: '', required: !parameter.variadic },
      );
    }
    return { parameters: narrowed, result };
  });
}

const isAllowed = (parameter: Parameter): boolean => parameter.type !== 'never';

function formatKeywords(parameters: Parameter[]): string {
  const fields = parameters.map((p) =>
    p.otherKeywords
      ? `[name: string]: ${p.type} | undefined`
      : isAllowed(p)
        ? `${p.name}${p.required ? '' : '?'}: ${formatType(p)}${p.required ? '' : ' | undefined'}`
        : `${p.name}?: undefined`,
  );
  return `keywords: { ${fields.join('; ')} }`;
}

const RESERVED = new Set(['default', 'function', 'var', 'delete']);

export function escapeIdentifier(name: string): string {
  return RESERVED.has(name) ? `${name}_` : name;
}

function formatPositional(parameter: Parameter, isOptional: boolean): string {
  const name = escapeIdentifier(parameter.name);
  if (!isAllowed(parameter))
    return `${name}${isOptional ? '?' : ''}: ${parameter.default === 'None' ? 'null' : 'undefined'}${!isOptional && parameter.default === 'None' ? ' | undefined' : ''}`;
  if (isOptional) return `${name}?: ${formatType(parameter)}`;
  return `${name}: ${formatType(parameter)}${parameter.required ? '' : ' | undefined'}`;
}

/** One parameter list for each position at which the keywords object can start. */
function formatParameterLists(parameters: Parameter[]): string[] {
  const positional = parameters.filter((p) => !p.keywordOnly && !p.variadic);
  const variadic = parameters.find((p) => p.variadic);
  const keywordOnly = parameters.filter((p) => p.keywordOnly);
  const lastRequired = positional.findLastIndex((p) => p.required);
  const formatLeading = (count: number): string[] =>
    positional.slice(0, count).map((p) => formatPositional(p, false));
  const lists: string[][] = [];
  if (variadic !== undefined) {
    const items = `(${variadic.type})[]`;
    lists.push([...formatLeading(positional.length), `...${variadic.name}: ${items}`]);
    if (keywordOnly.length > 0) {
      lists.push([
        ...formatLeading(positional.length),
        `...args: [...${variadic.name}: ${items}, ${formatKeywords(keywordOnly)}]`,
      ]);
    }
  } else {
    if (!keywordOnly.some((p) => p.required))
      lists.push(positional.map((p, i) => formatPositional(p, i > lastRequired)));
    // A leading array is given by position; anything after it may be a keyword.
    for (let count = positional[0]?.required ? 1 : 0; count <= positional.length; count++) {
      const rest = [...positional.slice(count), ...keywordOnly];
      if (rest.some(isAllowed)) lists.push([...formatLeading(count), formatKeywords(rest)]);
    }
  }
  return lists.map((list) => list.join(', '));
}

/** As Python would show it: `split(ary, indices_or_sections, axis=0)`. */
export function formatPythonSignature({ name, parameters }: Description): string {
  const parts = parameters.flatMap((p, i) => {
    const startsKeywords =
      p.keywordOnly && !parameters[i - 1]?.keywordOnly && !parameters[i - 1]?.variadic;
    const text = `${p.variadic ? '*' : p.otherKeywords ? '**' : ''}${p.name}${p.default ? `=${p.default}` : p.required || p.variadic || p.otherKeywords ? '' : '?'}`;
    return p.name === 'self' ? [] : startsKeywords ? ['*', text] : [text];
  });
  return `${name}(${parts.join(', ')})`;
}

export function formatDocComment(description: Description): string {
  return `/** ${description.doc} \`${formatPythonSignature(description)}\` */`;
}

/** An argument of type `any` fits the first overload, which would otherwise promise a scalar. */
function buildUntypedCases({ parameters }: Description, [first]: Case[]): Case[] {
  const narrowed = first?.parameters ?? [];
  const isScalar = (i: number): boolean =>
    parameters[i]?.type === 'ArrayInput' && /^(number|Scalar|Vector)/.test(narrowed[i]?.type ?? '');
  // The rest stay narrowed, because overloads with a literal type such as null are tried first.
  const withUntyped = (untypedIndex: number): Parameter[] =>
    narrowed.map((each, i) =>
      isScalar(i) ? { ...each, type: i === untypedIndex ? 'Untyped' : 'ArrayInput' } : each,
    );
  return [...narrowed.keys()]
    .filter(isScalar)
    .map((i) => ({ parameters: withUntyped(i), result: 'Dynamic' }));
}

/** Members of an interface: call signatures, or, given its name, those of a method. */
export function formatOverloads(description: Description, methodName?: string): string[] {
  const isMethod = methodName !== undefined;
  const declare = (list: string, result: string): string =>
    `  ${formatDocComment(description)}\n  ${methodName ?? ''}(${list}): ${result};`;
  const cases = parseCases(description).filter(
    ({ parameters }) =>
      !isMethod ||
      parameters[0]?.type === description.parameters[0]?.type ||
      /ArrayInput|ArrayOutput|NDArray/.test(parameters[0]?.type ?? ''),
  );
  return [
    ...(isMethod ? [] : buildUntypedCases(description, cases)).map(({ parameters, result }) =>
      declare(formatParameterLists(parameters)[0] as string, result),
    ),
    ...cases.flatMap(({ parameters, result }) =>
      formatParameterLists(parameters.slice(isMethod ? 1 : 0)).map((list) => declare(list, result)),
    ),
  ];
}
