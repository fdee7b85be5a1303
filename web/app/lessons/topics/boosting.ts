import { html, type TemplateResult } from 'lit';
import { getMetricTitle } from '../../../ui/utils/metrics.ts';
import {
  CURVE_GRID,
  computeMeanSquaredError,
  createChoice,
  createLine,
  createRange,
  createScatter,
  createSegments,
  createSlider,
  formatFixed,
  type Lesson,
  renderFigure,
  renderFormula,
  renderLab,
  renderPlot,
  toPoints,
  ZERO_LINE,
} from '../shell/toolkit.ts';
import {
  inspectRound,
  LEARNING_RATE,
  MAX_OUTLIERS,
  ROUND_COUNT,
  type RoundDetails,
  TRUE_CURVE,
} from './boosting-round.ts';

const STAGES = {
  start: '1 Start',
  residuals: '2 Residuals',
  tree: '3 Tree',
  search: '4 Search',
  update: '5 Update',
};
type Stage = keyof typeof STAGES;
const STAGE_ORDER = Object.keys(STAGES) as Stage[];

function describeStage(stage: Stage, round: number, { multiplier, curveBefore }: RoundDetails): string {
  return {
    start:
      round === 1
        ? `Start with the best constant: ${formatFixed(curveBefore[0], 2)} for every row.`
        : `Round ${round} starts from the model so far.`,
    residuals: 'Ask each row which way its prediction should move, and how badly.',
    tree: 'Fit a small tree to those pseudo-residuals, not to the targets.',
    search: `Try multiples of the tree. The loss is least at ${formatFixed(multiplier, 2)} times.`,
    update: `Add the tree, times ${formatFixed(multiplier, 2)}, times the learning rate of ${LEARNING_RATE}.`,
  }[stage];
}

function renderLineSearchPlot({
  lineSearchCurve,
  multiplier,
  minLoss,
  metric,
}: RoundDetails): TemplateResult {
  return renderPlot({
    series: [{ name: 'Loss', points: lineSearchCurve, color: 2 }],
    marker: { at: [multiplier, minLoss], label: `× ${formatFixed(multiplier, 2)}` },
    xLabel: 'Multiplier',
    yLabel: `Line search (${getMetricTitle(metric)})`,
    height: 140,
  });
}

function renderStageFigures(roundDetails: RoundDetails, stage: Stage): TemplateResult {
  const { rows, scores, curveBefore, curveAfter, treeCurve, pseudoResiduals } = roundDetails;
  const hasReached = (other: Stage): boolean => STAGE_ORDER.indexOf(stage) >= STAGE_ORDER.indexOf(other);
  const points = toPoints(rows.x, rows.y);
  const residualSegments =
    stage === 'residuals' ? points.map((point, row) => [point, [point[0], scores[row]]] as const) : [];
  const yLimit = 1.15 * Math.max(...pseudoResiduals.map(Math.abs));
  const residualFigure = renderFigure({
    title: 'Pseudo-residuals',
    label: 'Each row’s pseudo-residual, and the tree fitted to them',
    y: [-yLimit, yLimit],
    height: 140,
    yTicks: true,
    marks: [
      ZERO_LINE,
      createScatter(hasReached('residuals') ? toPoints(rows.x, pseudoResiduals) : [], { color: 1, size: 5 }),
      createLine(hasReached('tree') ? toPoints(CURVE_GRID.x, treeCurve) : [], {
        color: 2,
        name: 'This round’s tree',
      }),
    ],
  });
  return html`${renderFigure({
    label: 'The rows, the true curve, and the model so far',
    y: [-1.6, rows.y.some((target) => target > 2) ? 3.5 : 1.6],
    height: 210,
    yTicks: true,
    marks: [
      createSegments(residualSegments, { color: 1, size: 1 }),
      createScatter(points, { color: 'muted', size: 5, opacity: 0.7 }),
      createLine(toPoints(CURVE_GRID.x, TRUE_CURVE), { color: 'ink', size: 1, dashed: true, name: 'Truth' }),
      createLine(hasReached('update') ? toPoints(CURVE_GRID.x, curveBefore) : [], {
        size: 1.5,
        opacity: 0.35,
      }),
      createLine(toPoints(CURVE_GRID.x, hasReached('update') ? curveAfter : curveBefore), {
        name: 'The model',
      }),
    ],
  })}
  <div class="stage-detail">${stage === 'search' ? renderLineSearchPlot(roundDetails) : residualFigure}</div>`;
}

export const boosting: Lesson = {
  slug: 'boosting',
  name: 'Gradient boosting',
  title: 'Gradient boosting, step by step',
  prose: html`
    <p>Boosting is gradient descent in which each step is a tree. It starts from the best <strong>constant</strong>. Then each row is asked which way its prediction should move to lower the loss. The answers are the <strong>pseudo-residuals</strong>; for squared error they are simply target minus prediction.</p>
    <p>A small <strong>tree</strong> is fitted to them, which turns those wishes into a rule for any x. A <strong>line search</strong> finds the multiple of the tree that lowers the loss most. The <strong>update</strong> adds only a share of that, the learning rate, and the next round begins.</p>
    <p><strong>Outliers.</strong> Under squared loss, a row ten times as wrong pulls ten times as hard, so trees chase it. Under absolute loss every row pulls equally, by +1 or −1. Huber loss is squared for small errors, and caps the pull of large ones.</p>
    <p><strong>No scaling needed.</strong> A split depends only on the order of the values. Multiply x by 1,000, or bend it with any rising curve, and the same rows land in the same leaves.</p>
    <p><strong>What runs in parallel.</strong> Rounds cannot: each needs the residuals that the last one left. (A bag’s trees can, as none depends on another.) The work inside a round can: rows’ gradients, each column’s search for a split, and one tree for each class.</p>
  `,
  formulas: html`
    <p>Start from the constant with the least loss L. In round m, take the pseudo-residuals:</p>
    ${renderFormula`r_i = − \frac{∂ L(y_i , F(x_i))}{∂ F(x_i)}`}
    <p>Fit a tree h to them by least squares, and search for the multiplier ρ that minimises</p>
    ${renderFormula`∑_i L(y_i , F_{m−1}(x_i) + ρ h(x_i))`}
    <p>Then update, with learning rate ν:</p>
    ${renderFormula`F_m (x) = F_{m−1}(x) + ν ρ h(x)`}
    <p>For squared loss, ρ is always 1. In practice each leaf usually gets a multiplier of its own.</p>
  `,
  citation: 'Friedman, “Greedy Function Approximation: A Gradient Boosting Machine” (2001)',
  lab: renderLab({
    controls: {
      stage: createChoice('Step of the round', STAGES),
      round: createSlider('Round', 1, createRange(1, ROUND_COUNT)),
      outliers: createSlider('Outliers', 0, createRange(0, MAX_OUTLIERS)),
      loss: createChoice('Loss', { squared: 'Squared', absolute: 'Absolute', huber: 'Huber' }),
      scale: createChoice('The trees see', { plain: 'x', thousand: '1,000 x', warped: 'exp(10 x)' }),
    },
    challenge: {
      task: `Add all ${MAX_OUTLIERS} outliers, and still bring the model within 0.2 of the truth.`,
      explanation:
        'Only the loss changed. Look at the pseudo-residuals: the outliers now pull no harder than any other row that is far off.',
    },
    async run({ stage, round, ...setup }, setValues) {
      const roundDetails = await inspectRound(setup, round);
      const isLastStage = stage === 'update';
      const distance = Math.sqrt(
        computeMeanSquaredError(isLastStage ? roundDetails.curveAfter : roundDetails.curveBefore, TRUE_CURVE),
      );
      const advanceStage = (): void =>
        setValues(
          isLastStage
            ? { stage: 'residuals', round: round + 1 }
            : { stage: STAGE_ORDER[STAGE_ORDER.indexOf(stage) + 1] },
        );
      return {
        figure: html`${renderStageFigures(roundDetails, stage)}
          <div class="narration">
            <button class="primary" ?disabled=${isLastStage && round === ROUND_COUNT} @click=${advanceStage}>Next step</button>
            <span role="status">${describeStage(stage, round, roundDetails)}</span>
          </div>`,
        readouts: [
          ['Distance from the truth', formatFixed(distance)],
          [
            'Strongest pull of a row',
            formatFixed(Math.max(...roundDetails.pseudoResiduals.map(Math.abs)), 2),
          ],
          ['Change from rescaling x', formatFixed(roundDetails.maxScalingDifference)],
        ],
        isSolved: setup.outliers === MAX_OUTLIERS && distance < 0.2,
      };
    },
  }),
};
