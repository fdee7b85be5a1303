import type { Data } from '../dataset/index.ts';
import { encodeFeaturesWithSchema } from '../encoding/encode-data.ts';
import { TabboostError } from '../errors.ts';
import { checkMismatch, MISMATCH_OPTIONS } from '../model/mismatch.ts';
import { Model } from '../model/model.ts';
import type { DataCallOptions } from '../model/types.ts';
import { withEngine } from '../runtime/engine.ts';
import { uploadTable } from '../runtime/upload.ts';
import { rejectUnknownOptions, requireInteger } from '../validate-options.ts';
import type { RoundsInspection } from './types.ts';
import { validateLimit } from './validation.ts';

const MAX_STEP_VALUES = 50_000_000;

/** What each round of a model adds to each row's raw scores. */
export async function inspectRounds(
  model: Model,
  data: Data,
  options: DataCallOptions = {},
): Promise<RoundsInspection> {
  if (!(model instanceof Model))
    throw new TabboostError('INVALID_MODEL', 'inspectRounds takes a Model first.');
  rejectUnknownOptions(options, ['threads', 'signal', ...MISMATCH_OPTIONS]);
  if (options.threads !== undefined) requireInteger('threads', options.threads, 1, 256);
  const { table, unmatched } = await encodeFeaturesWithSchema(data, model.dataSpec.schema, options.signal);
  checkMismatch(model, unmatched, options);
  const size = table.rowCount * model.outputCount;
  const stepCount = Math.max(size * model.rounds, table.rowCount * model.treeCount);
  validateLimit('values, one for each row and tree', stepCount, MAX_STEP_VALUES);
  const job = { ...options, description: `Decomposing ${model.rounds} rounds`, isShort: true };
  const { baseScores, contributions } = await withEngine(job, async (engine) =>
    engine
      .getRemote()
      .computeRoundContributions(await model.getHandle(engine), await uploadTable(engine, table)),
  );
  return {
    baseScores,
    steps: Array.from({ length: model.rounds }, (_, round) =>
      contributions.subarray(round * size, (round + 1) * size),
    ),
  };
}
