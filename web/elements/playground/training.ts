// Data generation, training and prediction for the playground.
import type { Model } from 'tabboost';
import type { Range } from '../../ui/charts/geometry.ts';
import { Random } from '../../ui/data/random.ts';
import {
  createGrid,
  type FeatureMatrix,
  generateClassificationData,
  generateRegressionData,
  type LabeledMatrix,
  TARGET_FUNCTIONS,
  toLabeledMatrix,
} from '../../ui/data/synthetic-data.ts';
import { decodePoints } from './drawn-points.ts';
import type { PlaygroundSettings } from './settings.ts';

export interface PlaygroundData {
  training: LabeledMatrix;
  validation?: LabeledMatrix;
}

export interface FitResult extends PlaygroundData {
  model: Model;
  seconds: number;
}

/** The raw scores of a fitted model after `round` boosting rounds. */
export interface RoundSnapshot extends FitResult {
  round: number;
  /** Each tree's contribution at the points of `getThumbnailGrid`. */
  treeScores: Float64Array[];
  /** Raw scores at the points of `getFigureGrid`. */
  gridScores: Float64Array;
  /** Per training row: the target minus the predicted value or probability. */
  residuals: Float64Array;
}

export const TARGET_RANGE: Range = [-2, 2];
const MIN_ROWS_FOR_VALIDATION = 12;
const MAX_OBLIVIOUS_DEPTH = 6;
const SINGLE_THREAD = { threads: 1 };

const FIGURE_GRIDS = [createGrid(480, 1), createGrid(100, 2)];
const THUMBNAIL_GRIDS = [createGrid(64, 1), createGrid(24, 2)];
export const getFigureGrid = (columns: number): FeatureMatrix => FIGURE_GRIDS[columns - 1];
export const getThumbnailGrid = (columns: number): FeatureMatrix => THUMBNAIL_GRIDS[columns - 1];

export function isTrainable({ y, columns }: LabeledMatrix): boolean {
  return columns === 1 ? new Set(y).size > 1 : y.includes(0) && y.includes(1);
}

function createDrawnData(drawn: string, columns: number): PlaygroundData {
  const [min, max] = TARGET_RANGE;
  const rows = decodePoints(drawn).map(([x, y, label]) =>
    columns === 1 ? [x, min + y * (max - min)] : [x, y, label],
  );
  const selectRows = (isValidation: boolean): LabeledMatrix =>
    toLabeledMatrix(
      rows.filter((_, row) => (row % 4 === 3) === isValidation),
      columns,
    );
  const hasValidation = rows.length >= MIN_ROWS_FOR_VALIDATION && isTrainable(selectRows(false));
  return hasValidation
    ? { training: selectRows(false), validation: selectRows(true) }
    : { training: toLabeledMatrix(rows, columns) };
}

export function createPlaygroundData(
  { data, points, noise, seed }: PlaygroundSettings,
  drawn: string,
): PlaygroundData {
  if (data === 'draw-curve' || data === 'draw-classes')
    return createDrawnData(drawn, data === 'draw-curve' ? 1 : 2);
  const random = new Random(seed);
  const generateSample = (): LabeledMatrix =>
    data === 'wave' || data === 'steps'
      ? generateRegressionData(TARGET_FUNCTIONS[data], points, noise, random)
      : generateClassificationData(data, points, noise, random);
  return { training: generateSample(), validation: generateSample() };
}

export async function fitModel(rows: PlaygroundData, settings: PlaygroundSettings): Promise<FitResult> {
  const { train } = await import('tabboost');
  const { rounds, learningRate, maxLeaves, l2, sampleRate, growth, loss, seed } = settings;
  const { training, validation = false } = rows;
  const startTime = performance.now();
  const model = await train(training, {
    ...SINGLE_THREAD,
    ...(training.columns === 1 ? { task: 'regression', loss } : { task: 'binary' }),
    ...{ rounds, learningRate, maxLeaves, l2, sampleRate, growth, seed, validation },
    preset: 'xgboost',
    maxDepth: growth === 'oblivious' ? MAX_OBLIVIOUS_DEPTH : false,
    minLeafWeight: 0.001,
  });
  return { ...rows, model, seconds: (performance.now() - startTime) / 1000 };
}

const treeScoreCache = new WeakMap<Model, Float64Array[]>();

async function computeTreeScores({ model, training }: FitResult): Promise<Float64Array[]> {
  const { inspectRounds } = await import('tabboost');
  const treeScores =
    treeScoreCache.get(model) ??
    (await inspectRounds(model, getThumbnailGrid(training.columns), SINGLE_THREAD)).steps;
  treeScoreCache.set(model, treeScores);
  return treeScores;
}

export async function computeSnapshot(fit: FitResult, round: number): Promise<RoundSnapshot> {
  const { x, y, columns } = fit.training;
  const grid = getFigureGrid(columns);
  const features = new Float64Array(x.length + grid.x.length);
  features.set(x);
  features.set(grid.x, x.length);
  const [scores, treeScores] = await Promise.all([
    fit.model.predictRaw({ x: features, columns }, { ...SINGLE_THREAD, rounds: round }),
    computeTreeScores(fit),
  ]);
  const getPrediction = (row: number): number =>
    columns === 1 ? scores[row] : 1 / (1 + Math.exp(-scores[row]));
  return {
    ...fit,
    round,
    treeScores,
    gridScores: scores.subarray(y.length),
    residuals: y.map((target, row) => target - getPrediction(row)),
  };
}
