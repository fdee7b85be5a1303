import type { Data } from '../dataset/read-data.ts';
import { TabboostError } from '../errors.ts';
import type { Model } from '../model/model.ts';
import { evaluate } from '../training/evaluate.ts';
import { getDefinedOptions } from '../training/options.ts';
import { train } from '../training/train.ts';
import type { EvaluateOptions, Evaluation, TrainOptions } from '../training/types.ts';
import { trainTestSplit } from './train-test-split.ts';

export interface TrainAndEvaluateOptions extends TrainOptions {
  /** The fraction of the rows to hold out (0.2 by default), separate test data, or `false` to skip evaluation. */
  test?: number | Data | false;
  /** Options for `evaluate`. They override `weight`, `group`, `threads` and `signal`, which training passes on. */
  evaluateOptions?: EvaluateOptions;
  /** If set, it receives an evaluation error, and the call still resolves with the trained model. */
  onEvaluationError?: (error: unknown) => unknown;
}

export interface TrainAndEvaluateResult {
  model: Model;
  /** On the test set. Undefined if `test` is false, or if `onEvaluationError` was called. */
  evaluation?: Evaluation;
  /** The wall-clock time of training, without splitting and evaluation. */
  seconds: number;
  /** Whether the `stop` signal was aborted before training finished. */
  stopped: boolean;
}

async function resolveTrainAndTestData(
  data: Data,
  test: number | Data | false,
  { target, task, weight, group, ignore, categorical, autoGroup, seed, signal }: TrainOptions,
): Promise<{ train: Data; test: Data | false }> {
  const isData = typeof test === 'object' || typeof test === 'string';
  if (isData || test === false) return { train: data, test };
  if (typeof test !== 'number' || !(test > 0 && test < 1)) {
    throw new TabboostError(
      'INVALID_OPTION',
      `test must be a fraction between 0 and 1, test data or false, not ${String(test)}.`,
    );
  }
  const columnOptions = { target, task, weight, group, ignore, categorical };
  return trainTestSplit(data, { ...columnOptions, autoGroup, seed, signal, share: test });
}

/** Holds out a test set, trains on the remaining rows and evaluates the model on the test set. */
export function trainAndEvaluate(
  data: Data,
  options?: TrainAndEvaluateOptions & { test?: number | Data; onEvaluationError?: undefined },
): Promise<Required<TrainAndEvaluateResult>>;
export function trainAndEvaluate(
  data: Data,
  options: TrainAndEvaluateOptions,
): Promise<TrainAndEvaluateResult>;
export async function trainAndEvaluate(
  data: Data,
  options?: TrainAndEvaluateOptions,
): Promise<TrainAndEvaluateResult> {
  const { test = 0.2, evaluateOptions, onEvaluationError, ...trainOptions } = getDefinedOptions(options);
  if (onEvaluationError !== undefined && typeof onEvaluationError !== 'function') {
    throw new TabboostError(
      'INVALID_OPTION',
      `onEvaluationError must be a function, not ${String(onEvaluationError)}.`,
    );
  }
  // Validates the object before training. Its undefined values are kept below, to unset an inherited option.
  getDefinedOptions(evaluateOptions);
  const split = await resolveTrainAndTestData(data, test, trainOptions);

  const { weight, group, threads, signal, stop } = trainOptions;
  const startTime = performance.now();
  const model = await train(split.train, trainOptions);
  const result = { model, seconds: (performance.now() - startTime) / 1000, stopped: stop?.aborted ?? false };
  if (split.test === false) return result;
  try {
    const evaluation = await evaluate(model, split.test, {
      weight,
      group,
      threads,
      signal,
      ...evaluateOptions,
    });
    return { ...result, evaluation };
  } catch (error) {
    if (!onEvaluationError || signal?.aborted) throw error;
    onEvaluationError(error);
    return result;
  }
}
