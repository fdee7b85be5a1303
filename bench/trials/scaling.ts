// The thread counts are interleaved, so that drift in the machine's speed affects them equally.
import { evaluate, train } from 'tabboost';
import type { BenchData } from '../data/store.ts';
import { measureTime, type Timings } from '../harness/measure.ts';
import { getTrainOptions, loadRows } from './rows.ts';

export interface ScalingTrial {
  data: BenchData;
  options: Record<string, unknown>;
  threadCounts: number[];
  repeats: number;
}

export interface ScalingResult {
  /** By thread count. */
  timings: Timings;
  loss: number;
}

export default async function runTrial({
  data,
  options,
  threadCounts,
  repeats,
}: ScalingTrial): Promise<ScalingResult> {
  const [split] = data.splits;
  const rows = await loadRows(split.train);
  const validation = split.validation && { validation: await loadRows(split.validation) };
  const trainWithThreads = (threads: number) =>
    train(rows, { ...getTrainOptions(data, split.train), ...validation, ...options, threads });
  // The first call also starts the engine and its threads.
  const model = await trainWithThreads(Math.max(...threadCounts));
  const timings: Timings = {};
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const threads of threadCounts)
      await measureTime(timings, String(threads), 1, () => trainWithThreads(threads));
  }
  return { timings, loss: (await evaluate(model, await loadRows(split.test))).metrics.logloss };
}
