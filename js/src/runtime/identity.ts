// Objects whose state is private, so that no clone, freeze or deep comparison reaches wasm memory.

/** Returns its object. Deep comparisons test functions by identity, and clones do not copy them. */
export type Identity<Target> = () => Target;

function getThis(this: unknown): unknown {
  return this;
}

export function createIdentity<Target>(target: Target): Identity<Target> {
  return getThis.bind(target) as Identity<Target>;
}

/** The object behind a Proxy, which has none of its private fields. Throws for a clone. */
export function resolveProxy<Target extends { _identity: Identity<Target> }>(
  value: Target,
  className: string,
  remedy: string,
): Target {
  const target = value?._identity?.();
  // A Proxy shows a change to its target, and a clone does not.
  if (target !== undefined) Reflect.set(target, '_identity', createIdentity(target));
  if (
    target === undefined ||
    target === value ||
    value._identity !== target._identity ||
    Object.isFrozen(value) !== Object.isFrozen(target)
  ) {
    throw new TypeError(`${className}: this object is a clone without the data; ${remedy}`);
  }
  return target;
}
