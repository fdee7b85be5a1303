import type { BenchData } from '../data/store.ts';
import type { Timings } from '../harness/measure.ts';

export interface TrainingTrial {
  data: BenchData;
  /** In the contender's own option names. */
  options: Record<string, unknown>;
  library?: 'lightgbm' | 'xgboost' | 'catboost';
  threads: number;
  repeats: number;
  /** Also time binning, cross-validation, prediction, SHAP, saving and loading. */
  stages: boolean;
}

export interface TrainingResult {
  timings: Timings;
  /** For each split's test rows, row-major: numbers, or a probability for each class. */
  predictions: number[];
  peakBytes?: number;
  wasmBytes?: number;
  /** Of the last split's model: the size of its file, and the log loss or RMSE in its `score`. */
  modelBytes?: number;
  reportedLoss?: number;
  /** The fraction of the training rows that its score is from. */
  scoredFraction?: number;
}
