import { html } from 'lit';
import { inspectLoss, inspectSample, inspectSplits, type SampleQuery } from 'tabboost';
import {
  argmax,
  computeMean,
  computeSum,
  createArray,
  createChoice,
  createLine,
  createRange,
  createScatter,
  createSeedButton,
  createSlider,
  formatIntegerPercent,
  formatPercent,
  generateRegressionData,
  type Lesson,
  memoizeLast,
  type Point,
  predictRawScores,
  Random,
  renderFigure,
  renderFormula,
  renderLab,
  toPoints,
  trainModel,
  ZERO_LINE,
} from '../shell/toolkit.ts';

const ROW_COUNT = 1000;
const TRIAL_COUNT = 40;
const rows = generateRegressionData(
  (x) => (x > 0.3 ? 2 : 0) + (x > 0.72 && x < 0.8 ? 1 : 0),
  ROW_COUNT,
  0.07,
  new Random(8),
);

/** The first tree fits the large step. The narrow bump remains in the gradients of the second round. */
const inspectSecondRound = memoizeLast(async () => {
  const model = await trainModel(rows, { preset: 'tree', maxDepth: 1 });
  const { gradients } = await inspectLoss({ targets: rows.y, scores: await predictRawScores(model, rows) });
  const splits = await inspectSplits({ values: rows.x, gradients });
  const bestIndex = argmax(splits.gains);
  return { gradients, splits, threshold: splits.thresholds[bestIndex], gain: splits.gains[bestIndex] };
});

/** Samples the rows and estimates the split gains from the weighted sample. */
async function estimateGains(query: Omit<SampleQuery, 'gradients'>, getWeight: (factor: number) => number) {
  const { gradients, threshold, gain } = await inspectSecondRound();
  const sample = await inspectSample({ ...query, gradients });
  const sampledRows = [...sample.rows];
  const hessians = sample.factors.map(getWeight);
  const { thresholds, gains } = await inspectSplits({
    values: sampledRows.map((row) => rows.x[row]),
    gradients: sampledRows.map((row, index) => gradients[row] * hessians[index]),
    hessians,
  });
  const estimatedGain =
    gains[
      Math.max(
        0,
        sampledRows.findLastIndex((row) => rows.x[row] <= threshold),
      )
    ] ?? 0;
  return {
    sampledRows,
    factors: sample.factors,
    totalWeight: computeSum(hessians),
    curve: toPoints(thresholds, gains),
    relativeError: Math.abs(estimatedGain / gain - 1),
  };
}

export const goss: Lesson = {
  slug: 'goss',
  name: 'LightGBM: GOSS',
  title: 'LightGBM: learning from fewer rows',
  prose: html`
    <p>After a few rounds, most rows are predicted well. Their gradients are near zero, and they have little to tell the next tree. Reading them all is most of the cost.</p>
    <p><strong>Gradient-based one-side sampling</strong>, or GOSS, sorts the rows by the size of their gradient. It keeps all of the top few, and only a random handful of the rest.</p>
    <p>That alone would mislead the tree. The hard rows would seem far more common than they are, and the gains would come out wrong. So each row of the handful gets a <strong>weight</strong>, and speaks for those that were dropped. Keep the top 20% and draw 10% from the other 80%, and each drawn row counts eight times.</p>
    <p>Turn the weight off, and watch the estimated gains leave the true ones. Then compare the error with that of a plain random sample of the same size, which can miss the very rows that matter.</p>
  `,
  formulas: html`
    <p>Keep the share a of rows with the largest gradients (set A), and draw a share b of all rows from the rest (set B). Any sum of gradients is then estimated by</p>
    ${renderFormula`G ≈ ∑_{i ∈ A} g_i + \frac{1 − a}{b} ∑_{i ∈ B} g_i`}
    <p>and likewise for hessians. Averaged over the draws, these sums are exactly right.</p>
  `,
  citation: 'Ke and others, “LightGBM: A Highly Efficient Gradient Boosting Decision Tree” (2017)',
  lab: renderLab({
    controls: {
      top: createSlider('Top rows kept', 0.2, createRange(0.01, 0.4, 0.01), formatIntegerPercent),
      rest: createSlider('Others drawn', 0.1, createRange(0.01, 0.4, 0.01), formatIntegerPercent),
      draw: createSeedButton('Draw again'),
      weight: createChoice('Weight on the drawn rows', { on: 'On', off: 'Off' }),
    },
    challenge: {
      task: 'Read at most 20% of the rows, and keep the error of GOSS under 25%.',
      explanation:
        'The top share has to cover the rows that are badly wrong. After that, a thin sample of the rest is enough.',
    },
    async run({ top, rest, weight, draw }) {
      const { gradients, splits, gain } = await inspectSecondRound();
      const estimateWithGoss = (seed: number) =>
        estimateGains({ gossTop: top, gossRest: rest, seed }, (factor) => (weight === 'on' ? factor : 1));
      const estimateWithUniformSample = (seed: number) =>
        estimateGains({ sampling: 'uniform', sampleRate: top + rest, seed }, () => 1 / (top + rest));
      const computeMeanRelativeError = async (sampler: typeof estimateWithGoss): Promise<number> =>
        computeMean(
          (await Promise.all(createArray(TRIAL_COUNT, sampler))).map(({ relativeError }) => relativeError),
        );
      const { sampledRows, factors, totalWeight, curve } = await estimateWithGoss(draw);
      const relativeError = await computeMeanRelativeError(estimateWithGoss);
      const getSamplePoints = (isTop: boolean): Point[] =>
        sampledRows
          .filter((_, index) => (factors[index] === 1) === isTop)
          .map((row) => [rows.x[row], gradients[row]]);
      const factor = weight === 'on' ? Math.max(...factors) : 1;
      return {
        figure: html`${renderFigure({
          title: 'Gradients',
          label: `The gradients of ${ROW_COUNT} rows, of which ${sampledRows.length} are kept`,
          y: [-1.25, 0.5],
          height: 190,
          marks: [
            ZERO_LINE,
            createScatter(toPoints(rows.x, gradients), {
              color: 'muted',
              size: 3,
              opacity: 0.3,
              name: 'Dropped',
            }),
            { shape: 'squares', points: getSamplePoints(true), color: 1, size: 3.5, name: 'Top' },
            createScatter(getSamplePoints(false), {
              size: 3.5 * Math.sqrt(factor),
              opacity: 0.55,
              name: `Drawn, × ${Number(factor.toFixed(1))}`,
            }),
          ],
        })}
        ${renderFigure({
          title: 'Gain',
          label: 'The gain at each threshold, from all the rows and from the sample',
          y: [0, 1.9 * gain],
          height: 140,
          xLabel: 'x',
          marks: [
            createLine(toPoints(splits.thresholds, splits.gains), {
              color: 'ink',
              size: 1.5,
              dashed: true,
              name: 'From all rows',
            }),
            createLine(curve, { color: 2, name: 'From the sample' }),
          ],
        })}`,
        readouts: [
          ['Rows read', String(sampledRows.length)],
          ['They stand for', totalWeight.toFixed(0)],
          ['Error of GOSS', formatPercent(relativeError)],
          [
            'Error of a plain sample',
            formatPercent(await computeMeanRelativeError(estimateWithUniformSample)),
          ],
        ],
        details: html`<p class="hint">An error is how far the best split’s estimated gain is from its true gain, on average over ${TRIAL_COUNT} draws.</p>`,
        isSolved: sampledRows.length <= 0.2 * ROW_COUNT && relativeError < 0.25,
      };
    },
  }),
};
