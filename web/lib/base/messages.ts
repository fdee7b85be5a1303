// Formatting of values in error messages and notes.

/** Quotes `text` as a JSON string, truncated to 60 characters. */
export function quoteText(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function formatCount(amount: number, noun: string): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatList(texts: readonly string[], maxShown = 5): string {
  const shown = texts.slice(0, maxShown).map(quoteText).join(', ');
  return texts.length > maxShown ? `${shown} and ${texts.length - maxShown} more` : shown;
}

/** Formats a rejected argument: a primitive by its value, anything else by its type. */
export function formatValue(value: unknown): string {
  if (typeof value === 'string') return quoteText(value);
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return 'an array';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}
