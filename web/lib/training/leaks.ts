import { sampleRows } from '../base/sampling.ts';
import { type Data, readData } from '../dataset/read-data.ts';
import { withEngine } from '../runtime/engine.ts';
import { uploadTrainingData } from '../runtime/upload.ts';
import { rejectUnknownOptions } from '../validate-options.ts';
import { COLUMN_OPTIONS, getDefinedOptions } from './options.ts';
import { prepareData } from './prepare-data.ts';
import type { Leak, LeakOptions } from './types.ts';

/** The engine's leakage check samples fewer rows than this, so more need not be encoded. */
const MAX_ROWS = 20_000;

/** Detects target leakage: features that are unlikely to be known at prediction time. `train` reports the same in its notes. */
export async function findLeaks(data: Data, options?: LeakOptions): Promise<Leak[]> {
  const roles = getDefinedOptions(options);
  rejectUnknownOptions(roles, [...COLUMN_OPTIONS, 'signal']);
  const { signal } = roles;
  const dataset = await readData(data, { signal });
  const sample =
    dataset.rowCount > MAX_ROWS ? await dataset.subset(sampleRows(dataset.rowCount, MAX_ROWS)) : dataset;
  const prepared = await prepareData(sample, roles);
  return withEngine(
    { description: 'Checking for leaks', threads: 1, signal, isShort: true },
    async (engine) => engine.getRemote().findLeaks(await uploadTrainingData(engine, prepared)),
  );
}
