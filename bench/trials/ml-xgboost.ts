// The npm package ml-xgboost, on a dense binary table.
import { createRequire } from 'node:module';
import type { StoredRows } from '../data/store.ts';
import { measureTime, type Timings } from '../harness/measure.ts';
import { loadMatrix } from './load.ts';
import type { TrainingResult, TrainingTrial } from './types.ts';

async function loadRows(rows: StoredRows): Promise<{ x: number[][]; y: number[] }> {
  const { x, y, columns } = await loadMatrix(rows as Exclude<StoredRows, { form: 'csv' }>);
  const cells = x as Float32Array;
  return { x: Array.from(y, (_, row) => [...cells.subarray(row * columns, (row + 1) * columns)]), y: [...y] };
}

export default async function runTrial({ data, options, repeats }: TrainingTrial): Promise<TrainingResult> {
  // Its loader assumes a browser if instantiateStreaming exists, and would then fetch a file path.
  Reflect.deleteProperty(WebAssembly, 'instantiateStreaming');
  const XGBoost = await createRequire(import.meta.url)('ml-xgboost');
  const { x, y } = await loadRows(data.splits[0].train);
  const timings: Timings = {};
  const model = await measureTime(timings, 'train', repeats, () => {
    const booster = new XGBoost({ objective: 'binary:logistic', ...options });
    booster.train(x, y);
    return booster;
  });
  const positives: number[] = model.predict((await loadRows(data.splits[0].test)).x);
  return { timings, predictions: positives.flatMap((probability) => [1 - probability, probability]) };
}
