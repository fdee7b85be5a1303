// A table after schema inference, as a Dataset holds it.

import type { DateOrder } from '../base/literals/dates.ts';
import type { TableBase } from '../table/raw-table.ts';
import type { ColumnInfo } from './column-info.ts';
import type { LocaleFormat, TypedColumn } from './typed-column.ts';

/** An ambiguity in the file. To resolve it, read the file again with `option` set to one of `choices`. */
export interface Question {
  column: string;
  option: 'dateOrder';
  choices: DateOrder[];
  message: string;
}

export interface TypedTable extends TableBase {
  columns: TypedColumn[];
  /** One for each of `columns`. */
  columnInfos: ColumnInfo[];
  /** One for each matrix column, if they were computed during the read. */
  matrixColumnInfos?: ColumnInfo[];
  /** From the read options, or else the format on which all unambiguous columns agree. */
  locale: LocaleFormat;
  /** The read option `missing`. */
  missingValues?: string[];
  questions: Question[];
  /** For a subset, each row's index in the original table. */
  sourceRows?: Uint32Array;
}
