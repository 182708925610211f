// Every function of the registry, at sizes that no other family uses.
import * as numlane from 'numlane';
import { buildTypicalCalls } from '../../tests/support/typical-calls.mjs';

const isFreedMode = (row) => row.mode === 'freed';
export const targets = [
  { title: 'geometric mean', peer: 'numpy-ts', mean: 4, where: isFreedMode },
  { title: 'the worst case', peer: 'numpy-ts', minRatio: 1, where: isFreedMode },
  { title: 'freeing nothing', peer: 'numpy-ts', mean: 2, where: (row) => row.mode === 'unfreed' },
  { title: 'geometric mean', peer: 'NumPy', mean: 1, where: isFreedMode },
];

/** The files and spatial families time those, and one implementation serves every ufunc's methods. */
const isCovered = (name) =>
  /^(load|save|genfromtxt|spatial\.|spec$)|^(?!linalg)\w+\.(reduce|accumulate|outer|at$)/.test(
    name,
  );

/** A size may name a dtype and a layout too. */
const SIZES = [132, 12_000, 900_000, '90000 float32 transposed', '3000 int16 stepped'];

function buildCase({ inputs, js, python, setUp, ...rest }) {
  const compile = (expression) => new Function('np', 'a', 'b', 'c', 'd', `return ${expression}`);
  const takesArrays = inputs(100, 'float64').some((input) => input?.dtype);
  return {
    ...rest,
    sizes: inputs.length === 0 ? [1] : takesArrays ? SIZES : SIZES.slice(0, 3),
    modes: takesArrays && !setUp && !rest.inPlace ? ['freed', 'typed', 'list'] : ['freed'],
    inputs(size) {
      const [n, dtype = 'float64', layout] = String(size).split(' ');
      return inputs(Number(n), dtype).map((input) => (input?.dtype ? { ...input, layout } : input));
    },
    run: compile(js),
    numpy: python.includes('knn_')
      ? 'np.linalg.norm(a - np.clip(a, [1, 2, 3], [4, 5, 6]), axis=1)'
      : python,
    ...(setUp && { setUp: compile(`[${setUp}, b, c, d]`), numpySetUp: `a = ${setUp}` }),
  };
}

export const defaultModes = ['freed'];
export default Object.fromEntries(
  Object.entries(buildTypicalCalls(numlane, isCovered)).map(([name, call]) => [
    name,
    buildCase(call),
  ]),
);
