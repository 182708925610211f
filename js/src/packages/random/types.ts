import type { Generator } from './generator.js';
import type { Seed } from './pcg64.js';

export type RandomGenerator = Generator;
export type RandomSeed = Seed | Generator;
