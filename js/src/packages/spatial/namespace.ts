export { KDTree } from './kd-tree.js';
