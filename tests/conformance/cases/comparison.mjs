import { ufuncs } from '../harness/ufuncs.mjs';

export default ufuncs('equal not_equal less less_equal greater greater_equal');
