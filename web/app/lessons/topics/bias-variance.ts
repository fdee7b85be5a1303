import { html } from 'lit';
import {
  argmax,
  createRange,
  createSlider,
  formatFixed,
  type Lesson,
  memoizeLast,
  renderFormula,
  renderLab,
  renderPlot,
  toPoints,
} from '../shell/toolkit.ts';
import { decomposeError, generateSamples, renderDecomposition } from './bias-variance-decomposition.ts';

const DEPTHS = createRange(1, 9);
const SAMPLE_COUNT = 16;

const decomposeByDepth = memoizeLast(async (rowCount: number, noise: number) => {
  const samples = generateSamples(SAMPLE_COUNT, rowCount, noise);
  const decompositions = await Promise.all(
    DEPTHS.map((maxDepth) => decomposeError(samples, { preset: 'tree', maxDepth })),
  );
  return { sample: samples[0], decompositions };
});

export const biasVariance: Lesson = {
  slug: 'bias-variance',
  name: 'Bias and variance',
  title: 'Bias, variance and overfitting',
  prose: html`
    <p>Your data is one sample out of many that you might have collected. Here we can cheat: we know the true curve, so we draw ${SAMPLE_COUNT} samples from it and train a tree on each.</p>
    <p>Shallow trees agree with one another, but all miss the curve in the same way. The gap between their average and the truth is <strong>bias</strong>. More rows do not cure it, because the model is too simple.</p>
    <p>Deep trees are right on average, yet each one chases the noise in its own sample, so they disagree wildly. That scatter is <strong>variance</strong>. A tree that is perfect on its own rows and poor on new ones has <strong>overfitted</strong>.</p>
    <p>The error on new rows is the sum of three things: the bias squared, the variance, and noise that no model can predict. Depth trades the first for the second. The next lessons escape that trade: bagging lowers variance, and boosting lowers bias.</p>
  `,
  formulas: html`
    <p>Let f be the truth, σ² the noise, and F a model trained on a random sample. Averaged over samples and new rows, the squared error is the sum of three parts:</p>
    ${renderFormula`\text{error} = \text{bias}^2 + \text{variance} + σ^2`}
    ${renderFormula`\text{bias} = \text{E}[F(x)] − f(x)`}
    ${renderFormula`\text{variance} = \text{E}[{(F(x) − \text{E}[F(x)])}^2]`}
  `,
  citation: 'Geman, Bienenstock and Doursat, “Neural Networks and the Bias/Variance Dilemma” (1992)',
  lab: renderLab({
    controls: {
      depth: createSlider('Depth', 1, DEPTHS),
      rows: createSlider('Rows in a sample', 60, [20, 40, 60, 100, 200, 400]),
      noise: createSlider('Noise', 0.5, createRange(0.1, 0.8, 0.1)),
    },
    challenge: {
      task: 'Find the depth with the lowest error on new rows.',
      explanation:
        'Now give each sample 400 rows, or less noise. The best depth moves: the better the data, the more detail a model can afford.',
    },
    async run({ depth, rows, noise }) {
      const { sample, decompositions } = await decomposeByDepth(rows, noise);
      const errors = decompositions.map(({ squaredBias, variance }) => squaredBias + variance + noise ** 2);
      const decomposition = decompositions[depth - 1];
      return {
        figure: renderDecomposition(decomposition, sample, 'tree'),
        readouts: [
          ['Bias²', formatFixed(decomposition.squaredBias)],
          ['Variance', formatFixed(decomposition.variance)],
          ['Noise', formatFixed(noise ** 2)],
          ['Error on new rows', formatFixed(errors[depth - 1])],
        ],
        details: renderPlot({
          series: [
            { name: 'Error on new rows', points: toPoints(DEPTHS, errors), color: 2, style: 'linked-dots' },
            {
              name: 'Bias²',
              points: toPoints(
                DEPTHS,
                decompositions.map(({ squaredBias }) => squaredBias),
              ),
              color: 1,
              style: 'dashed',
            },
            {
              name: 'Variance',
              points: toPoints(
                DEPTHS,
                decompositions.map(({ variance }) => variance),
              ),
              color: 0,
            },
          ],
          marker: { at: [depth, errors[depth - 1]], label: `Depth ${depth}` },
          xLabel: 'Depth',
          yLabel: 'Squared error',
          wholeX: true,
        }),
        isSolved: argmax(errors.map((error) => -error)) === depth - 1,
      };
    },
  }),
};
