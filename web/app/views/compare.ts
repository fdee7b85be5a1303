import { html, nothing, type TemplateResult } from 'lit';
import { getLearningCurve, getMetricNames, type RoundScores } from '../../ui/charts/loss-chart.ts';
import { getSeriesColor } from '../../ui/charts/palette.ts';
import type { Series } from '../../ui/charts/plot.ts';
import { formatNumber, formatSeconds } from '../../ui/utils/format.ts';
import { formatMetric, getInlineMetricTitle, getPrimaryMetric } from '../../ui/utils/metrics.ts';
import { getComparisonKey, type Run } from '../runs/run.ts';
import { openRun, removeRun } from '../runs/run-actions.ts';
import { createRunConfig } from '../runs/run-config.ts';
import { comparePresets } from '../runs/training.ts';
import { renderIcon } from '../site/icons.ts';
import { session } from '../state/session.ts';
import { renderNoData } from './components/empty-states.ts';
import { renderSelectField } from './components/fields.ts';
import { renderCard, renderEmptyState, renderScrollRegion } from './components/layout.ts';
import { View } from './components/view.ts';

// The number of colors in the palette.
const MAX_CURVES = 6;
const PRESET_DISCLAIMER =
  'The XGBoost, LightGBM and CatBoost presets are this engine following each library’s method and defaults. They are not those libraries, and their times are not those libraries’ times.';

function renderComparePresetsButton(className: string): unknown {
  const { source, runInProgress, isComparingPresets } = session;
  if (!source) return nothing;
  return html`<button class=${className} ?disabled=${isComparingPresets || runInProgress !== undefined} @click=${comparePresets}>Race the presets</button>`;
}

function renderRunActions(run: Run): TemplateResult {
  const id = `run-${run.id}`;
  return html`<td class="number">
    ${
      session.activeModel?.id === run.id
        ? html`<span class="badge accent">In use</span>`
        : html`<button class="quiet small" aria-describedby=${id} @click=${() => openRun(run, 'Compare')}>Use</button>`
    }
    <button class="quiet small remove" aria-label="Delete" aria-describedby=${id} @click=${() => removeRun(run)}>
      ${renderIcon('close')}
    </button>
  </td>`;
}

function renderRunTable(
  label: string,
  headers: string[],
  runs: readonly Run[],
  getCells: (run: Run) => string[],
  plottedRuns: readonly Run[] = [],
): TemplateResult {
  const renderSwatch = (run: Run): unknown =>
    plottedRuns.includes(run)
      ? html`<i class="swatch" style="background: ${getSeriesColor(plottedRuns.indexOf(run))}"></i>`
      : nothing;
  return renderScrollRegion(
    label,
    html`<table class="flush">
      <thead>
        <tr>
          <th>Run</th>
          ${headers.map((header) => html`<th class="number">${header}</th>`)}
          <th><span class="visually-hidden">Actions</span></th>
        </tr>
      </thead>
      <tbody>
        ${runs.map(
          (run) => html`<tr>
            <th scope="row" id="run-${run.id}">${renderSwatch(run)}${run.name}</th>
            ${getCells(run).map((text) => html`<td class="number clipped">${text}</td>`)} ${renderRunActions(run)}
          </tr>`,
        )}
      </tbody>
    </table>`,
  );
}

function formatTestScore({ result }: Run, metric: string): string {
  return formatMetric(metric, result.test?.metrics[metric] ?? Number.NaN);
}

function renderScoreTable(runs: readonly Run[], plottedRuns: readonly Run[]): TemplateResult {
  const scores = runs.find(({ result }) => result.test)?.result.test?.metrics;
  const metrics = scores ? [...new Set([getPrimaryMetric(scores), ...Object.keys(scores)])].slice(0, 2) : [];
  const headers = [...metrics.map((metric) => `Test ${getInlineMetricTitle(metric)}`), 'Time', 'Rounds'];
  const getCells = (run: Run): string[] => [
    ...metrics.map((metric) => formatTestScore(run, metric)),
    formatSeconds(run.result.seconds) + (run.result.stopped ? ', stopped' : ''),
    formatNumber(run.result.bestRound ?? Number.NaN),
  ];
  return renderRunTable('Scores', headers, runs, getCells, plottedRuns);
}

function renderOtherRuns(runs: readonly Run[]): unknown {
  if (runs.length === 0) return nothing;
  const getCells = (run: Run): string[] => {
    const metric = run.result.test && getPrimaryMetric(run.result.test.metrics);
    const scoreText = metric ? `${getInlineMetricTitle(metric)} ${formatTestScore(run, metric)}` : '–';
    return [run.config.dataName, run.config.roles.target, scoreText, formatSeconds(run.result.seconds)];
  };
  return renderCard(
    {
      title: 'Other saved runs',
      description: 'Made on other data or tested on other rows, so their scores do not compare.',
    },
    renderRunTable(
      'Other saved runs',
      ['Data', 'Predicts', 'Test score', 'Time'],
      runs.toReversed(),
      getCells,
    ),
  );
}

class CompareView extends View {
  static override properties = { xAxis: { state: true } };

  private xAxis: 'round' | 'seconds' = 'round';

  #renderChart(runs: readonly { name: string; history: readonly RoundScores[] }[]): TemplateResult {
    const [metric = 'loss'] = runs.flatMap(({ history }) => getMetricNames(history));
    const series = runs.map(
      ({ name, history }): Series => ({
        name,
        points: getLearningCurve(history, 'validation', metric, this.xAxis),
      }),
    );
    return html`<tabboost-plot
      .series=${series}
      height="320"
      ?whole-x=${this.xAxis === 'round'}
      x-label=${this.xAxis === 'round' ? 'Round' : 'Seconds'}
      y-label="Held-out  ${getInlineMetricTitle(metric)}"
    ></tabboost-plot>`;
  }

  protected override render(): unknown {
    const { runs, runInProgress, activeModel, source, roles } = session;
    const config =
      runInProgress?.config ?? activeModel?.run?.config ?? (source && createRunConfig(source, roles, {}));
    const comparableRuns = runs.filter(
      (run) => config && getComparisonKey(run.config) === getComparisonKey(config),
    );
    const otherRunsCard = renderOtherRuns(runs.filter((run) => !comparableRuns.includes(run)));
    if (comparableRuns.length === 0 && !runInProgress) {
      const emptyText = `Every run on this data appears here. ${PRESET_DISCLAIMER}`;
      return html`${source ? renderEmptyState('Nothing to compare yet', emptyText, renderComparePresetsButton('primary')) : renderNoData()}${otherRunsCard}`;
    }
    const plottedRuns = comparableRuns.slice(runInProgress ? 1 - MAX_CURVES : -MAX_CURVES);
    const curves = plottedRuns.map(({ name, result }) => ({ name, history: result.history }));
    const onChange = (xAxis: string): void => {
      this.xAxis = xAxis as 'round' | 'seconds';
    };
    const controls = html`<div class="row">
      ${renderSelectField({ id: 'by', label: 'By', inline: true, value: this.xAxis, onChange }, [
        ['round', 'Round'],
        ['seconds', 'Seconds'],
      ])}
      ${renderComparePresetsButton('small')}
    </div>`;
    return html`
      ${renderCard(
        {
          title: `Runs on ${config?.dataName}`,
          description: runInProgress
            ? `${runInProgress.name} is under way…`
            : 'The table scores them all on the same test rows. Each curve is on rows that its own run held out.',
          controls,
        },
        html`${this.#renderChart(runInProgress ? [...curves, runInProgress] : curves)} ${comparableRuns.length > 0 ? renderScoreTable(comparableRuns, plottedRuns) : nothing}
          <p class="hint">${PRESET_DISCLAIMER}</p>`,
      )}
      ${otherRunsCard}
    `;
  }
}

customElements.define('compare-view', CompareView);
