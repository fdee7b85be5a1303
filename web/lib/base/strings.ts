// String cleaning and normalization for cells and column names.

/** Trims whitespace, and removes the spreadsheet escapes `'=…` and `="…"`. */
export function cleanText(text: string): string {
  const trimmed = text.trim();
  if (trimmed[0] === "'") return /^'[-+=@\t\r]/.test(trimmed) ? trimmed.slice(1).trim() : trimmed;
  return trimmed[0] === '=' ? (/^="([^"]*)"$/.exec(trimmed)?.[1] ?? trimmed) : trimmed;
}

/** Applies Unicode NFC normalization and collapses runs of whitespace. */
export function normalizeText(text: string): string {
  return /[^ -~]| {2}/.test(text) ? text.normalize().replace(/\s+/g, ' ') : text;
}

/** The key for case-insensitive comparison: cleaned, normalized and in lower case. */
export function foldCase(text: string): string {
  return normalizeText(cleanText(text)).toLowerCase();
}

/** Returns `name` in lower case, with a space at each camel-case boundary. */
export function splitCamelCase(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
}
