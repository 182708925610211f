import type { PrintOptions } from '../types.js';
import { printOptions } from './options.js';

export default function getPrintOptions(): PrintOptions {
  return { ...printOptions };
}
