import { html, type TemplateResult } from 'lit';
import type { Evaluation, Model } from 'tabboost';
import { formatNumber, formatSigned } from '../../../ui/utils/format.ts';
import '../../../ui/charts/plot.ts';
import { sampleRows } from 'tabboost';
import type { Point } from '../../../ui/charts/geometry.ts';
import type { Series } from '../../../ui/charts/plot.ts';
import { findTopIndices } from '../../../ui/utils/arrays.ts';
import type { EvaluationSet } from '../../runs/run.ts';
import { renderCard } from '../components/layout.ts';
import { LARGEST_ERROR_COUNT, renderLargestErrors } from './largest-errors.ts';

const MAX_SCATTER_POINTS = 2000;

export function renderRegressionCards(
  model: Model,
  evaluationSet: EvaluationSet,
  { actual, predictions }: Evaluation,
): TemplateResult {
  const residuals = actual.map((value, row) => value - predictions[row]);
  const plottedRows = sampleRows(actual.length, MAX_SCATTER_POINTS).filter(
    (row) => !Number.isNaN(residuals[row]),
  );
  const predictionRange = [Math.min, Math.max].map((aggregate) =>
    aggregate(...plottedRows.map((row) => predictions[row])),
  );
  const renderScatterPlot = (
    label: string,
    values: Float64Array,
    getReferenceY: (x: number) => number,
  ): TemplateResult => {
    const series: Series[] = [
      { name: '', style: 'dots', points: plottedRows.map((row): Point => [predictions[row], values[row]]) },
      { name: '', style: 'guide', points: predictionRange.map((x): Point => [x, getReferenceY(x)]) },
    ];
    return html`<tabboost-plot .series=${series} height="320" x-label="Predicted" y-label=${label}></tabboost-plot>`;
  };
  return html`
    <div class="two-columns">
      ${renderCard(
        { title: 'Actual against predicted', description: 'A perfect model puts every row on the line.' },
        renderScatterPlot('Actual', actual, (x) => x),
      )}
      ${renderCard(
        { title: 'Residuals', description: 'A curve or a funnel is a pattern that the model missed.' },
        renderScatterPlot('Actual − predicted', residuals, () => 0),
      )}
    </div>
    ${renderLargestErrors(
      model,
      evaluationSet,
      findTopIndices(residuals.map(Math.abs), LARGEST_ERROR_COUNT),
      ['Actual', 'Predicted', 'Residual'],
      (row) => [formatNumber(actual[row]), formatNumber(predictions[row]), formatSigned(residuals[row])],
    )}
  `;
}
