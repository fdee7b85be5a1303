// Access to a table's columns by index or name. The indices cover the matrix columns first, then `columns`.

import { createNameFinder, getDefaultColumnName } from '../base/column-names.ts';
import { foldCase } from '../base/strings.ts';
import { copyMatrixColumn, getMatrixColumnNames } from '../table/feature-matrix.ts';
import type { TypedColumn } from './typed-column.ts';
import type { TypedTable } from './typed-table.ts';

export function listColumnNames(table: TypedTable): string[] {
  return [...getMatrixColumnNames(table.matrix), ...table.columns.map(({ raw }) => raw.name)];
}

/**
 * Equals `listColumnNames(table)[columnIndex]`, without listing the millions of names that a sparse matrix
 * may have.
 */
export function getColumnName({ matrix, columns }: TypedTable, columnIndex: number): string {
  const width = matrix?.cells.columnCount ?? 0;
  return columnIndex < width
    ? (matrix?.names?.[columnIndex] ?? getDefaultColumnName(columnIndex))
    : columns[columnIndex - width].raw.name;
}

/** Equals `createNameFinder(listColumnNames(table))`, without listing default names. */
export function createColumnFinder(table: TypedTable): (name: string) => number | undefined {
  const { matrix, columns } = table;
  if (!matrix || matrix.names) return createNameFinder(listColumnNames(table));
  const width = matrix.cells.columnCount;
  const findInColumns = createNameFinder(columns.map(({ raw }) => raw.name));
  return (name) => {
    const indexInColumns = findInColumns(name);
    if (indexInColumns !== undefined) return width + indexInColumns;
    const columnIndex = Number(/[1-9]\d*/.exec(name)) - 1;
    return columnIndex >= 0 && columnIndex < width && foldCase(name) === getDefaultColumnName(columnIndex)
      ? columnIndex
      : undefined;
  };
}

/** `columnIndex` follows `listColumnNames`. A matrix column is copied. */
export function getColumn(table: TypedTable, columnIndex: number): TypedColumn {
  const width = table.matrix?.cells.columnCount ?? 0;
  if (!table.matrix || columnIndex >= width) return table.columns[columnIndex - width];
  const raw = {
    name: getColumnName(table, columnIndex),
    values: copyMatrixColumn(table.matrix, columnIndex),
    dictionary: [],
  };
  return { raw, kind: 'number', parsedValues: new Float64Array(), categories: [], locale: {} };
}
