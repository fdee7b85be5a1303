import { loadPublicTable, manifest } from '../data/tables.ts';
import type { Suite } from '../harness/bench.ts';
import { runComparison } from '../harness/comparison.ts';
import { catboost, lightgbm, tabboost, xgboost } from '../harness/contenders.ts';
import { computeGeometricMean } from '../harness/measure.ts';

export default {
  description: "effort: 'best' in 20 seconds, against each table's best library. Cases: each table's name",
  async run(bench) {
    const best = { label: 'best', options: { effort: 'best', timeLimit: 20 } };
    const rows = [];
    for (const name of Object.keys(manifest).filter((tableName) =>
      bench.isCaseSelected(tableName, { slow: true }),
    )) {
      const data = loadPublicTable(name, bench.settings.folds);
      const contenders = [best, tabboost, lightgbm, xgboost, catboost];
      const outcomes = await runComparison(bench, { data, contenders, hosts: ['node'], repeats: 1 });
      const tunedResult = outcomes.find(({ contender }) => contender === best);
      if (!tunedResult) continue;
      const getLossRatio = (references: typeof outcomes): number =>
        references.length > 0
          ? tunedResult.loss / Math.min(...references.map(({ loss }) => loss))
          : Number.NaN;
      rows.push({
        table: name,
        loss: tunedResult.loss,
        'longest seconds': Math.max(...tunedResult.timings.train),
        'against our defaults': getLossRatio(outcomes.filter(({ contender }) => contender === tabboost)),
        'against the best library': getLossRatio(outcomes.filter(({ contender }) => contender.library)),
      });
    }
    if (rows.length === 0) return;
    const summary = {
      table: 'geometric mean',
      'against our defaults': computeGeometricMean(rows.map((row) => row['against our defaults'])),
      'against the best library': computeGeometricMean(rows.map((row) => row['against the best library'])),
    };
    bench.printTable("effort: 'best', with timeLimit: 20", [...rows, summary]);
  },
} satisfies Suite;
