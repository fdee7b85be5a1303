import type { Matrix, Row } from '../dataset/index.ts';
import { TabboostError } from '../errors.ts';
import type { ColumnSpec, EncodedTable } from '../table/encoded-data.ts';
import type { ModelDescription } from './model-description.ts';

/** Encoded rows to predict. `offsets` is empty if the model has no offset column. */
export interface PredictionInput {
  table: EncodedTable;
  offsets: Float64Array;
}

function isMatrix(data: unknown): data is Matrix {
  const x = (data as Partial<Matrix> | undefined)?.x;
  return typeof x === 'object' && x !== null && !(x instanceof Date);
}

/** Whether `data` is a single row: a plain object that is not a matrix. */
export function isSingleRow(data: unknown): data is Row {
  if (typeof data !== 'object' || data === null || isMatrix(data)) return false;
  const prototype = Object.getPrototypeOf(data);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Returns the model's schema, followed by its offset column unless `data` is a matrix, which has its own `offset`. */
export function getInputSchema({ dataSpec, offset }: ModelDescription, data: unknown): ColumnSpec[] {
  if (offset === undefined || isMatrix(data)) return dataSpec.schema;
  return [...dataSpec.schema, { name: offset, kind: 'number', categories: [], format: {} }];
}

/** `table` is `data` encoded with `getInputSchema`. */
export function separateOffsets(
  { offset }: ModelDescription,
  data: unknown,
  table: EncodedTable,
): PredictionInput {
  if (offset === undefined) return { table, offsets: new Float64Array() };
  const isLastColumn = !isMatrix(data) && table.layout === 'columns';
  const offsetValues = isLastColumn ? table.columns.at(-1) : (data as Matrix).offset;
  if (offsetValues?.length !== table.rowCount) {
    throw new TabboostError(
      'MISSING_COLUMN',
      `The model adds the offset "${offset}", so the matrix needs an offset for each row.`,
    );
  }
  const offsets = Float64Array.from(offsetValues);
  const invalidRow = offsets.findIndex((value) => !Number.isFinite(value));
  if (invalidRow >= 0)
    throw new TabboostError(
      'INVALID_DATA',
      `Row ${invalidRow + 1} has no number for the offset "${offset}".`,
    );
  return { table: isLastColumn ? { ...table, columns: table.columns.slice(0, -1) } : table, offsets };
}
