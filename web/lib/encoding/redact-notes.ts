// Reader notes quote cell values as examples. A model's notes are saved in its file, so those values are
// redacted.

import { isNumericMissingMarker } from '../base/literals/missing-markers.ts';
import { quoteText } from '../base/messages.ts';
import type { ColumnSpec } from '../table/encoded-data.ts';

const QUOTED = /"(?:[^"\\]|\\.)*"/g;

/** Redacts every quoted string except `publicTexts`, the stored categories and missing-value markers. */
export function redactNotes(
  notes: readonly string[],
  publicTexts: readonly string[],
  schema: readonly ColumnSpec[],
): string[] {
  const isPublic = (quoted: string): boolean => {
    const text = JSON.parse(quoted);
    return (
      isNumericMissingMarker(text) ||
      publicTexts.some(
        (known) => known === text || (known.length > text.length - 1 && quoteText(known) === quoted),
      ) ||
      schema.some(({ categories }) => categories.includes(text))
    );
  };
  return notes.map((note) =>
    note
      .replace(QUOTED, (quoted) => (isPublic(quoted) ? quoted : '"…"'))
      .replace(/,? (?:such as|starting with|as in) "…"(?:, "…")*/, ''),
  );
}
