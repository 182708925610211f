// The seeded generator of the fault tests.
export const ROUNDS = Number(process.env.NUMLANE_ROUNDS ?? 1);

let state = Number(process.env.NUMLANE_SEED ?? 1);
export function drawInteger(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
export const drawItem = (items) => items[drawInteger(items.length)];
