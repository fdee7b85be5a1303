/** Memoizes `compute` with a cache of size one. */
export function memoizeLast<Args extends (string | number)[], Result>(
  compute: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  let cached: { key: string; result: Result } | undefined;
  return async (...args) => {
    const key = args.join();
    if (cached?.key !== key) cached = { key, result: await compute(...args) };
    return cached.result;
  };
}
