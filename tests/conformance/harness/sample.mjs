const maxCases = Number(process.env.NUMLANE_MAX_CASES ?? Number.POSITIVE_INFINITY);
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** About `maxCases` of `cases`. A fixed step would alias with their cycles of dtypes and layouts. */
export function sampleCases(cases) {
  return cases.filter((_, index) => (index * GOLDEN_RATIO) % 1 < maxCases / cases.length);
}
