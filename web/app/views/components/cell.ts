import { html, type TemplateResult } from 'lit';
import type { Value } from 'tabboost';

/** Formats a cell. Non-integers are rounded to 12 significant digits to hide floating-point error. */
export function formatCell(value: Value | undefined): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'number' && !Number.isInteger(value)
    ? String(Number(value.toPrecision(12)))
    : String(value);
}

export function renderCell(value: Value | undefined, kind: string): TemplateResult {
  const text = formatCell(value);
  return html`<td class="clipped ${kind}" title=${text}>${text || html`<span class="hint">–</span>`}</td>`;
}

/** `timestamp` is in milliseconds since the Unix epoch. */
export function formatDate(timestamp: number): string {
  return new Date(timestamp).toJSON()?.split('T')[0] ?? '–';
}
