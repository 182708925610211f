import { withNpy } from './npy.js';
import { writePath } from './paths.js';
import { getOutputPath, joinBytes } from './transfer.js';

export default function save(file: unknown, array: unknown): unknown {
  const path = getOutputPath('save', file, '.npy');
  if (path === null) return withNpy(array, joinBytes);
  return withNpy(array, (parts) => writePath('save', path, (write) => parts.forEach(write)));
}
