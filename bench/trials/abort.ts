// Aborts each kind of call at several times within its first 400 ms.
import { crossValidate, type Data, readData, train } from 'tabboost';
import type { StoredRows } from '../data/store.ts';
import { readBytes } from '../harness/measure.ts';
import { loadMatrix } from './load.ts';

export interface AbortTrial {
  rows: Exclude<StoredRows, { form: 'csv' }>;
  csv: string;
  threaded: boolean;
}

/** For each kind of call, the maximum milliseconds from the scheduled abort to the rejection. */
export type AbortLatencies = Record<string, number>;

const DELAYS_MS = [0, 10, 30, 60, 100, 150, 250, 400];

async function measureMaxLatency(call: (signal: AbortSignal) => Promise<unknown>): Promise<number> {
  let maxLatency = 0;
  for (const delay of DELAYS_MS) {
    const abortTime = performance.now() + delay;
    await call(AbortSignal.timeout(delay)).catch((error) => {
      if (error.code !== 'ABORTED') throw error;
    });
    // A call that ignores its signal counts too, with the time at which it ended.
    maxLatency = Math.max(maxLatency, performance.now() - abortTime);
  }
  return maxLatency;
}

export default async function runTrial({
  rows,
  csv,
  threaded,
}: AbortTrial): Promise<{ waits: AbortLatencies }> {
  if (!threaded) Object.assign(globalThis, { SharedArrayBuffer: undefined });
  const matrix: Data = await loadMatrix(rows);
  const file = new Blob([await readBytes(csv)]);
  const model = await train(await loadMatrix(rows, 20_000), { rounds: 300, validation: false });
  const calls: Record<string, (signal: AbortSignal) => Promise<unknown>> = {
    reading: (signal) => readData(file, { signal }),
    training: (signal) => train(matrix, { signal }),
    searching: (signal) => train(matrix, { effort: 'best', signal }),
    'cross-validating': (signal) => crossValidate(matrix, { signal }),
    predicting: (signal) => model.predict(matrix, { signal }),
    explaining: (signal) => model.explain(matrix, { signal }),
  };
  const waits: AbortLatencies = {};
  for (const [name, call] of Object.entries(calls)) waits[name] = await measureMaxLatency(call);
  return { waits };
}
