export function createArray<Item>(count: number, createItem: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => createItem(index));
}

/** Returns `first`, `first + step`, … up to and including `last`, rounded to 6 decimals. */
export function createRange(first: number, last: number, step = 1): number[] {
  const count = Math.round((last - first) / step) + 1;
  return createArray(count, (index) => Number((first + index * step).toFixed(6)));
}

/** Returns at most `maxCount` evenly spaced items, including the first and the last. */
export function downsample<Item>(items: readonly Item[], maxCount: number): readonly Item[] {
  if (items.length <= maxCount) return items;
  return createArray(maxCount, (index) => items[Math.round((index * (items.length - 1)) / (maxCount - 1))]);
}

/** Returns the indices of the `count` largest values, by descending value. NaN values are excluded. */
export function findTopIndices(values: Float64Array, count: number): number[] {
  const sortedValues = values.filter((value) => !Number.isNaN(value)).sort();
  const cutoff = sortedValues.at(-count) ?? -Infinity;
  const indices = [...values.keys()].filter((index) => values[index] >= cutoff);
  return indices.sort((a, b) => values[b] - values[a]).slice(0, count);
}
