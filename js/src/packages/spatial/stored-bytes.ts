import type { NDArray } from '../../array/ndarray.js';

export default function takeBytes(serialized: NDArray): Uint8Array {
  const bytes = serialized.tobytes();
  serialized.dispose();
  return bytes;
}
