// Decomposes one boosting round into its steps.
import { inspectLineSearch, inspectLoss, type LossQuery } from 'tabboost';
import {
  CURVE_GRID,
  createRange,
  type FeatureMatrix,
  generateRegressionData,
  type LabeledMatrix,
  memoizeLast,
  type Point,
  predictRawScores,
  Random,
  SINGLE_THREAD,
  TARGET_FUNCTIONS,
  trainModel,
} from '../shell/toolkit.ts';

export const ROUND_COUNT = 40;
export const LEARNING_RATE = 0.5;
export const TRUE_CURVE = CURVE_GRID.x.map(TARGET_FUNCTIONS.wave);

const LOSS_OPTIONS = {
  squared: { loss: 'squared' },
  absolute: { loss: 'absolute' },
  huber: { loss: 'huber', huberDelta: 0.3 },
} as const satisfies Record<string, Partial<LossQuery>>;

const FEATURE_SCALINGS = {
  plain: (x: number): number => x,
  thousand: (x: number): number => 1000 * x,
  warped: (x: number): number => Math.exp(10 * x),
};

export interface BoostingSetup {
  loss: keyof typeof LOSS_OPTIONS;
  scale: keyof typeof FEATURE_SCALINGS;
  outliers: number;
}

export interface RoundDetails {
  rows: LabeledMatrix;
  /** These three are evaluated on `CURVE_GRID`. */
  curveBefore: Float64Array;
  treeCurve: number[];
  curveAfter: Float64Array;
  /** These two have one value per row. */
  scores: Float64Array;
  pseudoResiduals: Float32Array;
  multiplier: number;
  /** The loss as a function of the multiplier. */
  lineSearchCurve: Point[];
  minLoss: number;
  metric: string;

  /** The maximum absolute change in a final prediction that rescaling x causes. */
  maxScalingDifference: number;
}

const CLEAN_DATA = generateRegressionData(TARGET_FUNCTIONS.wave, 120, 0.15, new Random(4));
const OUTLIER_ROWS = [64, 22, 101, 47, 8, 83];
export const MAX_OUTLIERS = OUTLIER_ROWS.length;

const applyScaling = <Matrix extends FeatureMatrix>(rows: Matrix, scale: BoostingSetup['scale']): Matrix => ({
  ...rows,
  x: rows.x.map(FEATURE_SCALINGS[scale]),
});

const trainBoostedModel = memoizeLast(
  async (loss: BoostingSetup['loss'], scale: BoostingSetup['scale'], outliers: number) => {
    const outlierRows = OUTLIER_ROWS.slice(0, outliers);
    const rows = {
      ...CLEAN_DATA,
      y: CLEAN_DATA.y.map((target, row) => (outlierRows.includes(row) ? 3.2 : target)),
    };
    const options = {
      ...LOSS_OPTIONS[loss],
      rounds: ROUND_COUNT,
      learningRate: LEARNING_RATE,
      maxDepth: 2,
      minLeafRows: 3,
    };
    const trainOn = (data: LabeledMatrix) =>
      trainModel(data, { ...options, preset: 'friedman', lineSearch: 'tree' });
    const [scaledRows, grid] = [applyScaling(rows, scale), applyScaling(CURVE_GRID, scale)];
    const model = await trainOn(scaledRows);
    const [scaledScores, unscaledScores] = [
      await predictRawScores(model, scaledRows),
      await predictRawScores(await trainOn(rows), rows),
    ];
    return {
      ...{ rows, scaledRows, grid, model },
      rowLeaves: await model.predictLeaves(scaledRows, SINGLE_THREAD),
      gridLeaves: await model.predictLeaves(grid, SINGLE_THREAD),
      maxScalingDifference: Math.max(
        ...scaledScores.map((score, row) => Math.abs(score - unscaledScores[row])),
      ),
    };
  },
);

/** `round` is one-based. */
export async function inspectRound(
  { loss, scale, outliers }: BoostingSetup,
  round: number,
): Promise<RoundDetails> {
  const { rows, scaledRows, grid, model, rowLeaves, gridLeaves, maxScalingDifference } =
    await trainBoostedModel(loss, scale, outliers);
  const selectTreeLeaves = (leafMatrix: Uint32Array): number[] => [
    ...leafMatrix.filter((_, index) => index % ROUND_COUNT === round - 1),
  ];
  const leaves = selectTreeLeaves(rowLeaves);
  const scores = await predictRawScores(model, scaledRows, round - 1);
  const query = { ...LOSS_OPTIONS[loss], targets: rows.y, scores };
  const { gradients, metric } = await inspectLoss(query);
  const { means, multiplier } = await inspectLineSearch({ ...query, leaves });
  const computeLoss = async (stepSize: number): Promise<number> =>
    (
      await inspectLoss({
        ...query,
        scores: scores.map((score, row) => score + stepSize * means[leaves[row]]),
      })
    ).value;
  const stepSizes = createRange(0, 2.5, 0.05).map((fraction) => fraction * (multiplier || 1));
  const curveAfter = await predictRawScores(model, grid, round);
  return {
    ...{ rows, scores, multiplier, metric, curveAfter, maxScalingDifference },
    curveBefore: await predictRawScores(model, grid, round - 1),
    treeCurve: selectTreeLeaves(gridLeaves).map((leaf) => means[leaf]),
    pseudoResiduals: gradients.map((gradient) => -gradient),
    lineSearchCurve: await Promise.all(
      stepSizes.map(async (stepSize): Promise<Point> => [stepSize, await computeLoss(stepSize)]),
    ),
    minLoss: await computeLoss(multiplier),
  };
}
