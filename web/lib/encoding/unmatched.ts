// Counts the non-missing cells that a model's schema encodes as missing: unknown categories, and unparsable
// numbers or dates.

import { cleanText } from '../base/strings.ts';
import { createMissingPredicate } from '../schema/custom-missing.ts';
import type { ParsedColumn, TypedColumn } from '../schema/typed-column.ts';
import { countCells } from '../table/cell-counts.ts';
import type { ColumnSpec } from '../table/encoded-data.ts';
import type { FeatureMatrix } from '../table/feature-matrix.ts';
import { BOOLEAN_TAG, getCellText, TIMESTAMP_TAG } from '../table/raw-column.ts';
import { getString } from '../table/string-array.ts';

export interface UnmatchedCells {
  spec: ColumnSpec;
  rowCount: number;
  /** The cells that are neither blank nor a missing marker. */
  filledCount: number;
  unmatchedCount: number;
  /** The most frequent unmatched value. */
  example: string;
  /** The unit of nearly every cell, if it differs from `spec.format.unit`. */
  otherUnit?: string;
}

/** A category column of a matrix. Without `findCode`, its cells are category indices. */
export interface MatrixCategoryColumn {
  spec: ColumnSpec;
  columnIndex: number;
  findCode?: (text: string) => number;
}

const INTEGER = /^(?:0|[1-9]\d*)$/;

/** An imported model lists only the integer codes that its splits use, so any other code is valid too. */
function acceptsAnyCode({ kind, categories, format }: ColumnSpec): boolean {
  return (
    kind === 'category' &&
    format.unmatchedRate === undefined &&
    categories.every((text) => INTEGER.test(text))
  );
}

/** `unmatchedValues` lists each cleaned string that was encoded as NaN, with its cell count. */
function summarizeUnmatchedValues(
  column: Pick<UnmatchedCells, 'spec' | 'rowCount' | 'filledCount'>,
  unmatchedValues: Iterable<[string, number]>,
): UnmatchedCells {
  const isMissing = createMissingPredicate(column.spec.format.missingValues);
  const acceptsCodes = acceptsAnyCode(column.spec);
  const summary = { ...column, unmatchedCount: 0, example: '' };
  let exampleCount = 0;
  for (const [text, cellCount] of unmatchedValues) {
    if (isMissing(text)) summary.filledCount -= cellCount;
    else if (!acceptsCodes || !Number.isInteger(Number(text))) {
      summary.unmatchedCount += cellCount;
      if (cellCount > exampleCount) [summary.example, exampleCount] = [text, cellCount];
    }
  }
  return summary;
}

/** Returns undefined if the column has nothing to report. */
export function countUnmatched(
  { raw, kind, parsedValues, unit }: ParsedColumn & Pick<TypedColumn, 'unit'>,
  spec: ColumnSpec,
): UnmatchedCells | undefined {
  const otherUnit = unit === spec.format.unit ? undefined : unit;
  // Besides unparsable strings, `decodeColumn` drops booleans among dates and timestamps among numbers.
  const unmatchedTag = kind === 'date' ? BOOLEAN_TAG : TIMESTAMP_TAG;
  const unmatchedTagRow = raw.typeTags?.indexOf(unmatchedTag) ?? -1;
  if (!otherUnit && unmatchedTagRow < 0 && !parsedValues.includes(Number.NaN)) return undefined;

  const { frequencies, tagCounts, stringCount, numberCount, timestampCount, booleanCount } = countCells(raw);
  function* listUnmatchedValues(): Generator<[string, number]> {
    if (unmatchedTagRow >= 0) yield [getCellText(raw, unmatchedTagRow), tagCounts[unmatchedTag]];
    for (let index = 0; index < frequencies.length; index++) {
      if (frequencies[index] && Number.isNaN(parsedValues[index]))
        yield [cleanText(getString(raw.dictionary, index)), frequencies[index]];
    }
  }
  const filledCount = stringCount + numberCount + timestampCount + booleanCount;
  const column = { spec, rowCount: raw.values.length, filledCount };
  const summary = summarizeUnmatchedValues(column, listUnmatchedValues());
  return summary.unmatchedCount || otherUnit ? { ...summary, otherUnit } : undefined;
}

function isIndex(value: number, limit: number): boolean {
  return value >= 0 && value < limit && Math.floor(value) === value;
}

/** Accumulates one category column of a matrix. */
class CodeCounter {
  visitedCount = 0;
  #missingCount = 0;
  readonly #column: MatrixCategoryColumn;
  /** Cell counts of the values that are not valid indices; with `findCode`, of all values. */
  readonly #valueCounts = new Map<number, number>();
  readonly indexLimit: number;

  constructor(column: MatrixCategoryColumn) {
    this.#column = column;
    this.indexLimit = column.findCode ? 0 : column.spec.categories.length;
  }

  add(value: number, cellCount: number): void {
    this.visitedCount += cellCount;
    if (isIndex(value, this.indexLimit)) return;
    // pandas and LightGBM write a missing category as the index -1.
    if (Number.isNaN(value) || (value === -1 && !this.#column.findCode)) this.#missingCount += cellCount;
    else this.#valueCounts.set(value, (this.#valueCounts.get(value) ?? 0) + cellCount);
  }

  summarize(rowCount: number): UnmatchedCells | undefined {
    const { spec, findCode } = this.#column;
    const unmatchedValues = [...this.#valueCounts]
      .map(([value, cellCount]): [string, number] => [String(value), cellCount])
      .filter(([text]) => !findCode || Number.isNaN(findCode(text)));
    if (!unmatchedValues.length) return undefined;
    const totals = { spec, rowCount, filledCount: rowCount - this.#missingCount };
    const summary = summarizeUnmatchedValues(totals, unmatchedValues);
    return summary.unmatchedCount ? summary : undefined;
  }
}

/** Reads the matrix in place, without copying its columns. */
export function countUnmatchedInMatrix(
  { cells }: FeatureMatrix,
  categoryColumns: readonly MatrixCategoryColumn[],
): UnmatchedCells[] {
  if (!categoryColumns.length) return [];
  const { rowCount, columnCount, values } = cells;
  const counters = categoryColumns.map((column) => new CodeCounter(column));
  if (cells.layout === 'matrix') {
    for (const [index, { columnIndex }] of categoryColumns.entries()) {
      const counter = counters[index];
      const { indexLimit } = counter;
      for (let offset = columnIndex; offset < values.length; offset += columnCount) {
        const value = values[offset];
        if (!isIndex(value, indexLimit)) counter.add(value, 1);
      }
    }
  } else {
    const counterByColumn: (CodeCounter | undefined)[] = [];
    for (const [index, { columnIndex }] of categoryColumns.entries())
      counterByColumn[columnIndex] = counters[index];
    for (let offset = 0; offset < values.length; offset++)
      counterByColumn[cells.indices[offset]]?.add(values[offset], 1);
    // Absent cells are zeros.
    for (const counter of counters) {
      if (counter.visitedCount < rowCount) counter.add(0, rowCount - counter.visitedCount);
    }
  }
  return counters.flatMap((counter) => counter.summarize(rowCount) ?? []);
}
