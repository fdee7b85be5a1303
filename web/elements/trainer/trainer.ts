import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Data, Dataset, Model, RoundEvent, TrainOptions } from 'tabboost';
import { defineElement, Widget } from '../../ui/base/widget.ts';
import { inferTargetColumn } from '../../ui/data/infer-target.ts';
import { createFileInputListener, downloadFile } from '../../ui/utils/files.ts';
import { formatCount, formatSeconds } from '../../ui/utils/format.ts';
import { formatMetric, getInlineMetricTitle, getPrimaryMetric } from '../../ui/utils/metrics.ts';
import '../../ui/charts/loss-chart.ts';

/** A compact trainer: file input, target selector, Train button and learning curves. */
export class Trainer extends Widget {
  static override properties = {
    src: {},
    data: { attribute: false },
    target: {},
    options: { type: Object },
    autostart: { type: Boolean },
    hide: {},
    loadedData: { state: true },
    history: { state: true },
    status: { state: true },
    stopController: { state: true },
  };

  static override styles = [
    Widget.styles,
    css`
      .tabboost-root {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 12px;
        padding: 16px;
        border: 1px solid var(--line);
        border-radius: calc(var(--radius) * 1.5);
        background: var(--surface);
      }
      
      select {
        max-width: 200px;
      }
    `,
  ];

  /** The URL of a data file. */
  declare src: string | undefined;
  /** An alternative to `src`: any input of `readData`. */
  declare data: Data | undefined;
  declare target: string | undefined;
  /** Options for `train`. */
  options: TrainOptions = {};
  /** Trains as soon as there is data and the element is in view. */
  declare autostart: boolean;
  /** Space-separated controls to hide: file, target, train, download, chart. */
  hide = '';
  /** The result of the last run. */
  model?: Model;

  declare private loadedData: Dataset | undefined;
  private history: RoundEvent[] = [];
  private status = 'Choose a table. It stays on this device.';
  declare private stopController: AbortController | undefined;
  #latestRequestId = 0;

  protected override willUpdate(changed: PropertyValues): void {
    const { src, data } = this;
    if (changed.has('data') && data) void this.#loadData(async () => data);
    else if (changed.has('src') && src) void this.#loadData(() => fetch(src));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stop();
  }

  #loadData(getData: () => Promise<Data>): Promise<void> {
    const requestId = ++this.#latestRequestId;
    return this.runAction(async () => {
      await this.waitUntilVisible();
      this.status = 'Reading…';
      const { readData } = await import('tabboost');
      const dataset = await getData()
        .then(readData)
        .finally(() => {
          this.status = '';
        });
      if (requestId !== this.#latestRequestId) return;
      this.stop();
      [this.loadedData, this.model, this.history] = [dataset, undefined, []];
      if (!dataset.columns.some(({ name }) => name === this.target) && (requestId > 1 || !this.target)) {
        this.target = inferTargetColumn(dataset);
      }
      this.status = `${formatCount(dataset.rowCount, 'row')} and ${formatCount(dataset.columns.length, 'column')}.`;
      if (this.autostart) await this.#trainModel(dataset);
    });
  }

  async train(): Promise<void> {
    const { loadedData: dataset } = this;
    if (dataset && !this.stopController) await this.runAction(() => this.#trainModel(dataset));
  }

  /** Stops training and keeps the partial model. */
  stop(): void {
    this.stopController?.abort();
  }

  async #trainModel(dataset: Dataset): Promise<void> {
    const stopController = new AbortController();
    [this.stopController, this.history, this.status] = [stopController, [], 'Learning…'];
    const onRound = (event: RoundEvent): void => {
      if (this.loadedData === dataset) this.history = [...this.history, event];
      this.emitEvent('round', event);
    };
    try {
      const { trainAndEvaluate } = await import('tabboost');
      const { model, evaluation, seconds } = await trainAndEvaluate(dataset, {
        ...this.options,
        target: this.options.target ?? this.target,
        onRound,
        stop: stopController.signal,
      });
      const { metrics, baseline } = evaluation;
      if (this.loadedData !== dataset) return;
      const metric = getPrimaryMetric(metrics);
      const scores = `${formatMetric(metric, metrics[metric])} (baseline ${formatMetric(metric, baseline[metric])})`;
      [this.model, this.status] = [
        model,
        `Test ${getInlineMetricTitle(metric)} ${scores}, in ${formatSeconds(seconds)}.`,
      ];
      this.emitEvent('trained', { model, metrics, baseline, seconds });
    } catch (error) {
      this.status = '';
      throw error;
    } finally {
      if (this.stopController === stopController) this.stopController = undefined;
    }
  }

  async #downloadModel(): Promise<void> {
    if (this.model) downloadFile(await this.model.export('json'), 'model.json');
  }

  #renderTargetSelect({ columns }: Dataset): TemplateResult {
    const onChange = (event: Event): void => {
      this.target = (event.target as HTMLSelectElement).value;
    };
    return html`<label class="hint" for="target">Target</label>
      <select id="target" @change=${onChange}>
        ${columns.map(({ name }) => html`<option value=${name} .selected=${live(name === this.target)}>${name}</option>`)}
      </select>`;
  }

  protected renderContent(): TemplateResult {
    const { loadedData: dataset, stopController, model, history } = this;
    const renderUnlessHidden = (name: string, getData: unknown): unknown =>
      this.hide.split(/[\s,]+/).includes(name) ? nothing : getData;
    const onFile = createFileInputListener((file) => this.#loadData(async () => file));
    return html`
      <div class="row">
        ${renderUnlessHidden('file', html`<label class="button">Choose a file<input class="visually-hidden" type="file" @change=${onFile} /></label>`)}
        ${renderUnlessHidden('target', dataset && this.#renderTargetSelect(dataset))}
        ${renderUnlessHidden(
          'train',
          html`<button class="primary" ?disabled=${!dataset} @click=${stopController ? this.stop : this.train}>${stopController ? 'Stop' : 'Train'}</button>`,
        )}
        ${renderUnlessHidden('download', html`<button ?disabled=${!model || stopController !== undefined} @click=${this.#downloadModel}>Download model</button>`)}
      </div>
      ${this.renderError()}
      <p class="hint" role="status">${this.status}</p>
      ${renderUnlessHidden('chart', history.length > 0 ? html`<tabboost-loss-chart .history=${history} height="220"></tabboost-loss-chart>` : nothing)}
    `;
  }
}

defineElement('tabboost-trainer', Trainer);
