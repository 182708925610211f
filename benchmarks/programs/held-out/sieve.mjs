// The sieve of Eratosthenes, then run lengths and residues of its result.

export function setUp() {
  return [5000000];
}

export function run(np, [limit]) {
  const isPrime = np.ones(limit, { dtype: 'bool' });
  isPrime.set(':2', false);
  for (let i = 2; i <= Math.sqrt(limit); i++)
    if (isPrime.get(i)) isPrime.set(np.slice(i * i, null, i), false);
  const primes = np.flatnonzero(isPrime);
  const starts = np.flatnonzero(isPrime.get('1:').not_equal(isPrime.get(':-1'))).add(1);
  const runLengths = np.diff(starts);
  const compositeRuns = runLengths.get(isPrime.get(starts.get(':-1')).invert());
  const twinCount = np.sum(isPrime.get('2:').bitwise_and(isPrime.get(':-2')));
  return [
    np.bincount(compositeRuns).toTypedArray(),
    np.bincount(primes.mod(30)).toTypedArray(),
    twinCount,
  ];
}
