import { describeValue } from '../runtime/errors.js';

/** A complex scalar. */
export class Complex {
  readonly re: number;
  readonly im: number;

  constructor(re = 0, im = 0) {
    if (typeof re !== 'number' || typeof im !== 'number') {
      throw new TypeError(
        `Complex: re and im must be numbers, but got ${describeValue(re)} and ${describeValue(im)}`,
      );
    }
    this.re = re;
    this.im = im;
  }

  /** NumPy's name for `re`. */
  get real(): number {
    return this.re;
  }

  /** NumPy's name for `im`. */
  get imag(): number {
    return this.im;
  }

  toString(): string {
    const sign = this.im < 0 || Object.is(this.im, -0) ? '-' : '+';
    return `(${this.re}${sign}${Math.abs(this.im)}j)`;
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return this.toString();
    throw new TypeError(
      'JS operators do not work on a Complex: use np.add, np.multiply and so on, or its re and im',
    );
  }
}
