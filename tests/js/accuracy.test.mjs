// The error bounds of docs/accuracy.md. NUMLANE_SAMPLES sets the arguments drawn from each range.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as np from 'numlane';

const SAMPLES = Number(process.env.NUMLANE_SAMPLES ?? 4000);
const FORMATS = {
  float32: { Items: Float32Array, minExponent: -149, maxExponent: 128, digits: 24 },
  float64: { Items: Float64Array, minExponent: -1074, maxExponent: 1024, digits: 53 },
};

let state = 0;
function drawUint32() {
  state = (state + 0x9e3779b9) | 0;
  let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}
const drawUniform = (low, high) =>
  low + ((high - low) * (drawUint32() + drawUint32() / 2 ** 32)) / 2 ** 32;
const applyRandomSign = (x) => (drawUint32() & 1 ? x : -x);

// Each of these draws one argument for a format.
const makeSymmetricSampler = (limit) => () => drawUniform(-limit, limit);
const makeRangeSampler = (low, high) => () => drawUniform(low, high);
const drawAnyMagnitude = ({ minExponent, maxExponent }) =>
  applyRandomSign(drawUniform(1, 2) * 2 ** Math.floor(drawUniform(minExponent, maxExponent)));
const makeNearbySampler =
  (x) =>
  ({ digits }) =>
    applyRandomSign(
      x + applyRandomSign(drawUniform(1, 2) * 2 ** -Math.ceil(drawUniform(0, digits))),
    );
const makeExponentSampler =
  (scale) =>
  ({ minExponent, maxExponent }) =>
    scale * drawUniform(minExponent - 2, maxExponent + 1);
const drawHalfPiMultiple = () => (Math.round(2 ** drawUniform(0, 22)) * Math.PI) / 2;
const drawNearHalfPiMultiple = () =>
  drawHalfPiMultiple() * (1 + applyRandomSign(2 ** -drawUniform(15, 40)));
const drawSpecialValue = ({ minExponent, maxExponent, digits }) => {
  const largest = (2 - 2 ** (1 - digits)) * 2 ** (maxExponent - 1);
  const sizes = [0, 0.5, 1, 2, 3, Infinity, NaN, 2 ** minExponent, 2 ** (2 - maxExponent), largest];
  return applyRandomSign(sizes[drawUint32() % sizes.length]);
};

const FULL_RANGE = [
  drawAnyMagnitude,
  drawSpecialValue,
  makeSymmetricSampler(1),
  makeSymmetricSampler(4),
  makeSymmetricSampler(30),
  makeNearbySampler(0),
  makeNearbySampler(1),
];
const unary = (...more) => [...FULL_RANGE, ...more].map((draw) => (format) => [draw(format)]);
const pair = (first, second) => (format) => [first(format), second(format)];
const binary = (...more) => [...FULL_RANGE.map((draw) => pair(draw, draw)), ...more];

/** A base, with an exponent that takes the result anywhere in the range. */
const makePowerSampler = (draw) => (format) => {
  const [base] = format.Items.of(Math.abs(draw(format)));
  return [base, makeExponentSampler(1)(format) / Math.log2(base)];
};
const EXPONENTIAL = unary(makeExponentSampler(Math.LN2));
const PERIODIC = unary(
  makeSymmetricSampler(1e4),
  makeSymmetricSampler(2e6),
  drawHalfPiMultiple,
  drawNearHalfPiMultiple,
);

const hasOwnBound = ([, exponent]) => exponent === 3 || exponent === 4;
const POWERS = binary(
  ...[drawAnyMagnitude, makeSymmetricSampler(2), makeNearbySampler(1)].map(makePowerSampler),
  pair(makeRangeSampler(0, 100), makeSymmetricSampler(5)),
  pair(makeSymmetricSampler(10), () => Math.round(drawUniform(-40, 40))),
  pair(drawAnyMagnitude, () => [2, 0.5, -1][drawUint32() % 3]),
).map((draw) => (format) => {
  const drawn = draw(format);
  return hasOwnBound(format.Items.from(drawn)) ? [drawn[0], 5] : drawn;
});
const makeFixedExponentSamplers = (exponent) =>
  FULL_RANGE.map((draw) => pair(draw, () => exponent));

/** The bound in ULPs, and the ranges of arguments. */
const BOUNDS = {
  sqrt: [0.501, unary()],
  cbrt: [1, unary()],
  exp: [1.1, EXPONENTIAL],
  exp2: [1.2, unary(makeExponentSampler(1))],
  expm1: [1.5, EXPONENTIAL],
  log: [1, unary()],
  log2: [1, unary()],
  log10: [1, unary()],
  log1p: [1.5, unary()],
  logaddexp: [1.5, binary(pair(makeSymmetricSampler(400), makeSymmetricSampler(400)))],
  logaddexp2: [2, binary(pair(makeSymmetricSampler(600), makeSymmetricSampler(600)))],
  sin: [1, PERIODIC],
  cos: [1, PERIODIC],
  tan: [2.5, PERIODIC],
  arcsin: [1.5, unary()],
  arccos: [1.5, unary()],
  arctan: [1.5, unary()],
  arctan2: [2, binary(pair(makeSymmetricSampler(1), drawAnyMagnitude))],
  sinh: [2.5, EXPONENTIAL],
  cosh: [2, EXPONENTIAL],
  tanh: [3, unary()],
  arcsinh: [2, unary()],
  arccosh: [2.5, unary()],
  arctanh: [2, unary()],
  hypot: [1.3, binary(pair(makeSymmetricSampler(1), drawAnyMagnitude))],
  power: [1, POWERS],
  'power with the exponent 3': [1.5, makeFixedExponentSamplers(3)],
  'power with the exponent 4': [2, makeFixedExponentSamplers(4)],
  i0: [
    12,
    [
      makeSymmetricSampler(1),
      makeSymmetricSampler(8),
      makeSymmetricSampler(30),
      makeSymmetricSampler(700),
    ].map((draw) => () => [draw()]),
  ],
};

const script = fileURLToPath(new URL('accuracy.py', import.meta.url));
const python = spawn(process.env.NUMLANE_PYTHON, [script], { stdio: ['pipe', 'pipe', 2] });
const replies = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
after(() => python.stdin.end());

function drawArguments(ranges, format) {
  const count = ranges.length * SAMPLES;
  const columns = ranges[0](format).map(() => new format.Items(count));
  // The ranges alternate, so that a vector mixes fast-path and scalar-fallback lanes.
  for (let i = 0; i < count; i++) {
    const drawn = ranges[i % ranges.length](format);
    for (let j = 0; j < drawn.length; j++) columns[j][i] = drawn[j];
  }
  return columns;
}

for (const [title, [bound, ranges]] of Object.entries(BOUNDS)) {
  const [name] = title.split(' ');
  for (const [dtype, format] of Object.entries(FORMATS)) {
    test(`${title} is within ${bound} ULP in ${dtype}, whatever the neighbors`, async (t) => {
      state = Number(process.env.NUMLANE_SEED ?? 0);
      const inputs = drawArguments(ranges, format);
      const results = np[name](...inputs).toTypedArray();
      const bytes = Buffer.concat([...inputs, results].map((items) => Buffer.from(items.buffer)));
      python.stdin.write(`${JSON.stringify([name, dtype, inputs.length + 1, bytes.length])}\n`);
      python.stdin.write(bytes);
      const { ulps, at } = JSON.parse((await replies.next()).value);
      t.diagnostic(`${title}, ${dtype}: ${ulps.toFixed(2)} ULP at ${at}`);
      assert.ok(ulps <= bound, `the error is ${ulps} ULP at ${at}`);

      const reversed = np[name](...inputs.map((items) => items.slice(0, 1001).reverse()));
      const differs = (x, i) => !Object.is(x, results[1000 - i]);
      assert.equal(reversed.toTypedArray().findIndex(differs), -1);
    });
  }
}
