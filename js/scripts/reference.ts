import { Role } from '../src/generated/enum-values.ts';
import { formatPythonSignature, type RegisteredOperator } from './declarations.ts';

const GROUPS: [string, RegExp, number][] = [
  ['integers', /int/, 8],
  ['floats', /^float/, 3],
  ['complex', /^complex/, 2],
];

function summarizeDTypes(dtypes: string[]): string {
  if (dtypes.length === 14) return 'all';
  const names = dtypes.map((dtype) => {
    const group = GROUPS.find(
      ([, pattern, size]) =>
        pattern.test(dtype) && dtypes.filter((each) => pattern.test(each)).length === size,
    );
    return group?.[0] ?? dtype;
  });
  return [...new Set(names)].join(', ');
}

function formatTable(operators: RegisteredOperator[]): string {
  const rows = operators.map((operator) => {
    const notes = [
      operator.doc,
      operator.aliases &&
        `Also named ${operator.aliases.replace(/\S+/g, '`$&`').replaceAll(' ', ', ')}.`,
      operator.method && 'Also a method.',
    ];
    const cells = [
      `\`${formatPythonSignature(operator)}\``,
      notes.filter(Boolean).join(' '),
      summarizeDTypes(operator.dtypes),
      operator.packageName,
    ];
    return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  });
  return ['| Call | What it does | dtypes | Package |', '|---|---|---|---|', ...rows].join('\n');
}

export function formatReferencePage(operators: RegisteredOperator[]): string {
  const tabulateRoles = (...roles: number[]): string =>
    formatTable(operators.filter(({ role }) => roles.includes(role)));
  return `# Reference

The build writes this page from the operator registry. Signatures read as in Python: \`None\` is \`null\`, a parameter
after \`*\` is a keyword only, \`x?\` is optional, and keywords go in a trailing object. The dtypes are those
that a function has loops or rules for; it may cast others to these, as NumPy does. A [package](packages.md) is a unit of download.
[Coming from NumPy](numpy.md) covers attributes, results and errors.

## Functions

${tabulateRoles(Role.Function, Role.Ufunc)}

## Methods of ufuncs

Every ufunc with two inputs and one result has the methods shown here for \`add\`. One with one input and one result has
\`at(a, indices)\`, and \`divmod\` has \`outer\`.

${formatTable(operators.filter(({ name }) => name.startsWith('add.')))}

## Methods with their own signatures

${tabulateRoles(Role.Method)}

## Functions that NumPy lacks

${tabulateRoles(Role.Utility)}
`;
}
