import type { ReportRow, Suite } from '../harness/bench.ts';
import { computeMedian } from '../harness/measure.ts';
import { runInChromium, runInNode, runInPython } from '../harness/runners.ts';
import type { StartupResult } from '../trials/startup.ts';

const CONTENDERS = [
  { name: 'LightGBM, Python', host: 'peers', run: runInPython<StartupResult> },
  { name: 'tabboost, Node', host: 'node', run: runInNode<StartupResult> },
  { name: 'tabboost, Chromium', host: 'chromium', run: runInChromium<StartupResult> },
] as const;

export default {
  description: 'From import to a model of the penguins, with defaults',
  async run(bench) {
    const rows: ReportRow[] = [];
    for (const { name, run } of CONTENDERS.filter(({ host }) => bench.isHostEnabled(host))) {
      const runs: StartupResult[] = [];
      for (let repeat = 0; repeat < bench.settings.repeats; repeat++) {
        runs.push(await run('startup', { file: 'web/app/samples/penguins.csv', target: 'species' }));
      }
      const seconds = computeMedian(runs.map((result) => result.seconds));
      rows.push({ '': name, seconds, 'training accuracy': runs[0].accuracy.toFixed(4) });
    }
    bench.printTable('From import to a model of the penguins', rows);
  },
} satisfies Suite;
