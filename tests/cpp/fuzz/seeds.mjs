// Writes valid inputs for parsers.cpp to start from, into the directory given as the argument.
import { mkdirSync, writeFileSync } from 'node:fs';
import * as np from 'numlane';

const FLOAT64 = 11;
const makePoints = (dtype) => np.arange(36).remainder(7).astype(dtype).reshape(-1, 2);
const tables = [
  '\ufeffTitle\r\n"a";b\r\n1,5;-2e3\r\n;;\r\nnan;inf # c',
  '1 2\n3\t4j\n',
  'x,y\n"1",\n1_0,True',
];
const seeds = [
  [np.save(null, makePoints('int16')), np.save(null, makePoints('complex64').T)],
  tables,
  tables,
  ['1:, ::-1, None', '..., -2, 0:9:2'],
  ['float32', 'float64'].map((dtype) => new np.spatial.KDTree(makePoints(dtype), 8).tobytes()),
  ['%+08.3e|%-5d', '%#g %s%%'],
];

const [, , outputDirectory] = process.argv;
mkdirSync(outputDirectory, { recursive: true });
for (const [parser, inputs] of seeds.entries()) {
  for (const [i, input] of inputs.entries())
    writeFileSync(
      `${outputDirectory}/seed-${parser}-${i}`,
      Buffer.concat([Buffer.of(parser, FLOAT64, 0), Buffer.from(input)]),
    );
}
