import { mergeOptions, printOptions } from './options.js';

const NAMES =
  'precision threshold edgeitems linewidth suppress nanstr infstr formatter sign floatmode legacy override_repr'.split(
    ' ',
  );

export default function setPrintOptions(...values: unknown[]): void {
  const changes = Object.fromEntries(NAMES.map((name, i) => [name, values[i]]));
  // As in NumPy, every call resets these two.
  Object.assign(printOptions, mergeOptions('set_printoptions', changes), {
    formatter: changes.formatter ?? null,
    override_repr: changes.override_repr ?? null,
  });
}
