import { writeNpz } from './npz.js';

export default function savez(
  file: unknown,
  unnamed: unknown[],
  _allowPickle?: unknown,
  named?: Record<string, unknown>,
): unknown {
  return writeNpz('savez', false, file, unnamed, named);
}
