import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';

const cwd = new URL('../../examples/ports/', import.meta.url);
const getOutput = (command, program) => execFileSync(command, [program], { cwd, encoding: 'utf8' });

for (const original of readdirSync(cwd).filter((name) => name.endsWith('.py'))) {
  test(`the port of ${original} prints what it prints`, () => {
    const port = original.replace('.py', '.mjs');
    assert.equal(
      getOutput(process.execPath, port),
      getOutput(process.env.NUMLANE_PYTHON, original),
    );
  });
}
