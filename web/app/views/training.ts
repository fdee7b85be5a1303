import { html, nothing, type TemplateResult } from 'lit';
import { engineInfo, type LeaderboardEntry, type Model } from 'tabboost';
import { getMetricNames, type RoundScores } from '../../ui/charts/loss-chart.ts';
import { formatCount, formatNumber, formatPercent, formatSeconds } from '../../ui/utils/format.ts';
import {
  formatMetric,
  getInlineMetricTitle,
  getMetricTitle,
  getPrimaryMetric,
} from '../../ui/utils/metrics.ts';
import type { ActiveModel, RunResult } from '../runs/run.ts';
import { canContinue, isMatchingSource } from '../runs/run-config.ts';
import { continueTraining } from '../runs/training.ts';
import { type RunInProgress, session, type Tab, updateSession } from '../state/session.ts';
import { isDigitClassifier } from './components/digits.ts';
import { renderNoData } from './components/empty-states.ts';
import { renderSelectField, renderTextField, type SelectOption } from './components/fields.ts';
import { renderCard, renderEmptyState, renderScrollRegion, renderStatistic } from './components/layout.ts';
import { View } from './components/view.ts';

function renderProgressCard({ name, history, startTime }: RunInProgress): TemplateResult {
  const lastEvent = history.at(-1);
  const elapsedSeconds = (performance.now() - startTime) / 1000;
  const remainingTime =
    lastEvent && lastEvent.progress > 0
      ? formatSeconds((lastEvent.seconds * (1 - lastEvent.progress)) / lastEvent.progress)
      : '–';
  return renderCard(
    {
      title: name,
      description: lastEvent ? 'Stop at any time, and keep the model so far.' : 'Preparing the data…',
    },
    html`<dl class="stats">
        ${renderStatistic('Round', formatNumber(lastEvent?.round ?? 0), lastEvent?.rounds ? `of up to ${formatNumber(lastEvent.rounds)}` : '')}
        ${renderStatistic('Elapsed time', formatSeconds(elapsedSeconds))} ${renderStatistic('Time left', remainingTime, 'or less, if it stops early')}
        ${renderStatistic('Threads', String(lastEvent?.threads ?? engineInfo().threads))}
      </dl>
      <progress aria-label="Progress" value=${lastEvent?.progress ?? 0}></progress>`,
  );
}

function renderTestScore({ test }: RunResult, hasThreshold: boolean): TemplateResult {
  if (!test) return renderStatistic('Test score', '–', 'no rows were tested');
  const metric = getPrimaryMetric(test.metrics);
  const baseline = `baseline ${formatMetric(metric, test.baseline[metric])}`;
  const note = hasThreshold ? `${baseline}; before the threshold was set` : baseline;
  return renderStatistic(
    `Test ${getInlineMetricTitle(metric)}`,
    formatMetric(metric, test.metrics[metric]),
    note,
  );
}

/**
 * A random test split is optimistically biased under temporal drift, so the forward validation score is
 * displayed too.
 */
function renderForwardScore({ score }: Model): TemplateResult | typeof nothing {
  if (score?.kind !== 'forward') return nothing;
  const metric = getPrimaryMetric(score.metrics);
  return renderStatistic(
    `Forward ${getInlineMetricTitle(metric)}`,
    formatMetric(metric, score.metrics[metric]),
    'expect this on later dates',
  );
}

function renderResultCard({ name, model }: ActiveModel, result: RunResult): TemplateResult {
  const { seconds, threads, stopped, trainRows, test } = result;
  const testText = test ? `, and was tested on ${formatCount(test.rows, 'other')}` : '';
  const taskText =
    model.classes.length > 0 ? formatCount(model.classes.length, 'class', 'classes') : model.task;
  const renderTabButton = (tab: Tab, text: string): TemplateResult =>
    html`<button class="small" @click=${() => updateSession({ tab })}>${text}</button>`;
  return renderCard(
    {
      title: name,
      description: html`<span role="status">
        ${stopped ? 'Stopped' : 'Finished'}. It learned ${model.targets.join(', ')} (${taskText}) from
        ${formatCount(trainRows, 'row')}${testText}.
      </span>`,
      controls: html`<div class="row">
        ${isDigitClassifier(model) ? renderTabButton('Predict', 'Draw a digit') : nothing} ${renderTabButton('Evaluate', 'See how good it is')}
      </div>`,
    },
    html`<dl class="stats">
        ${renderTestScore(result, model.decision !== undefined)} ${renderForwardScore(model)}
        ${renderStatistic('Elapsed time', formatSeconds(seconds))}
        ${model.stacked ? nothing : renderStatistic('Rounds kept', formatNumber(model.rounds), formatCount(model.treeCount, 'tree'))}
        ${renderStatistic('Threads', String(threads))}
      </dl>`,
  );
}

function renderLeaderboard(entries: readonly LeaderboardEntry[]): TemplateResult {
  const describeOptions = ({ options }: LeaderboardEntry): string =>
    Object.entries(options)
      .map(
        ([name, value]) =>
          `${name} ${typeof value === 'number' ? formatNumber(value) : JSON.stringify(value)}`,
      )
      .join(', ');
  return renderCard(
    { title: 'Settings tried', description: 'Best first, by validation score.' },
    renderScrollRegion(
      'Settings tried',
      html`<table class="flush">
        <thead>
          <tr>
            <th>Trial</th>
            <th class="number">${getMetricTitle(entries[0].metric)}</th>
            <th class="number">Share of the blend</th>
            <th>Settings</th>
          </tr>
        </thead>
        <tbody>
          ${entries.slice(0, 10).map(
            (entry) => html`<tr>
              <th scope="row">${entry.trial}</th>
              <td class="number">${formatMetric(entry.metric, entry.score)}</td>
              <td class="number">${formatPercent(entry.weight, 0)}</td>
              <td>${describeOptions(entry) || 'Defaults'}</td>
            </tr>`,
          )}
        </tbody>
      </table>`,
    ),
  );
}

class TrainingView extends View {
  static override properties = { metric: { state: true } };

  private metric = '';
  #additionalRounds = 100;

  get #isTuning(): boolean {
    return (session.runInProgress ?? session.activeModel?.run)?.config.stages[0].effort === 'best';
  }

  #renderLearningCurves(
    history: readonly RoundScores[],
    bestRound?: number,
    footer?: unknown,
  ): TemplateResult {
    const metrics = getMetricNames(history);
    const metric = metrics.includes(this.metric) ? this.metric : metrics[0];
    const onChange = (name: string): void => {
      this.metric = name;
    };
    const choices = metrics.map((name): SelectOption => [name, getMetricTitle(name)]);
    return renderCard(
      {
        title: 'Learning curves',
        description: this.#isTuning
          ? 'Each trial’s curve follows the one before.'
          : 'When the validation curve stops improving, more rounds only memorise.',
        controls:
          metrics.length > 1
            ? renderSelectField(
                { id: 'curve', label: 'Show', inline: true, value: metric, onChange },
                choices,
              )
            : '',
      },
      html`<tabboost-loss-chart .history=${history} .bestRound=${bestRound} .metric=${metric} height="340">
        </tabboost-loss-chart>${footer}`,
    );
  }

  #renderContinueControls({ run }: ActiveModel): unknown {
    if (!run || !canContinue(run.config) || !isMatchingSource(run.config, session.source)) return nothing;
    const onChange = (text: string): void => {
      this.#additionalRounds = Number(text);
    };
    return html`<div class="row">
      ${renderTextField({ id: 'additional-rounds', label: 'Further rounds', inline: true, range: [1, 1e5], value: String(this.#additionalRounds), onChange })}
      <button class="small" @click=${() => continueTraining(this.#additionalRounds)}>Continue</button>
    </div>`;
  }

  protected override render(): unknown {
    const { runInProgress, activeModel, source } = session;
    if (runInProgress) {
      const trials = runInProgress.history.findLast((event) => event.leaderboard)?.leaderboard;
      return html`${renderProgressCard(runInProgress)} ${this.#renderLearningCurves([...runInProgress.history])} ${trials?.length ? renderLeaderboard(trials) : nothing}`;
    }
    if (!activeModel?.run) {
      if (!source) return renderNoData();
      return renderEmptyState(
        'Ready to learn',
        'Pick the column to predict, then press Train. The curves are drawn here as it goes.',
      );
    }
    const { model, run } = activeModel;
    // `bestRound` indexes the history only for a single early-stopped model. Otherwise the chart finds the
    // minimum.
    const bestRound = model.params.earlyStopping && !this.#isTuning ? run.result.bestRound : undefined;
    // Drop the model's notes that repeat the dataset's. The model's copies have the quoted cell values
    // redacted.
    const notes = model.notes.filter(
      (note) =>
        !source?.dataset.notes.some((datasetNote) =>
          datasetNote.startsWith(note.slice(0, -1).split('"…"')[0]),
        ),
    );
    return html`
      ${renderResultCard(activeModel, run.result)} ${this.#renderLearningCurves(run.result.history, bestRound, this.#renderContinueControls(activeModel))}
      ${model.leaderboard?.length ? renderLeaderboard(model.leaderboard) : nothing}
      ${notes.length > 0 ? renderCard({ title: 'Notes' }, html`<ul class="notes">${notes.map((note) => html`<li>${note}</li>`)}</ul>`) : nothing}
    `;
  }
}

customElements.define('training-view', TrainingView);
