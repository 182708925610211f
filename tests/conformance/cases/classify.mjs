import { ufuncs } from '../harness/ufuncs.mjs';

export default ufuncs('isnan isinf isfinite signbit');
