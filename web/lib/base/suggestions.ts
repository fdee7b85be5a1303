// "Did you mean" suggestions for a misspelled column, option, flag or command.

import { formatList, quoteText } from './messages.ts';
import { foldCase } from './strings.ts';

// In shorter names, an edit distance of 1 too often gives an unrelated word.
const MIN_TYPO_LENGTH = 5;

function removeCaseAndSeparators(name: string): string {
  return foldCase(name).replace(/[ _-]/g, '');
}

/**
 * Whether the Damerau-Levenshtein distance is at most 1, with no digit edited. The engine applies the same
 * rule to options.
 */
function isTypo(first: string, second: string): boolean {
  if (Math.max(first.length, second.length) < MIN_TYPO_LENGTH) return false;
  const minLength = Math.min(first.length, second.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < minLength && first[prefix] === second[prefix]) prefix++;
  while (prefix + suffix < minLength && first.at(-1 - suffix) === second.at(-1 - suffix)) suffix++;
  const [removed, added] = [first, second].map((name) => name.slice(prefix, name.length - suffix));
  if (/\d/.test(removed + added)) return false;
  return (
    (removed.length <= 1 && added.length <= 1) || (removed.length === 2 && added === removed[1] + removed[0])
  );
}

/** Returns the known names that equal `name` apart from case and separators, or else those within one typo. */
export function findSimilarNames(name: string, knownNames: readonly string[]): string[] {
  const normalized = removeCaseAndSeparators(name);
  const equalNames = knownNames.filter((candidate) => removeCaseAndSeparators(candidate) === normalized);
  return equalNames.length
    ? equalNames
    : knownNames.filter((candidate) => isTypo(normalized, removeCaseAndSeparators(candidate)));
}

/** Returns a sentence that suggests the only similar name, or else lists `knownNames`, the similar ones first. */
export function formatSuggestion(name: string, knownNames: readonly string[]): string {
  if (!knownNames.length) return '';
  const similarNames = findSimilarNames(name, knownNames);
  if (similarNames.length === 1) return `Did you mean ${quoteText(similarNames[0])}?`;
  return `The choices are ${formatList([...new Set([...similarNames, ...knownNames])], 12)}.`;
}
