import { NDArray } from '../array/ndarray.js';

/** By tag, so that collections from another realm are known too. */
function isMapOrSet(value: object): value is Map<unknown, unknown> {
  return (
    value instanceof Map ||
    value instanceof Set ||
    /^\[object (Map|Set)]$/.test(Object.prototype.toString.call(value))
  );
}

/** The arrays in a value, through any depth of lists, Maps, Sets and objects' own properties. */
export function findArrays(root: unknown): NDArray[] {
  if (root instanceof NDArray) return [root];
  const arrays: NDArray[] = [];
  const visited = new Set<object>();
  const visit = (value: unknown): void => {
    if (typeof value === 'object' && value !== null) visited.add(value);
  };
  visit(root);
  for (const value of visited) {
    if (value instanceof NDArray) {
      arrays.push(value);
    } else if (Array.isArray(value)) {
      Object.values(value).forEach(visit);
    } else if (!ArrayBuffer.isView(value)) {
      if (isMapOrSet(value)) {
        value.forEach((item, key) => {
          visit(item);
          visit(key);
        });
      }
      // Getters are not run: that of an unreadable member of an .npz file throws.
      for (const key of Reflect.ownKeys(value))
        visit(Object.getOwnPropertyDescriptor(value, key)?.value);
    }
  }
  return arrays;
}
