import { generateOneHot } from '../data/synthetic.ts';
import type { Suite } from '../harness/bench.ts';
import { reportComparison } from '../harness/comparison.ts';
import { createPresetContender, lightgbm, withOptions } from '../harness/contenders.ts';

export default {
  description: 'One-hot columns, bundled and stored densely. Cases: one-hot',
  async run(bench) {
    if (!bench.isCaseSelected('one-hot', { slow: true })) return;
    const bundled = createPresetContender('lightgbm');
    const plain = {
      ...withOptions(bundled, { storage: 'dense', bundling: false }),
      label: 'dense, unbundled',
    };
    await reportComparison(bench, '30,000 rows of 2,000 one-hot columns', {
      data: generateOneHot(30_000, 20, 100),
      contenders: [bundled, plain, lightgbm],
    });
  },
} satisfies Suite;
