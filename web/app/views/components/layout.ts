import { html, nothing, type TemplateResult } from 'lit';
import { renderIcon } from '../../site/icons.ts';

export interface CardHeader {
  title: string;
  description?: unknown;
  controls?: unknown;
}

export function renderCard({ title, description, controls }: CardHeader, body: unknown): TemplateResult {
  return html`<section class="card" data-card=${title}>
    <header>
      <div>
        <h2>${title}</h2>
        ${description ? html`<p class="hint">${description}</p>` : nothing}
      </div>
      ${controls}
    </header>
    ${body}
  </section>`;
}

export function renderStatistic(name: string, value: string, note?: string): TemplateResult {
  return html`<div data-stat=${name}>
    <dt>${name}</dt>
    <dd class="value">${value}</dd>
    ${note ? html`<dd class="hint">${note}</dd>` : nothing}
  </div>`;
}

export function renderEmptyState(title: string, text: string, action?: unknown): TemplateResult {
  return html`<div class="empty">
    <h2>${title}</h2>
    <p>${text}</p>
    ${action}
  </div>`;
}

export function renderWarning(title: string, text: unknown, action?: unknown): TemplateResult {
  return html`<div class="notice">
    ${renderIcon('warning')}
    <div><strong>${title}</strong><div>${text}</div>${action}</div>
  </div>`;
}

export function renderNoteList(notes: readonly string[]): TemplateResult {
  return html`<ul class="notes">${notes.map((note) => html`<li>${note}</li>`)}</ul>`;
}

/** A warning that lists the notes of a prediction or an evaluation, if there are any. */
export function renderNotesWarning(title: string, notes: readonly string[] = [], action?: unknown): unknown {
  return notes.length > 0 ? renderWarning(title, renderNoteList(notes), action) : nothing;
}

/** A horizontally scrollable region that is keyboard-focusable. */
export function renderScrollRegion(label: string, content: unknown): TemplateResult {
  return html`<div class="scroller" tabindex="0" role="region" aria-label=${label}>${content}</div>`;
}
