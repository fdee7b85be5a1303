import { html } from 'lit';
import { inspectBins, inspectLoss, inspectSketch, inspectSplits } from 'tabboost';
import {
  argmax,
  createArray,
  createChoice,
  createLine,
  createRange,
  createScatter,
  createSlider,
  createStems,
  createVerticalLines,
  formatFixed,
  formatIntegerPercent,
  formatPercent,
  type Lesson,
  memoizeLast,
  predictRawScores,
  Random,
  renderFigure,
  renderFormula,
  renderLab,
  toLabeledMatrix,
  toPoints,
  trainModel,
} from '../shell/toolkit.ts';

const ROW_COUNT = 600;
const MISSING_ROW_COUNT = 60;

const getPositiveProbability = (x: number): number => (x < 0.7 ? 0.004 : x < 0.87 ? 0.5 : 0.85);

/**
 * Computes the split gains of the second tree. The first tree already fits the rows with small x, so their
 * hessians are small.
 */
const inspectSecondRound = memoizeLast(async (missingPositiveRate: number) => {
  const random = new Random(7);
  const completeRows = createArray(ROW_COUNT, () => random.nextUniform()).map((x) => [
    x,
    Number(random.nextUniform() < getPositiveProbability(x)),
  ]);
  const rows = toLabeledMatrix(
    [
      ...completeRows,
      ...createArray(MISSING_ROW_COUNT, (row) => [
        Number.NaN,
        Number(row < missingPositiveRate * MISSING_ROW_COUNT),
      ]),
    ],
    1,
  );
  const firstTree = await trainModel(rows, {
    preset: 'tree',
    task: 'binary',
    loss: 'logistic',
    maxDepth: 1,
    leafSteps: 4,
  });
  const { gradients, hessians } = await inspectLoss({
    loss: 'logistic',
    targets: rows.y,
    scores: await predictRawScores(firstTree, rows),
  });
  return { rows, hessians, splits: await inspectSplits({ values: rows.x, gradients, hessians, l2: 1 }) };
});

export const splitFinding: Lesson = {
  slug: 'xgboost',
  name: 'XGBoost: finding splits',
  title: 'XGBoost: finding splits quickly',
  prose: html`
    <p>Most of training is the search for splits. XGBoost scores one from two sums on each side: the rows’ gradients, and their <strong>hessians</strong>, which say how sharply the loss curves. For classes, a row’s hessian is large while the model is unsure of it, and near zero once it is sure.</p>
    <p><strong>Pre-sorted</strong> search sorts each column once, then sweeps along it and tries every threshold. It is exact, and slow on big tables. A <strong>histogram</strong> first drops the rows into a few bins of about equal count, and tries only their edges.</p>
    <p>The <strong>weighted quantile sketch</strong> gives its bins equal hessian instead. Here an earlier tree has settled the left side, so the thresholds crowd to the right, where the doubt is. Sketches of separate pieces of a table can be merged, with a known bound on the error.</p>
    <p><strong>Missing values</strong> are not filled in. Each threshold is scored twice, with them on the left and on the right, and the better side becomes the split’s default direction. Change what the missing rows are like, and watch it flip.</p>
  `,
  formulas: html`
    <p>With sums G of gradients and H of hessians, and an L2 penalty λ, a leaf’s best value is −G / (H + λ), and a split scores</p>
    ${renderFormula`\frac{G_L^2}{H_L + λ} + \frac{G_R^2}{H_R + λ} − \frac{G^2}{H + λ}`}
    <p>(The paper halves this, and subtracts a price γ for the new leaf.) The sketch places its thresholds at even steps of the weighted rank:</p>
    ${renderFormula`r(z) = \frac{1}{H} ∑_{x_i < z} h_i`}
  `,
  citation: 'Chen and Guestrin, “XGBoost: A Scalable Tree Boosting System” (2016)',
  lab: renderLab({
    controls: {
      search: createChoice('Search', {
        histogram: 'Histogram',
        sketch: 'Weighted sketch',
        exact: 'Pre-sorted',
      }),
      bins: createSlider('Bins', 4, [...createRange(2, 12), 16, 24, 32, 64]),
      missing: createSlider('Yes, if x is missing', 0.9, createRange(0.5, 1, 0.05), formatIntegerPercent),
    },
    challenge: {
      task: 'Get at least 80% of the best possible gain, while trying no more than 5 thresholds.',
      explanation:
        'A few well-placed thresholds get most of what all 599 would. With the usual 255 or so, either method loses very little.',
    },
    async run({ search, bins, missing }) {
      const { rows, hessians, splits } = await inspectSecondRound(missing);
      const { thresholds } = await {
        exact: () => splits,
        histogram: () => inspectBins({ values: rows.x, maxBins: bins }),
        sketch: () => inspectSketch({ values: rows.x, weights: hessians, steps: bins }),
      }[search]();
      const candidateIndices = [...thresholds].map((threshold) =>
        argmax(splits.thresholds.map((other) => -Math.abs(other - threshold))),
      );
      const chosenIndex = candidateIndices[argmax(candidateIndices.map((index) => splits.gains[index]))];
      const bestGain = Math.max(...splits.gains);
      const gainFraction = splits.gains[chosenIndex] / bestGain;
      const presentValues = rows.x.subarray(0, ROW_COUNT);
      const jitter = new Random(1);
      const thresholdMarks = createVerticalLines([...thresholds], {
        color: 'muted',
        size: 1,
        opacity: search === 'exact' ? 0.15 : 0.7,
      });
      return {
        figure: html`${renderFigure({
          title: 'The rows: yes above, no below',
          label: 'Rows along x. Those on the right are mixed, and have large hessians',
          y: [0, 1],
          height: 110,

          marks: [
            createStems(
              toPoints(
                presentValues,
                hessians.map((hessian) => 4 * hessian),
              ),
              { color: 2, size: 2, opacity: 0.16, name: 'Hessian' },
            ),
            createScatter(
              toPoints(
                presentValues,
                rows.y.map((label) => 0.1 + 0.55 * label + 0.25 * jitter.nextUniform()),
              ),
              { color: 'ink', size: 3, opacity: 0.6 },
            ),
          ],
        })}
        ${renderFigure({
          title: 'Gain',
          label: `The gain at every threshold, of which ${candidateIndices.length} are tried`,
          y: [0, 1.12 * bestGain],
          height: 190,
          xLabel: 'Threshold on x',
          marks: [
            { ...thresholdMarks, name: 'Tried' },
            createLine(toPoints(splits.thresholds, splits.missingLeft), { size: 2, name: 'Missing go left' }),
            createLine(toPoints(splits.thresholds, splits.missingRight), {
              size: 2,
              color: 1,
              name: 'Missing go right',
            }),
            createScatter([[splits.thresholds[chosenIndex], splits.gains[chosenIndex]]], {
              color: 'ink',
              size: 11,
              name: 'Chosen',
            }),
          ],
        })}`,
        readouts: [
          ['Thresholds tried', String(candidateIndices.length)],
          ['Chosen threshold', formatFixed(splits.thresholds[chosenIndex])],
          ['Share of the best gain', formatPercent(gainFraction)],
          [
            'Missing values go',
            splits.missingLeft[chosenIndex] > splits.missingRight[chosenIndex] ? 'left' : 'right',
          ],
        ],
        isSolved: candidateIndices.length <= 5 && gainFraction >= 0.8,
      };
    },
  }),
};
