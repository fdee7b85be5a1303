// Loads stored rows in the form that the package takes.
import { type Data, readData, type TrainOptions } from 'tabboost';
import type { BenchData, StoredRows } from '../data/store.ts';
import { TARGET } from '../data/target.ts';
import { readBytes } from '../harness/measure.ts';
import { loadMatrix } from './load.ts';

/** The first `count` rows, or all. */
export async function loadRows(rows: StoredRows, count?: number): Promise<Data> {
  if (rows.form !== 'csv') return loadMatrix(rows, count);
  const bytes = await readBytes(rows.file);
  if (count === undefined) return readData(bytes);
  return readData(
    new Blob([
      new TextDecoder()
        .decode(bytes)
        .split('\n', count + 1)
        .join('\n'),
    ]),
  );
}

export function getTrainOptions({ task }: BenchData, rows: StoredRows): Omit<TrainOptions, 'validation'> {
  return { task, ...(rows.form === 'csv' && { target: TARGET, categorical: rows.categorical }) };
}
