// Features that are stored as one dense or sparse matrix, and not as separate columns.

import { getDefaultColumnName } from '../base/column-names.ts';
import { TabboostError } from '../errors.ts';
import type { EncodedTable, NumericArray } from './encoded-data.ts';

/** Up to this width, empty columns are kept: they cost little, and the model's input keeps its shape. */
const MAX_EMPTY_COLUMNS = 10_000;

type DenseMatrix = EncodedTable & { layout: 'matrix' };
export type SparseMatrix = EncodedTable & { layout: 'sparse' };

export interface FeatureMatrix {
  cells: DenseMatrix | SparseMatrix;
  names?: readonly string[];
  /** Set if `columnCount` is inferred from the largest index in a file, as for LibSVM. */
  hasUnknownWidth?: boolean;
}

export function getMatrixColumnNames(matrix: FeatureMatrix | undefined): readonly string[] {
  return (
    matrix?.names ??
    Array.from({ length: matrix?.cells.columnCount ?? 0 }, (_, columnIndex) =>
      getDefaultColumnName(columnIndex),
    )
  );
}

/**
 * Returns every column index; for a sparse matrix with more columns than stored values, only the non-empty
 * ones.
 */
export function listUsableColumns({ cells }: FeatureMatrix): number[] {
  const { columnCount, values } = cells;
  if (cells.layout === 'matrix' || columnCount <= Math.max(values.length, MAX_EMPTY_COLUMNS))
    return Array.from({ length: columnCount }, (_, columnIndex) => columnIndex);
  return [...new Set(cells.indices.toSorted())].filter((columnIndex) => columnIndex < columnCount);
}

function allocateLike(values: NumericArray, length: number): NumericArray {
  return new (values.constructor as new (length: number) => NumericArray)(length);
}

export function copyMatrixColumn({ cells }: FeatureMatrix, columnIndex: number): NumericArray {
  const { rowCount, columnCount, values } = cells;
  const column = allocateLike(values, rowCount);
  for (let row = 0; row < rowCount; row++) {
    if (cells.layout === 'matrix') column[row] = values[row * columnCount + columnIndex];
    else {
      for (let offset = cells.rowStarts[row]; offset < cells.rowStarts[row + 1]; offset++) {
        if (cells.indices[offset] === columnIndex) column[row] = values[offset];
      }
    }
  }
  return column;
}

export function getMatrixRow({ cells }: FeatureMatrix, row: number): NumericArray {
  const { columnCount, values } = cells;
  if (cells.layout === 'matrix') return values.subarray(row * columnCount, (row + 1) * columnCount);
  const dense = allocateLike(values, columnCount);
  for (let offset = cells.rowStarts[row]; offset < cells.rowStarts[row + 1]; offset++)
    dense[cells.indices[offset]] = values[offset];
  return dense;
}

export function* gatherMatrixRows(matrix: FeatureMatrix, rows: Uint32Array): Generator<void, FeatureMatrix> {
  const { cells } = matrix;
  const getRowStart = (row: number): number =>
    cells.layout === 'matrix' ? row * cells.columnCount : cells.rowStarts[row];
  const rowStarts = new Uint32Array(rows.length + 1);
  for (let index = 0; index < rows.length; index++) {
    rowStarts[index + 1] = rowStarts[index] + getRowStart(rows[index] + 1) - getRowStart(rows[index]);
  }
  function* copyRows<T extends NumericArray | Uint32Array>(from: T, to: T): Generator<void, T> {
    for (let index = 0; index < rows.length; index++) {
      to.set(from.subarray(getRowStart(rows[index]), getRowStart(rows[index] + 1)), rowStarts[index]);
      if (index % 256 === 255) yield;
    }
    return to;
  }
  const values = yield* copyRows(cells.values, allocateLike(cells.values, rowStarts[rows.length]));
  const gathered = { ...cells, rowCount: rows.length, values };
  if (gathered.layout === 'matrix') return { ...matrix, cells: gathered };
  return {
    ...matrix,
    cells: {
      ...gathered,
      rowStarts,
      indices: yield* copyRows(gathered.indices, new Uint32Array(values.length)),
    },
  };
}

/**
 * Returns the columns at `columnIndices`, in that order. `encoders` maps an output column's index to a
 * function that transforms its values.
 */
export function selectSparseColumns(
  cells: SparseMatrix,
  columnIndices: readonly number[],
  encoders: ReadonlyMap<number, (value: number) => number>,
): SparseMatrix {
  const destinations = new Int32Array(cells.columnCount).fill(-1);
  for (const [destination, columnIndex] of columnIndices.entries()) destinations[columnIndex] = destination;
  // A column in which zero is encoded as another value must store every row.
  const densifiedColumns = [...encoders].filter(([, encode]) => encode(0) !== 0);
  const capacity = cells.indices.length + densifiedColumns.length * cells.rowCount;
  const rowStarts = new Uint32Array(cells.rowCount + 1);
  const indices = new Uint32Array(capacity);
  const values = encoders.size ? new Float64Array(capacity) : allocateLike(cells.values, capacity);
  const lastStoredRow = new Int32Array(columnIndices.length).fill(-1);
  let storedCount = 0;
  for (let row = 0; row < cells.rowCount; row++) {
    for (let offset = cells.rowStarts[row]; offset < cells.rowStarts[row + 1]; offset++) {
      const destination = destinations[cells.indices[offset]];
      if (destination === undefined)
        throw new TabboostError(
          'INVALID_DATA',
          `Row ${row + 1} of the sparse matrix has the index ${cells.indices[offset]}, but columns is ${cells.columnCount}.`,
        );
      if (destination < 0) continue;
      lastStoredRow[destination] = row;
      indices[storedCount] = destination;
      values[storedCount++] = encoders.get(destination)?.(cells.values[offset]) ?? cells.values[offset];
    }
    for (const [destination, encode] of densifiedColumns) {
      if (lastStoredRow[destination] === row) continue;
      indices[storedCount] = destination;
      values[storedCount++] = encode(0);
    }
    rowStarts[row + 1] = storedCount;
  }
  const columnCount = columnIndices.length;
  return {
    ...cells,
    columnCount,
    rowStarts,
    indices: indices.subarray(0, storedCount),
    values: values.subarray(0, storedCount),
  };
}
