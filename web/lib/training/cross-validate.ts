import type { Data } from '../dataset/index.ts';
import { TabboostError } from '../errors.ts';
import { requireInteger } from '../validate-options.ts';
import { toEvaluation } from './evaluate.ts';
import { getDefinedOptions, parseTrainOptions } from './options.ts';
import { runTrainingSession } from './run-session.ts';
import type { CrossValidateOptions, CrossValidation } from './types.ts';

/** k-fold cross-validation: trains once for each fold, as `train` would, and scores the fold's held-out rows. */
export async function crossValidate(data: Data, options?: CrossValidateOptions): Promise<CrossValidation> {
  const { folds: foldCount = 5, ...trainOptions } = getDefinedOptions(options);
  requireInteger('folds', foldCount, 2);
  const parsedOptions = parseTrainOptions(trainOptions);
  if (parsedOptions.validationData !== undefined || parsedOptions.init) {
    const unsupported = parsedOptions.init
      ? 'a model in init, which may have been trained on the held-out rows'
      : 'separate validation data';
    throw new TabboostError('INCOMPATIBLE_OPTIONS', `crossValidate cannot use ${unsupported}.`);
  }
  const { result, dataSpec } = await runTrainingSession(
    data,
    parsedOptions,
    { foldCount },
    (remote, session, callbacks) => remote.crossValidate(session, ...callbacks),
  );
  if (!result)
    throw new TabboostError('ABORTED', 'The cross-validation was stopped before it had finished a fold.');
  const { pooled, ...foldResults } = result;
  return { ...toEvaluation(dataSpec, pooled), ...foldResults };
}
