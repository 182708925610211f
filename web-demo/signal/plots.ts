import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { getCssColor } from '../view.ts';

type Numbers = Float64Array | (number | null)[];

const HEIGHT = 190;
const plots = new Map<Element, uPlot>();
const resizeObserver = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries)
    if (contentRect.width > 0)
      plots.get(target)?.setSize({ width: contentRect.width, height: HEIGHT });
});

/** The first series has the accent color, and the others the second color. */
export function plot(
  name: string,
  title: string,
  x: Float64Array,
  series: Numbers[],
  asBars = false,
): void {
  const container = document.getElementById(`${name}-plot`) as HTMLElement;
  const lines = { stroke: getCssColor('line'), width: 1 };
  const axis = { stroke: getCssColor('faint'), grid: lines, ticks: lines };
  const styles = series.map((_, i): uPlot.Series => {
    const stroke = getCssColor(i === 0 ? 'accent' : 'second');
    return {
      stroke,
      width: 1.25,
      points: { show: false },
      ...(asBars && { fill: stroke, paths: uPlot.paths.bars?.({ size: [0.85] }) }),
    };
  });
  const options: uPlot.Options = {
    title,
    width: container.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    scales: { x: { time: false } },
    axes: [{ ...axis, size: 30 }, axis],
    series: [{}, ...styles],
  };
  plots.get(container)?.destroy();
  plots.set(container, new uPlot(options, [x, ...series], container));
  resizeObserver.observe(container);
}
