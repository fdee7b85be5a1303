import { Task } from '@lit/task';
import { html, nothing, svg, type TemplateResult } from 'lit';
import type { ColumnInfo, ColumnKind, ColumnSummary } from 'tabboost';
import { formatCount, formatNumber, formatPercent, toSentenceCase } from '../../../ui/utils/format.ts';
import { yieldToEventLoop } from '../../../ui/utils/scheduling.ts';
import { openFile, setRoles } from '../../data/open.ts';
import type { DataSource } from '../../data/source.ts';
import { session } from '../../state/session.ts';
import { formatDate } from '../components/cell.ts';
import { getInputValue, renderOptions, renderTextField, type SelectOption } from '../components/fields.ts';
import { renderCard, renderScrollRegion } from '../components/layout.ts';
import { DeferredView } from '../components/view.ts';

const PAGE_SIZE = 30;
const KIND_OPTIONS = ['number', 'category', 'date', 'text'].map(
  (kind): SelectOption => [kind, toSentenceCase(kind)],
);

function isLeak(name: string): boolean {
  return session.leaks.some(({ column }) => column === name);
}

function renderHistogram({ bins }: ColumnSummary): TemplateResult {
  const maxCount = Math.max(...bins.map(({ count }) => count));
  const barWidth = Math.min(16, 120 / bins.length);
  return html`<svg class="histogram" width="120" height="24" aria-hidden="true">
    ${bins.map(({ label, count }, i) => {
      const height = count && Math.max(1, (24 * count) / maxCount);
      return svg`<rect x=${i * barWidth} y=${24 - height} width=${barWidth - 1} height=${height} rx="1">
        <title>${label}: ${formatCount(count, 'row')}</title>
      </rect>`;
    })}
  </svg>`;
}

function describeValueRange({ kind }: ColumnInfo, { min, max, distinct, bins }: ColumnSummary): string {
  if (distinct === 0) return 'Empty';
  if (min === undefined || max === undefined) {
    return distinct <= 3 ? bins.map(({ label }) => label).join(', ') : formatCount(distinct, 'value');
  }
  // Omit the thousands separator from four-digit numbers, which are often years.
  const formatWithoutGrouping = (value: number): string =>
    formatNumber(value).replace(/^(\d),(\d{3})$/, '$1$2');
  const format = kind === 'date' ? formatDate : formatWithoutGrouping;
  return min === max ? `Always ${format(min)}` : `${format(min)} to ${format(max)}`;
}

function renderIdentifierControl({ name, kind }: ColumnInfo, id: string): TemplateResult {
  const { categorical = [] } = session.roles;
  const isUsed = categorical.includes(name);
  const nextCategorical = isUsed ? categorical.filter((other) => other !== name) : [...categorical, name];
  const toggleUsage = (): void =>
    setRoles({ categorical: nextCategorical.length > 0 ? nextCategorical : undefined });
  const title = isUsed
    ? 'The model file will hold its values.'
    : 'It holds ids, names, contact details or free text.';
  return html`<div class="row">
    <span class="badge ${isUsed ? 'warning' : ''}" title=${title}>${isUsed ? 'Stored in model' : 'Left out'}</span>
    ${kind === 'text' ? nothing : html`<button class="small" aria-describedby=${id} @click=${toggleUsage}>${isUsed ? 'Leave out' : 'Use'}</button>`}
  </div>`;
}

function renderRoleControl(column: ColumnInfo, id: string): TemplateResult {
  const { name, kind } = column;
  const { target, weight, ignore } = session.roles;
  if (name === target) return html`<span class="badge accent">To predict</span>`;
  if (session.source?.dataset.leftOut.includes(name)) return renderIdentifierControl(column, id);
  const choices: SelectOption[] = [
    ['feature', 'Feature'],
    ['ignore', 'Ignored'],
  ];
  if (kind === 'number') choices.push(['weight', 'Weight']);
  const onChange = (event: Event): void => {
    const role = getInputValue(event);
    setRoles({
      ignore: [...ignore.filter((other) => other !== name), ...(role === 'ignore' ? [name] : [])],
      weight: role === 'weight' ? name : weight === name ? undefined : weight,
    });
  };
  return html`<select aria-label="Use" aria-describedby=${id} @change=${onChange}>
    ${renderOptions(choices, name === weight ? 'weight' : ignore.includes(name) ? 'ignore' : 'feature')}
  </select>`;
}

function renderKindControl(
  { file, readSettings }: DataSource,
  { name, kind }: ColumnInfo,
  id: string,
): TemplateResult {
  const onChange = (event: Event): unknown =>
    file &&
    openFile(file, {
      ...readSettings,
      kinds: { ...readSettings.kinds, [name]: getInputValue(event) as ColumnKind },
    });
  return html`<select aria-label="Kind" aria-describedby=${id} ?disabled=${!file} @change=${onChange}>
    ${renderOptions(KIND_OPTIONS, kind)}
  </select>`;
}

class ColumnsCard extends DeferredView {
  static override properties = {
    source: { attribute: false },
    search: { state: true },
    limit: { state: true },
  };

  declare source: DataSource;
  private search = '';
  declare private limit: number;
  readonly #summaries = new WeakMap<ColumnInfo, ColumnSummary>();

  // Each summary scans all rows, so yield between columns.
  readonly summaryTask = new Task(this, {
    args: () => [this.source.dataset, this.search, this.limit, session.roles.target, session.leaks] as const,
    task: async ([dataset], { signal }) => {
      for (const column of this.#getMatchingColumns().slice(0, this.limit)) {
        if (this.#summaries.has(column)) continue;
        await yieldToEventLoop();
        if (signal.aborted || !this.isConnected) return;
        this.#summaries.set(column, dataset.summary(column.name));
        await yieldToEventLoop();
        this.requestUpdate();
      }
    },
  });

  override connectedCallback(): void {
    super.connectedCallback();
    // Very wide tables are searched rather than browsed, so start with fewer columns.
    this.limit = this.source.dataset.columns.length > 10 * PAGE_SIZE ? 10 : PAGE_SIZE;
  }

  #getMatchingColumns(): ColumnInfo[] {
    const query = this.search.toLowerCase();
    const matches = this.source.dataset.columns.filter(({ name }) => name.toLowerCase().includes(query));
    // Sort the target and the leaking columns first, so that they are on the first page.
    const getPriority = ({ name }: ColumnInfo): number =>
      name === session.roles.target ? 2 : Number(isLeak(name));
    return matches.sort((a, b) => getPriority(b) - getPriority(a));
  }

  #renderRow(column: ColumnInfo, index: number): TemplateResult {
    const id = `column-${index}`;
    const summary = this.#summaries.get(column);
    const missingFraction = column.missing / this.source.dataset.rowCount;
    const rangeText = summary ? describeValueRange(column, summary) : '';
    return html`<tr>
      <th scope="row">
        <div class="clipped" id=${id} title=${column.name}>${column.name}</div>
        ${isLeak(column.name) ? html`<span class="badge warning">Gives the answer away</span>` : nothing}
      </th>
      <td>${renderRoleControl(column, id)}</td>
      <td>${renderKindControl(this.source, column, id)}</td>
      <td>${summary && renderHistogram(summary)}</td>
      <td class="clipped" title=${rangeText}>${rangeText}</td>
      <td class="number ${missingFraction === 0 ? 'hint' : ''}">
        ${missingFraction > 0 && missingFraction < 0.001 ? '<0.1%' : formatPercent(missingFraction, missingFraction === 0 ? 0 : 1)}
      </td>
    </tr>`;
  }

  protected override render(): TemplateResult {
    const matches = this.#getMatchingColumns();
    const search = renderTextField({
      id: 'find-column',
      label: 'Find',
      inline: true,
      notifyOnInput: true,
      value: this.search,
      onChange: (text) => {
        this.search = text;
      },
    });
    const showMore = (): void => {
      this.limit += PAGE_SIZE;
    };
    return renderCard(
      { title: 'Columns', controls: this.source.dataset.columns.length > PAGE_SIZE / 2 ? search : nothing },
      html`${renderScrollRegion(
        'Columns',
        html`<table class="flush">
          <thead>
            <tr>
              <th>Name</th><th>Use</th><th>Kind</th><th>Distribution</th><th>Values</th><th class="number">Missing</th>
            </tr>
          </thead>
          <tbody>
            ${matches.slice(0, this.limit).map((column, index) => this.#renderRow(column, index))}
          </tbody>
        </table>`,
      )}
      ${matches.length === 0 ? html`<p class="hint">No column has that in its name.</p>` : nothing}
      ${
        matches.length > this.limit
          ? html`<div class="row">
            <button class="small" @click=${showMore}>Show more</button>
            <span class="hint">${this.limit} of ${formatCount(matches.length, 'column')}</span>
          </div>`
          : nothing
      }`,
    );
  }
}

customElements.define('columns-card', ColumnsCard);
