import { html, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Model } from 'tabboost';
import { defineElement, Widget } from '../../ui/base/widget.ts';
import { createLearningCurveSeries, getMetricNames } from '../../ui/charts/loss-chart.ts';
import { createSlider, parseControlValue, parseControlValues } from '../../ui/controls/control-spec.ts';
import { renderReadouts } from '../../ui/controls/readouts.ts';
import { renderControl } from '../../ui/controls/render-control.ts';
import figureStyles from '../../ui/styles/figures.css?inline';
import { createRange } from '../../ui/utils/arrays.ts';
import { clamp } from '../../ui/utils/clamp.ts';
import { CoalescingQueue } from '../../ui/utils/coalescing-queue.ts';
import { getMetricTitle } from '../../ui/utils/metrics.ts';
import { DrawingTool } from './drawing-tool.ts';
import { decodePoints, encodePoints } from './drawn-points.ts';
import { renderFitFigure, renderResidualFigure, renderTreeThumbnails } from './figures.ts';
import styles from './playground.css?inline';
import { PLAYGROUND_CONTROLS, type PlaygroundSettings, toAttributeName } from './settings.ts';
import {
  computeSnapshot,
  createPlaygroundData,
  type FitResult,
  fitModel,
  isTrainable,
  type PlaygroundData,
  type RoundSnapshot,
} from './training.ts';

/** The detail of `tabboost-trained`, dispatched after each training run. */
export interface PlaygroundResult {
  settings: PlaygroundSettings;
  model: Model;
  /** The last round's metrics. */
  train: Record<string, number>;
  validation: Record<string, number>;
  seconds: number;
}

/** The detail of `tabboost-change`: the properties that the user changed. */
export type PlaygroundChange = Partial<PlaygroundSettings & { round: number; drawn: string }>;

type SettingName = keyof PlaygroundSettings;

const SETTING_NAMES = Object.keys(PLAYGROUND_CONTROLS) as SettingName[];

const PANEL_HEIGHT = 160;
const PLAY_STEP_MS = 90;

/** Gradient boosting on one or two features, retrained whenever a control changes. */
export class Playground extends Widget {
  static override properties = {
    ...Object.fromEntries(SETTING_NAMES.map((name) => [name, { attribute: toAttributeName(name) }])),
    round: { type: Number },
    drawn: {},
    hide: {},
    displayed: { state: true },

    playbackTimer: { state: true },
  };

  static override styles = [Widget.styles, unsafeCSS(figureStyles), unsafeCSS(styles)];

  /** The number of boosting rounds to display. Defaults to all. */
  declare round: number | undefined;
  /** User-drawn points, serialized by `encodePoints`. */
  declare drawn: string | undefined;
  /** The names of the controls and panels to hide. */
  declare hide: string | undefined;
  declare private displayed: PlaygroundData | RoundSnapshot | undefined;

  declare private playbackTimer: ReturnType<typeof setInterval> | undefined;

  // Separate queues pipeline training with rendering. A concurrency of 2 keeps the engine busy while the main
  // thread prepares the next training call.
  readonly #trainingQueue = new CoalescingQueue(2);
  readonly #renderQueue = new CoalescingQueue();
  readonly #drawingTool = new DrawingTool(this, (point) =>
    this.#applyChange({ drawn: encodePoints([...decodePoints(this.drawn ?? ''), point]) }),
  );
  #visibility?: Promise<void>;
  #dataCache?: { key: string; rows: PlaygroundData };
  #fitCache?: { key: string; fit: Promise<FitResult | undefined> };
  #lastEmittedFit?: FitResult;

  /** The effective settings, after parsing and clamping. */
  get settings(): PlaygroundSettings {
    return parseControlValues(PLAYGROUND_CONTROLS, (name) => Reflect.get(this, name));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#pausePlayback();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (this.hasUpdated && ![...SETTING_NAMES, 'round', 'drawn'].some((name) => changed.has(name))) return;
    this.#visibility ??= this.waitUntilVisible();
    this.displayed ??= this.#getData(this.settings, this.drawn);
    void this.#trainingQueue.enqueue(() => this.runAction(() => this.#updateModel(), 'training'));
  }

  #getData(settings: PlaygroundSettings, drawn: string | undefined): PlaygroundData {
    const key = JSON.stringify([settings.data, settings.points, settings.noise, settings.seed, drawn]);
    if (this.#dataCache?.key !== key)
      this.#dataCache = { key, rows: createPlaygroundData(settings, drawn ?? '') };
    return this.#dataCache.rows;
  }

  async #updateModel(): Promise<void> {
    await this.#visibility;
    const { settings, drawn } = this;
    const key = JSON.stringify([settings, drawn]);
    const rows = this.#getData(settings, drawn);
    if (this.#fitCache?.key !== key) {
      const previousFit = this.#fitCache?.fit.catch(() => {});
      const training = isTrainable(rows.training) ? fitModel(rows, settings) : Promise.resolve(undefined);
      // Resolve in request order, so that an older fit never replaces a newer one.
      this.#fitCache = { key, fit: training.finally(() => previousFit) };
    }
    const cacheEntry = this.#fitCache;
    const fit = await cacheEntry.fit.catch((error) => {
      cacheEntry.key = '';
      throw error;
    });
    void this.#renderQueue.enqueue(() =>
      this.runAction(() => this.#displayFit(rows, fit, settings), 'drawing'),
    );
  }

  async #displayFit(
    rows: PlaygroundData,
    fit: FitResult | undefined,
    settings: PlaygroundSettings,
  ): Promise<void> {
    // Wait one frame: the next training call takes the first engine worker, and prediction runs on the
    // second.
    await new Promise(requestAnimationFrame);
    this.displayed = fit ? await computeSnapshot(fit, this.#clampRound(fit.model.rounds)) : rows;
    if (!fit || fit === this.#lastEmittedFit) return;
    this.#lastEmittedFit = fit;
    await this.updateComplete;
    const { model, seconds } = fit;
    const { train, validation } = model.history[model.history.length - 1];
    this.emitEvent('trained', { settings, model, train, validation, seconds } satisfies PlaygroundResult);
  }

  #clampRound(roundCount: number): number {
    return Number.isFinite(this.round) ? clamp(Math.round(Number(this.round)), 0, roundCount) : roundCount;
  }

  #applyChange(change: PlaygroundChange): void {
    Object.assign(this, change);
    this.emitEvent('change', change);
  }

  #pausePlayback(): void {
    clearInterval(this.playbackTimer);
    this.playbackTimer = undefined;
  }

  #startPlayback({ round, treeScores }: RoundSnapshot): void {
    let nextRound = round < treeScores.length ? round + 1 : 0;
    this.playbackTimer = setInterval(() => {
      this.#applyChange({ round: nextRound });
      if (nextRound++ >= this.settings.rounds) this.#pausePlayback();
    }, PLAY_STEP_MS);
  }

  #seekToRound(round: number): void {
    this.#pausePlayback();
    this.#applyChange({ round });
  }

  #isVisible(part: string): boolean {
    const hidden = (this.hide ?? '').toLowerCase().split(/[\s,]+/);
    return (
      !hidden.includes(toAttributeName(part)) && !(part in PLAYGROUND_CONTROLS && hidden.includes('controls'))
    );
  }

  #renderControl(name: SettingName): TemplateResult | typeof nothing {
    if (!this.#isVisible(name)) return nothing;
    // Changing `data` or `rounds` resets the scrubber to the last round.
    const reset = name === 'data' || name === 'rounds' ? { round: undefined } : {};
    const setValue = (value: string | number): void => this.#applyChange({ [name]: value, ...reset });
    return renderControl(
      name,
      PLAYGROUND_CONTROLS[name],
      parseControlValue(PLAYGROUND_CONTROLS[name], Reflect.get(this, name)),
      setValue,
    );
  }

  protected renderContent(): TemplateResult {
    const displayed = this.displayed as PlaygroundData | RoundSnapshot;
    const snapshot = 'gridScores' in displayed ? displayed : undefined;
    const isDrawingMode = this.settings.data.startsWith('draw');
    const hasClasses = displayed.training.columns === 2;
    const inapplicable = [
      'data',
      ...(isDrawingMode ? ['noise', 'points', 'seed'] : []),
      ...(hasClasses ? ['loss'] : []),
    ];
    const controls = SETTING_NAMES.filter((name) => !inapplicable.includes(name) && this.#isVisible(name));
    // Panels depend only on the snapshot, which changes less often than the sliders, so they are memoized.
    const renderPanel = (
      name: string,
      render: (snapshot: RoundSnapshot) => TemplateResult,
      ...dependencies: unknown[]
    ): unknown[] =>
      snapshot && this.#isVisible(name)
        ? [guard([name, snapshot, ...dependencies], () => render(snapshot))]
        : [];
    const sidePanels = [
      ...(controls.length > 0
        ? [html`<div class="controls">${controls.map((name) => this.#renderControl(name))}</div>`]
        : []),
      ...renderPanel('scores', (snapshot) => this.#renderMetrics(snapshot)),
      ...renderPanel('curves', (snapshot) => this.#renderLearningCurves(snapshot)),
      ...renderPanel('residuals', (snapshot) => renderResidualFigure(snapshot, PANEL_HEIGHT)),
    ];
    return html`<div class="playground">
      ${this.#renderControl('data')}
      <div class="two-columns">
        <div class="column model-column">
          ${isDrawingMode ? renderFitFigure(displayed, this.#drawingTool.renderOverlay()) : guard([displayed], () => renderFitFigure(displayed, undefined))}
          ${isDrawingMode ? this.#drawingTool.renderToolbar(hasClasses, () => this.#applyChange({ drawn: '' })) : nothing}
          ${this.renderError()}
          ${renderPanel('scrubber', (snapshot) => this.#renderScrubber(snapshot), this.round, this.playbackTimer)}
          ${renderPanel('trees', (snapshot) => renderTreeThumbnails(snapshot, (round) => this.#seekToRound(round)))}
        </div>
        ${sidePanels.length > 0 ? html`<div class="column">${sidePanels}</div>` : nothing}
      </div>
    </div>`;
  }

  #renderMetrics({ model, round }: RoundSnapshot): TemplateResult {
    const [metric] = getMetricNames(model.history);
    const formatScore = (split: 'train' | 'validation'): string =>
      model.history[round - 1]?.[split][metric]?.toFixed(3) ?? '–';
    return renderReadouts([
      [`${getMetricTitle(metric)}, training`, formatScore('train')],
      [`${getMetricTitle(metric)}, validation`, formatScore('validation')],
    ]);
  }

  #renderScrubber(snapshot: RoundSnapshot): TemplateResult {
    const roundCount = snapshot.treeScores.length;
    const scrubber = createSlider(
      'Round',
      roundCount,
      createRange(0, roundCount),
      (round) => `${round} of ${roundCount}`,
    );
    return html`<div class="scrubber">
      <button class="primary" @click=${() => (this.playbackTimer ? this.#pausePlayback() : this.#startPlayback(snapshot))}>
        ${this.playbackTimer ? 'Pause' : 'Play'}
      </button>
      ${renderControl('round', scrubber, this.#clampRound(roundCount), (round) => this.#seekToRound(Number(round)))}
    </div>`;
  }

  #renderLearningCurves({ model, round }: RoundSnapshot): TemplateResult {
    const [metric] = getMetricNames(model.history);
    const series = createLearningCurveSeries(model.history, metric, 'round');
    const markerPoint = series.at(-1)?.points[round - 1];
    return html`<tabboost-plot
      .series=${series}
      .marker=${markerPoint && { at: markerPoint, label: `Round ${round}` }}
      .height=${PANEL_HEIGHT}
      whole-x
      x-label="Round"
      y-label=${getMetricTitle(metric)}
    ></tabboost-plot>`;
  }
}

defineElement('tabboost-playground', Playground);
