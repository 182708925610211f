import { Complex } from '../array/complex.js';

export default function isScalar(element: unknown): boolean {
  return (
    element instanceof Complex || ['number', 'bigint', 'boolean', 'string'].includes(typeof element)
  );
}
