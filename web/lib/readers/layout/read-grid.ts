// Reads a two-dimensional array of values, such as a spreadsheet, into a raw table.

import { checkTableShape } from '../../base/limits.ts';
import { ColumnBuilder } from '../../table/column-builder.ts';
import { formatTimestamp } from '../../table/raw-column.ts';
import type { RawTable } from '../../table/raw-table.ts';
import type { ReadSettings } from '../options.ts';
import { assembleTable } from './assemble-table.ts';
import { detectHeader, MAX_SAMPLED_ROWS } from './header.ts';
import { MalformedRecordKind, MalformedRecordLog } from './malformed-records.ts';

export type Grid = readonly (readonly unknown[])[];

function formatGridValue(value: unknown): string {
  return value instanceof Date && !Number.isNaN(value.getTime())
    ? formatTimestamp(value.getTime())
    : String(value ?? '');
}

export function isBlankRow(row: readonly unknown[]): boolean {
  return row.every((value) => value == null || (typeof value === 'string' && !value.trim()));
}

export function readGrid(grid: Grid, settings: ReadSettings, notes: string[]): RawTable {
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  checkTableShape(grid.length, width);
  const skippedRowCount = settings.skipRows ?? 0;
  const firstNonBlankRow = grid.findIndex((row, index) => index >= skippedRowCount && !isBlankRow(row));
  const sample = grid
    .slice(0, firstNonBlankRow + MAX_SAMPLED_ROWS)
    .map((row, index) =>
      index < firstNonBlankRow
        ? []
        : Array.from({ length: width }, (_, column) => formatGridValue(row[column])),
    );
  const { firstDataRow, header } = detectHeader(sample, skippedRowCount, settings, notes);

  const builders = Array.from({ length: width }, () => new ColumnBuilder('', grid.length - firstDataRow));
  const malformedRecords = new MalformedRecordLog(width, settings);
  let rowCount = 0;
  for (let index = firstDataRow; index < grid.length; index++) {
    const row = grid[index];
    const isRepeatedHeader =
      width > 1 && header?.every((name, column) => formatGridValue(row[column]).trim() === name);
    if (isRepeatedHeader || isBlankRow(row)) {
      const kind = isRepeatedHeader ? MalformedRecordKind.Header : MalformedRecordKind.Blank;
      malformedRecords.add({ kind, row: rowCount, line: index + 1, cellCount: row.length });
      continue;
    }
    for (const [column, value] of row.entries()) builders[column].set(rowCount, value);
    rowCount++;
  }
  return assembleTable(
    builders.map((builder) => builder.finish(rowCount)),
    header,
    malformedRecords,
    settings,
    notes,
  );
}
