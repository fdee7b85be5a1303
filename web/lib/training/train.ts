import type { Data } from '../dataset/index.ts';
import { createModelFromFile, type Model } from '../model/model.ts';
import { createModelId } from '../model/stored-model.ts';
import { engineInfo, LARGE_HEAP_BYTES } from '../runtime/engine.ts';
import { requireInteger } from '../validate-options.ts';
import {
  createOptionError,
  getDefinedOptions,
  type ParsedTrainOptions,
  parseTrainOptions,
  serializeOptions,
} from './options.ts';
import { runTrainingSession, type SessionMode } from './run-session.ts';
import type { TrainOptions, TuneOptions } from './types.ts';

const MAX_TRIAL_COUNT = 10_000;

async function trainModel(data: Data, options: ParsedTrainOptions, mode: SessionMode): Promise<Model> {
  const id = createModelId();
  const { result: file } = await runTrainingSession(data, options, mode, (remote, session, callbacks) => {
    // In a large heap, a cached model would fragment the free memory that the next table needs.
    const cacheId = engineInfo().heapBytes <= LARGE_HEAP_BYTES ? id : undefined;
    return remote.train(session, cacheId, ...callbacks);
  });
  return createModelFromFile(file, id);
}

/** Trains a model. Only `target` is required, and a matrix with a `y` requires no options. */
export async function train(data: Data, options?: TrainOptions): Promise<Model> {
  return trainModel(data, parseTrainOptions(options), {});
}

/**
 * Hyperparameter search over `space`, within `timeLimit` seconds. Returns the best model: its `leaderboard` lists
 * the trials, and its `params` hold the best trial's options.
 */
export async function tune(data: Data, options?: TuneOptions): Promise<Model> {
  const { space, trials, ensemble = false, ...trainOptions } = getDefinedOptions(options);
  if (trials !== undefined) requireInteger('trials', trials, 1, MAX_TRIAL_COUNT);
  if (typeof ensemble !== 'boolean')
    throw createOptionError(`ensemble must be true or false, not ${String(ensemble)}.`);
  const searchSpaceJson = space === undefined ? undefined : serializeOptions(space);
  return trainModel(data, parseTrainOptions(trainOptions), {
    tuning: { searchSpaceJson, trialCount: trials, ensemble },
  });
}
