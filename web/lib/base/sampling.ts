const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * Stratified sampling: at most `count` ascending row indices, one from each equal range. Golden-ratio offsets
 * avoid aliasing with periodic data.
 */
export function sampleRows(rowCount: number, count: number): number[] {
  const length = Math.min(rowCount, count);
  const getStart = (index: number): number => Math.floor((index * rowCount) / length);
  return Array.from(
    { length },
    (_, index) =>
      getStart(index) + Math.floor(((index * GOLDEN_RATIO) % 1) * (getStart(index + 1) - getStart(index))),
  );
}
