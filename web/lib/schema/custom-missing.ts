import { isNumericMissingMarker } from '../base/literals/missing-markers.ts';
import { parseNumber } from '../base/literals/numbers.ts';
import { cleanText } from '../base/strings.ts';
import { BOOLEAN_TAG, PLAIN_TAG, type RawColumn, STRING_TAG } from '../table/raw-column.ts';
import { forEachString } from '../table/string-array.ts';

/** Returns a predicate: whether cleaned text is a standard missing-value marker or one of `missingValues`. */
export function createMissingPredicate(missingValues: readonly string[] = []): (text: string) => boolean {
  const numbers = missingValues.map(parseNumber).filter((number) => !Number.isNaN(number));
  return (text) =>
    isNumericMissingMarker(text) ||
    missingValues.includes(text) ||
    (numbers.length > 0 && numbers.includes(parseNumber(text)));
}

/** Returns a copy in which the cells that match `missingValues` (the read option `missing`) are empty. */
export function applyMissingValues(raw: RawColumn, missingValues: readonly string[] | undefined): RawColumn {
  if (!missingValues?.length) return raw;
  const markers = new Set(missingValues);
  const numbers = new Set(missingValues.map(parseNumber));
  const isMarker: boolean[] = [];
  forEachString(raw.dictionary, (text) => isMarker.push(markers.has(cleanText(text))));
  const values = new Float64Array(raw.values);
  const typeTags = raw.typeTags?.slice();
  for (let row = 0; row < values.length; row++) {
    const typeTag = typeTags?.[row] ?? PLAIN_TAG;
    if (!(typeTag === STRING_TAG ? isMarker[values[row]] : typeTag < BOOLEAN_TAG && numbers.has(values[row])))
      continue;
    values[row] = Number.NaN;
    if (typeTags) typeTags[row] = PLAIN_TAG;
  }
  return { ...raw, values, typeTags };
}
