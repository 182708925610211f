import { array, FLOATS, product } from '../harness/operands.mjs';
import { ufuncs } from '../harness/ufuncs.mjs';

const allFloat16Values = () => array('float16', [65536], 'counting bits');

export default {
  ...ufuncs('copysign nextafter spacing frexp ldexp modf heaviside deg2rad rad2deg'),
  'spacing of every float16': () => [[allFloat16Values()]],
  'frexp of every float16': () => [[allFloat16Values()]],
  'nextafter of every float16': () => product([allFloat16Values()], [0, Infinity, -Infinity]),
  *'ldexp with keywords'() {
    for (const [dtype, exponent] of product(FLOATS, ['int8', 'int64'])) {
      const inputs = [array('float32', [9]), array(exponent, [9], 'small')];
      yield [...inputs, { dtype }];
      yield [...inputs, { out: array(dtype, [9]), where: array('bool', [9]) }];
    }
  },
  *'ldexp across the range'() {
    for (const [dtype, maxExponent] of product(FLOATS, [30, 300, 2200]))
      yield [
        array(dtype, [3000]),
        array('int32', [3000], { low: -maxExponent, high: maxExponent }),
      ];
  },
};
