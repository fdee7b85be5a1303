// The engine's input types, which mirror `engine/data`. Every cell is a number, and NaN is missing.

import type { ColumnFormat } from './column-format.ts';

export const COLUMN_KINDS = ['number', 'category', 'date'];
export const TASKS = ['regression', 'binary', 'multiclass', 'multilabel', 'ranking'];

export type NumericArray = Uint8Array | Float32Array | Float64Array;

export type EncodedTable =
  | { layout: 'columns'; rowCount: number; columns: NumericArray[] }
  | { layout: 'matrix'; rowCount: number; columnCount: number; values: NumericArray }
  | {
      layout: 'sparse';
      rowCount: number;
      columnCount: number;
      rowStarts: Uint32Array;
      indices: Uint32Array;
      values: NumericArray;
    };

export interface ColumnSpec {
  name: string;
  kind: 'number' | 'category' | 'date';
  categories: string[];
  format: ColumnFormat;
}

export type Task = 'regression' | 'binary' | 'multiclass' | 'multilabel' | 'ranking';
export type Label = string | number | boolean;

export interface DataSpec {
  schema: ColumnSpec[];
  task: Task;
  classes: Label[];
  targetNames: string[];
}

export interface MetaInfo {
  /** Column-major: [targetCount][rowCount]. */
  targets: Float64Array;
  weights?: Float32Array;
  offsets?: Float64Array;
  groups?: Uint32Array;
  times?: Float64Array;
  /**
   * Column-major entity codes of the columns that identify people or records: [identifierCount][rowCount].
   */
  identifiers?: Uint32Array;
}

export interface LabeledDataset {
  table: EncodedTable;
  metaInfo: MetaInfo;
}
