// A column of cells before type inference. Every reader produces these, so one set of inference rules serves
// all formats, and a column can be parsed again as another kind.

import type { NumericArray } from './encoded-data.ts';
import { getString, type StringArray } from './string-array.ts';

export type Value = string | number | boolean | null;

// A cell's type tag says how to interpret its value. The tokenizer in `engine/text` writes the same codes.
/** A number, or NaN for an empty cell. */
export const PLAIN_TAG = 0;
/** A tag from 1 to 63 is the digit count after a decimal point. COMMA_TAG + n is n digits after a comma. */
export const COMMA_TAG = 64;
export const BOOLEAN_TAG = 253;
/** Unix time in milliseconds. */
export const TIMESTAMP_TAG = 254;
/** An index into `dictionary`. */
export const STRING_TAG = 255;

export interface RawColumn {
  name: string;
  values: NumericArray;
  /** [rowCount]. Absent if every tag is PLAIN_TAG. */
  typeTags?: Uint8Array;
  /** The strings of the STRING_TAG cells. May hold duplicates and unused entries. */
  dictionary: StringArray;
}

export function formatTimestamp(timestamp: number): string {
  return new Date(timestamp).toISOString().replace(/T00:00:00\.000Z$|\.000(?=Z)/, '');
}

/** Restores the source text of a cell whose tag is not STRING_TAG. */
export function formatRawValue(value: number, typeTag: number): string {
  if (typeTag === PLAIN_TAG) return String(value);
  if (typeTag === BOOLEAN_TAG) return String(value === 1);
  if (typeTag === TIMESTAMP_TAG) return formatTimestamp(value);
  return typeTag < COMMA_TAG ? value.toFixed(typeTag) : value.toFixed(typeTag - COMMA_TAG).replace('.', ',');
}

export function getCellText({ values, typeTags, dictionary }: RawColumn, row: number): string {
  const typeTag = typeTags?.[row] ?? PLAIN_TAG;
  if (typeTag === STRING_TAG) return getString(dictionary, values[row]);
  return Number.isNaN(values[row]) ? '' : formatRawValue(values[row], typeTag);
}

export function gatherValues<T extends NumericArray>(values: T, rows: ArrayLike<number>): T {
  const gathered = new (values.constructor as new (length: number) => T)(rows.length);
  for (let index = 0; index < rows.length; index++) gathered[index] = values[rows[index]];
  return gathered;
}

export function gatherRawRows(raw: RawColumn, rows: ArrayLike<number>): RawColumn {
  return {
    ...raw,
    values: gatherValues(raw.values, rows),
    typeTags: raw.typeTags && gatherValues(raw.typeTags, rows),
  };
}

export function isNumericArray(values: unknown): values is NumericArray {
  return values instanceof Float32Array || values instanceof Float64Array || values instanceof Uint8Array;
}

/** Whether a cell has the form 1.234 or 1,234, where the separator is either decimal or for thousands. */
export function hasAmbiguousSeparator(value: number, typeTag: number): boolean {
  return typeTag % COMMA_TAG === 3 && typeTag < BOOLEAN_TAG && Math.abs(value) >= 1 && Math.abs(value) < 1000;
}
