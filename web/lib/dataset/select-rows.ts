import { type ColumnInfo, describeColumn } from '../schema/column-info.ts';
import type { TypedColumn } from '../schema/typed-column.ts';
import type { TypedTable } from '../schema/typed-table.ts';
import { gatherMatrixRows } from '../table/feature-matrix.ts';
import { gatherRawRows } from '../table/raw-column.ts';

/** Copies the rows at the indices `rows`, in that order. The inferred kinds and categories are kept. */
export function* selectRows(table: TypedTable, rows: Uint32Array): Generator<void, TypedTable> {
  const columns: TypedColumn[] = [];
  const columnInfos: ColumnInfo[] = [];
  for (const column of table.columns) {
    const originalRaw = column.originalRaw && gatherRawRows(column.originalRaw, rows);
    const gathered: TypedColumn = { ...column, raw: gatherRawRows(column.raw, rows), originalRaw };
    columns.push(gathered);
    yield;
    columnInfos.push(describeColumn(gathered));
    yield;
  }
  const matrix = table.matrix && (yield* gatherMatrixRows(table.matrix, rows));
  const sourceRows = rows.map((row) => table.sourceRows?.[row] ?? row);
  return {
    ...table,
    rowCount: rows.length,
    matrix,
    matrixColumnInfos: undefined,
    columns,
    columnInfos,
    sourceRows,
  };
}
