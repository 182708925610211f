export { defaultRng as default } from './generator.js';
