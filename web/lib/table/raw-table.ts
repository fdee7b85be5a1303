// A table before schema inference: the output of every reader.

import type { DecimalSeparator } from '../base/literals/numbers.ts';
import type { FeatureMatrix } from './feature-matrix.ts';
import type { RawColumn } from './raw-column.ts';

/** The column roles that the data itself declares, such as a matrix's `y` or a LibSVM file's labels. */
export interface EmbeddedRoles {
  target?: string[];
  weight?: string;
  offset?: string;
  group?: string;
}

export interface TableBase {
  rowCount: number;
  /** Features stored as one matrix. In column indices they precede `columns`. */
  matrix?: FeatureMatrix;
  roles?: EmbeddedRoles;
  /** Set if the source distinguishes strings from numbers, so that the label "1" differs from the label 1. */
  isSourceTyped?: boolean;
  /** The name assigned to an unnamed first column, where pandas and R write the row index. */
  indexColumnName?: string;
  /** The decimal separator that the file's delimiter suggests. */
  decimalHint?: DecimalSeparator;
  sheets?: string[];
  notes: string[];
}

export interface RawTable extends TableBase {
  columns: RawColumn[];
}
