import { html } from 'lit';
import { inspectLoss } from 'tabboost';
import {
  computeMean,
  createArray,
  createChoice,
  createGrid,
  createLine,
  createRange,
  createScatter,
  createSlider,
  formatFixed,
  generateRegressionData,
  type Lesson,
  memoizeLast,
  type Point,
  Random,
  type Range,
  renderFigure,
  renderFormula,
  renderHeatmap,
  renderLab,
  renderPlot,
  toPoints,
} from '../shell/toolkit.ts';

const MAX_STEPS = 150;
const BATCH_SIZE = 4;
const DIVERGENCE_THRESHOLD = 1e6;
const SLOPE_RANGE: Range = [-3, 5];
const INTERCEPT_RANGE: Range = [-4, 4];
const INITIAL_PARAMETERS: Point = [-2, -2.5];

const METHODS = { plain: 'Plain steps', sgd: 'SGD', adam: 'Adam' };
type Method = keyof typeof METHODS;

const rows = generateRegressionData((x) => 2.4 * x - 1.2, 40, 0.25, new Random(3));
const allRows = createArray(rows.y.length, (row) => row);

/** Returns the RMSE of a line on `rowIndices`, and the loss gradient with respect to [slope, intercept]. */
async function computeLossAndGradient(
  [slope, intercept]: Point,
  rowIndices = allRows,
): Promise<{ error: number; gradient: number[] }> {
  const { value, gradients } = await inspectLoss({
    targets: rowIndices.map((row) => rows.y[row]),
    scores: rowIndices.map((row) => slope * rows.x[row] + intercept),
  });
  return {
    error: value,
    gradient: [
      computeMean(rowIndices.map((row, index) => gradients[index] * rows.x[row])),
      computeMean([...gradients]),
    ],
  };
}

/** Returns the loss on a grid, quantized into logarithmic contour bands. */
const computeLossSurface = memoizeLast(async () => {
  const { x } = createGrid(90, 2);
  const interpolate = (fraction: number, [from, to]: Range): number => from + fraction * (to - from);
  const gridPoints = createArray(
    x.length / 2,
    (cell): Point => [interpolate(x[2 * cell], SLOPE_RANGE), interpolate(x[2 * cell + 1], INTERCEPT_RANGE)],
  );
  const results = await Promise.all(gridPoints.map((parameters) => computeLossAndGradient(parameters)));
  return results.map(({ error }) => -(0.8 ** Math.floor(2.6 * Math.log2(error / 0.2))));
});

function createAdamOptimizer(): (gradient: number[], step: number) => number[] {
  const [firstMoment, secondMoment] = [
    [0, 0],
    [0, 0],
  ];
  return (gradient, step) =>
    gradient.map((value, axis) => {
      firstMoment[axis] += 0.1 * (value - firstMoment[axis]);
      secondMoment[axis] += 0.001 * (value ** 2 - secondMoment[axis]);
      return (
        firstMoment[axis] / (1 - 0.9 ** step) / (Math.sqrt(secondMoment[axis] / (1 - 0.999 ** step)) + 1e-8)
      );
    });
}

interface DescentResult {
  path: Point[];
  errors: number[];
  status: 'Settled' | 'Ran out of steps' | 'Flew off';
}

async function runGradientDescent(
  method: Method,
  learningRate: number,
  tolerance: number,
): Promise<DescentResult> {
  const random = new Random(1);
  const computeAdamDirection = createAdamOptimizer();
  const path = [INITIAL_PARAMETERS];
  const errors: number[] = [];
  for (let step = 1; ; step++) {
    const parameters = path[step - 1];
    const { error, gradient } = await computeLossAndGradient(parameters);
    errors.push(error);
    if (Math.hypot(...gradient) < tolerance) return { path, errors, status: 'Settled' };
    if (error > DIVERGENCE_THRESHOLD) return { path, errors, status: 'Flew off' };
    if (step > MAX_STEPS)
      return { path, errors, status: error > errors[0] ? 'Flew off' : 'Ran out of steps' };
    let direction = method === 'adam' ? computeAdamDirection(gradient, step) : gradient;
    if (method === 'sgd')
      direction = (
        await computeLossAndGradient(
          parameters,
          createArray(BATCH_SIZE, () => random.nextInteger(allRows.length)),
        )
      ).gradient;
    path.push([parameters[0] - learningRate * direction[0], parameters[1] - learningRate * direction[1]]);
  }
}

export const gradientDescent: Lesson = {
  slug: 'gradient-descent',
  name: 'Gradient descent',
  title: 'Gradient descent: walking downhill',
  prose: html`
    <p>To learn is to make an error small. Take the simplest model, a straight line. It has two numbers, a slope and a height, and each pair of them has an error. On a map, those errors form a valley, and the best line lies at the bottom.</p>
    <p>The computer cannot see the map. It can only feel the tilt under its feet, which is called the <strong>gradient</strong>. So it steps downhill, feels again, and repeats. The <strong>learning rate</strong> scales each step. Too small, and it crawls. Too large, and it leaps across the valley, landing higher each time.</p>
    <p>Near the bottom the ground is almost flat, so one rule for <strong>when to stop</strong> is to wait until the gradient is tiny. Another, which boosting uses, is to stop when the error on held-out rows no longer falls.</p>
    <p><strong>SGD</strong>, stochastic gradient descent, feels the tilt from a few random rows (here four). Its steps are cheap, but they jitter. <strong>Adam</strong> averages recent gradients, so it rolls on like a ball, and it gives each number a step size of its own.</p>
  `,
  formulas: html`
    <p>The loss of the line with slope a and height b, and one step with learning rate η:</p>
    ${renderFormula`L = \frac{1}{2n} ∑_i {(a x_i + b − y_i)}^2`} ${renderFormula`θ ← θ − η g , \text{  where } g = ∇ L(θ)`}
    <p>Adam keeps running means of the gradient and of its square. M and V are those means, corrected for having started at zero:</p>
    ${renderFormula`m ← 0.9 m + 0.1 g`} ${renderFormula`v ← 0.999 v + 0.001 g^2`} ${renderFormula`θ ← θ − η \frac{M}{\sqrt{V} + ε}`}
  `,
  citation: 'Kingma and Ba, “Adam: A Method for Stochastic Optimization” (2015)',
  lab: renderLab({
    controls: {
      method: createChoice('Method', METHODS),
      rate: createSlider('Learning rate', 0.3, createRange(0.05, 1.8, 0.05)),
      tolerance: createSlider('Stop at a tilt of', 0.01, [0.001, 0.003, 0.01, 0.03, 0.1, 0.3]),
    },
    challenge: {
      task: 'With plain steps, and stopping at a tilt of 0.01 or less, settle in at most 40 steps.',
      explanation:
        'The quickest rate lies just short of the one that flies off. The steep direction sets the limit, and the flat one sets the pace.',
    },
    async run({ method, rate: learningRate, tolerance }) {
      const names = Object.keys(METHODS) as Method[];
      const descents = await Promise.all(
        names.map((name) => runGradientDescent(name, learningRate, tolerance)),
      );
      const { path, errors, status } = descents[names.indexOf(method)];
      const stepCount = path.length - 1;
      const getLineEndpoints = ([slope, intercept]: Point): Point[] =>
        toPoints([0, 1], [intercept, slope + intercept]);
      return {
        figure: html`<div class="side-by-side">
          ${renderFigure({
            title: 'The valley of errors',
            label: `A path of ${stepCount} steps over a map of the error`,
            x: SLOPE_RANGE,
            y: INTERCEPT_RANGE,
            background: renderHeatmap(await computeLossSurface(), 0.8),
            marks: [
              createLine(path, { color: 'ink', size: 1.25 }),
              createScatter(path, { color: 'ink', size: 4 }),
              createScatter([path[stepCount]], { color: 1, size: 11 }),
            ],
            xLabel: 'Slope → and height ↑',
          })}
          ${renderFigure({
            title: 'The line at each step',
            label: 'The points, and the lines that the steps passed through',
            y: [-3, 3],
            marks: [
              ...path
                .slice(0, 60)
                .map((parameters) =>
                  createLine(getLineEndpoints(parameters), { color: 'muted', size: 1, opacity: 0.25 }),
                ),
              createScatter(toPoints(rows.x, rows.y)),
              createLine(getLineEndpoints(path[stepCount]), { color: 1, size: 3 }),
            ],
            xLabel: 'x',
          })}
        </div>`,
        readouts: [
          ['Steps taken', String(stepCount)],
          ['Error at the end', errors[stepCount] > 1000 ? 'over 1,000' : formatFixed(errors[stepCount])],
          ['How it ended', status],
        ],
        details: renderPlot({
          series: descents.map((descent, index) => ({
            name: METHODS[names[index]],
            points: descent.errors.map((error, step): Point => [step, Math.min(error, 2)]),
            style: index === 0 ? 'line' : 'dashed',
          })),
          xLabel: 'Step',
          yLabel: 'Error (RMSE), cut off at 2',
          yRange: [0, 2],
          wholeX: true,
        }),
        isSolved: method === 'plain' && tolerance <= 0.01 && status === 'Settled' && stepCount <= 40,
      };
    },
  }),
};
