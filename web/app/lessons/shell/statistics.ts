export function computeSum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function computeMean(values: readonly number[] | Float64Array): number {
  return computeSum(values) / values.length;
}

export function computeMeanSquaredError(predicted: Float64Array, actual: Float64Array): number {
  return computeMean(predicted.map((value, row) => (value - actual[row]) ** 2));
}

/** Returns the index of the first maximum. */
export function argmax(values: Iterable<number>): number {
  const array = [...values];
  return array.indexOf(Math.max(...array));
}
