export { Generator } from './generator.js';
export type { PCG64, PCG64State, Seed } from './pcg64.js';
