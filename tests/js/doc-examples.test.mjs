// Runs every JS example in the README and the docs. A comment that starts with `=>` gives the value
// of the statement before it, with arrays as lists.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const directory = join(root, 'build/examples');
mkdirSync(directory, { recursive: true });

const PRELUDE = `import assert from 'node:assert/strict';
import * as np from 'numlane';
const plain = (value) => value instanceof np.NDArray ? value.tolist() : Array.isArray(value) ? value.map(plain) : value;
`;

function buildProgram(example) {
  const body = example
    .replace(/^import \* as np .*$/m, '')
    .replace(/^(.*); \/\/ => (.*?)(?:, as .*|: .*)?$/gm, 'assert.deepEqual(plain($1), $2);');
  return PRELUDE + body;
}

const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

for (const page of pages) {
  const text = readFileSync(join(root, page), 'utf8');
  for (const [i, [, example]] of [...text.matchAll(/^```js\n(.*?)^```/gms)].entries()) {
    test(`${page}: example ${i + 1} runs`, () => {
      writeFileSync(join(directory, 'example.mjs'), buildProgram(example));
      execFileSync(process.execPath, ['example.mjs'], { cwd: directory, stdio: 'pipe' });
    });
  }

  test(`${page}: its links resolve`, () => {
    const targets = [...text.matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, target]) => target);
    assert.deepEqual(
      targets.filter((target) => !existsSync(join(root, dirname(page), target))),
      [],
    );
  });
}
