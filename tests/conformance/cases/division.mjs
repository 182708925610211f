import { array, FLOATS, INTEGERS, product, vector } from '../harness/operands.mjs';
import { ufuncs } from '../harness/ufuncs.mjs';

const NEAR_POWERS = [7n, 8n, 15n, 16n, 31n, 32n, 52n].flatMap((bits) =>
  [-1n, 0n, 1n].map((step) => 2n ** bits + step),
);

function* hardOperands() {
  const divisors = [0n, 1n, 2n, 3n, 7n, 10n, ...NEAR_POWERS].flatMap((n) => [n, -n]);
  for (const [dtype, divisor] of product(INTEGERS, divisors)) yield [array(dtype, [200]), divisor];
  for (const dtype of ['int8', 'uint8'])
    yield [array(dtype, [256, 1], 'counting bits'), array(dtype, [256], 'counting bits')];
  // Quotients of every size, up to and past the last that a float holds exactly.
  for (const [dtype, bits] of product([...FLOATS, 'int64'], [4, 15, 23, 25, 40, 52, 54])) {
    const range = { low: -(2 ** bits), high: 2 ** bits };
    yield [array(dtype, [2000], range), array(dtype, [2000], { low: -3, high: 3 })];
    yield [array('int64', [2000], range), 0.1];
    for (const period of [0.1, 1, Math.PI]) yield [array(dtype, [1000], range), period];
  }
}

export default {
  ...ufuncs('floor_divide remainder fmod divmod gcd lcm'),
  'divmod of hard operands': hardOperands,
  'fmod of hard operands': hardOperands,
  // Multiples of half the period, where the nearest quotient is ambiguous.
  *'remainder near its jumps'() {
    for (const [dtype, period] of product(FLOATS, [0.1, 0.7, 1 + 2 ** -52, 2 * Math.PI])) {
      const halves = Array.from({ length: 600 }, (_, i) => ((i - 300) ** 3 * period) / 2);
      yield [vector(dtype, halves), period];
    }
  },
  *'gcd of every size'() {
    for (const bits of [8, 30, 50, 51, 52, 53]) {
      const range = { low: -(2 ** bits), high: 2 ** bits };
      yield [array('int64', [500], range), array('int64', [500], range)];
    }
  },
  'divmod into its inputs': () =>
    ['int16', 'float16', 'float64'].map((dtype) => {
      const inputs = [array(dtype, [5000]), array(dtype, [5000])];
      return [...inputs, { out: inputs }];
    }),
};
