import { html, type TemplateResult } from 'lit';
import type { ThresholdTable } from 'tabboost';
import { type Point, toPoints } from '../../../ui/charts/geometry.ts';
import '../../../ui/charts/plot.ts';
import type { Series } from '../../../ui/charts/plot.ts';
import { downsample } from '../../../ui/utils/arrays.ts';
import { renderCard } from '../components/layout.ts';

const MAX_CURVE_POINTS = 400;
const UNIT_RANGE = [0, 1] as const;
const DIAGONAL = UNIT_RANGE.map((end): Point => [end, end]);

function renderUnitPlot(
  xLabel: string,
  yLabel: string,
  series: Series[],
  markerPoint?: Point,
): TemplateResult {
  return html`<tabboost-plot
    .series=${series}
    .xRange=${UNIT_RANGE}
    .yRange=${UNIT_RANGE}
    .marker=${markerPoint && { at: markerPoint, label: '' }}
    height="260"
    x-label=${xLabel}
    y-label=${yLabel}
  ></tabboost-plot>`;
}

function createRocSeries(table: ThresholdTable): Series[] {
  const { falsePositiveRates, truePositiveRates } = table.computeRocCurve();
  const [origin, ...points] = toPoints(falsePositiveRates, truePositiveRates);
  return [
    { name: 'Model', points: [origin, ...downsample(points, MAX_CURVE_POINTS)] },
    { name: 'Baseline', style: 'guide', points: DIAGONAL },
  ];
}

function createPrecisionRecallSeries(table: ThresholdTable): Series[] {
  const { recalls, precisions } = table.computePrecisionRecallCurve();
  const points = downsample(toPoints(recalls, precisions), MAX_CURVE_POINTS);
  const prevalence = table.positiveCount / (table.positiveCount + table.negativeCount);
  return [
    { name: 'Model', points: [[0, precisions[0]], ...points] },
    { name: 'Baseline', style: 'guide', points: UNIT_RANGE.map((recall) => [recall, prevalence]) },
  ];
}

function createCalibrationSeries(table: ThresholdTable): Series[] {
  const { meanProbabilities, positiveFractions } = table.computeCalibrationCurve();
  return [
    { name: 'Model', style: 'linked-dots', points: toPoints(meanProbabilities, positiveFractions) },
    { name: 'Ideal', style: 'guide', points: DIAGONAL },
  ];
}

// The threshold slider re-renders the cards, but moves only their markers.
const seriesCache = new WeakMap<ThresholdTable, Series[][]>();

/** Renders the ROC, precision-recall and calibration curves. `table` must have rows of both classes. */
export function renderCurveCards(table: ThresholdTable, threshold: number): TemplateResult {
  const series = seriesCache.get(table) ?? [
    createRocSeries(table),
    createPrecisionRecallSeries(table),
    createCalibrationSeries(table),
  ];
  seriesCache.set(table, series);
  const [rocSeries, precisionRecallSeries, calibrationSeries] = series;
  const { falsePositiveRate, recall, precision } = table.getMetrics(threshold);
  return html`<div class="three-columns">
    ${renderCard(
      { title: 'ROC', description: 'Nearer the top left is better.' },
      renderUnitPlot('False positive rate', 'Recall', rocSeries, [falsePositiveRate, recall]),
    )}
    ${renderCard(
      { title: 'Precision and recall', description: 'Nearer the top right is better.' },
      renderUnitPlot('Recall', 'Precision', precisionRecallSeries, [recall, precision]),
    )}
    ${renderCard(
      { title: 'Calibration', description: 'On the line, 70% means seven in ten.' },
      renderUnitPlot('Predicted probability', 'Share positive', calibrationSeries),
    )}
  </div>`;
}
