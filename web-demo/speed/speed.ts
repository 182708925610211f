import { createElement, formatDuration, type View } from '../view.ts';
import type { Timing } from './worker.ts';

/** The ratio at which a bar fills its cell. */
const MAX_BAR_RATIO = 100;

const formatRatio = (ratio: number): string => `${Number(ratio.toPrecision(2))}×`;

function createBar(ratio: number): HTMLElement {
  const cell = createElement(
    'td',
    { className: ratio < 1 ? 'bar loss' : 'bar' },
    createElement('i'),
    formatRatio(ratio),
  );
  cell.style.setProperty(
    '--length',
    String(Math.min(Math.abs(Math.log(ratio)) / Math.log(MAX_BAR_RATIO), 1)),
  );
  return cell;
}

function computeRatios({ seconds: [own = 0, ...peers] }: Timing): number[] {
  return peers.map((seconds) => seconds / own);
}

function showTimings(view: View, timings: Timing[]): void {
  const formatTime = ({ seconds }: Timing): string => formatDuration(1000 * Number(seconds[0]));
  view
    .find('tbody')
    .replaceChildren(
      ...timings.map((timing) =>
        createElement(
          'tr',
          {},
          createElement('th', {}, timing.name),
          createElement('td', {}, formatTime(timing)),
          ...computeRatios(timing).map(createBar),
        ),
      ),
    );
  view.showCode(
    timings.map((timing) => `${timing.code.padEnd(24)}// ${formatTime(timing)}`).join('\n') ||
      '// The calls appear here as they are timed.',
    '',
  );
}

function runBenchmark(view: View): void {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const progress = view.find<HTMLProgressElement>('progress');
  const timings: Timing[] = [];
  const stop = (selector: string, text: string): void => {
    worker.terminate();
    view.control('run').disabled = false;
    view.setText(selector, text);
  };
  const formatMeanRatio = (peer: number): string =>
    formatRatio(
      Math.exp(
        timings.reduce((sum, timing) => sum + Math.log(Number(computeRatios(timing)[peer])), 0) /
          timings.length,
      ),
    );
  worker.onerror = ({ message }) => stop('[role=alert]', `The benchmark stopped: ${message}`);
  worker.onmessage = ({ data }: MessageEvent<Timing>) => {
    progress.value = timings.push(data) / data.total;
    showTimings(view, timings);
    if (timings.length === data.total)
      stop(
        '.note',
        `Geometric mean: ${formatMeanRatio(0)} numpy-ts, and ${formatMeanRatio(1)} a plain loop.`,
      );
  };
  progress.value = 0;
  view.control('run').disabled = true;
  view.setText('.note', '');
  worker.postMessage(Number(view.control('size').value));
}

export function start(view: View): void {
  showTimings(view, []);
  view.on('run', 'click', () => runBenchmark(view));
}
