// Each call is followed by another draw, so that the stream must also be left in NumPy's state.
import * as np from 'numlane';
import { array, floats, INTEGERS, layouts, product, vector } from '../harness/operands.mjs';

const DRAW_COUNT = 100_000;
const SIZES = [null, 0, [], 3, [2, 3]];
const pairWithNextDraw = (draw, next) => [draw, next];

const makeMethodEntry = (name, cases, options) => ({
  cases,
  specs: false,
  oracle: `lambda *args, **keywords: ((rng := np.random.default_rng(7)).${name}(*args, **keywords), rng.integers(1000, size=3))`,
  call(...args) {
    const rng = np.random.default_rng(7);
    return pairWithNextDraw(rng[name](...args), rng.integers(1000, { size: 3 }));
  },
  ...options,
});

const makeLegacyEntry = (name, cases, options) => ({
  cases,
  specs: false,
  oracle: `lambda *args, **keywords: (np.random.seed(7), np.random.${name}(*args, **keywords), np.random.rand(2))[1:]`,
  call(...args) {
    np.random.seed(7);
    return pairWithNextDraw(np.random[name](...args), np.random.rand(2));
  },
  ...options,
});

/** Long streams for each of `validParameters`, then sizes, broadcasting and `invalidParameters`. */
const distribution = (validParameters, invalidParameters) =>
  function* () {
    for (const parameters of validParameters) yield [...parameters, DRAW_COUNT];
    for (const size of SIZES) yield [...validParameters[0], size];
    const spread = validParameters[0].map((first, i) =>
      i === 0 ? [first, validParameters.at(-1)[0], first] : [[first], [first]],
    );
    for (const size of [null, [4, 2, 3], 2]) yield [...spread, size];
    for (const parameters of invalidParameters) yield [...parameters, 2];
  };

// log, exp and pow may round differently from those of NumPy's C library.
const ROUNDED = { ulps: 4 };

function* fills() {
  yield* product([...SIZES, DRAW_COUNT + 1], ['float32', 'float64', 'int8']);
  for (const out of [
    array('float64', [2, 3]).transpose(),
    array('float32', [3]),
    array('float64', [6]).get('::2'),
  ])
    yield [{ out }];
}

function* integers() {
  yield* product([0, 5, -3], [null, 6, 5, 2 ** 32, 2 ** 32 + 5, 2n ** 63n], SIZES);
  for (const dtype of INTEGERS) {
    const { min, max } = np.iinfo(dtype);
    yield* product(
      [min, 3],
      [100, max, BigInt(max) + 1n, BigInt(max) + (dtype === 'uint64' ? 4097n : 2n)],
      [2001],
      [dtype],
    );
    yield [[1, 2, 3], [[9], [100]], null, dtype];
  }
  yield* product([0], [2, 3], [70], ['bool', 'float64']);
  yield [0, 3 * 2 ** 30, DRAW_COUNT];
}

function* choices() {
  const probabilities = [0.1, 0, 0.3, 0.35, 0.25];
  yield* product(
    [5, array('float32', [5])],
    [...SIZES, 4, 5, 6],
    [true, false],
    [null, probabilities],
  );
  yield* product([20000], [10, 500, 20000], [false]);
  yield [5, DRAW_COUNT, true, probabilities];
  yield* product([2], [1], [true], [[0.5, 0.6], [1.5, -0.5], [NaN, 1], floats([1])]);
  yield* product([0, 2.5, array('int8', [0])], [0, 1]);
}

const shuffled = () => [
  ...layouts('int16', [50]).slice(0, -1),
  ...layouts('float64', [6, 4]).slice(0, -1),
  array('int8', [0]),
  array('complex128', [9]),
];

export default {
  'random.default_rng': {
    oracle:
      'lambda seed: (rng := np.random.default_rng(seed)).random(3) + rng.spawn(2)[1].spawn(1)[0].random() + rng.spawn(1)[0].random()',
    call(seed) {
      const rng = np.random.default_rng(seed);
      return rng.random(3).add(rng.spawn(2)[1].spawn(1)[0].random()).add(rng.spawn(1)[0].random());
    },
    specs: false,
    cases: () =>
      product([
        0,
        42,
        2 ** 40,
        2n ** 200n + 5n,
        [1, 2, 3],
        [],
        vector('uint32', [9, 8, 7, 6, 5]),
        -1,
        0.5,
      ]),
  },
  'Generator.random': makeMethodEntry('random', fills),
  'Generator.standard_normal': makeMethodEntry('standard_normal', fills, ROUNDED),
  'Generator.integers': makeMethodEntry('integers', function* () {
    yield* integers();
    yield* product([0], [0, 255], [9], ['uint8'], [true]);
  }),
  'Generator.uniform': makeMethodEntry(
    'uniform',
    distribution(
      [[-2, 5.5]],
      [
        [1, 0],
        [0, Infinity],
      ],
    ),
  ),
  'Generator.normal': makeMethodEntry(
    'normal',
    distribution(
      [[10, 0.5]],
      [
        [0, -1],
        [0, NaN],
      ],
    ),
    ROUNDED,
  ),
  'Generator.lognormal': makeMethodEntry(
    'lognormal',
    distribution([[0.5, 0.2]], [[0, -1]]),
    ROUNDED,
  ),
  'Generator.exponential': makeMethodEntry(
    'exponential',
    distribution([[2.5]], [[-1], [0]]),
    ROUNDED,
  ),
  'Generator.gamma': makeMethodEntry(
    'gamma',
    distribution(
      [
        [2.5, 2],
        [1, 1],
        [0.3, 1],
      ],
      [
        [-1, 1],
        [0, 1],
        [NaN, 1],
        [Infinity, 1],
      ],
    ),
    { ulps: 16 },
  ),
  'Generator.beta': makeMethodEntry(
    'beta',
    distribution(
      [
        [2, 3],
        [0.5, 0.5],
        [0.3, 4],
      ],
      [
        [0, 1],
        [1e-110, 1e-110],
        [1e-3, 1e-3],
        [NaN, 1],
      ],
    ),
    { ulps: 16 },
  ),
  'Generator.chisquare': makeMethodEntry('chisquare', distribution([[3], [0.5]], [[0]]), {
    ulps: 16,
  }),
  'Generator.binomial': makeMethodEntry(
    'binomial',
    distribution(
      [
        [10, 0.3],
        [50, 0.9],
        [100, 0.45],
        [100000, 0.7],
      ],
      [
        [-1, 0.5],
        [3, 1.5],
        [0, 0.5],
        [9, 0],
        [9, 1],
        [3, NaN],
      ],
    ),
  ),
  'Generator.poisson': makeMethodEntry(
    'poisson',
    distribution([[3], [10], [2000.5]], [[-1], [0], [NaN], [1e19], [1e15]]),
  ),
  'Generator.geometric': makeMethodEntry(
    'geometric',
    distribution([[0.5], [0.01]], [[0], [1], [1e-30]]),
  ),
  'Generator.multinomial': makeMethodEntry('multinomial', function* () {
    yield* product(
      [20, 0, [3, 500]],
      [[0.2, 0.3, 0.5], [[[0.5, 0.5]], [[0.9, 0.1]]], [0.9, 0.9, 0], [0.5, 0.5, 0, 0], []],
      [null, [2, 2]],
    );
    yield [1000, [0.1, 0.6, 0.3], DRAW_COUNT / 2];
  }),
  'Generator.dirichlet': makeMethodEntry(
    'dirichlet',
    () =>
      product(
        [
          [1, 2.5, 0.5],
          [0.05, 0.02, 0, 0.01],
          [1, -1],
          [0.01, 0, 0],
        ],
        [null, [2, 3], DRAW_COUNT / 4],
      ),
    { ulps: 16, scale: 1 },
  ),
  'Generator.multivariate_normal': makeMethodEntry(
    'multivariate_normal',
    function* () {
      const cov = [
        [2, 0.5],
        [0.5, 1],
      ];
      for (const size of [...SIZES, DRAW_COUNT / 2])
        yield [[1, -1], cov, size, { method: 'cholesky' }];
      yield* product(
        [[0, 0], [0]],
        [
          [
            [1, 2],
            [2, 1],
          ],
        ],
        [1],
        ['raise'],
        [1e-8],
        [{ method: 'cholesky' }, { method: 'eigh' }, { method: 'svd' }],
      );
    },
    { ulps: 16, scale: 1 },
  ),
  'Generator.choice': makeMethodEntry('choice', function* () {
    yield* choices();
    yield* product([array('int8', [3, 4])], [null, 2, [2, 2]], [true], [null], [0, 1, 2]);
    yield* product([100, 20000], [50], [false], [null], [0], [false]);
  }),
  'Generator.shuffle': makeMethodEntry('shuffle', () => product(shuffled(), [0, -1, 2])),
  'Generator.permutation': makeMethodEntry(
    'permutation',
    () => product([0, 1, DRAW_COUNT, ...shuffled()], [0, -1]),
    { strides: false },
  ),
  'Generator.spawn': {
    specs: false,
    cases: () => [[0], [1], [3]],
    oracle: 'lambda n: [child.random(3) for child in np.random.default_rng(7).spawn(n)]',
    call: (n) =>
      np.random
        .default_rng(7)
        .spawn(n)
        .map((child) => child.random(3)),
  },
  'Generator.bytes': {
    oracle:
      'lambda n: (np.frombuffer((rng := np.random.default_rng(7)).bytes(n), np.uint8).copy(), rng.integers(1000, size=3))',
    call(n) {
      const rng = np.random.default_rng(7);
      return pairWithNextDraw(np.array(rng.bytes(n)), rng.integers(1000, { size: 3 }));
    },
    cases: () => product([0, 1, 4, 5, 1001]),
  },

  'random.seed': {
    oracle: 'lambda seed: (np.random.seed(seed), np.random.rand(700))[1]',
    call: (seed) => pairWithNextDraw(np.random.seed(seed), np.random.rand(700))[1],
    specs: false,
    cases: () =>
      product([
        0,
        42,
        2 ** 32 - 1,
        2 ** 32,
        -1,
        [5],
        [1, 2, 3],
        vector('int64', [5]),
        array('uint32', [700]),
        [],
        0.5,
      ]),
  },
  'random.rand': makeLegacyEntry('rand', () => [[], [3], [2, 0], [DRAW_COUNT, 1], [-1]]),
  'random.randn': makeLegacyEntry('randn', () => [[], [3], [DRAW_COUNT, 1]], ROUNDED),
  'random.random': makeLegacyEntry('random', () => product(SIZES)),
  'random.randint': makeLegacyEntry('randint', integers),
  'random.uniform': makeLegacyEntry(
    'uniform',
    distribution(
      [[-2, 5.5]],
      [
        [1, 0],
        [0, Infinity],
      ],
    ),
  ),
  'random.normal': makeLegacyEntry('normal', distribution([[10, 0.5]], [[0, -1]]), ROUNDED),
  'random.choice': makeLegacyEntry('choice', choices),
  'random.shuffle': makeLegacyEntry('shuffle', () => product(shuffled())),
  'random.permutation': makeLegacyEntry(
    'permutation',
    () => product([0, 1, DRAW_COUNT, ...shuffled()]),
    {
      strides: false,
    },
  ),
};
