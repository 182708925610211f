import { ufuncs } from '../harness/ufuncs.mjs';

export default {
  ...ufuncs('maximum minimum'),
  // Between 0 and -0, NumPy's choice depends on the element's position.
  ...ufuncs('fmax fmin', { signedZeros: false }),
};
