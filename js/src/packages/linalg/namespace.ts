export { LinAlgError } from '../../runtime/errors.js';
