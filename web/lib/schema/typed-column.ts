// A column with an inferred kind. It keeps its raw cells, and decodes them to numbers on demand.

import { convertNumberToTimestamp, type DateOrder } from '../base/literals/dates.ts';
import type { DecimalSeparator } from '../base/literals/numbers.ts';
import type { ColumnKind } from '../table/column-kind.ts';
import type { NumericArray } from '../table/encoded-data.ts';
import {
  BOOLEAN_TAG,
  COMMA_TAG,
  hasAmbiguousSeparator,
  PLAIN_TAG,
  type RawColumn,
  STRING_TAG,
  TIMESTAMP_TAG,
} from '../table/raw-column.ts';

/** The locale-dependent conventions of a file or a column. */
export interface LocaleFormat {
  decimalSeparator?: DecimalSeparator;
  dateOrder?: DateOrder;
}

export interface TypedColumn {
  raw: RawColumn;
  /**
   * For a category column whose numbers or booleans were converted to strings, the cells before conversion.
   */
  originalRaw?: RawColumn;
  kind: ColumnKind;
  /** For each dictionary entry: a number, a timestamp or a category index. NaN is missing. */
  parsedValues: Float64Array;
  categories: string[];
  locale: LocaleFormat;
  /** The unit suffix of its numbers. */
  unit?: string;
  /** Set if some value depends on a `locale` that the file does not determine. */
  isFormatAmbiguous?: boolean;
  /** Set if the caller specified the kind. */
  isKindExplicit?: boolean;
  /** For identifiers and free text, the note that says why the column is not a feature. */
  exclusionNote?: string;
  /** Set if its values identify people or records, so that they group the rows. */
  isIdentifier?: boolean;
  /** The fraction of its non-missing cells that cannot be parsed as its kind. */
  invalidRate?: number;
}

export type ParsedColumn = Pick<TypedColumn, 'raw' | 'kind' | 'parsedValues' | 'locale'>;

/** The type tag of a cell such as 1,234 whose separator is the thousands separator of this locale. */
function getThousandsTag({ decimalSeparator }: LocaleFormat): number {
  return decimalSeparator === ',' ? 3 : COMMA_TAG + 3;
}

/** Decodes `output.length` rows, beginning at `start`. */
export function decodeRows(
  { raw, kind, parsedValues, locale }: ParsedColumn,
  start: number,
  output: NumericArray,
): void {
  const { values, typeTags } = raw;
  const thousandsTag = getThousandsTag(locale);
  const isDateColumn = kind === 'date';
  for (let index = 0; index < output.length; index++) {
    const value = values[start + index];
    const typeTag = typeTags ? typeTags[start + index] : PLAIN_TAG;
    if (typeTag === STRING_TAG) output[index] = parsedValues[value | 0];
    else if (isDateColumn)
      output[index] =
        typeTag === TIMESTAMP_TAG
          ? value
          : typeTag === BOOLEAN_TAG
            ? Number.NaN
            : convertNumberToTimestamp(value);
    else if (typeTag === thousandsTag && hasAmbiguousSeparator(value, typeTag))
      output[index] = Math.round(value * 1000);
    else output[index] = typeTag === TIMESTAMP_TAG ? Number.NaN : value;
  }
}

/** Whether `raw.values` equals the decoded values. */
export function isAlreadyDecoded({ raw, kind, locale }: ParsedColumn): boolean {
  if (!raw.typeTags) return kind !== 'date';
  return (
    kind !== 'date' &&
    ![STRING_TAG, TIMESTAMP_TAG, getThousandsTag(locale)].some((typeTag) => raw.typeTags?.includes(typeTag))
  );
}

/** Returns the value of every row. The result may alias `raw.values`. */
export function decodeColumn(column: ParsedColumn): NumericArray {
  const { values } = column.raw;
  if (isAlreadyDecoded(column)) return values;
  const fitsFloat32 = column.kind === 'category' && column.parsedValues.length < 2 ** 24;
  const cells = fitsFloat32 ? new Float32Array(values.length) : new Float64Array(values.length);
  decodeRows(column, 0, cells);
  return cells;
}
