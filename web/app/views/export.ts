import { html, nothing, type TemplateResult } from 'lit';
import { type ExportFormat, type ExportFormatInfo, exportFormats, type Model } from 'tabboost';
import { downloadFile } from '../../ui/utils/files.ts';
import { generateReproductionScript } from '../runs/reproduction-script.ts';
import type { Run } from '../runs/run.ts';
import { renderIcon } from '../site/icons.ts';
import { runAction, session } from '../state/session.ts';
import './components/copy-button.ts';
import { renderNoModel } from './components/empty-states.ts';
import { renderCard, renderScrollRegion } from './components/layout.ts';
import { View } from './components/view.ts';

function getFormatInfo(format: ExportFormat): ExportFormatInfo {
  return exportFormats.find((info) => info.format === format) ?? exportFormats[0];
}

export function downloadModel(format: ExportFormat): Promise<void> {
  const { title, extension } = getFormatInfo(format);
  return runAction(`Could not export to ${title}`, async () => {
    if (session.activeModel)
      downloadFile(await session.activeModel.model.export(format), `model.${extension}`);
  });
}

function renderCodeBlock(label: string, text: string): TemplateResult {
  return html`<div class="code">
    <pre tabindex="0" role="group" aria-label=${label}><code>${text}</code></pre>
    <copy-button .text=${text}></copy-button>
  </div>`;
}

function renderReproductionCard(run: Run): TemplateResult {
  const isTimeDependent =
    run.result.stopped || run.config.stages.some(({ effort, timeLimit }) => effort === 'best' || timeLimit);
  const determinismNote = isTimeDependent
    ? 'This run was ended by you or by the clock, so the result may differ a little.'
    : 'It trains the very same trees, on any number of threads.';
  return renderCard(
    {
      title: 'Reproduce this run',
      description: html`After <code>npm install tabboost</code>, run this in Node beside your data. ${determinismNote}`,
    },
    renderCodeBlock('Script', generateReproductionScript(run)),
  );
}

function renderModelContentsCard({ columns, classes, targets, offset }: Model): TemplateResult {
  const categoricalColumns = columns.filter(({ categories }) => categories.length > 0);
  const sections: [string, readonly unknown[]][] = [
    ['What it predicts', targets],
    ['Classes', classes],
    ['Columns', [...columns.map(({ name }) => name), ...(offset ? [offset] : [])]],
    ...categoricalColumns.map(({ name, categories }): [string, readonly unknown[]] => [
      `Categories of ${name}`,
      categories,
    ]),
  ];
  return renderCard(
    {
      title: 'What the model holds of your data',
      description:
        'No rows. It holds the names below, thresholds that lie at or between your values, and averages and counts over groups of rows. A tiny group can say much about its members, so look before you share it.',
    },
    renderScrollRegion(
      'Names in the model',
      html`<dl class="names">
        ${sections
          .filter(([, names]) => names.length > 0)
          .map(
            ([
              title,
              names,
            ]) => html`<dt>${title} <span class="hint">${names.length > 1 ? names.length.toLocaleString('en') : ''}</span></dt>
              <dd>${names.join(' · ')}</dd>`,
          )}
      </dl>`,
    ),
  );
}

class ExportView extends View {
  static override properties = { format: { state: true } };

  private format: ExportFormat = 'json';

  protected override render(): unknown {
    const { activeModel } = session;
    if (!activeModel) return renderNoModel('take it anywhere');
    const { extension, usage } = getFormatInfo(this.format);
    const selectFormat = (format: ExportFormat): void => {
      this.format = format;
    };
    return html`
      ${renderCard(
        { title: 'Export', description: `${activeModel.name}, in the format that your system runs.` },
        html`<div class="row" role="group" aria-label="Format">
            ${exportFormats.map(
              ({ format, title }) =>
                html`<button aria-pressed=${format === this.format} @click=${() => selectFormat(format)}>${title}</button>`,
            )}
          </div>
          ${renderCodeBlock('How to use it', usage)}
          <div class="row">
            <button class="primary" @click=${() => downloadModel(this.format)}>${renderIcon('download')} Save model.${extension}</button>
          </div>`,
      )}
      ${activeModel.run ? renderReproductionCard(activeModel.run) : nothing} ${renderModelContentsCard(activeModel.model)}
    `;
  }
}

customElements.define('export-view', ExportView);
