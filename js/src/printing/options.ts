import { describeValue, ValueError } from '../runtime/errors.js';
import { isPlainObject } from '../runtime/plain-object.js';
import type { PrintOptions } from '../types.js';

/** What `set_printoptions` changes. */
export const printOptions: PrintOptions = {
  edgeitems: 3,
  threshold: 1000,
  floatmode: 'maxprec',
  precision: 8,
  suppress: false,
  linewidth: 75,
  nanstr: 'nan',
  infstr: 'inf',
  sign: '-',
  formatter: null,
  legacy: false,
  override_repr: null,
};

const MAX_PRECISION = 1100; // no float64 has more

const CHOICES: Record<string, unknown[]> = {
  floatmode: ['fixed', 'unique', 'maxprec', 'maxprec_equal'],
  sign: ['-', '+', ' '],
  suppress: [true, false],
  legacy: [false],
};

function checkOption(caller: string, name: string, value: unknown): void {
  const throwInvalid = (kind: new (message: string) => Error, expected: string): never => {
    throw new kind(`${caller}: ${name} must be ${expected}, but got ${describeValue(value)}`);
  };
  const choices = CHOICES[name];
  if (choices !== undefined) {
    if (!choices.includes(value))
      throwInvalid(ValueError, choices.map((choice) => JSON.stringify(choice)).join(' or '));
  } else if (name === 'formatter') {
    if (!isPlainObject(value)) throwInvalid(TypeError, 'an object of functions');
  } else {
    const type = name === 'override_repr' ? 'function' : name.endsWith('str') ? 'string' : 'number';
    if (typeof value !== type) throwInvalid(TypeError, `a ${type}`);
    if (Number.isNaN(value)) throwInvalid(ValueError, 'a number');
    if (name !== 'precision' && name !== 'edgeitems') return;
    if (!Number.isInteger(value)) throwInvalid(TypeError, 'an integer');
    const maxValue = name === 'precision' ? MAX_PRECISION : Infinity;
    if ((value as number) < 0 || (value as number) > maxValue)
      throwInvalid(ValueError, `from 0 to ${maxValue}`);
  }
}

/** The current options, with those of `changes` that are neither null nor undefined. */
export function mergeOptions(
  caller: string,
  changes: { [Name in keyof PrintOptions]?: unknown },
): PrintOptions {
  const given = Object.entries(changes).filter(
    ([, value]) => value !== undefined && value !== null,
  );
  for (const [name, value] of given) checkOption(caller, name, value);
  return { ...printOptions, ...Object.fromEntries(given) };
}
