// Arrays as grids of cells.
import * as np from 'numlane';
import { createElement } from '../view.ts';

export const MAX_CELLS = 600;

function formatValue(value: unknown): string {
  return typeof value === 'number' && !Number.isInteger(value)
    ? String(Number(value.toPrecision(4)))
    : String(value);
}

/** With a larger `shape`, the copies that broadcasting implies are drawn faintly. */
export function createGrid(name: string, array: np.NDArray, shape = array.shape): HTMLElement {
  const indices: number[] = [
    ...np.broadcast_to(np.arange(array.size).reshape(array.shape), shape).flat,
  ];
  const values = [...array.flat];
  const cells = indices.map((index, i) =>
    createElement(
      'span',
      { className: indices.indexOf(index) < i ? 'copy' : '' },
      formatValue(values[index]),
    ),
  );
  const grid = createElement('div', { className: 'grid' }, ...cells);
  grid.style.setProperty('--columns', String(shape.at(-1) || 1));
  const details = createElement('small', {}, `${array.dtype} [${array.shape.join(', ')}]`);
  return createElement('figure', {}, createElement('figcaption', {}, `${name} `, details), grid);
}
