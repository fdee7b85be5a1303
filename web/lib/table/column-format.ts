// How a column was parsed in training. The model stores it, so that new data is parsed in the same way.

import { DATE_ORDERS, type DateOrder } from '../base/literals/dates.ts';
import type { DecimalSeparator } from '../base/literals/numbers.ts';

export interface ColumnFormat {
  /** Where the column was in the training matrix, if not all of the matrix's columns are features. */
  matrixPosition?: [columnIndex: number, columnCount: number];
  /** The read option `missing`. */
  missingValues?: string[];
  /** The expected fraction of non-missing cells in new data that are unknown categories or unparsable. */
  unmatchedRate?: number;
  dateOrder?: DateOrder;
  unit?: string;
  /** The strings that were merged into a category and that a case-insensitive lookup would not resolve. */
  aliases?: [alias: string, category: string][];
  /** 'small' for non-integers below 100, 'whole' for integers that reach 100. Disambiguates 1.234 in new data. */
  magnitude?: 'small' | 'whole';
  decimalSeparator?: DecimalSeparator;
  /** In an imported model, the code of any number that is not one of the categories. */
  otherCode?: number;
}

type Validator = (value: unknown) => boolean;

const isString: Validator = (value) => typeof value === 'string';
const isNumber: Validator = (value) => typeof value === 'number';

function isArrayOf(value: unknown, isElement: Validator, length?: number): boolean {
  return Array.isArray(value) && value.length === (length ?? value.length) && value.every(isElement);
}

/** In the order of the keys in a model file. */
const FIELDS: [field: keyof ColumnFormat, storedKey: string, isValid: Validator][] = [
  ['matrixPosition', 'place', (value) => isArrayOf(value, isNumber, 2)],
  ['missingValues', 'missing', (value) => isArrayOf(value, isString)],
  ['unmatchedRate', 'unmatchedRate', isNumber],
  ['dateOrder', 'dateOrder', (value) => DATE_ORDERS.includes(value as DateOrder)],
  ['unit', 'unit', isString],
  ['aliases', 'joined', (value) => isArrayOf(value, (pair) => isArrayOf(pair, isString, 2))],
  ['magnitude', 'size', (value) => value === 'small' || value === 'whole'],
  ['decimalSeparator', 'decimal', (value) => value === '.' || value === ','],
  ['otherCode', 'other', isNumber],
];

/** Returns a column's `reading` member of the model file: JSON, or '' if no field is set. */
export function serializeColumnFormat(format: ColumnFormat): string {
  const entries = FIELDS.filter(([field]) => format[field] !== undefined).map(([field, storedKey]) => [
    storedKey,
    format[field],
  ]);
  return entries.length ? JSON.stringify(Object.fromEntries(entries)) : '';
}

/** The inverse of `serializeColumnFormat`. Ignores unknown keys, and throws a SyntaxError or TypeError if `json` is invalid. */
export function parseColumnFormat(json = ''): ColumnFormat {
  const stored = json ? JSON.parse(json) : {};
  const format: Record<string, unknown> = {};
  for (const [field, storedKey, isValid] of FIELDS) {
    const value = stored?.[storedKey];
    if (value === undefined || value === null) continue;
    if (!isValid(value))
      throw new TypeError(`Invalid "${storedKey}" in a column format: ${JSON.stringify(value)}.`);
    format[field] = value;
  }
  return format;
}
