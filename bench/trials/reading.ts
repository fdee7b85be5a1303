// One read in a new process or page, so the time includes starting the worker and compiling its Wasm.
import { readData } from 'tabboost';
import { readBytes } from '../harness/measure.ts';

export interface ReadingResult {
  seconds: number;
  rows: number;
  /** The mean of the last column, to show that both readers saw the same table. */
  mean?: number;
  /** The longest time for which the caller's event loop was blocked, in milliseconds. */
  longestPause?: number;
}

export default async function runTrial({ file }: { file: string }): Promise<ReadingResult> {
  const content = globalThis.process ? file : new Blob([await readBytes(file)]);
  const start = performance.now();
  let [lastTick, longestPause] = [start, 0];
  const tick = (): void => {
    longestPause = Math.max(longestPause, performance.now() - lastTick);
    lastTick = performance.now();
  };
  const timer = setInterval(tick, 5);
  const { rowCount, columns } = await readData(content);
  tick();
  clearInterval(timer);
  return { seconds: (lastTick - start) / 1000, rows: rowCount, mean: columns.at(-1)?.mean, longestPause };
}
