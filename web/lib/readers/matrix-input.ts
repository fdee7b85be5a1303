// The dense and sparse matrices that callers pass, and their validation.

import { checkLimit } from '../base/limits.ts';
import { formatCount } from '../base/messages.ts';
import { TabboostError } from '../errors.ts';
import type { NumericArray } from '../table/encoded-data.ts';
import type { FeatureMatrix, SparseMatrix } from '../table/feature-matrix.ts';
import { isNumericArray } from '../table/raw-column.ts';

/** Compressed sparse rows (CSR). An absent cell is zero; a stored NaN is missing. */
export interface SparseRows {
  rowStarts: ArrayLike<number>;
  indices: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** CSR with SciPy's member names. */
export interface ScipyRows {
  indptr: ArrayLike<number>;
  indices: ArrayLike<number>;
  data: ArrayLike<number>;
}

export interface Matrix {
  /** Row-major. */
  x: NumericArray | ArrayLike<number> | SparseRows | ScipyRows;
  columns: number;
  names?: readonly string[];
  /** One label for each row. Several targets are row-major, flat or as an array for each row. */
  y?: ArrayLike<unknown>;
  weight?: ArrayLike<number>;
  offset?: ArrayLike<number>;
  /** Each row's query or group, or the sizes of consecutive groups. */
  group?: ArrayLike<unknown>;
}

function createDataError(message: string): TabboostError {
  return new TabboostError('INVALID_DATA', message);
}

function toNumericArray(values: unknown, name: string): NumericArray {
  if (isNumericArray(values)) return values;
  if (values instanceof Uint8ClampedArray)
    return new Uint8Array(values.buffer, values.byteOffset, values.length);
  const isFlat = Array.isArray(values)
    ? values.every((value) => typeof value === 'number' || value == null)
    : ArrayBuffer.isView(values);
  if (!isFlat) throw createDataError(`A matrix's ${name} must be a typed array, or a flat array of numbers.`);
  return Float64Array.from(values as ArrayLike<number>, (value) => Number(value ?? Number.NaN));
}

function toIndices(values: unknown, name: string): Uint32Array {
  if (values instanceof Uint32Array) return values;
  if (values instanceof Int32Array) return new Uint32Array(values.buffer, values.byteOffset, values.length);
  const cells = toNumericArray(values, name);
  if (cells.some((value) => value !== value >>> 0))
    throw createDataError(`A matrix's ${name} must be non-negative integers.`);
  return new Uint32Array(cells);
}

function createSparseMatrix(x: Partial<SparseRows & ScipyRows>, columnCount: number): SparseMatrix {
  checkLimit('sparseColumns', columnCount);
  const rowStarts = toIndices(x.rowStarts ?? x.indptr, 'rowStarts');
  const indices = toIndices(x.indices, 'indices');
  const values = toNumericArray(x.values ?? x.data, 'values');
  const isAscending = rowStarts.every((start, row) => (row ? start >= rowStarts[row - 1] : start === 0));
  if (!isAscending || rowStarts.at(-1) !== indices.length || values.length !== indices.length) {
    throw createDataError(
      `A sparse matrix needs as many values (${values.length}) as indices (${indices.length}), and rowStarts that are non-decreasing from 0 to that count.`,
    );
  }
  return { layout: 'sparse', rowCount: rowStarts.length - 1, columnCount, rowStarts, indices, values };
}

/** Validates the shape of a caller's matrix. Typed arrays are neither copied nor scanned. */
export function createFeatureMatrix({ x, columns, names }: Matrix): FeatureMatrix {
  if (!Number.isInteger(columns) || columns < 1)
    throw createDataError(`A matrix's columns must be a positive integer, not ${String(columns)}.`);
  const isStringArray = Array.isArray(names) && names.every((name) => typeof name === 'string');
  if (
    names !== undefined &&
    !(isStringArray && names.length === columns && new Set(names).size === columns)
  ) {
    throw createDataError(
      `A matrix's names must be ${formatCount(columns, 'distinct string')}, one for each column.`,
    );
  }
  if (typeof x === 'object' && x !== null && 'indices' in x)
    return { cells: createSparseMatrix(x, columns), names };
  checkLimit('columns', columns);
  const values = toNumericArray(x, 'x');
  if (values.length % columns) {
    throw createDataError(
      `The matrix's x has ${formatCount(values.length, 'value')}, which is no multiple of its ${formatCount(columns, 'column')}.`,
    );
  }
  return {
    cells: { layout: 'matrix', rowCount: values.length / columns, columnCount: columns, values },
    names,
  };
}
