import { loadPublicTable, manifest } from '../data/tables.ts';
import type { ReportRow, Suite } from '../harness/bench.ts';
import { type ContenderResult, runComparison } from '../harness/comparison.ts';
import { catboost, createPresetContender, lightgbm, tabboost, xgboost } from '../harness/contenders.ts';
import { computeGeometricMean } from '../harness/measure.ts';

const contenders = [
  tabboost,
  ...[lightgbm, xgboost, catboost].flatMap((peer) => [createPresetContender(String(peer.library)), peer]),
];

const getHeading = ({ contender, host }: ContenderResult): string =>
  host === 'chromium' ? `${contender.label}, Chromium` : contender.label;

/** One row for each table, then the geometric means of the ratios to the last contender. */
function createReportRows(
  results: Map<string, ContenderResult[]>,
  field: 'loss' | 'seconds' | 'modelBytes',
): ReportRow[] {
  const tableResults = [...results.values()];
  const headings = [...new Set(tableResults.flat().map(getHeading))];
  const getValue = (outcomes: ContenderResult[], heading?: string): number =>
    outcomes.find((outcome) => getHeading(outcome) === heading)?.[field] ?? Number.NaN;
  const means = headings.map((heading) => [
    heading,
    computeGeometricMean(
      tableResults.map((outcomes) => getValue(outcomes, heading) / getValue(outcomes, headings.at(-1))),
    ),
  ]);
  return [
    ...[...results].map(([name, outcomes]) => ({
      table: name,
      ...Object.fromEntries(outcomes.map((outcome) => [getHeading(outcome), outcome[field]])),
    })),
    { table: `geometric mean, against ${means.at(-1)?.[0]}`, ...Object.fromEntries(means) },
  ];
}

export default {
  description: "Every library's defaults, and tabboost's presets, on public tables. Cases: each table's name",
  async run(bench) {
    const names = Object.keys(manifest).filter((name) =>
      bench.isCaseSelected(name, { slow: manifest[name].rows > 500 }),
    );
    if (names.length === 0) return console.log('\nNo public tables: see docs/benchmarks.md.');
    const results = new Map<string, ContenderResult[]>();
    for (const name of names) {
      const data = loadPublicTable(name, bench.settings.folds);
      results.set(name, await runComparison(bench, { data, contenders, repeats: 1 }));
    }
    bench.printTable('Public tables: log loss or RMSE', createReportRows(results, 'loss'));
    bench.printTable(
      'Public tables: seconds for one fit, the median over the folds',
      createReportRows(results, 'seconds'),
    );
    const tabboostResults = [...results].map(
      ([name, outcomes]) => [name, outcomes.filter(({ modelBytes }) => modelBytes)] as const,
    );
    bench.printTable(
      'Public tables: bytes in the model file',
      createReportRows(new Map(tabboostResults), 'modelBytes'),
    );
  },
} satisfies Suite;
