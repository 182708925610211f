const { expect, test } = require('@jest/globals');
const np = require('numlane');
const { compute, EXPECTED } = require('./compute.cjs');

test('numlane computes, and saves a file', () => {
  expect(compute(np)).toBe(EXPECTED);
  np.save('jest', [[1, 2]]);
  expect(np.load('jest.npy').tolist()).toEqual([[1, 2]]);
});
