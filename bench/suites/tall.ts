import { generateDense } from '../data/synthetic.ts';
import type { Suite } from '../harness/bench.ts';
import { reportComparison } from '../harness/comparison.ts';
import { createMatchedContenders, lightgbm, tabboost, withOptions, xgboost } from '../harness/contenders.ts';

export default {
  description: 'A binary table of 1,000,000 x 28. Cases: defaults, identical',
  async run(bench) {
    const rows = bench.settings.quick ? 200_000 : 1_000_000;
    const shape = `${rows.toLocaleString('en')} x 28`;
    if (bench.isCaseSelected('defaults')) {
      const contenders = [withOptions(tabboost, { rounds: 100 }), lightgbm, xgboost];
      await reportComparison(bench, `${shape}: 100 rounds, otherwise each one's defaults`, {
        data: generateDense(rows, 28),
        contenders,
      });
    }
    if (bench.isCaseSelected('identical', { slow: true })) {
      await reportComparison(bench, `${shape}: identical settings`, {
        data: generateDense(rows, 28),
        contenders: createMatchedContenders(),
      });
    }
  },
} satisfies Suite;
