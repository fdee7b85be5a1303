import type { BenchData } from '../data/store.ts';
import { generateCategorical, generateDense } from '../data/synthetic.ts';
import type { Suite } from '../harness/bench.ts';
import { reportComparison } from '../harness/comparison.ts';
import { catboost, createPresetContender, lightgbm, xgboost } from '../harness/contenders.ts';

const cases: Record<string, { title: string; generate: () => BenchData; slow?: boolean }> = {
  small: { title: '2,000 x 20', generate: () => generateDense(2000, 20) },
  large: { title: '200,000 x 28', generate: () => generateDense(200_000, 28), slow: true },
  categories: {
    title: '20,000 rows with categories',
    generate: () => generateCategorical(20_000),
    slow: true,
  },
};

export default {
  description: `Each preset beside its library. Cases: ${Object.keys(cases).join(', ')}`,
  async run(bench) {
    for (const [name, { title, generate, slow }] of Object.entries(cases)) {
      if (!bench.isCaseSelected(name, { slow })) continue;
      for (const peer of [lightgbm, xgboost, catboost]) {
        const contenders = [createPresetContender(String(peer.library)), peer];
        await reportComparison(bench, `${peer.label} and its preset: ${title}`, {
          data: generate(),
          contenders,
        });
      }
    }
  },
} satisfies Suite;
