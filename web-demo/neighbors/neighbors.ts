import * as np from 'numlane';
import {
  formatDuration,
  getCssColor,
  getFunctionBody,
  onThemeChange,
  timeShortCall,
  type View,
} from '../view.ts';
import { type Cloud, makeCloud, renderDensity } from './cloud.ts';
import { search } from './search.ts';
import source from './search.ts?raw';

type Point = [number, number];

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-10, 0],
  ArrowRight: [10, 0],
  ArrowUp: [0, -10],
  ArrowDown: [0, 10],
};

let cloud: Cloud;
let background: OffscreenCanvas;
let pointer: Point = [600, 360];

function drawBoxes(context: CanvasRenderingContext2D, isPruned: boolean[]): void {
  const sizes: Point[] = cloud.highest.subtract(cloud.lowest).tolist();
  const [faint, second] = [getCssColor('faint'), getCssColor('second')];
  cloud.lowest.tolist().forEach((corner: Point, i: number) => {
    Object.assign(
      context,
      isPruned[i]
        ? { strokeStyle: faint, globalAlpha: 0.3, lineWidth: 1 }
        : { strokeStyle: second, globalAlpha: 1, lineWidth: 2.5 },
    );
    context.strokeRect(...corner, ...(sizes[i] as Point));
  });
  context.globalAlpha = 1;
}

function draw(view: View, context: CanvasRenderingContext2D): void {
  const k = view.control('k').valueAsNumber;
  const { indices, radius, isPruned } = search(cloud, pointer, k);
  context.reset();
  context.drawImage(background, 0, 0);
  drawBoxes(context, isPruned.tolist());
  context.fillStyle = context.strokeStyle = getCssColor('accent');
  for (const [x, y] of cloud.points.get(indices.ravel()).tolist())
    context.fillRect(x - 2, y - 2, 4, 4);
  context.lineWidth = 1.5;
  context.arc(...pointer, radius, 0, 2 * Math.PI);
  context.stroke();

  view.setText('.amount', `k = ${k}`);
  view.setText(
    '.note',
    `The furthest of ${k} is ${radius.toFixed(2)} away, which rules out ${isPruned.sum()} of ${isPruned.size} boxes. The tree took ${formatDuration(cloud.buildMilliseconds)} to build.`,
  );
  view.showCode(
    getFunctionBody(source, 'search'),
    formatDuration(timeShortCall(() => search(cloud, pointer, k))),
  );
}

export function start(view: View): void {
  const canvas = view.find<HTMLCanvasElement>('canvas');
  const redraw = (): void =>
    np.scope(() => draw(view, canvas.getContext('2d') as CanvasRenderingContext2D));
  const moveTo = (point: Point): void => {
    pointer = point;
    redraw();
  };
  const rebuild = (): void => {
    cloud = makeCloud(Number(view.control('count').value), [canvas.width, canvas.height]);
    background = renderDensity(cloud, canvas.width, canvas.height);
    redraw();
  };
  canvas.addEventListener('pointermove', ({ offsetX, offsetY }) => {
    const scale = canvas.width / canvas.clientWidth;
    moveTo([offsetX * scale, offsetY * scale]);
  });
  canvas.addEventListener('keydown', (event) => {
    const step = ARROWS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    moveTo([pointer[0] + step[0], pointer[1] + step[1]]);
  });
  view.on('count', 'input', rebuild);
  view.on('k', 'input', redraw);
  onThemeChange(redraw);
  rebuild();
}
