import { array, INTEGERS, product, sweep } from '../harness/operands.mjs';
import { ufuncs } from '../harness/ufuncs.mjs';

function* shiftCountCases() {
  for (const [dtype, count] of product(INTEGERS, [0, 1, 7, 8, 15, 16, 31, 32, 63, 64, 127, -1]))
    yield [array(dtype, [70]), count];
}

export default {
  ...ufuncs('invert bitwise_and bitwise_or bitwise_xor left_shift right_shift bitwise_count'),
  'invert in every layout': sweep,
  'left_shift by one count': shiftCountCases,
  'right_shift by one count': shiftCountCases,
};
