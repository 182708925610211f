// genfromtxt's names for columns.
import { describeValue, ValueError } from '../../runtime/errors.js';

export interface NameRules {
  excludelist?: readonly string[] | null;
  deletechars?: string | null;
  replaceSpace?: string;
  caseSensitive?: unknown;
  defaultfmt?: string;
}

const DEFAULT_DELETECHARS = " !#$%&'()*+,-./:;<=>?@[\\]^{|}~";

export function parseNames(names: unknown): string[] {
  if (typeof names === 'string') return names.split(',');
  if (Array.isArray(names) && names.every((name) => typeof name === 'string')) return names;
  throw new TypeError(
    `genfromtxt: names must be true, a string or a list of them, but got ${describeValue(names)}`,
  );
}

/** At least `count` distinct names, cleaned as NumPy cleans those of fields. */
export function cleanNames(given: string[], count: number, rules: NameRules): string[] {
  const { replaceSpace = '_', caseSensitive = true, defaultfmt = 'f%i' } = rules;
  const deleted = `${rules.deletechars ?? DEFAULT_DELETECHARS}"`;
  const reserved = new Set([...(rules.excludelist ?? []), 'return', 'file', 'print']);
  const formatDefaultName = (i: number): string =>
    defaultfmt.replace(/%0?(\d*)[id]/, (_, width) => String(i).padStart(Number(width), '0'));
  const seen = new Map<string, number>();
  const givenNames = new Set(given);
  let blankCount = 0;
  const names = Array.from({ length: Math.max(count, given.length) }, (_, i) => {
    let name = (given[i] ?? '').trim();
    if (caseSensitive === 'lower') name = name.toLowerCase();
    else if (caseSensitive === 'upper' || caseSensitive === false) name = name.toUpperCase();
    if (replaceSpace) name = name.split(' ').join(replaceSpace);
    name = [...name].filter((character) => !deleted.includes(character)).join('');
    if (name === '') {
      while (blankCount < count + given.length && givenNames.has(formatDefaultName(blankCount)))
        blankCount++;
      name = formatDefaultName(blankCount++);
    } else if (reserved.has(name)) {
      name += '_';
    }
    const occurrenceCount = seen.get(name) ?? 0;
    seen.set(name, occurrenceCount + 1);
    return occurrenceCount === 0 ? name : `${name}_${occurrenceCount}`;
  });
  // 'a', 'a' and 'a_1' collide, and one column would replace another.
  const distinct = new Set<string>();
  for (const name of names) {
    if (distinct.has(name))
      throw new ValueError(
        `genfromtxt: the name '${name}' occurs more than once; pass a list of names`,
      );
    distinct.add(name);
  }
  return names;
}
