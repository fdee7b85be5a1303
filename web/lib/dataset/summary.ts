import type { ColumnKind } from '../table/column-kind.ts';
import type { NumericArray } from '../table/encoded-data.ts';
import { formatTimestamp } from '../table/raw-column.ts';

export interface SummaryBin {
  label: string;
  count: number;
  /** The bin's range, for numbers and dates. */
  from?: number;
  to?: number;
}

export interface ColumnSummary {
  /** The number of distinct values, capped at 100,000, or at 1,000 for numbers and dates. */
  distinct: number;
  min?: number;
  max?: number;
  /** A histogram of numbers or dates, or the most frequent categories. */
  bins: SummaryBin[];
}

const MAX_BINS = 20;
const MAX_DISTINCT_CATEGORIES = 100_000;
// A larger Set would block the main thread noticeably.
const MAX_DISTINCT_NUMBERS = 1000;

function summarizeCodes(cells: NumericArray, getLabel: (code: number) => string): ColumnSummary {
  let maxCode = -1;
  for (let row = 0; row < cells.length; row++) if (cells[row] > maxCode) maxCode = cells[row];
  const counts = new Uint32Array(maxCode + 1);
  for (let row = 0; row < cells.length; row++) if (cells[row] >= 0) counts[cells[row]]++;
  const topCodes: number[] = [];
  let distinct = 0;
  for (let code = 0; code <= maxCode; code++) {
    if (!counts[code]) continue;
    distinct++;
    if (topCodes.length === MAX_BINS && counts[code] <= counts[topCodes[MAX_BINS - 1]]) continue;
    topCodes.push(code);
    topCodes.sort((a, b) => counts[b] - counts[a]).splice(MAX_BINS);
  }
  const bins = topCodes.map((code) => ({ label: getLabel(code), count: counts[code] }));
  return { distinct: Math.min(distinct, MAX_DISTINCT_CATEGORIES), bins };
}

function summarizeNumbers(cells: NumericArray, format: (value: number) => string): ColumnSummary {
  const distinctValues = new Set<number>();
  let min = Infinity;
  let max = -Infinity;
  for (let row = 0; row < cells.length; row++) {
    const value = cells[row];
    if (!Number.isFinite(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
    if (distinctValues.size < MAX_DISTINCT_NUMBERS) distinctValues.add(value);
  }
  if (!distinctValues.size) return { distinct: 0, bins: [] };

  const exactValues = distinctValues.size <= MAX_BINS ? [...distinctValues].sort((a, b) => a - b) : undefined;
  // For integers the bin width is an integer too; otherwise the histogram would show aliasing spikes.
  const areIntegers =
    distinctValues.size < MAX_DISTINCT_NUMBERS && [...distinctValues].every(Number.isSafeInteger);
  const width = areIntegers ? Math.ceil((max - min + 1) / MAX_BINS) : max / MAX_BINS - min / MAX_BINS;
  const counts = new Uint32Array(
    exactValues?.length ?? (areIntegers ? Math.ceil((max - min + 1) / width) : MAX_BINS),
  );
  for (let row = 0; row < cells.length; row++) {
    const value = cells[row];
    if (Number.isFinite(value))
      counts[exactValues?.indexOf(value) ?? Math.min(MAX_BINS - 1, Math.floor((value - min) / width))]++;
  }
  const bins = Array.from(counts, (count, bin) => {
    const end = areIntegers ? Math.min(max, min + (bin + 1) * width - 1) : min + (bin + 1) * width;
    const [from, to] = exactValues ? [exactValues[bin], exactValues[bin]] : [min + bin * width, end];
    return { label: exactValues ? format(from) : `${format(from)} – ${format(to)}`, count, from, to };
  });
  return { distinct: distinctValues.size, min, max, bins };
}

export function summarizeColumn(
  kind: ColumnKind,
  cells: NumericArray,
  getLabel: (code: number) => string,
): ColumnSummary {
  if (kind === 'number') return summarizeNumbers(cells, (value) => String(Number(value.toPrecision(6))));
  if (kind === 'date') return summarizeNumbers(cells, (time) => formatTimestamp(time).split('T')[0]);
  return summarizeCodes(cells, getLabel);
}
