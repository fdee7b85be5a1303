import { html } from 'lit';
import { crossValidate, type ModelOptions } from 'tabboost';
import {
  argmax,
  CURVE_GRID,
  computeMeanSquaredError,
  createChoice,
  createLine,
  createRange,
  createScatter,
  createSlider,
  formatFixed,
  formatIntegerPercent,
  generateRegressionData,
  type Lesson,
  memoizeLast,
  predictRawScores,
  Random,
  renderFigure,
  renderFormula,
  renderLab,
  renderPlot,
  SINGLE_THREAD,
  TARGET_FUNCTIONS,
  toPoints,
  trainModel,
} from '../shell/toolkit.ts';

const WEIGHTS = createRange(0, 1, 0.01);
const random = new Random(6);
const rows = generateRegressionData(TARGET_FUNCTIONS.wave, 200, 0.3, random);
const testRows = generateRegressionData(TARGET_FUNCTIONS.wave, 3000, 0.3, random);
const BOOSTED_OPTIONS = { preset: 'friedman', maxDepth: 1, rounds: 45 } as const;

async function trainBaseModel(options: Pick<ModelOptions, 'preset' | 'maxDepth' | 'rounds'>) {
  const model = await trainModel(rows, options);
  return {
    curve: await predictRawScores(model, CURVE_GRID),
    inSample: await predictRawScores(model, rows),
    outOfFold: (await crossValidate(rows, { ...options, ...SINGLE_THREAD, task: 'regression', folds: 5 }))
      .predictions,
    test: await predictRawScores(model, testRows),
  };
}

const trainBaseModels = memoizeLast(async (maxDepth: number) => {
  const treeOptions = { preset: 'tree', maxDepth } as const;
  const stack = await trainModel(rows, { stack: [treeOptions, BOOSTED_OPTIONS] });
  return {
    tree: await trainBaseModel(treeOptions),
    boosted: await trainBaseModel(BOOSTED_OPTIONS),
    stackError: computeMeanSquaredError(await predictRawScores(stack, testRows), testRows.y),
  };
});

export const stacking: Lesson = {
  slug: 'stacking',
  name: 'Stacking',
  title: 'Stacking, and out-of-fold predictions',
  prose: html`
    <p>A vote trusts every member equally. <strong>Stacking</strong> learns whom to trust: the members’ predictions become the columns of a new table, and a second model, the <strong>combiner</strong>, is trained on it. Here it only has to share its trust between a deep tree and a cautious boosted model.</p>
    <p>There is a trap. On the rows that it was trained on, the deep tree is nearly perfect, because it has memorised them. A combiner that sees those predictions gives it all the weight, and is badly surprised by new rows.</p>
    <p>The cure is to show the combiner only predictions for rows that the member has never seen. Cut the rows into five <strong>folds</strong>. Train on four and predict the fifth, five times over. Every row now has an honest, <strong>out-of-fold</strong> prediction, and none was wasted.</p>
    <p>In the chart, the out-of-fold curve dips near where the curve for new rows does. The curve for training rows points the wrong way.</p>
  `,
  formulas: html`
    <p>With members A and B, this combiner picks the weight w that minimises</p>
    ${renderFormula`∑_i {(y_i − w A_{−i}(x_i) − (1 − w) B_{−i}(x_i))}^2`}
    <p>The mark −i means “trained without the fold that holds row i”. To predict, the members are trained again on all the rows. The <code>stack</code> option does all of this, with a freer linear combiner.</p>
  `,
  citation: 'Breiman, “Stacked Regressions” (1996)',
  lab: renderLab({
    controls: {
      judge: createChoice('The combiner learns from', {
        own: 'Training predictions',
        unseen: 'Out-of-fold predictions',
      }),
      depth: createSlider('Depth of the tree', 12, createRange(1, 12)),
    },
    challenge: {
      task: 'Keep the tree at least 8 deep, and make the blend beat both of its members on new rows.',
      explanation:
        'Even an overfitted tree has something to add, once it is trusted only as far as it deserves.',
    },
    async run({ judge: combinerChoice, depth }) {
      const combinerInput = combinerChoice === 'own' ? 'inSample' : 'outOfFold';
      const { tree, boosted, stackError } = await trainBaseModels(depth);
      const blendPredictions = (predictionSet: keyof typeof tree, weight: number): Float64Array =>
        tree[predictionSet].map(
          (score, index) => weight * score + (1 - weight) * boosted[predictionSet][index],
        );
      const computeErrorsByWeight = (predictionSet: keyof typeof tree, targets: Float64Array): number[] =>
        WEIGHTS.map((weight) => computeMeanSquaredError(blendPredictions(predictionSet, weight), targets));
      const errors = {
        inSample: computeErrorsByWeight('inSample', rows.y),
        outOfFold: computeErrorsByWeight('outOfFold', rows.y),
        test: computeErrorsByWeight('test', testRows.y),
      };
      const bestIndex = argmax(errors[combinerInput].map((error) => -error));
      return {
        figure: renderFigure({
          label: 'The two members’ curves, and their blend',
          y: [-2.1, 2.1],
          height: 250,
          marks: [
            createScatter(toPoints(rows.x, rows.y), { color: 'muted', size: 4, opacity: 0.6 }),
            createLine(toPoints(CURVE_GRID.x, tree.curve), { color: 1, size: 1, name: 'Tree' }),
            createLine(toPoints(CURVE_GRID.x, boosted.curve), {
              color: 2,
              size: 1.5,
              dashed: true,
              name: 'Cautious model',
            }),
            createLine(toPoints(CURVE_GRID.x, blendPredictions('curve', WEIGHTS[bestIndex])), {
              name: 'Blend',
              size: 2,
            }),
          ],
        }),
        readouts: [
          ['Weight on the tree', formatIntegerPercent(WEIGHTS[bestIndex])],
          ['Error that it expects', formatFixed(errors[combinerInput][bestIndex])],
          ['Error on new rows', formatFixed(errors.test[bestIndex])],
          ['With the stack option', formatFixed(stackError)],
        ],
        details: renderPlot({
          series: [
            { name: 'New rows', points: toPoints(WEIGHTS, errors.test) },
            { name: 'Training rows', points: toPoints(WEIGHTS, errors.inSample), style: 'dashed' },
            { name: 'Out-of-fold', points: toPoints(WEIGHTS, errors.outOfFold), style: 'dashed' },
          ],
          marker: {
            at: [WEIGHTS[bestIndex], errors[combinerInput][bestIndex]],
            label: 'The combiner’s choice',
          },
          xLabel: 'Weight on the tree',
          yLabel: 'Squared error',
        }),
        isSolved:
          depth >= 8 && errors.test[bestIndex] < Math.min(errors.test[0], errors.test[WEIGHTS.length - 1]),
      };
    },
  }),
};
