import { writeNpz } from './npz.js';

export default function savezCompressed(
  file: unknown,
  unnamed: unknown[],
  _allowPickle?: unknown,
  named?: Record<string, unknown>,
): unknown {
  return writeNpz('savez_compressed', true, file, unnamed, named);
}
