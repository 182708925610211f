import * as np from 'numlane';
import { createElement, formatDuration, timeShortCall, type View } from '../view.ts';
import { CATALOG, type Entry, type Input } from './catalog.ts';
import { createGrid, MAX_CELLS } from './grid.ts';

const DTYPES = np.ops().find(({ name }) => name === 'where')?.dtypes ?? [];

function createEditor(input: Input): HTMLElement {
  const bindField = (
    field: 'values' | 'shape' | 'dtype',
    control: HTMLInputElement | HTMLSelectElement,
  ): HTMLElement => {
    Object.assign(control, { name: `${input.name}-${field}`, value: input[field] });
    control.addEventListener('input', () => Object.assign(input, { [field]: control.value }));
    return createElement('label', { className: field }, field, control);
  };
  return createElement(
    'fieldset',
    {},
    createElement('legend', {}, input.name),
    bindField('values', createElement('input')),
    bindField('shape', createElement('input')),
    bindField('dtype', createElement('select', {}, ...DTYPES.map((dtype) => new Option(dtype)))),
  );
}

function parseNumbers(text: string): number[] {
  return (text.match(/[^\s,[\]]+/g) ?? []).map((token) => {
    if (Number.isNaN(Number(token)) && token !== 'NaN')
      throw new TypeError(`'${token}' is not a number`);
    return Number(token);
  });
}

function requireDrawable(shape: number[]): void {
  if (shape.reduce((a, b) => a * b, 1) > MAX_CELLS)
    throw new RangeError(`this page draws at most ${MAX_CELLS} cells of an array`);
}

/** Returns the array, and the code that makes it. Values repeat until they fill the shape. */
function buildArray({ name, values, shape, dtype }: Input): [np.NDArray, string] {
  const [items, lengths] = [parseNumbers(values), parseNumbers(shape)];
  requireDrawable(lengths);
  const code = `const ${name} = np.resize(np.array([${items.join(', ')}], '${dtype}'), [${lengths.join(', ')}]);`;
  return [np.resize(np.array(items, dtype), lengths), code];
}

function draw(view: View, name: string, { inputs, call, broadcasts }: Entry): void {
  const grids = view.find('.grids');
  const created = inputs.map(buildArray);
  const arrays = created.map(([array]) => array);
  const names = inputs.map((input) => input.name);
  const code = [...created.map(([, line]) => line), `np.${name}(${names.join(', ')});`].join('\n');
  const showInputs = (shape?: number[]): void =>
    grids.replaceChildren(
      createElement(
        'div',
        {},
        ...arrays.map((array, i) => createGrid(names[i] as string, array, shape)),
      ),
    );
  showInputs();
  view.showCode(code, '');

  const result = call(...arrays);
  if (broadcasts) {
    const shape = np.broadcast_shapes(...arrays.map((array) => array.shape));
    requireDrawable(shape);
    showInputs(shape);
  }
  const pieces = Array.isArray(result)
    ? result.slice(0, MAX_CELLS).map((piece, i) => createGrid(`piece ${i}`, piece))
    : [createGrid('result', np.asarray(result))];
  grids.append(createElement('div', { className: 'result' }, ...pieces));
  view.showCode(code, formatDuration(timeShortCall(() => call(...arrays))));
}

export function start(view: View): void {
  const select = view.control('operator');
  const getEntry = (): Entry => CATALOG[select.value] as Entry;
  const redraw = (): unknown =>
    view.attempt(() => np.scope(() => draw(view, select.value, getEntry())));
  const showEditors = (): void =>
    view.find('.inputs').replaceChildren(...getEntry().inputs.map(createEditor));
  select.append(...Object.keys(CATALOG).map((name) => new Option(name)));
  select.addEventListener('input', showEditors);
  view.find('form').addEventListener('input', redraw);
  showEditors();
  redraw();
}
