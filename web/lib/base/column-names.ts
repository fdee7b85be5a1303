// Default column names, deduplication, and lookup by name.

import { TabboostError } from '../errors.ts';
import { formatList, quoteText } from './messages.ts';
import { cleanText, foldCase } from './strings.ts';
import { formatSuggestion } from './suggestions.ts';

export function getDefaultColumnName(columnIndex: number): string {
  return `column_${columnIndex + 1}`;
}

/** Trims the names, replaces empty ones with default names, and adds a numeric suffix to duplicates. */
export function deduplicateNames(sourceNames: readonly string[], notes: string[]): string[] {
  const cleanedNames = sourceNames.map((name) => cleanText(name).replace(/\s*[\r\n]\s*/g, ' '));
  const reserved = new Set(cleanedNames);
  const occurrenceCounts = new Map<string, number>();
  const renamed: string[] = [];
  const names = cleanedNames.map((name, columnIndex) => {
    const base = name || getDefaultColumnName(columnIndex);
    let occurrence = occurrenceCounts.get(base) ?? (!name && reserved.has(base) ? 1 : 0);
    let unique = base;
    if (occurrence++) {
      while (reserved.has(`${base}_${occurrence}`)) occurrence++;
      unique = `${base}_${occurrence}`;
      reserved.add(unique);
      renamed.push(unique);
    }
    occurrenceCounts.set(base, occurrence);
    return unique;
  });
  if (renamed.length)
    notes.push(`Some columns share a name, so the later ones are called ${formatList(renamed)}.`);
  return names;
}

/**
 * Returns a lookup of a name's index: an exact match, or else the only match that ignores case and spacing.
 */
export function createNameFinder(names: readonly string[]): (name: string) => number | undefined {
  const exactIndex = new Map(names.map((name, columnIndex) => [name, columnIndex]));
  let caseFoldedIndex: Map<string, number | undefined> | undefined;
  return (name) => {
    if (exactIndex.has(name)) return exactIndex.get(name);
    caseFoldedIndex ??= createUniqueIndex(names.map(foldCase));
    return caseFoldedIndex.get(foldCase(name));
  };
}

/** Maps each key to its index, or to undefined if it has duplicates. */
export function createUniqueIndex<Key>(keys: readonly Key[]): Map<Key, number | undefined> {
  const index = new Map<Key, number | undefined>();
  for (const [keyIndex, key] of keys.entries()) index.set(key, index.has(key) ? undefined : keyIndex);
  return index;
}

export function createUnknownColumnError(
  option: string,
  name: string,
  knownNames: readonly string[],
): TabboostError {
  const message = `${option}: the data has no column ${quoteText(name)}. ${formatSuggestion(name, knownNames)}`;
  return new TabboostError('UNKNOWN_COLUMN', message);
}
