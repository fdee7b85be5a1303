import type { Value } from '../table/raw-column.ts';

const FORMULA = /^\s*[-+=@]|^[\t\r]/;
const NUMBER = /^[-+](?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;

function formatCell(value: Value | undefined): string {
  if (typeof value !== 'string') return value == null || Number.isNaN(value) ? '' : String(value);
  const text = FORMULA.test(value) && !NUMBER.test(value) ? `'${value}` : value;
  // Also quotes semicolons, which are delimiters in some locales, and a leading #, which may start a comment.
  return /[",;\t\r\n]|^[\s#]|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * Formats rows as CSV. To prevent CSV injection, a string that a spreadsheet would evaluate as a formula gets
 * a leading apostrophe.
 */
export function formatCsv(rows: Iterable<readonly (Value | undefined)[]>): string {
  let csv = '';
  // Readers skip an empty line.
  for (const row of rows) csv += `${row.map(formatCell).join(',') || '""'}\n`;
  return csv;
}
