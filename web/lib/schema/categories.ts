// Builds the category dictionary of a column.

import { parseBoolean } from '../base/literals/booleans.ts';
import { isMissingMarker, isNumericMissingMarker } from '../base/literals/missing-markers.ts';
import { formatCount, quoteText } from '../base/messages.ts';
import { cleanText, foldCase, normalizeText } from '../base/strings.ts';
import { countCells } from '../table/cell-counts.ts';
import { toStringColumn } from '../table/column-builder.ts';
import type { RawColumn } from '../table/raw-column.ts';
import { forEachString } from '../table/string-array.ts';
import type { TypedColumn } from './typed-column.ts';

interface DistinctString {
  text: string;
  folded: string;
  frequency: number;
  /** The category index, or NaN for a missing value. */
  code: number;
  /** Set if this string is an alias of another. */
  canonical?: DistinctString;
}

/**
 * `numericMissingMarkers` are the missing-value markers in the same table's number and date columns. With
 * `verbatim`, every distinct string is a category.
 */
export function parseCategoryColumn(
  source: RawColumn,
  { numericMissingMarkers, verbatim }: { numericMissingMarkers?: ReadonlySet<string>; verbatim?: boolean },
  notes: string[],
): TypedColumn {
  const raw = toStringColumn(source);
  const { frequencies, stringCount: nonEmptyCount } = countCells(raw);
  const distinctStrings = new Map<string, DistinctString>();
  const entryByDictionaryIndex: (DistinctString | undefined)[] = [];
  forEachString(raw.dictionary, (sourceText, index) => {
    const text = frequencies[index] ? cleanText(sourceText) : '';
    let entry = distinctStrings.get(text);
    if (entry) entry.frequency += frequencies[index];
    else if (verbatim ? text : !isMissingMarker(text)) {
      entry = {
        text,
        folded: foldCase(text),
        frequency: frequencies[index],
        code: Number.NaN,
        canonical: undefined,
      };
      distinctStrings.set(text, entry);
    }
    entryByDictionaryIndex.push(entry);
  });

  for (const marker of verbatim
    ? []
    : findMissingMarkers([...distinctStrings.keys()], numericMissingMarkers)) {
    notes.push(
      `${quoteText(raw.name)}: ${quoteText(marker)} is read as missing (${formatCount(distinctStrings.get(marker)?.frequency ?? 0, 'cell')}).`,
    );
    distinctStrings.delete(marker);
  }
  // Case-insensitive order, so that an upper-case copy of the file gets the same codes.
  const sorted = [...distinctStrings.values()].sort((a, b) =>
    (a.folded === b.folded ? a.text < b.text : a.folded < b.folded) ? -1 : 1,
  );
  const aliases = verbatim ? [] : mergeAliases(sorted, nonEmptyCount);
  if (aliases.length) {
    const [{ text, canonical }] = aliases;
    const suffix =
      aliases.length > 1 ? `, and so for ${formatCount(aliases.length - 1, 'more spelling')}` : '';
    notes.push(
      `${quoteText(raw.name)}: ${quoteText(text)} is read as ${quoteText(canonical?.text ?? text)}${suffix}.`,
    );
  }

  const categories: string[] = [];
  for (const entry of sorted) if (!entry.canonical) entry.code = categories.push(entry.text) - 1;
  const parsedValues = new Float64Array(
    entryByDictionaryIndex.map((entry) => (entry?.canonical ?? entry)?.code ?? Number.NaN),
  );
  return {
    raw,
    originalRaw: raw === source ? undefined : source,
    kind: 'category',
    parsedValues,
    categories,
    locale: {},
  };
}

/**
 * Returns the strings such as NA, None and - that are missing values in this column, though they can be
 * categories in others.
 */
function findMissingMarkers(
  distinctStrings: string[],
  numericMissingMarkers?: ReadonlySet<string>,
): string[] {
  const markers = distinctStrings.filter((text) => text.length < 8 && isNumericMissingMarker(text));
  if (!markers.length) return [];
  const others = distinctStrings.filter((text) => !markers.includes(text));
  const isBooleanColumn = others.every((text) => /^(?:true|false)$/i.test(text));
  const codes = others.filter((text) => /^[A-Z]{2,5}$/.test(text));
  // NA is Namibia among country codes, and North America among region codes.
  const isCodeColumn =
    codes.length > others.length / 2 && codes.some((code) => code.length !== 3 && code !== 'MALE');
  const isYesNoColumn = others.every((text) => parseBoolean(text) !== undefined);
  return markers.filter((marker) => {
    if (marker === 'NA') return isYesNoColumn || !isCodeColumn;
    if (isBooleanColumn) return true;
    return numericMissingMarkers?.has(marker) && !/^(?:none|nil|unknown)$/i.test(marker);
  });
}

/** Sets `canonical` on each rare variant in case or spacing, and returns those variants. */
function mergeAliases(sorted: DistinctString[], nonEmptyCount: number): DistinctString[] {
  const aliases: DistinctString[] = [];
  for (let first = 0, last = 0; first < sorted.length; first = last) {
    let canonical = sorted[first];
    for (last = first + 1; last < sorted.length && sorted[last].folded === canonical.folded; last++) {
      if (sorted[last].frequency > canonical.frequency) canonical = sorted[last];
    }
    for (let index = first; index < last; index++) {
      if (sorted[index] === canonical || !isAlias(sorted[index], canonical, nonEmptyCount)) continue;
      sorted[index].canonical = canonical;
      aliases.push(sorted[index]);
    }
  }
  return aliases;
}

function isAlias(
  { text, folded, frequency }: DistinctString,
  canonical: DistinctString,
  nonEmptyCount: number,
): boolean {
  if (normalizeText(text) === normalizeText(canonical.text)) return true;
  if (folded.length > 1 && parseBoolean(folded) !== undefined) return true;
  // Case is significant in short codes, such as genotypes, far more often than in words.
  const isWord = /\p{Ll}{3}|\p{Lu}{4}/u.test(canonical.text);
  return 3 * frequency <= canonical.frequency && (isWord || frequency <= Math.max(2, nonEmptyCount / 20));
}
