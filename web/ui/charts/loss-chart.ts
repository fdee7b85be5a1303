import { html, type TemplateResult } from 'lit';
import { defineElement, Widget } from '../base/widget.ts';
import { getMetricTitle } from '../utils/metrics.ts';
import './plot.ts';
import type { Point } from './geometry.ts';
import type { Series } from './plot.ts';

/** One entry of `model.history`, or an `onRound` event. */
export interface RoundScores {
  round: number;
  seconds?: number;
  train?: Readonly<Record<string, number>>;
  validation?: Readonly<Record<string, number>>;
}

export function getLearningCurve(
  history: readonly RoundScores[],
  split: 'train' | 'validation',
  metric: string,
  xAxis: 'round' | 'seconds',
): Point[] {
  return history.flatMap((scores) => {
    const [x, y] = [scores[xAxis], scores[split]?.[metric]];
    return x === undefined || y === undefined ? [] : [[x, y] as const];
  });
}

/** Returns the training and validation series, omitting an empty one. */
export function createLearningCurveSeries(
  history: readonly RoundScores[],
  metric: string,
  xAxis: 'round' | 'seconds',
): Series[] {
  const series: Series[] = [
    {
      name: 'Training',
      points: getLearningCurve(history, 'train', metric, xAxis),
      style: 'dashed',
      color: 1,
    },
    { name: 'Validation', points: getLearningCurve(history, 'validation', metric, xAxis), color: 0 },
  ];
  return series.filter(({ points }) => points.length > 0);
}

/** Returns the metric names in `history`. The first is the loss. */
export function getMetricNames(history: readonly RoundScores[]): string[] {
  return Object.keys({ ...history.at(-1)?.train, ...history.at(-1)?.validation });
}

/** Training and validation curves, with the best round marked. */
export class LossChart extends Widget {
  static override properties = {
    history: { type: Array },
    bestRound: { type: Number, attribute: 'best-round' },
    metric: {},
    by: {},
    height: { type: Number },
  };

  declare history: readonly RoundScores[];
  /** Defaults to the round with the lowest validation loss. */
  declare bestRound: number | undefined;
  /** Defaults to the loss. */
  declare metric: string | undefined;
  declare by: 'round' | 'seconds';
  declare height: number;

  constructor() {
    super();
    this.history = [];
    this.by = 'round';
    this.height = 280;
  }

  /** Appends a round, as in `onRound: (round) => chart.add(round)`. */
  add(scores: RoundScores): void {
    this.history = [...this.history, scores];
  }

  clear(): void {
    this.history = [];
    this.bestRound = undefined;
  }

  // Throttle to one render per animation frame: rounds can arrive much faster.
  protected override async scheduleUpdate(): Promise<void> {
    if (this.hasUpdated) await new Promise(requestAnimationFrame);
    await super.scheduleUpdate();
  }

  protected renderContent(): TemplateResult {
    const [loss = 'loss'] = getMetricNames(this.history);
    const metric = this.metric ?? loss;
    const bestRound = this.bestRound ?? this.#findBestRound(loss);
    const bestScores = this.history.filter(({ round }) => round === bestRound);
    const [bestPoint] = getLearningCurve(bestScores, 'validation', metric, this.by);
    return html`<tabboost-plot
      .series=${createLearningCurveSeries(this.history, metric, this.by)}
      .marker=${bestPoint && { at: bestPoint, label: `Best: round ${bestRound}` }}
      .height=${this.height}
      ?whole-x=${this.by === 'round'}
      x-label=${this.by === 'round' ? 'Round' : 'Seconds'}
      y-label=${getMetricTitle(metric)}
      label="${getMetricTitle(metric)} over ${this.history.length} rounds"
    ></tabboost-plot>`;
  }

  #findBestRound(loss: string): number | undefined {
    const points = getLearningCurve(this.history, 'validation', loss, 'round');
    return points.length > 0
      ? points.reduce((best, point) => (point[1] < best[1] ? point : best))[0]
      : undefined;
  }
}

defineElement('tabboost-loss-chart', LossChart);
