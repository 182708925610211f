import type { ArrayInput } from '../../types.js';

export type TreeWeights = ArrayInput | readonly [ArrayInput | null, ArrayInput | null];
