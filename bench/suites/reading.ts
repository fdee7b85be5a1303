import { statSync } from 'node:fs';
import { type CsvKind, generateCsvFile } from '../data/csv.ts';
import type { Bench, ReportRow, Suite } from '../harness/bench.ts';
import { computeMedian } from '../harness/measure.ts';
import { type Measured, runInChromium, runInNode, runInPython } from '../harness/runners.ts';
import type { ReadingResult } from '../trials/reading.ts';

const READERS = [
  { name: 'pandas.read_csv', host: 'peers', run: runInPython<ReadingResult> },
  { name: 'tabboost, Node', host: 'node', run: runInNode<ReadingResult> },
  { name: 'tabboost, Chromium', host: 'chromium', run: runInChromium<ReadingResult> },
] as const;

async function compareReaders(
  bench: Bench,
  kind: CsvKind,
  megabytes: number,
  readers: (typeof READERS)[number][],
): Promise<void> {
  const file = generateCsvFile(kind, megabytes);
  const { size } = statSync(file);
  const rows: ReportRow[] = [];
  let pandasSeconds: number | undefined;
  for (const { name, host, run } of readers.filter(({ host }) => bench.isHostEnabled(host))) {
    const runs: Measured<ReadingResult>[] = [];
    for (let repeat = 0; repeat < bench.settings.repeats; repeat++) runs.push(await run('reading', { file }));
    const seconds = computeMedian(runs.map((result) => result.seconds));
    if (host === 'peers') pandasSeconds = seconds;
    const getMaximum = (key: 'peakBytes' | 'longestPause'): number | undefined =>
      Math.max(...runs.map((result) => result[key] ?? 0)) || undefined;
    const peak = getMaximum('peakBytes');
    rows.push({
      reader: name,
      seconds,
      'times as fast': pandasSeconds && pandasSeconds / seconds,
      'peak memory / file': peak && peak / size,
      'longest pause, ms': getMaximum('longestPause'),
      rows: runs[0].rows,
      'mean label': runs[0].mean,
    });
  }
  bench.printTable(`Reading a ${kind} CSV of ${megabytes} MB`, rows);
}

export default {
  description: 'Reading CSV files of 100 MB and 1 GB beside pandas. Cases: numeric, mixed, gigabyte',
  async run(bench) {
    const kinds = ['numeric', 'mixed'] as const;
    for (const kind of kinds)
      if (bench.isCaseSelected(kind)) await compareReaders(bench, kind, 100, [...READERS]);
    if (!bench.isCaseSelected('gigabyte', { slow: true })) return;
    for (const kind of kinds)
      await compareReaders(
        bench,
        kind,
        1000,
        READERS.filter(({ host }) => host === 'node'),
      );
  },
} satisfies Suite;
