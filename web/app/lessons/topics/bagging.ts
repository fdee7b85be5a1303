import { html, type TemplateResult } from 'lit';
import type { TreeNode } from 'tabboost';
import {
  CURVE_GRID,
  createChoice,
  createLine,
  createRange,
  createScatter,
  createSeedButton,
  createSlider,
  formatFixed,
  formatIntegerPercent,
  type Lesson,
  memoizeLast,
  predictRawScores,
  renderFigure,
  renderFormula,
  renderLab,
  SINGLE_THREAD,
  toPoints,
  trainModel,
} from '../shell/toolkit.ts';
import { decomposeError, generateSamples, renderDecomposition } from './bias-variance-decomposition.ts';

const samples = generateSamples(16, 60, 0.4);
const FOREST_OPTIONS = { preset: 'forest', splits: 'exact' } as const;
const MAX_DEPTHS = { deep: false, shallow: 1 } as const;

const decomposeBagError = (bags: number, kind: keyof typeof MAX_DEPTHS) =>
  decomposeError(samples, { ...FOREST_OPTIONS, bags, maxDepth: MAX_DEPTHS[kind] });
const getBagDecomposition = memoizeLast(decomposeBagError);
const getSingleTreeDecomposition = memoizeLast((kind: keyof typeof MAX_DEPTHS) => decomposeBagError(1, kind));

function getLeafCovers(node: TreeNode): [leaf: number, cover: number][] {
  return node.kind === 'leaf'
    ? [[node.leaf, node.cover]]
    : [...getLeafCovers(node.left), ...getLeafCovers(node.right)];
}

/** A fully grown tree has one leaf per sampled row, and the leaf's cover is the row's bootstrap count. */
async function renderBootstrapSample(
  seed: number,
): Promise<{ figure: TemplateResult; outOfBagFraction: number }> {
  const [data] = samples;
  const model = await trainModel(data, { ...FOREST_OPTIONS, bags: 1, seed });
  const covers = new Map(getLeafCovers((await model.tree()).root));
  const [leaves, scores] = [
    await model.predictLeaves(data, SINGLE_THREAD),
    await predictRawScores(model, data),
  ];
  const drawCounts = data.y.map((target, row) =>
    Math.abs(scores[row] - target) < 1e-5 ? (covers.get(leaves[row]) ?? 0) : 0,
  );
  const selectByDrawCount = (min: number, max = min) =>
    toPoints(data.x, data.y).filter((_, row) => drawCounts[row] >= min && drawCounts[row] <= max);
  const figure = renderFigure({
    title: 'One deep tree’s bootstrap sample',
    label: 'The rows, larger the more often they were drawn, and the tree that they made',
    y: [-2.1, 2.1],
    height: 190,
    marks: [
      createLine(toPoints(CURVE_GRID.x, await predictRawScores(model, CURVE_GRID)), {
        size: 1,
        opacity: 0.6,
      }),
      { shape: 'squares', points: selectByDrawCount(0), color: 1, size: 5, name: 'Left out' },
      createScatter(selectByDrawCount(1), { size: 5, name: 'Drawn once' }),
      createScatter(selectByDrawCount(2, Infinity), { size: 11, opacity: 0.7, name: 'More often' }),
    ],
  });
  return { figure, outOfBagFraction: selectByDrawCount(0).length / drawCounts.length };
}

export const bagging: Lesson = {
  slug: 'bagging',
  name: 'Bagging',
  title: 'Bagging and the bootstrap',
  prose: html`
    <p>In lesson 3 the <em>average</em> of many deep trees was very close to the truth. But each had a fresh sample, and in real life you have only one.</p>
    <p>The <strong>bootstrap</strong> fakes new samples. From your n rows, draw n at random, putting each back before the next draw. Some rows come up twice or more, and about 37% not at all. <strong>Bagging</strong> trains a tree on each such sample and averages them.</p>
    <p>Each thin line here is a whole bag, built from one real sample. As the bags grow, the lines draw together: variance falls, and bias hardly moves. The gain levels off, because a bag’s trees all come from the same rows and so share some mistakes. A <strong>random forest</strong> makes them differ more, by letting each split see only a few random columns.</p>
    <p>Bagging helps unstable models most. Bag shallow trees and their bias stays. As a bonus, the rows that a tree left out can test it, which gives the <strong>out-of-bag</strong> error for free.</p>
  `,
  formulas: html`
    <p>The probability that a row is never drawn:</p>
    ${renderFormula`{(1 − 1/n)}^n ≈ 1/e ≈ 0.368`}
    <p>If each of B trees has variance σ², and any two have correlation ρ, their average has variance</p>
    ${renderFormula`ρ σ^2 + \frac{1 − ρ}{B} σ^2`}
    <p>More trees remove the second term, but never the first.</p>
  `,
  citation: 'Breiman, “Bagging Predictors” (1996) and “Random Forests” (2001)',
  lab: renderLab({
    controls: {
      trees: createSlider('Trees in a bag', 1, [...createRange(1, 6), 8, 10, 15, 20, 30, 50]),
      draw: createSeedButton('Draw another bootstrap'),
      kind: createChoice('Trees', { deep: 'Deep', shallow: 'One split' }),
    },
    challenge: {
      task: 'With deep trees, remove at least 45% of a single tree’s variance, using no more than ten trees.',
      explanation:
        'The first few trees do most of the work. Try fifty: the rest of the variance is shared, and no bag removes it.',
    },
    async run({ trees, kind, draw }) {
      const decomposition = await getBagDecomposition(trees, kind);
      const varianceReduction =
        1 - decomposition.variance / (await getSingleTreeDecomposition(kind)).variance;
      const { figure, outOfBagFraction } = await renderBootstrapSample(draw);
      return {
        figure: renderDecomposition(decomposition, samples[0], 'bag'),
        readouts: [
          ['Variance', formatFixed(decomposition.variance)],
          ['Variance removed', formatIntegerPercent(varianceReduction)],
          ['Bias²', formatFixed(decomposition.squaredBias)],
          ['Rows left out', formatIntegerPercent(outOfBagFraction)],
        ],
        details: figure,
        isSolved: kind === 'deep' && trees <= 10 && varianceReduction >= 0.45,
      };
    },
  }),
};
