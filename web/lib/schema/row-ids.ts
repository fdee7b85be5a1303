// Detects row ids: columns that are unique for each row, from which a model can learn only the row order.

import { getDefaultColumnName } from '../base/column-names.ts';
import { splitCamelCase } from '../base/strings.ts';
import { ROW_ID_NAME } from './identifier-names.ts';
import { decodeColumn, type TypedColumn } from './typed-column.ts';
import type { TypedTable } from './typed-table.ts';

/** With fewer rows, all values may be distinct by chance. */
const MIN_ROW_COUNT = 12;
const COUNTER_NAME =
  /(?:^|[^a-z])(?:no|nr|num|number|row|record|obs|observation|case|instant|instance|serial|index)\.?$|id$|^\.\.\.1$/;

/**
 * Unique integers may also be timestamps or sizes, so the column's name or index must indicate a counter too.
 */
function isRowCounter(table: TypedTable, column: TypedColumn, columnIndex: number): boolean {
  const { name } = column.raw;
  const hasIdName = name === table.indexColumnName || ROW_ID_NAME.test(splitCamelCase(name));
  const isUnnamed = name === getDefaultColumnName(0) && table.columns.length > 2;
  if (!hasIdName && !(columnIndex === 0 && (isUnnamed || COUNTER_NAME.test(splitCamelCase(name)))))
    return false;
  const cells = decodeColumn(column);
  if (cells.length < (hasIdName ? 3 : MIN_ROW_COUNT) || !cells.every(Number.isInteger)) return false;
  const sorted = cells.every((cell, row) => !row || cell > cells[row - 1]) ? cells : cells.slice().sort();
  let duplicateCount = 0;
  for (let row = 1; row < sorted.length; row++) if (sorted[row] === sorted[row - 1]) duplicateCount++;
  // Allows 2% of duplicate rows, and the gaps that filtering leaves in a counter.
  return (
    duplicateCount <= sorted.length / 50 &&
    (hasIdName || (sorted[0] >= 0 && sorted[sorted.length - 1] <= 1.5 * sorted.length))
  );
}

export function isRowId(table: TypedTable, columnIndex: number): boolean {
  const column = table.columns[columnIndex];
  if (column.kind === 'number') return isRowCounter(table, column, columnIndex);
  return (
    column.kind === 'category' &&
    table.rowCount >= MIN_ROW_COUNT &&
    column.categories.length > 0.95 * table.rowCount
  );
}
