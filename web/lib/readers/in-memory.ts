// Reads row objects and matrices into raw tables.

import { checkTableShape } from '../base/limits.ts';
import { formatCount } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import { ColumnBuilder, createRawColumn } from '../table/column-builder.ts';
import { isNumericArray, type RawColumn } from '../table/raw-column.ts';
import type { EmbeddedRoles, RawTable } from '../table/raw-table.ts';
import { createFeatureMatrix, type Matrix } from './matrix-input.ts';

export type Row = Readonly<Record<string, unknown>>;
export type InMemoryData = readonly object[] | Matrix;

export function isInMemoryData(data: unknown): data is InMemoryData {
  return Array.isArray(data) || (typeof data === 'object' && data !== null && 'x' in data);
}

export function checkRow(row: unknown, index: number): asserts row is Row {
  if (typeof row === 'object' && row !== null && !Array.isArray(row) && !ArrayBuffer.isView(row)) return;
  throw new TabboostError(
    'INVALID_DATA',
    `Row ${index + 1} is not an object that maps column names to values. Pass numeric arrays as a matrix: { x, columns }.`,
  );
}

/** Builds a table from row objects. Columns are in order of first appearance. */
export class RawTableBuilder {
  readonly #builders = new Map<string, ColumnBuilder>();
  readonly #capacity: number;
  #rowCount = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  addRow(row: unknown): void {
    checkRow(row, this.#rowCount);
    for (const name of Object.keys(row)) {
      let builder = this.#builders.get(name);
      if (!builder) {
        checkTableShape(Math.max(this.#capacity, this.#rowCount), this.#builders.size + 1);
        builder = new ColumnBuilder(name, this.#capacity);
        this.#builders.set(name, builder);
      }
      builder.set(this.#rowCount, row[name]);
    }
    this.#rowCount++;
  }

  finish(): RawTable {
    checkTableShape(this.#rowCount, this.#builders.size);
    const columns = [...this.#builders.values()].map((builder) => builder.finish(this.#rowCount));
    return { rowCount: this.#rowCount, columns, isSourceTyped: true, notes: [] };
  }
}

export function* readRowObjects(rows: readonly unknown[]): Generator<void, RawTable> {
  const tableBuilder = new RawTableBuilder(rows.length);
  for (let index = 0; index < rows.length; index++) {
    tableBuilder.addRow(rows[index]);
    if (index % 256 === 255) yield;
  }
  return tableBuilder.finish();
}

function createLengthError(name: string, values: ArrayLike<unknown>, rowCount: number): TabboostError {
  const actualLength = typeof values?.length === 'number' ? formatCount(values.length, 'value') : 'no length';
  return new TabboostError(
    'INVALID_DATA',
    `The matrix has ${formatCount(rowCount, 'row')}, but its ${name} has ${actualLength}.`,
  );
}

function splitTargetColumns(y: ArrayLike<unknown>, rowCount: number): ArrayLike<unknown>[] {
  const nested =
    Array.isArray(y[0]) || isNumericArray(y[0]) ? (y as ArrayLike<ArrayLike<unknown>>) : undefined;
  if (y.length === rowCount && !nested) return [y];
  const width = nested ? nested[0].length : y.length / rowCount;
  const hasValidShape = nested
    ? y.length === rowCount && Array.from(nested).every((row) => row?.length === width)
    : Number.isInteger(width);
  if (!hasValidShape || !width) throw createLengthError('y', y, rowCount);
  return Array.from({ length: width }, (_, target) =>
    Array.from({ length: rowCount }, (_, row) => (nested ? nested[row][target] : y[row * width + target])),
  );
}

/**
 * Expands group sizes, as LightGBM and XGBoost take them, into a group index per row. Other input is returned
 * unchanged.
 */
function expandGroupSizes(group: ArrayLike<unknown>, rowCount: number): ArrayLike<unknown> {
  if (group.length === rowCount) return group;
  const sizes = Array.from(group, Number);
  const sumsToRowCount =
    sizes.every((size) => Number.isInteger(size) && size >= 0) &&
    sizes.reduce((sum, size) => sum + size, 0) === rowCount;
  return sumsToRowCount ? sizes.flatMap((size, code) => new Array(size).fill(code)) : group;
}

export function readMatrix(input: Matrix): RawTable {
  const matrix = createFeatureMatrix(input);
  const { rowCount } = matrix.cells;
  const columns: RawColumn[] = [];
  const addColumn = (preferredName: string, values: ArrayLike<unknown>): string => {
    if (values.length !== rowCount) throw createLengthError(preferredName, values, rowCount);
    let name = preferredName;
    while (input.names?.includes(name)) name += '_';
    columns.push(createRawColumn(name, values));
    return name;
  };
  const roles: EmbeddedRoles = {};
  if (input.y != null) {
    const targetColumns = splitTargetColumns(input.y, rowCount);
    roles.target = targetColumns.map((values, index) =>
      addColumn(targetColumns.length > 1 ? `y_${index + 1}` : 'y', values),
    );
  }
  for (const role of ['weight', 'offset', 'group'] as const) {
    const values = input[role];
    if (values != null)
      roles[role] = addColumn(role, role === 'group' ? expandGroupSizes(values, rowCount) : values);
  }
  return { rowCount, matrix, columns, roles, isSourceTyped: true, notes: [] };
}
