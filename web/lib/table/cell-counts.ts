// Cell counts of a raw column, by type tag and by dictionary entry. Cached for each column.

import type { NumericArray } from './encoded-data.ts';
import { BOOLEAN_TAG, type RawColumn, STRING_TAG, TIMESTAMP_TAG } from './raw-column.ts';
import { getStringCount } from './string-array.ts';

export function countParsedCells(frequencies: Uint32Array, parsedValues: Float64Array): number {
  let cellCount = 0;
  for (let index = 0; index < frequencies.length; index++)
    if (!Number.isNaN(parsedValues[index])) cellCount += frequencies[index];
  return cellCount;
}

export interface CellCounts {
  /** The cell count of each dictionary entry. */
  frequencies: Uint32Array;
  /** [256]. The cell count of each type tag; all zero if the column has no `typeTags`. */
  tagCounts: Uint32Array;
  stringCount: number;
  numberCount: number;
  timestampCount: number;
  booleanCount: number;
  /** Of the raw values. Absent if no cell is a number or empty. */
  totals?: ValueTotals;
}

export interface ValueTotals {
  missingCount: number;
  finiteCount: number;
  sum: number;
}

export function computeTotals(cells: NumericArray, initial?: ValueTotals): ValueTotals {
  let sum = initial ? +initial.sum : 0;
  let missingCount = 0;
  let infiniteCount = 0;
  for (let index = 0; index < cells.length; index++) {
    const cell = cells[index];
    if (cell - cell === 0) sum += cell;
    else if (Number.isNaN(cell)) missingCount++;
    else infiniteCount++;
  }
  const finiteCount = cells.length - missingCount - infiniteCount;
  return {
    missingCount: missingCount + (initial?.missingCount ?? 0),
    finiteCount: finiteCount + (initial?.finiteCount ?? 0),
    sum,
  };
}

function countFrequencies(values: NumericArray, typeTags: Uint8Array, frequencies: Uint32Array): void {
  for (let row = 0; row < typeTags.length; row++)
    if (typeTags[row] === STRING_TAG) frequencies[values[row] | 0]++;
}

function countTypeTags(typeTags: Uint8Array): Uint32Array {
  const counts = new Uint32Array(256);
  const wordCount = typeTags.byteOffset % 4 === 0 ? typeTags.length >> 2 : 0;
  const words = new Int32Array(typeTags.buffer, wordCount && typeTags.byteOffset, wordCount);
  for (let word = 0; word < wordCount; ) {
    // Most columns have one tag throughout, so runs of equal 32-bit words are counted at once.
    const start = word++;
    while (word < wordCount && words[word] === words[start]) word++;
    for (let byte = 0; byte < 4; byte++) counts[typeTags[4 * start + byte]] += word - start;
  }
  for (let row = 4 * wordCount; row < typeTags.length; row++) counts[typeTags[row]]++;
  return counts;
}

const EMPTY_TAG_COUNTS = /* @__PURE__ */ new Uint32Array(256);
const cellCountCache = new WeakMap<RawColumn, CellCounts>();

export function countCells(raw: RawColumn): CellCounts {
  const cached = cellCountCache.get(raw);
  if (cached) return cached;
  const { values, typeTags } = raw;
  const frequencies = new Uint32Array(getStringCount(raw.dictionary));
  const tagCounts = typeTags ? countTypeTags(typeTags) : EMPTY_TAG_COUNTS;
  const [stringCount, timestampCount, booleanCount] = [
    tagCounts[STRING_TAG],
    tagCounts[TIMESTAMP_TAG],
    tagCounts[BOOLEAN_TAG],
  ];
  if (typeTags && stringCount) countFrequencies(values, typeTags, frequencies);
  const numericOrEmptyCount = values.length - stringCount - timestampCount - booleanCount;
  const totals = numericOrEmptyCount ? computeTotals(values) : undefined;
  const numberCount = numericOrEmptyCount - (totals?.missingCount ?? 0);
  const counts = { frequencies, tagCounts, stringCount, numberCount, timestampCount, booleanCount, totals };
  cellCountCache.set(raw, counts);
  return counts;
}
