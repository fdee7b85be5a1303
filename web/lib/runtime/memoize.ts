/** Shares one call of `load` among all callers. A rejection is not cached: the next caller loads again. */
export function memoizeAsync<Args extends unknown[], Result>(
  load: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  let cached: Promise<Result> | undefined;
  return (...args) => {
    cached ??= load(...args).catch((error) => {
      cached = undefined;
      throw error;
    });
    return cached;
  };
}
