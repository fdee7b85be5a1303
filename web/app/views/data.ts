import { html, nothing, type TemplateResult } from 'lit';
import type { DateOrder } from 'tabboost';
import { openFile } from '../data/open.ts';
import type { DataSource } from '../data/source.ts';
import { session } from '../state/session.ts';
import './data/columns.ts';
import './data/hold-out.ts';
import './data/preview.ts';
import { guard } from 'lit/directives/guard.js';
import { sampleRows } from 'tabboost';
import { renderDigitImage } from './components/digits.ts';
import { renderNoData } from './components/empty-states.ts';
import { renderCard, renderWarning } from './components/layout.ts';
import { DATE_ORDER_OPTIONS, renderReadSettingsForm } from './components/read-settings-form.ts';
import { DeferredView } from './components/view.ts';

function renderDateOrderPrompts({ dataset, file, readSettings }: DataSource): unknown {
  if (!file) return nothing;
  return dataset.questions.map(({ column, message, choices }) =>
    renderWarning(
      `Which way round are the dates in ${column}?`,
      message,
      html`<div class="row">
        ${DATE_ORDER_OPTIONS.filter(([order]) => choices.some((choice) => choice === order)).map(
          ([order, text]) => html`<button
              class="small"
              @click=${() => openFile(file, { ...readSettings, dateOrder: order as DateOrder })}
            >
              ${text}
            </button>`,
        )}
      </div>`,
    ),
  );
}

function renderReadSettingsCard({ dataset, file, readSettings }: DataSource): unknown {
  if (!file) return nothing;
  return renderCard(
    {
      title: 'How the file was read',
      description: dataset.notes.length === 0 && 'Nothing had to be skipped or assumed.',
    },
    html`${dataset.notes.length > 0 ? html`<ul class="notes">${dataset.notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}
      <details>
        <summary>Read it another way</summary>
        ${renderReadSettingsForm('read', file, readSettings, dataset.sheets)}
      </details>`,
  );
}

function renderSampleImages({ dataset }: DataSource): TemplateResult {
  return html`<div class="thumbnails">
    ${sampleRows(dataset.rowCount, 16).map((row) => renderDigitImage(dataset, row, `The image in row ${row + 1}`))}
  </div>`;
}

class DataTab extends DeferredView {
  protected override render(): TemplateResult {
    const { source } = session;
    if (!source) return renderNoData();
    return html`
      ${renderDateOrderPrompts(source)}
      ${renderCard(
        { title: 'Preview', description: source.credit && `Data: ${source.credit}.` },
        html`${source.digits ? guard([source], () => renderSampleImages(source)) : nothing}
          <data-preview .data=${source.dataset}></data-preview>`,
      )}
      <div class="two-columns">${renderReadSettingsCard(source)}<hold-out-card .source=${source}></hold-out-card></div>
      <columns-card .source=${source}></columns-card>
    `;
  }
}

customElements.define('data-view', DataTab);
