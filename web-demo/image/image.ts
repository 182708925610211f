import * as np from 'numlane';
import { formatDuration, getFunctionBody, timeCall, type View } from '../view.ts';
import { EFFECTS, type EffectName, type Reply, type Request } from './catalog.ts';
import * as effects from './effects.ts';
import source from './effects.ts?raw';
import { createSamplePicture, readPicture, toImageData } from './pictures.ts';

/** A slider acts at once on a preview of at most this many pixels. The full size follows. */
const PREVIEW_PIXELS = 600_000;
const DEBOUNCE_MS = 150;

const formatSize = ({ shape }: np.NDArray): string => `${shape[1]} × ${shape[0]}`;

class ImageEditor {
  private readonly view: View;
  private readonly context: CanvasRenderingContext2D;
  private image!: np.NDArray;
  private preview!: np.NDArray;
  private worker: Worker | undefined;
  private isWorkerStale = true;
  /** Counts the changes, to detect a stale reply from the worker. */
  private version = 0;
  private versionInWorker: number | undefined;
  private debounceTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(view: View) {
    this.view = view;
    this.context = view
      .find<HTMLCanvasElement>('canvas')
      .getContext('2d') as CanvasRenderingContext2D;
  }

  open(image: np.NDArray, name: string): void {
    const step = Math.ceil(Math.sqrt(image.size / 4 / PREVIEW_PIXELS));
    this.image = image;
    this.preview = step === 1 ? image : image.get(`::${step}, ::${step}`).copy();
    this.isWorkerStale = true;
    this.view.setText('.note', `${name}, ${formatSize(image)}`);
    this.redraw();
  }

  redraw(): void {
    const { effect, amount } = this.getSettings();
    this.view.setText('.amount', EFFECTS[effect].amount);
    np.scope(() => {
      const [result, milliseconds] = timeCall(() => effects[effect](this.preview, amount));
      const pixels = toImageData(result);
      this.resize(pixels);
      this.context.putImageData(pixels, 0, 0);
      this.view.showCode(
        getFunctionBody(source, effect),
        `${formatDuration(milliseconds)} for ${formatSize(result)}`,
      );
    });
    this.version++;
    clearTimeout(this.debounceTimer);
    this.debounceTimer = setTimeout(() => this.requestFullSize(), DEBOUNCE_MS);
  }

  private getSettings(): Omit<Request, 'image'> {
    return {
      effect: this.view.control('effect').value as EffectName,
      amount: this.view.control('amount').valueAsNumber / 100,
    };
  }

  private resize({ width, height }: { width: number; height: number }): void {
    Object.assign(this.context.canvas, { width, height });
  }

  private requestFullSize(): void {
    if (this.preview === this.image || this.versionInWorker !== undefined) return;
    this.worker ??= Object.assign(
      new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
      {
        onmessage: ({ data }: MessageEvent<Reply>) => this.showFullSize(data),
        onerror: ({ message }: ErrorEvent) => {
          this.versionInWorker = undefined;
          this.view.setText('[role=alert]', message);
        },
      },
    );
    const image = this.isWorkerStale ? np.save(null, this.image) : undefined;
    this.worker.postMessage(
      { image, ...this.getSettings() } satisfies Request,
      image ? [image.buffer] : [],
    );
    this.isWorkerStale = false;
    this.versionInWorker = this.version;
  }

  private showFullSize({ bitmap, milliseconds }: Reply): void {
    const isCurrent = this.versionInWorker === this.version;
    this.versionInWorker = undefined;
    if (isCurrent) {
      this.resize(bitmap);
      this.context.drawImage(bitmap, 0, 0);
      this.view.setText('output', `${formatDuration(milliseconds)} for ${formatSize(this.image)}`);
    } else {
      this.requestFullSize();
    }
    bitmap.close();
  }
}

export function start(view: View): void {
  view
    .control('effect')
    .append(...Object.entries(EFFECTS).map(([name, { title }]) => new Option(title, name)));
  const editor = new ImageEditor(view);
  view.onFile(async (file) => editor.open(await readPicture(file), file.name));
  for (const name of ['effect', 'amount']) view.on(name, 'input', () => editor.redraw());
  editor.open(createSamplePicture(), 'A built-in picture');
}
