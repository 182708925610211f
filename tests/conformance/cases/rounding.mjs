import { ufuncs } from '../harness/ufuncs.mjs';

export default ufuncs('floor ceil trunc rint');
