import { generateCsvFile } from '../data/csv.ts';
import { generateDense } from '../data/synthetic.ts';
import type { ReportRow, Suite } from '../harness/bench.ts';
import { runInChromium, runInNode } from '../harness/runners.ts';
import type { AbortLatencies } from '../trials/abort.ts';

const HOSTS = [
  { host: 'node', run: runInNode<{ waits: AbortLatencies }> },
  { host: 'chromium', run: runInChromium<{ waits: AbortLatencies }> },
] as const;

export default {
  description: 'Abort latency. Cases: threaded, unthreaded',
  async run(bench) {
    const rows: ReportRow[] = [];
    for (const build of ['threaded', 'unthreaded'].filter((name) =>
      bench.isCaseSelected(name, { slow: true }),
    )) {
      const trial = {
        rows: generateDense(1_000_000, 28).splits[0].train,
        csv: generateCsvFile('mixed', 100),
        threaded: build === 'threaded',
      };
      for (const { host: place, run } of HOSTS.filter((entry) => bench.isHostEnabled(entry.host))) {
        rows.push({ build, in: place, ...(await run('abort', trial)).waits });
      }
    }
    bench.printTable('Maximum abort latency, ms: 1,000,000 x 28, or a 100 MB CSV', rows);
  },
} satisfies Suite;
