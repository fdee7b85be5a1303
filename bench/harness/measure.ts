// Trials import this module, so it must run in Node and in browsers.

/** `path` is relative to the repository root. */
export async function readBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  if (globalThis.process) return new Uint8Array(await process.getBuiltinModule('fs').promises.readFile(path));
  return new Uint8Array(await (await fetch(`/files/${encodeURIComponent(path)}`)).arrayBuffer());
}

/** For each stage name, the seconds of each run. */
export type Timings = Record<string, number[]>;

/** Runs `task` `repeats` times, appends the seconds to `timings[name]`, and returns the last result. */
export async function measureTime<Result>(
  timings: Timings,
  name: string,
  repeats: number,
  task: () => Promise<Result> | Result,
): Promise<Result> {
  timings[name] ??= [];
  for (let run = 1; ; run++) {
    const start = performance.now();
    const result = await task();
    timings[name].push((performance.now() - start) / 1000);
    if (run >= repeats) return result;
  }
}

export function computeMedian(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export function computeGeometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
