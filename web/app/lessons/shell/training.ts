import { type Model, type TrainOptions, train } from 'tabboost';
import type { FeatureMatrix, LabeledMatrix } from '../../../ui/data/synthetic-data.ts';
import { createGrid } from '../../../ui/data/synthetic-data.ts';
import { computeMean } from './statistics.ts';

/** The lesson datasets are too small to benefit from more threads. */
export const SINGLE_THREAD = { threads: 1 };

/** The x values at which fitted curves are plotted. */
export const CURVE_GRID = createGrid(300, 1);

export function trainModel(data: LabeledMatrix, options: TrainOptions): Promise<Model> {
  return train(data, { task: 'regression', ...SINGLE_THREAD, ...options });
}

export function predictRawScores(
  model: Model,
  { x, columns }: FeatureMatrix,
  rounds?: number,
): Promise<Float64Array> {
  return model.predictRaw({ x, columns }, { ...SINGLE_THREAD, rounds });
}

export async function computeAccuracy(model: Model, { x, y, columns }: LabeledMatrix): Promise<number> {
  const labels = await model.predict({ x, columns }, SINGLE_THREAD);
  return computeMean(labels.map((label, row) => Number(label === y[row])));
}
