import * as np from 'numlane';
import {
  createElement,
  formatDuration,
  getFunctionBody,
  onThemeChange,
  timeCall,
  type View,
} from '../view.ts';
import { analyze } from './analysis.ts';
import source from './analysis.ts?raw';
import { plot } from './plots.ts';
import { createSampleTable, extractSamples, findNumericColumns, readTable } from './table.ts';

let table: np.NDArray;
let title: string;

function analyzeSelection(view: View) {
  const timeColumn = view.control('time').value;
  const [time, values] = extractSamples(
    table,
    timeColumn === '' ? null : Number(timeColumn),
    Number(view.control('values').value),
  );
  const [analysis, milliseconds] = timeCall(() =>
    analyze(time, values, view.control('gap').valueAsNumber),
  );
  const segmentIndices = np.searchsorted(analysis.cuts, np.arange(time.size), 'right');
  return { time, values, segmentIndices, milliseconds, ...analysis };
}

function draw(view: View): void {
  const {
    time,
    values,
    segmentIndices,
    milliseconds,
    differences,
    segments,
    counts,
    edges,
    amplitudes,
    frequencies,
  } = analyzeSelection(view);
  const x = time.toTypedArray();
  const parities: number[] = segmentIndices.remainder(2).tolist();
  const all: number[] = values.tolist();
  plot(
    'segments',
    'Segments, split at the gaps',
    x,
    [0, 1].map((parity) => all.map((value, i) => (parities[i] === parity ? value : null))),
  );
  plot('differences', 'Differences', x, [differences.toTypedArray()]);
  plot(
    'histogram',
    'Histogram',
    edges.get('1:').add(edges.get(':-1')).divide(2).toTypedArray(),
    [counts.tolist()],
    true,
  );
  plot('spectrum', 'Spectrum', frequencies.toTypedArray(), [amplitudes.toTypedArray()]);

  const skippedCount = Number(table.shape[0]) - time.size;
  const peakFrequency = Number(frequencies.get(amplitudes.argmax()).toPrecision(3));
  view.setText(
    '.note',
    `${title}: ${time.size} samples in ${segments.length} segments; the strongest frequency is ${peakFrequency}.${skippedCount > 0 ? ` Rows with no number, left out: ${skippedCount}.` : ''}`,
  );
  view.showCode(getFunctionBody(source, 'analyze'), formatDuration(milliseconds));
}

function download(view: View): void {
  const { time, values, differences, segmentIndices } = analyzeSelection(view);
  const bytes = np.savetxt(null, np.column_stack([time, values, differences, segmentIndices]), {
    fmt: ['%s', '%s', '%s', '%d'],
    delimiter: ',',
    header: 'time,value,difference,segment',
    comments: '',
  });
  const href = URL.createObjectURL(new Blob([bytes], { type: 'text/csv' }));
  createElement('a', { href, download: 'segments.csv' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function openTable(view: View, opened: np.NDArray, name: string): void {
  [table, title] = [opened, name];
  const columns = findNumericColumns(table);
  const options = (): HTMLOptionElement[] =>
    columns.slice(0, 200).map((i) => new Option(`Column ${i + 1}`, String(i)));
  view.control('time').replaceChildren(new Option('Row number', ''), ...options());
  view.control('values').replaceChildren(...options());
  const [first = 0, second] = columns;
  if (second !== undefined && !np.any(np.diff(table.get(':', first)).less(0))) {
    view.control('time').value = String(first);
    view.control('values').value = String(second);
  }
  np.scope(() => draw(view));
}

export function start(view: View): void {
  const redraw = (): void => np.scope(() => draw(view));
  view.onFile(async (file) => openTable(view, await readTable(file), file.name));
  for (const name of ['time', 'values', 'gap']) view.on(name, 'input', redraw);
  view.on('download', 'click', () => np.scope(() => download(view)));
  onThemeChange(redraw);
  openTable(view, createSampleTable(), 'A built-in signal');
}
