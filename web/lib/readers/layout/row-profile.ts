// Row statistics for delimiter, header and footer detection.

import { isDate } from '../../base/literals/dates.ts';
import { isNumericMissingMarker } from '../../base/literals/missing-markers.ts';
import { parseClockTime, parseNumber } from '../../base/literals/numbers.ts';

/** Cells after `cleanText`. */
export type TextRow = readonly string[];
type CellKind = 'none' | 'number' | 'date' | 'word';

/** More columns than this add no evidence. */
export const MAX_PROFILED_COLUMNS = 200;

export function classifyCell(cell = ''): CellKind {
  if (/^-?\d+(?:\.\d+)?$/.test(cell)) return 'number';
  if (isNumericMissingMarker(cell)) return 'none';
  if (!Number.isNaN(parseNumber(cell)) || !Number.isNaN(parseClockTime(cell))) return 'number';
  return isDate(cell) ? 'date' : 'word';
}

export function countNonEmpty(row: TextRow): number {
  return row.reduce((sum, cell) => sum + Number(cell !== ''), 0);
}

/** The cell count without trailing empty cells. */
export function getTrimmedLength(row: TextRow): number {
  return row.findLastIndex((cell) => cell !== '') + 1;
}

/** The most frequent number. Ties go to the first occurrence. */
export function computeMode(numbers: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [0, 0])[0];
}

/** The width and column types of a sample of data rows, against which other rows are compared. */
export class RowProfile {
  readonly rows: readonly TextRow[];
  /** The number of columns with a non-empty cell. */
  readonly usedColumnCount: number;
  /** The number and date columns, by index. */
  readonly typedColumns = new Map<number, CellKind>();

  constructor(rows: readonly TextRow[]) {
    this.rows = rows;
    const width = computeMode(rows.map((row) => row.length));
    let usedColumnCount = 0;
    for (let column = 0; column < width; column++) {
      if (rows.some((row) => row[column])) usedColumnCount++;
      if (column >= MAX_PROFILED_COLUMNS) continue;
      const kinds = rows.map((row) => classifyCell(row[column])).filter((kind) => kind !== 'none');
      for (const kind of ['number', 'date'] as const) {
        if (kinds.filter((actualKind) => actualKind === kind).length > 0.6 * kinds.length)
          this.typedColumns.set(column, kind);
      }
    }
    this.usedColumnCount = usedColumnCount;
  }

  /** Counts the `typedColumns` in which `row` has the column's type, and those in which it has another. */
  compareTypes(row: TextRow): { matchCount: number; conflictCount: number } {
    const kinds = [...this.typedColumns].map(([column, kind]) => [kind, classifyCell(row[column])]);
    const matchCount = kinds.filter(([kind, actualKind]) => actualKind === kind).length;
    return {
      matchCount,
      conflictCount: kinds.filter(([, actualKind]) => actualKind !== 'none').length - matchCount,
    };
  }

  isHeaderLike(row: TextRow): boolean {
    const { matchCount, conflictCount } = this.compareTypes(row);
    return conflictCount > 0 && conflictCount >= matchCount;
  }

  isDataLike(row: TextRow): boolean {
    const { matchCount, conflictCount } = this.compareTypes(row);
    return matchCount > conflictCount;
  }
}
