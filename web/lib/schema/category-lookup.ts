// Matches the strings of new data to known categories.

import { createUniqueIndex } from '../base/column-names.ts';
import { parseBoolean } from '../base/literals/booleans.ts';
import { parseDate } from '../base/literals/dates.ts';
import { parseNumber } from '../base/literals/numbers.ts';
import { cleanText, foldCase } from '../base/strings.ts';
import { toStringColumn } from '../table/column-builder.ts';
import type { ColumnFormat } from '../table/column-format.ts';
import type { NumericArray } from '../table/encoded-data.ts';
import type { RawColumn } from '../table/raw-column.ts';
import { forEachString, getStringCount } from '../table/string-array.ts';
import { decodeColumn, type ParsedColumn } from './typed-column.ts';

function parseBooleanOrBit(text: string): boolean | undefined {
  return text === '1' || text === '0' ? text === '1' : parseBoolean(text);
}

const categoryLookups = new WeakMap<readonly string[], (text: string) => number>();

/**
 * Returns a lookup from a string to its category code. Without an exact match it compares case-insensitively,
 * then as booleans, numbers and dates.
 */
export function createCategoryLookup(
  categories: readonly string[],
  { aliases = [], otherCode = Number.NaN }: ColumnFormat = {},
): (text: string) => number {
  const cached = categoryLookups.get(categories);
  if (cached) return cached;
  const exactCodes = new Map(categories.map((category, code) => [category, code]));
  for (const [alias, category] of aliases) exactCodes.set(alias, exactCodes.get(category) ?? Number.NaN);
  const areBooleans =
    categories.length <= 2 && categories.every((category) => parseBooleanOrBit(category) !== undefined);
  const keyFunctions = [
    foldCase,
    (text: string) => (areBooleans ? parseBooleanOrBit(text) : undefined),
    parseNumber,
    (text: string) => parseDate(text, 'ymd'),
  ];
  const keyIndices: Map<unknown, number | undefined>[] = [];
  const findCode = (sourceText: string): number => {
    const text = cleanText(sourceText);
    let code = exactCodes.get(sourceText) ?? exactCodes.get(text);
    for (let keyIndex = 0; code === undefined && keyIndex < keyFunctions.length; keyIndex++) {
      const key = keyFunctions[keyIndex](text);
      if (key === undefined || Number.isNaN(key)) continue;
      keyIndices[keyIndex] ??= createUniqueIndex(
        categories.map((category) => keyFunctions[keyIndex](category)),
      );
      code = keyIndices[keyIndex].get(key);
    }
    return code ?? (Number.isNaN(parseNumber(text)) ? Number.NaN : otherCode);
  };
  categoryLookups.set(categories, findCode);
  return findCode;
}

export function parseWithCategories(source: RawColumn, findCode: (text: string) => number): ParsedColumn {
  const raw = toStringColumn(source);
  const parsedValues = new Float64Array(getStringCount(raw.dictionary));
  forEachString(raw.dictionary, (text, index) => {
    parsedValues[index] = findCode(text);
  });
  return { raw, kind: 'category', parsedValues, locale: {} };
}

export function encodeWithCategories(source: RawColumn, findCode: (text: string) => number): NumericArray {
  return decodeColumn(parseWithCategories(source, findCode));
}
