import type { Task } from '@lit/task';
import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Dataset, Explanation, Model, WithNotes } from 'tabboost';
import { formatCount, formatNumber, formatSigned } from '../../../ui/utils/format.ts';
import '../../../ui/charts/bars.ts';
import type { Bar } from '../../../ui/charts/bars.ts';
import '../../../ui/charts/beeswarm.ts';
import type { BeeswarmRow } from '../../../ui/charts/beeswarm.ts';
import { formatCell } from '../components/cell.ts';
import { getPixels, isDigitClassifier } from '../components/digits.ts';
import { renderCard } from '../components/layout.ts';
import { renderTaskResult } from '../components/task-result.ts';

export interface ShapSample {
  model: Model;
  dataset: Dataset;
  explanation: WithNotes<Explanation>;
}
type ShapTask = Task<readonly unknown[], ShapSample | undefined>;

const MAX_FEATURES = 10;

function getShapValues(
  { values, features, outputCount }: Explanation,
  row: number,
  output: number,
): Float64Array {
  const start = (row * outputCount + output) * features.length;
  return values.subarray(start, start + features.length);
}

/** Returns the index of the output with the highest raw score for `row`. */
export function getPredictedOutput({ model, explanation }: ShapSample, row: number): number {
  if (model.task !== 'multiclass') return 0;
  const scores = explanation.baseValues.map((baseValue, output) =>
    getShapValues(explanation, row, output).reduce((sum, shapValue) => sum + shapValue, baseValue),
  );
  return Math.max(0, scores.indexOf(Math.max(...scores)));
}

/** Describes the unit of the raw score, which is also the unit of the SHAP values. */
function describeScoreUnit({ task, classes, link }: Model, output: number): string {
  if (task === 'binary') return `${link === 'shares' ? 'probability' : 'log-odds'} of “${classes[1]}”`;
  if (task === 'multiclass') return `score for “${classes[output]}”`;
  return link === 'exp' ? 'log of the prediction' : 'prediction';
}

function argsortByMagnitude(values: ArrayLike<number>): number[] {
  return Array.from(values, (_, index) => index).sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]));
}

/** Returns each row's dense rank in a numeric column, scaled to [0, 1]. Missing values stay NaN. */
function computeNormalizedRanks(dataset: Dataset, feature: string): number[] {
  const kind = dataset.columns.find(({ name }) => name === feature)?.kind;
  if (kind !== 'number' && kind !== 'date') return [];
  const values = Array.from(dataset.numbers(feature));
  const distinct = [...new Set(values)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  return values.map((value) =>
    Number.isNaN(value) ? value : distinct.indexOf(value) / (distinct.length - 1),
  );
}

function renderShapSummary({ model, dataset, explanation }: ShapSample, output: number): TemplateResult {
  const valuesByRow = Array.from({ length: explanation.rowCount }, (_, row) =>
    getShapValues(explanation, row, output),
  );
  const absoluteSums = explanation.features.map((_, feature) =>
    valuesByRow.reduce((sum, row) => sum + Math.abs(row[feature]), 0),
  );
  const rows = argsortByMagnitude(absoluteSums)
    .slice(0, MAX_FEATURES)
    .map((feature): BeeswarmRow => {
      const name = explanation.features[feature];
      return {
        name,
        values: valuesByRow.map((row) => row[feature]),
        colorValues: computeNormalizedRanks(dataset, name),
      };
    });
  return html`<tabboost-beeswarm .rows=${rows} label="Effect on the ${describeScoreUnit(model, output)}"></tabboost-beeswarm>`;
}

export function renderShapSummaryCard(shapTask: ShapTask, output: number): TemplateResult {
  return renderCard(
    { title: 'SHAP summary', description: 'A dot for each row: how far the column pushed its answer.' },
    renderTaskResult(shapTask, (sample) => guard([sample, output], () => renderShapSummary(sample, output))),
  );
}

function renderWaterfall(
  { model, dataset, explanation }: ShapSample,
  row: number,
  output: number,
): TemplateResult {
  const shapValues = getShapValues(explanation, row, output);
  const baseValue = explanation.baseValues[output];
  const total = shapValues.reduce((sum, shapValue) => sum + shapValue, baseValue);
  const caption = html`<p class="hint">
    The ${describeScoreUnit(model, output)} is <b>${formatNumber(baseValue)}</b> on average, and
    <b data-shap="total">${formatNumber(total)}</b> for this row. Blue raises it and orange lowers it.
  </p>`;
  if (isDigitClassifier(model)) {
    const pixels = getPixels(dataset, row, model.features);
    return html`<tabboost-pixels class="large" .intensities=${pixels} .weights=${shapValues} label="The effect of each pixel">
      </tabboost-pixels>${caption}`;
  }
  const cells = dataset.row(row);
  const order = argsortByMagnitude(shapValues);
  const contributions = order.slice(0, MAX_FEATURES).map((feature) => {
    const name = explanation.features[feature];
    return { name: `${name} = ${formatCell(cells[name]) || 'missing'}`, value: shapValues[feature] };
  });
  const remaining = order.slice(MAX_FEATURES);
  if (remaining.length > 0) {
    contributions.push({
      name: formatCount(remaining.length, 'other'),
      value: remaining.reduce((sum, feature) => sum + shapValues[feature], 0),
    });
  }
  let cumulativeScore = baseValue;
  const bars = contributions.map(({ name, value }): Bar => {
    cumulativeScore += value;
    return {
      name,
      value,
      from: cumulativeScore - value,
      text: formatSigned(value),
      color: value < 0 ? 1 : 0,
    };
  });
  return html`<tabboost-bars label="Effects" .bars=${bars}></tabboost-bars>${caption}`;
}

export function renderWaterfallCard(
  shapTask: ShapTask,
  row: number,
  output: number,
  controls: unknown,
): TemplateResult {
  return renderCard(
    { title: 'One row', description: 'From the average answer to this one.', controls },
    renderTaskResult(shapTask, (sample) =>
      renderWaterfall(sample, Math.min(row, sample.dataset.rowCount - 1), output),
    ),
  );
}
