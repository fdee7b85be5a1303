// Detects the columns that identify people or records. A model must not store their values, and rows that
// share one are not independent, so they group the rows instead of being features.

import { splitCamelCase } from '../base/strings.ts';
import { MAX_LOW_CARDINALITY } from '../options.generated.ts';
import type { NumericArray } from '../table/encoded-data.ts';
import { getString, getStringCount } from '../table/string-array.ts';
import {
  BARE_ID_NAME,
  CATEGORICAL_FEATURE_NAME,
  CONTACT_NAME,
  ENTITY_ID_NAME,
  GIVEN_NAMES,
  PERSON_NAME,
  PERSON_WORD,
  ROLE_WORD,
} from './identifier-names.ts';
import { decodeColumn, type TypedColumn } from './typed-column.ts';

const MIN_DISTINCT_VALUES = 5;
const MAX_SAMPLED_STRINGS = 100;
const SAMPLE_ROW_COUNT = 20_000;
/** Unless its name marks it as an identifier, a column must have at most this median group size. */
const MAX_ENTITY_ROWS = 10;
const MAX_COMPARED_COLUMNS = 30;

const EMAIL = /[^\s@]@[^\s@.]+\.[a-z]{2}/i;
const CONTACT_NUMBER = new RegExp(
  [
    /^\+\d[\d ()./-]{7,}\d$/,
    /^(?:1[ .-])?(?:\(\d{2,5}\) ?|\d{3}[ .-])\d{3,4}[ .-]\d{4}(?: ?(?:x|ext\.?) ?\d+)?$/,
    /^0\d{1,4}[ /-]\d{3,4}[ -]?\d{3,4}$|^0\d(?:[ .]\d\d){4}$/,
    /^\d{3}-(?:\d\d-)?\d{4}$/,
    /^(?:\d{1,3}\.){3}\d{1,3}$/,
    /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const CAPITALIZED_WORDS = /^\p{Lu}[\p{L}'.-]*,?(?: \p{Lu}[\p{L}'.-]*){1,2}$/u;

function normalizeName(name: string): string {
  return splitCamelCase(name)
    .replace(/#/g, ' no')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

/** A cheap test for number columns, which are identifiers only if their name says so. */
export function isIdentifierName(name: string): boolean {
  const words = normalizeName(name);
  return [CONTACT_NAME, ENTITY_ID_NAME, BARE_ID_NAME, PERSON_WORD, / id$/].some((pattern) =>
    pattern.test(words),
  );
}

function sampleDictionary({ kind, categories, raw }: TypedColumn): string[] {
  const texts = kind === 'text' ? raw.dictionary : categories;
  const length = Math.min(MAX_SAMPLED_STRINGS, getStringCount(texts));
  return Array.from({ length }, (_, index) =>
    getString(texts, Math.floor((index * getStringCount(texts)) / length)).slice(0, 100),
  );
}

function hasGivenName(text: string): boolean {
  const words = text.toLowerCase().split(/[ ,._]+/);
  return words.length <= 5 && words.some((word) => GIVEN_NAMES.test(word));
}

/** `medianGroupSize` is the median, over the rows, of the number of rows with the same value. */
function countValues(cells: NumericArray): { distinctCount: number; medianGroupSize: number } {
  // Samples by value hash, not by row, so that each sampled value has its full count.
  const modulus = Math.ceil(cells.length / SAMPLE_ROW_COUNT);
  const counts = new Map<number, number>();
  for (const cell of cells) {
    const isSampled =
      counts.size < 100 || counts.has(cell) || (Math.imul(cell, 0x9e3779b1) >>> 8) % modulus === 0;
    if (isSampled && !Number.isNaN(cell)) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  const sizes = Uint32Array.from(counts.values()).sort();
  let remainingRows = sizes.reduce((sum, size) => sum + size, 0) / 2;
  const medianGroupSize = sizes.find((size) => {
    remainingRows -= size;
    return remainingRows <= 0;
  });
  return { distinctCount: counts.size, medianGroupSize: medianGroupSize ?? 0 };
}

/**
 * Whether rows with the same code are similar in at least two other columns, as one person's rows are. One
 * such column could be the target.
 */
function hasCorrelatedColumns(codes: NumericArray, others: readonly TypedColumn[]): boolean {
  const previousRows = new Map<number, number>();
  const pairs: [number, number][] = [];
  for (let row = 0; row < codes.length && pairs.length < 1000; row++) {
    const previous = previousRows.get(codes[row]);
    if (previous !== undefined && !Number.isNaN(codes[row])) pairs.push([previous, row]);
    previousRows.set(codes[row], row);
  }
  const isCorrelated = (column: TypedColumn): boolean => {
    const cells = decodeColumn(column);
    const sumDistances = (shift: number): number =>
      pairs.reduce((sum, [row], index) => {
        const distance = Math.abs(cells[row] - cells[pairs[(index + shift) % pairs.length][1]]) || 0;
        return sum + (column.kind === 'category' ? Math.sign(distance) : distance);
      }, 0);
    return sumDistances(0) < 0.6 * sumDistances(pairs.length >> 1);
  };
  return pairs.length >= 20 && others.slice(0, MAX_COMPARED_COLUMNS).filter(isCorrelated).length >= 2;
}

/**
 * Returns a plural noun for the values, such as 'names', if they identify people or records. `columns` are
 * all columns of the table.
 */
export function detectIdentifier(column: TypedColumn, columns: readonly TypedColumn[]): string | undefined {
  const { kind, raw } = column;
  if (kind === 'date' || (kind === 'number' && !isIdentifierName(raw.name))) return undefined;
  const texts = sampleDictionary(column);
  const getFraction = (test: (text: string) => boolean): number => texts.filter(test).length / texts.length;
  if (getFraction((text) => EMAIL.test(text)) > 0.3) return 'e-mail addresses';
  if (kind !== 'number' && texts.length < MIN_DISTINCT_VALUES) return undefined;
  const cells = decodeColumn(column);
  if (kind === 'number' && cells.some((cell) => cell > Math.floor(cell))) return undefined;

  const name = normalizeName(raw.name);
  const { distinctCount, medianGroupSize } = countValues(cells);
  if (distinctCount < MIN_DISTINCT_VALUES) return undefined;
  if (ENTITY_ID_NAME.test(name) || BARE_ID_NAME.test(name)) return 'ids';
  if (CATEGORICAL_FEATURE_NAME.test(name)) return undefined;
  const hasManyValues = distinctCount > MAX_LOW_CARDINALITY || (kind !== 'number' && medianGroupSize === 1);
  // Short numbers under "mobile" or "address" are quantities.
  const isContactName =
    CONTACT_NAME.test(name) && (kind !== 'number' || cells.every((cell) => !(cell < 1e6)));
  if ((isContactName && hasManyValues) || getFraction((text) => CONTACT_NUMBER.test(text)) > 0.5)
    return 'contact details';
  if (PERSON_NAME.test(name) || getFraction(hasGivenName) > 0.4) return 'names';
  if (!hasManyValues) return undefined;

  const hasFewRows = medianGroupSize <= MAX_ENTITY_ROWS;
  const looksLikeNames = getFraction((text) => CAPITALIZED_WORDS.test(text)) > 0.7;
  const looksLikeCodes = getFraction((text) => /\d/.test(text)) > 0.7;
  if (name === 'name' && (hasFewRows || looksLikeNames)) return 'names';
  if (ROLE_WORD.test(name) && (looksLikeCodes || looksLikeNames)) return 'ids';
  if (PERSON_WORD.test(name) && (kind === 'number' || hasFewRows)) return 'ids';
  if (!hasFewRows) return undefined;
  const others = columns.filter((other) => other !== column && other.kind !== 'text');
  return / id$/.test(name) || (looksLikeCodes && hasCorrelatedColumns(cells, others)) ? 'ids' : undefined;
}
