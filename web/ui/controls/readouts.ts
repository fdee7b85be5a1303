import { html, type TemplateResult } from 'lit';

export type Readout = readonly [name: string, text: string];

export function renderReadouts(readouts: readonly Readout[]): TemplateResult {
  return html`<dl class="readouts">
    ${readouts.map(([name, text]) => html`<div><dt>${name}</dt><dd>${text}</dd></div>`)}
  </dl>`;
}
