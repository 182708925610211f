// What the views share: controls, messages, files, and the panel that shows their code.

/** Children that are strings stay text. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds >= 1) return `${milliseconds.toFixed(1)} ms`;
  return `${Number((1000 * milliseconds).toPrecision(2))} µs`;
}

export function timeCall<Result>(compute: () => Result): [Result, number] {
  const start = performance.now();
  const result = compute();
  return [result, performance.now() - start];
}

/** For calls that are shorter than a tick of the clock. */
export function timeShortCall(compute: () => unknown): number {
  const start = performance.now();
  let count = 0;
  do {
    compute();
    count++;
  } while (performance.now() - start < 2);
  return (performance.now() - start) / count;
}

/** The body of an exported function, from the source text of its module. */
export function getFunctionBody(source: string, name: string): string {
  const body = new RegExp(`^export function ${name}\\([^]*?\\{\\n([^]*?)\\n\\}$`, 'm').exec(
    source,
  )?.[1];
  return (body ?? '').replace(/^ {2}/gm, '');
}

export const getCssColor = (name: string): string => {
  const temporary = document.body.appendChild(createElement('i'));
  temporary.style.color = `var(--${name})`;
  const { color } = getComputedStyle(temporary);
  temporary.remove();
  return color;
};

export function onThemeChange(redraw: () => void): void {
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
}

export class View {
  readonly section: HTMLElement;

  constructor(name: string) {
    this.section = document.getElementById(`${name}-view`) as HTMLElement;
  }

  find<Kind extends HTMLElement>(selector: string): Kind {
    return this.section.querySelector(selector) as Kind;
  }

  control(name: string): HTMLInputElement {
    return this.find(`[name="${name}"]`);
  }

  setText(selector: string, text: string): void {
    this.find(selector).textContent = text;
  }

  showCode(code: string, time: string): void {
    this.setText('pre', code);
    this.setText('output', time);
  }

  /** Runs `action`, and shows any error that it throws after `messagePrefix`. */
  async attempt(action: () => unknown, messagePrefix = ''): Promise<void> {
    try {
      this.setText('[role=alert]', '');
      await action();
    } catch (error) {
      this.setText('[role=alert]', `${messagePrefix}${error}`);
    }
  }

  on(name: string, type: 'input' | 'click', action: () => unknown): void {
    this.control(name).addEventListener(type, () => this.attempt(action));
  }

  onFile(open: (file: File) => Promise<void>): void {
    const openFile = (file: File | undefined): unknown =>
      file && this.attempt(() => open(file), `${file.name} could not be opened. `);
    const fileInput = this.control('file');
    fileInput.addEventListener('change', () => openFile(fileInput.files?.[0]));
    document.addEventListener(
      'drop',
      (event) => this.section.hidden || openFile(event.dataTransfer?.files[0]),
    );
  }
}
