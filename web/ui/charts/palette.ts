/** Returns the CSS color for a palette index. The palette repeats after six colors. */
export function getSeriesColor(index: number): string {
  return `var(--color-${(index % 6) + 1})`;
}
