// The client of the oracle.py subprocess.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import * as np from 'numlane';
import { Operand, PythonLiteral } from './operands.mjs';

export const isKeywords = (value) => value?.constructor === Object;

const formatNumber = (number) => (Object.is(number, -0) ? '-0.0' : String(number));

function encode(value, encoding = {}) {
  if (value instanceof PythonLiteral) {
    const { source } = value.encoding;
    return source ? { python: source } : encode(value.value, { ...encoding, ...value.encoding });
  }
  if (value instanceof Operand) {
    const base = { ...value.base, values: encode(value.base.values) };
    return { array: { base, steps: value.steps } };
  }
  if (value instanceof np.Complex)
    return { complex: [formatNumber(value.re), formatNumber(value.im)] };
  if (typeof value === 'bigint') return { int: String(value) };
  if (typeof value === 'number') {
    const isInt = Number.isSafeInteger(value) && !Object.is(value, -0) && !encoding.floats;
    return isInt ? value : { float: formatNumber(value) };
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => encode(item, encoding));
    return encoding.lists ? { list: items } : items;
  }
  if (!isKeywords(value)) return value;
  const definedEntries = Object.entries(value).filter(([, item]) => item !== undefined);
  return {
    dict: Object.fromEntries(definedEntries.map(([name, item]) => [name, encode(item, encoding)])),
  };
}

export class Oracle {
  constructor() {
    const script = fileURLToPath(new URL('oracle.py', import.meta.url));
    this.process = spawn(process.env.NUMLANE_PYTHON, [script], { stdio: ['pipe', 'pipe', 2] });
    this.lines = createInterface({ input: this.process.stdout })[Symbol.asyncIterator]();
  }

  /** Calls the Python function `oracle` with each list of arguments. Responses keep that order. */
  async evaluate(oracle, argumentLists) {
    const calls = argumentLists.map((args) => {
      const keywords = isKeywords(args.at(-1)) ? args.at(-1) : undefined;
      const positional = keywords ? args.slice(0, -1) : args;
      return { oracle, args: encode(positional), keywords: encode(keywords ?? {}) };
    });
    const seed = 1_000_000 * Number(process.env.NUMLANE_SEED ?? 0);
    this.process.stdin.write(`${JSON.stringify({ seed, calls })}\n`);
    const { value, done } = await this.lines.next();
    if (done) throw new Error('oracle.py exited before it responded');
    return JSON.parse(value);
  }

  close() {
    this.process.stdin.end();
  }
}
