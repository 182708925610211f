import * as np from 'numlane';
import { expect, test } from 'vitest';
import { compute, EXPECTED } from './compute.cjs';

test('numlane computes', () => expect(compute(np)).toBe(EXPECTED));
