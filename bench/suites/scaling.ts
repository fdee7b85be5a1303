import { loadMnist } from '../data/mnist.ts';
import type { BenchData } from '../data/store.ts';
import { generateCategorical, generateDense, generateSparse } from '../data/synthetic.ts';
import type { Bench, ReportRow, Suite } from '../harness/bench.ts';
import { formatRatio, reportComparison } from '../harness/comparison.ts';
import { tabboost, withOptions } from '../harness/contenders.ts';
import { computeMedian } from '../harness/measure.ts';
import { runInChromium, runInNode } from '../harness/runners.ts';
import type { ScalingResult, ScalingTrial } from '../trials/scaling.ts';

const defaults = { rounds: 100 };
const lightgbm = { preset: 'lightgbm', rounds: 100 };

const cases: Record<string, [make: () => BenchData, options: ScalingTrial['options']]> = {
  mnist: [loadMnist, defaults],
  tall: [() => generateDense(1_000_000, 28), defaults],
  identical: [() => generateDense(1_000_000, 28), { ...lightgbm, rounds: 50 }],
  wide: [() => generateDense(10_000, 2000), { ...lightgbm, rounds: 20 }],
  sparse: [() => generateSparse(100_000, 100_000), { ...lightgbm, rounds: 10 }],
  categories: [() => generateCategorical(100_000), lightgbm],
  classes: [() => generateDense(20_000, 16, 26), { ...lightgbm, rounds: 50 }],
  deep: [() => generateDense(200_000, 28), { ...lightgbm, maxLeaves: 1024, rounds: 30 }],
};

/** The last thread count oversubscribes a small machine. */
async function measureThreadScaling(bench: Bench, name: string): Promise<ReportRow[]> {
  const { threads, repeats, extraOptions } = bench.settings;
  const [generate, options] = cases[name];
  const threadCounts = [1, threads, 4 * threads];
  const trial: ScalingTrial = {
    data: generate(),
    options: { ...options, ...extraOptions },
    threadCounts,
    repeats,
  };
  const rows: ReportRow[] = [];
  for (const host of (['node', 'chromium'] as const).filter((candidate) => bench.isHostEnabled(candidate))) {
    const { timings, loss } = await (host === 'node' ? runInNode : runInChromium)<ScalingResult>(
      'scaling',
      trial,
    );
    const [singleThreadSeconds, defaultSeconds, oversubscribedSeconds] = threadCounts.map((count) =>
      computeMedian(timings[count]),
    );
    rows.push({
      case: name,
      in: host,
      'one thread, s': singleThreadSeconds,
      [`${threads} threads, times as fast`]: formatRatio(singleThreadSeconds / defaultSeconds),
      [`${4 * threads} threads, times as slow as ${threads}`]: formatRatio(
        oversubscribedSeconds / defaultSeconds,
      ),
      'log loss': loss,
    });
  }
  return rows;
}

export default {
  description: `Time by threads and by rows. Cases: ${Object.keys(cases).join(', ')}, rows`,
  async run(bench) {
    const reportRows: ReportRow[] = [];
    for (const name of Object.keys(cases)) {
      if (bench.isCaseSelected(name, { slow: name !== 'mnist' }))
        reportRows.push(...(await measureThreadScaling(bench, name)));
    }
    bench.printTable('By threads', reportRows);
    if (!bench.isCaseSelected('rows', { slow: true })) return;
    for (const rows of [100_000, 1_000_000, 10_000_000]) {
      const title = `${rows.toLocaleString('en')} x 28`;
      const contenders = [withOptions(tabboost, defaults)];
      await reportComparison(bench, title, { data: generateDense(rows, 28), contenders, hosts: ['node'] });
    }
  },
} satisfies Suite;
