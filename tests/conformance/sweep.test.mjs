// Compares every operator of the registry with NumPy. docs/contributing.md describes the entries
// in cases/.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { after, test } from 'node:test';
import * as np from 'numlane';
import { describeAllOperators } from '../support/internals.mjs';
import { checkCase } from './harness/check.mjs';
import { isKeywords, Oracle } from './harness/oracle.mjs';
import { sampleCases } from './harness/sample.mjs';

const MAX_SHOWN_FAILURES = 8;
const titleFilter = new RegExp(process.env.NUMLANE_ONLY ?? '');

const getFunction = (name) => name.split('.').reduce((owner, part) => owner?.[part], np);

/** A key is an operator's name or 'NDArray.method', and then any words that tell entries apart. */
function buildEntry(file, key, value) {
  const [name] = key.split(' ');
  const method = /^NDArray\.(\w+)$/.exec(name)?.[1];
  const defaults = method
    ? { call: (self, ...args) => self[method](...args), oracle: `np.ndarray.${method}` }
    : { call: getFunction(name), oracle: `np.${name}`, rawTypedArrays: true };
  const entry = typeof value === 'function' ? { cases: value } : value;
  return { title: `${file}: ${key}`, name, ...defaults, ...entry };
}

const entries = [];
for (const file of readdirSync(new URL('cases', import.meta.url)).sort()) {
  const { default: family } = await import(`./cases/${file}`);
  for (const [key, value] of Object.entries(family))
    entries.push(buildEntry(file.replace('.mjs', ''), key, value));
}
const selectedEntries = entries.filter(({ title }) => titleFilter.test(title));

const oracle = new Oracle();
after(() => oracle.close());

// The oracle works on the next entry while this process checks the last.
const pendingRequests = new Map();
function sendRequest(entry) {
  if (entry === undefined || pendingRequests.has(entry)) return;
  const cases = sampleCases([...entry.cases()]);
  pendingRequests.set(entry, { cases, responses: oracle.evaluate(entry.oracle, cases) });
}

for (const [i, entry] of selectedEntries.entries()) {
  test(entry.title, async () => {
    sendRequest(entry);
    const { cases, responses: pending } = pendingRequests.get(entry);
    const responses = await pending;
    pendingRequests.delete(entry);
    sendRequest(selectedEntries[i + 1]);
    await new Promise(setImmediate);
    const hasSuccess = responses.some(({ error }) => !error);
    assert.ok(
      hasSuccess || entry.alwaysThrows,
      `NumPy raised an error for every case: ${responses[0]?.message}`,
    );
    const failures = cases
      .map((args, caseIndex) => checkCase(entry, args, responses[caseIndex]))
      .filter(Boolean);
    if (failures.length === 0) return;
    const step = Math.ceil(failures.length / MAX_SHOWN_FAILURES);
    const shown = failures.filter((_, caseIndex) => caseIndex % step === 0).join('\n');
    throw Object.assign(
      new Error(`${failures.length} of ${cases.length} cases differ:\n${shown}`),
      { stack: '' },
    );
  });
}

function listMissingParameters(name, parameters, ownEntries) {
  const uncovered = new Set(parameters.map((parameter) => parameter.name));
  for (const entry of ownEntries) {
    for (const args of entry.cases()) {
      const keywords = isKeywords(args.at(-1)) ? args.at(-1) : undefined;
      const positional = parameters
        .filter((each) => !each.keywordOnly)
        .slice(0, args.length - (keywords ? 1 : 0));
      for (const value of [...positional.map((each) => each.name), ...Object.keys(keywords ?? {})])
        uncovered.delete(value);
      if (uncovered.size === 0) return [];
    }
  }
  return [`${name}(${[...uncovered].join(', ')})`];
}

test('every operator is swept, with each of its parameters', () => {
  const missing = np.ops().flatMap(({ name, parameters }) =>
    listMissingParameters(
      name,
      parameters,
      entries.filter((each) => getFunction(each.name) === getFunction(name)),
    ),
  );
  assert.deepEqual(missing, []);
});

/** Methods with no NumPy or SciPy result to compare. tests/js covers them. */
const UNSWEPT_METHODS = {
  NDArray: ['toTypedArray', 'toJSON', 'toString', 'dispose'],
  Generator: [],
  KDTree: ['tobytes', 'query_box'],
};

test('every method is swept, with each of its parameters', () => {
  const operators = new Map(
    describeAllOperators().map((each) => [each.name.replace(/^_/, ''), each]),
  );
  const sharedWithFunctions = new Set(
    [...operators.values()]
      .filter((each) => each.method)
      .flatMap((each) => [each.name, ...each.aliases.split(' ')]),
  );
  const classes = {
    NDArray: np.NDArray,
    Generator: np.random.Generator,
    KDTree: np.spatial.KDTree,
  };
  const missing = [];
  for (const [owner, { prototype }] of Object.entries(classes)) {
    const base = Object.getPrototypeOf(prototype);
    const members = [prototype, base === Object.prototype ? {} : base].flatMap((each) =>
      Object.entries(Object.getOwnPropertyDescriptors(each)),
    );
    for (const [method, { value }] of members) {
      if (!value || /^_|^constructor$/.test(method) || UNSWEPT_METHODS[owner].includes(method))
        continue;
      const name = `${owner}.${method}`;
      const operator = operators.get(name);
      // Such a method is the function's own operator, which the test above covers.
      if (!operator && owner === 'NDArray' && sharedWithFunctions.has(method)) continue;
      const ownEntries = entries.filter(
        (each) => each.name === name || each.title.endsWith(`.${owner} ${method}`),
      );
      // A Generator's entries do not pass its state.
      const parameters = operator?.parameters.slice(owner === 'Generator' ? 1 : 0) ?? [];
      missing.push(...listMissingParameters(name, parameters, ownEntries));
    }
  }
  assert.deepEqual(missing, []);
});
