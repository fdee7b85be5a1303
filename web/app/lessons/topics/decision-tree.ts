import { html, nothing } from 'lit';
import { inspectSplits } from 'tabboost';
import '../../../elements/tree/tree.ts';
import {
  argmax,
  CURVE_GRID,
  computeMean,
  computeMeanSquaredError,
  createArray,
  createLine,
  createRange,
  createScatter,
  createSegments,
  createSlider,
  createStems,
  createVerticalLines,
  formatFixed,
  type Lesson,
  memoizeLast,
  predictRawScores,
  Random,
  type Range,
  renderFigure,
  renderFormula,
  renderLab,
  SINGLE_THREAD,
  TARGET_FUNCTIONS,
  toLabeledMatrix,
  toPoints,
  trainModel,
} from '../shell/toolkit.ts';

const ROW_COUNT = 60;
const random = new Random(5);
const targets = createArray(
  ROW_COUNT,
  (row) => TARGET_FUNCTIONS.wave(row / ROW_COUNT) + 0.18 * random.nextNormal(),
);
// The targets are centered, so a leaf value equals the prediction.
const rows = {
  ...toLabeledMatrix(
    targets.map((target, row) => [row + 1, target - computeMean(targets)]),
    1,
  ),
  names: ['x'],
};
const X_RANGE: Range = [0, ROW_COUNT + 1];
const PLOT_GRID = { ...CURVE_GRID, x: CURVE_GRID.x.map((fraction) => fraction * X_RANGE[1]) };
const THRESHOLDS = createArray(rows.x.length - 1, (row) => (rows.x[row] + rows.x[row + 1]) / 2);

const growTree = memoizeLast(async (splitCount: number) => {
  const model = await trainModel(rows, { preset: 'tree', maxLeaves: Math.max(2, splitCount + 1) });
  const rounds = splitCount > 0 ? 1 : 0;
  const scores = await predictRawScores(model, rows, rounds);
  const leaves =
    splitCount > 0 ? await model.predictLeaves(rows, SINGLE_THREAD) : new Uint32Array(rows.y.length);
  // The rows are sorted by x, so each leaf is a contiguous range. A threshold between two leaves has zero
  // gain.
  const gains: number[] = [];
  for (const leaf of new Set(leaves)) {
    const isInLeaf = (_: number, row: number): boolean => leaves[row] === leaf;
    const gradients = scores.map((score, row) => score - rows.y[row]).filter(isInLeaf);
    gains.push(...(await inspectSplits({ values: rows.x.filter(isInLeaf), gradients })).gains, 0);
  }
  const error = computeMeanSquaredError(scores, rows.y) * rows.y.length;
  return { model, scores, gains, error, curve: await predictRawScores(model, PLOT_GRID, rounds) };
});

export const decisionTree: Lesson = {
  slug: 'decision-tree',
  name: 'A decision tree',
  title: 'A decision tree, split by split',
  prose: html`
    <p>A tree predicts by asking yes-or-no questions, such as “is x at most 20?”. The answers lead each row to a <strong>leaf</strong>, and the leaf predicts the average of the training rows that ended there. With one column, that draws a staircase.</p>
    <p>To choose a question, the tree tries a cut between every two neighbouring rows. For each, it works out how far the squared error would fall if both sides had their own average. That fall is the cut’s <strong>gain</strong>, drawn here under the points. With more columns, it tries every column too.</p>
    <p>The highest gain wins, and the search starts again inside each new leaf. The tree never goes back to reconsider. This is called <strong>greedy</strong>: it is quick, but does not promise the best tree of its size.</p>
    <p>Add one split at a time. Each lands on the peak of the gains, and the error falls by exactly that much.</p>
  `,
  formulas: html`
    <p>A leaf of n rows whose targets add up to S predicts S / n. Cutting it into a left and a right part lowers the sum of squared errors by</p>
    ${renderFormula`\text{gain} = \frac{S_L^2}{n_L} + \frac{S_R^2}{n_R} − \frac{S^2}{n}`}
    <p>Only sums and counts appear, so one pass over the sorted rows scores every cut.</p>
  `,
  citation: 'Breiman, Friedman, Olshen and Stone, “Classification and Regression Trees” (1984)',
  lab: renderLab({
    controls: {
      splits: createSlider('Splits', 1, createRange(0, 10)),
      cut: createSlider('Your next cut', 30.5, THRESHOLDS),
    },
    challenge: {
      task: 'Grow the tree to three splits. Then move your cut to where the fourth will go.',
      explanation:
        'Add the fourth split, and see the error fall by your gain. You have just done what the algorithm does.',
    },
    async run({ splits, cut: threshold }) {
      const { model, scores, gains, error, curve } = await growTree(splits);
      const selectedGain = gains[rows.x.findLastIndex((x) => x <= threshold)] ?? 0;
      const bestGain = gains[argmax(gains)];
      const thresholdMark = createVerticalLines([threshold], { color: 1, size: 2, dashed: true });
      const residualSegments = toPoints(rows.x, rows.y).map(
        (point, row) => [point, [point[0], scores[row]]] as const,
      );
      return {
        figure: html`${renderFigure({
          label: `Sixty points, and a staircase of ${splits + 1} steps`,
          x: X_RANGE,
          y: [-1.7, 1.7],
          height: 230,
          yTicks: true,
          marks: [
            createSegments(residualSegments, { color: 'muted', size: 1, opacity: 0.5 }),
            createScatter(toPoints(rows.x, rows.y), { color: 'muted', name: 'Rows' }),
            createLine(toPoints(PLOT_GRID.x, curve), { name: 'The tree' }),
            { ...thresholdMark, name: 'Your cut' },
          ],
        })}
        ${renderFigure({
          title: 'Gain of each possible next cut',
          label: `The highest gain is at ${THRESHOLDS[argmax(gains)]}`,
          x: X_RANGE,
          y: [0, 1.15 * bestGain],
          height: 90,
          yTicks: true,
          xLabel: 'x',
          marks: [createStems(toPoints(THRESHOLDS, gains), { color: 2, size: 3 }), thresholdMark],
        })}`,
        readouts: [
          ['Squared error', formatFixed(error, 2)],
          ['Gain of your cut', formatFixed(selectedGain, 2)],
          ['Best gain', formatFixed(bestGain, 2)],
        ],
        details: html`${splits > 0 ? html`<tabboost-tree .model=${model} depth="10" hide-controls></tabboost-tree>` : nothing}`,
        isSolved: splits === 3 && selectedGain === bestGain,
      };
    },
  }),
};
