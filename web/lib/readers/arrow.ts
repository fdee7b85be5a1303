// Reads in-memory Arrow tables. They are duck-typed, so any version of apache-arrow works and none is
// bundled.

import { deduplicateNames } from '../base/column-names.ts';
import { checkTableShape } from '../base/limits.ts';
import { ColumnBuilder } from '../table/column-builder.ts';
import type { RawColumn } from '../table/raw-column.ts';
import type { RawTable } from '../table/raw-table.ts';

interface ArrowType {
  typeId: number;
  scale?: number;
}

export interface ArrowTable {
  numRows: number;
  schema: { fields: readonly { name: string; type: ArrowType }[] };
  getChildAt(index: number): Iterable<unknown> | null;
}

// From Arrow's Schema.fbs.
const DECIMAL_TYPE_ID = 7;
const DATE_TYPE_ID = 8;
const TIMESTAMP_TYPE_ID = 10;

export function isArrowTable(data: unknown): data is ArrowTable {
  return typeof data === 'object' && data !== null && 'getChildAt' in data && 'schema' in data;
}

function convertArrowValue(value: unknown, { typeId, scale = 0 }: ArrowType): unknown {
  if (value === null) return null;
  if (typeId === DATE_TYPE_ID || typeId === TIMESTAMP_TYPE_ID) return new Date(Number(value));
  // A decimal converts to the string of its unscaled integer.
  return typeId === DECIMAL_TYPE_ID ? Number(`${value}e${-scale}`) : value;
}

export function* readArrowTable(table: ArrowTable): Generator<void, RawTable> {
  const { numRows: rowCount, schema } = table;
  checkTableShape(rowCount, schema.fields.length);
  const notes: string[] = [];
  const names = deduplicateNames(
    schema.fields.map(({ name }) => name),
    notes,
  );
  const columns: RawColumn[] = [];
  for (const [columnIndex, { type }] of schema.fields.entries()) {
    const builder = new ColumnBuilder(names[columnIndex], rowCount);
    let row = 0;
    for (const value of table.getChildAt(columnIndex) ?? []) {
      builder.set(row++, convertArrowValue(value, type));
      if (row % 4096 === 0) yield;
    }
    columns.push(builder.finish(rowCount));
  }
  return { rowCount, columns, isSourceTyped: true, notes };
}
