// The columns that are not features by default: identifiers, row ids and free text.

import { quoteText } from '../base/messages.ts';
import { getColumn, getColumnName } from './column-access.ts';
import { detectIdentifier, isIdentifierName } from './identifiers.ts';
import { isRowId } from './row-ids.ts';
import type { TypedColumn } from './typed-column.ts';
import type { TypedTable } from './typed-table.ts';

function markIdentifier(column: TypedColumn, otherColumns: readonly TypedColumn[]): void {
  const contents = detectIdentifier(column, otherColumns);
  if (!contents) return;
  column.isIdentifier = true;
  column.exclusionNote ??= `${quoteText(column.raw.name)} holds ${contents}, so it is left out of training, and rows that share one stay in one fold. To learn from it, list it in the option categorical.`;
}

/** Sets `exclusionNote` and `isIdentifier` on `table.columns[columnIndex]`. */
export function markExclusion(table: TypedTable, columnIndex: number): void {
  const column = table.columns[columnIndex];
  const name = quoteText(column.raw.name);
  if (column.kind === 'text')
    column.exclusionNote = `${name} holds free text or ids, so it is left out of training.`;
  if (column.isKindExplicit || table.matrix) return;
  if (isRowId(table, columnIndex))
    column.exclusionNote = `${name} is a row id, with another value in each row, so it is left out of training.`;
  markIdentifier(column, table.columns);
}

/**
 * Returns the columns with an `exclusionNote`, by index. Reading a matrix does not scan its cells, so its
 * columns are marked here, and only those whose name suggests an identifier.
 */
export function findExcludedColumns(table: TypedTable): Map<number, TypedColumn> {
  const excluded = new Map<number, TypedColumn>();
  for (const columnIndex of (table.matrix ? (table.matrix.names ?? []) : table.columns).keys()) {
    if (table.matrix && !isIdentifierName(getColumnName(table, columnIndex))) continue;
    const column = getColumn(table, columnIndex);
    if (table.matrix) markIdentifier(column, []);
    if (column.exclusionNote) excluded.set(columnIndex, column);
  }
  return excluded;
}
