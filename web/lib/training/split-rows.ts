import type { Data } from '../dataset/index.ts';
import { withEngine } from '../runtime/engine.ts';
import { uploadTrainingData } from '../runtime/upload.ts';
import type { Task } from '../table/encoded-data.ts';
import { rejectUnknownOptions, requireInteger } from '../validate-options.ts';
import { COLUMN_OPTIONS, createOptionError, getDefinedOptions } from './options.ts';
import { prepareData } from './prepare-data.ts';
import type { RowSplit, SplitOptions } from './types.ts';

/** A train/test split, by the same method as the validation split of `train`. See `Dataset.subset`. */
export async function splitRows(data: Data, options?: SplitOptions): Promise<RowSplit> {
  const definedOptions = getDefinedOptions(options);
  rejectUnknownOptions(definedOptions, [...COLUMN_OPTIONS, 'time', 'share', 'seed', 'autoGroup', 'signal']);
  const { share: testFraction = 0.2, seed = 0, autoGroup = true, ...roles } = definedOptions;
  if (typeof testFraction !== 'number' || !(testFraction > 0 && testFraction < 1))
    throw createOptionError(`share must be between 0 and 1, not ${String(testFraction)}.`);
  requireInteger('seed', seed, 0);
  if (typeof autoGroup !== 'boolean')
    throw createOptionError(`autoGroup must be true or false, not ${String(autoGroup)}.`);

  // Features and identifiers serve only to group related rows, which a split by time or by query never does.
  const isAutoGrouped = (task: Task): boolean => autoGroup && roles.time === undefined && task !== 'ranking';
  // No model is stored, so rare categories need no pooling, and they help to tell rows apart.
  const prepared = await prepareData(data, { ...roles, minCategoryRows: 1 }, isAutoGrouped);
  const { task, classes } = prepared.dataSpec;
  const description = `Splitting ${prepared.trainingSet.table.rowCount} rows`;
  const split = await withEngine(
    { description, threads: 1, signal: roles.signal, isShort: true },
    async (engine) =>
      engine
        .getRemote()
        .splitRows(await uploadTrainingData(engine, prepared), testFraction, seed, isAutoGrouped(task)),
  );
  return { ...split, task, classes };
}
