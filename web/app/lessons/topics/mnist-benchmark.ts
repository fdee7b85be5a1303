import { type Dataset, type Model, type TrainOptions, trainAndEvaluate } from 'tabboost';
import { computeMean, createRange, type Point } from '../shell/toolkit.ts';

export const BENCHMARK_METHODS: Record<string, TrainOptions> = {
  'One tree': { preset: 'tree', maxDepth: 12, splits: 'histogram' },
  'Random forest': { preset: 'forest' },
  Friedman: { preset: 'friedman' },
  XGBoost: { preset: 'xgboost' },
  LightGBM: { preset: 'lightgbm' },
  'LightGBM with GOSS': { preset: 'lightgbm', sampling: 'goss' },
  CatBoost: { preset: 'catboost' },
  tabboost: {},
};

export interface BenchmarkResult {
  model: Model;
  seconds: number;
  /** Whether the time limit stopped training. */
  timedOut: boolean;
  accuracy: number;
  /** [training seconds, test accuracy in percent] at up to five checkpoints. */
  curve: Point[];
}

export interface BenchmarkSetup {
  training: Dataset;
  test: Dataset;
  timeLimitSeconds: number;
  signal: AbortSignal;
}

/** Evaluation runs after training, and does not count toward `timeLimitSeconds`. */
export async function runBenchmark(
  options: TrainOptions,
  { training, test, timeLimitSeconds, signal }: BenchmarkSetup,
): Promise<BenchmarkResult> {
  const secondsByRound = new Map<number, number>();
  const { model, evaluation, seconds, stopped } = await trainAndEvaluate(training, {
    ...options,
    task: 'multiclass',
    test,
    stop: AbortSignal.timeout(1000 * timeLimitSeconds),
    signal,
    onRound: (event) => secondsByRound.set(event.round, event.seconds),
  });
  const { accuracy } = evaluation.metrics;

  const labels = test.values(test.target[0]);
  const computeAccuracyAt = async (rounds: number): Promise<number> => {
    const predictions = await model.predict(test, { rounds, signal });
    return computeMean(predictions.map((prediction, row) => Number(prediction === labels[row])));
  };
  const checkpoints = createRange(0.2, 1, 0.2).map((fraction) => Math.ceil(fraction ** 2 * model.rounds));
  const curve: Point[] = [];
  for (const rounds of new Set(checkpoints)) {
    const checkpointAccuracy = rounds === model.rounds ? accuracy : await computeAccuracyAt(rounds);
    curve.push([secondsByRound.get(rounds) ?? seconds, 100 * checkpointAccuracy]);
  }
  return { model, seconds, timedOut: stopped, accuracy, curve };
}
