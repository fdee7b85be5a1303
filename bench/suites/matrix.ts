import { loadClutteredDigits } from '../data/mnist.ts';
import type { BenchData } from '../data/store.ts';
import { generateCategorical, generateDense, generateSparse } from '../data/synthetic.ts';
import type { Host, Suite } from '../harness/bench.ts';
import { type Contender, reportComparison } from '../harness/comparison.ts';
import { catboost, createMatchedContenders, withOptions } from '../harness/contenders.ts';

interface Scenario {
  title: string;
  rows: number;
  generate(rows: number): BenchData;
  leaves?: number;
  /** 100 by default; fewer where a peer takes about a second for each round. */
  rounds?: number;
  /** Also time every stage besides training. */
  timesStages?: boolean;
  /** Skipped in quick mode, where a peer would still be slow. */
  slow?: boolean;
  hosts?: Host[];
  extraContenders?: Contender[];
}

// It copies its data to a 5 MB stack, so it handles only small tables.
const mlXgboost: Contender = {
  label: 'ml-xgboost',
  library: 'ml-xgboost',
  options: { iterations: 100, max_depth: 5, eta: 0.1, subsample: 1 },
};

const scenarios: Record<string, Scenario> = {
  tiny: {
    title: '20 columns',
    rows: 500,
    generate: (rows) => generateDense(rows, 20),
    timesStages: true,
    extraContenders: [mlXgboost],
  },
  medium: {
    title: '40 columns',
    rows: 20_000,
    generate: (rows) => generateDense(rows, 40),
    timesStages: true,
    extraContenders: [mlXgboost],
  },
  tall: { title: '10 columns', rows: 2_000_000, rounds: 50, generate: (rows) => generateDense(rows, 10) },
  wide: {
    title: '2,000 dense columns',
    rows: 10_000,
    rounds: 20,
    generate: (rows) => generateDense(rows, 2000),
  },
  sparse: {
    title: '100,000 sparse columns',
    rows: 100_000,
    rounds: 10,
    generate: (rows) => generateSparse(rows, 100_000),
    slow: true,
  },
  categories: {
    title: 'up to 20,000 categories',
    rows: 100_000,
    generate: generateCategorical,
    timesStages: true,
    hosts: ['node', 'chromium', 'cli'],
  },
  classes: { title: '26 classes', rows: 20_000, generate: (rows) => generateDense(rows, 16, 26) },
  deep: {
    title: '1,024 leaves',
    rows: 200_000,
    generate: (rows) => generateDense(rows, 28),
    leaves: 1024,
    rounds: 30,
  },
  images: { title: '28 x 28 images', rows: 10_000, rounds: 10, generate: loadClutteredDigits },
};

export default {
  description: `Identical settings on many shapes. Cases: ${Object.keys(scenarios).join(', ')}`,
  async run(bench) {
    const { quick } = bench.settings;
    for (const [name, { title, generate, leaves = 31, extraContenders = [], ...scenario }] of Object.entries(
      scenarios,
    )) {
      if (!bench.isCaseSelected(name, { slow: scenario.slow })) continue;
      const rows = quick ? Math.max(scenario.rows / 10, 500) : scenario.rows;
      const rounds = Math.ceil((scenario.rounds ?? 100) / (quick ? 5 : 1));
      // CatBoost's trees are oblivious, so its closest match is the depth that gives as many leaves.
      const oblivious = withOptions(catboost, { depth: Math.ceil(Math.log2(leaves)), learning_rate: 0.1 });
      const contenders = [
        ...[...createMatchedContenders(leaves), oblivious].map((contender) =>
          withOptions(contender, { rounds }),
        ),
        ...extraContenders.map((contender) => withOptions(contender, { iterations: rounds })),
      ];
      const heading = `${name}: ${rows.toLocaleString('en')} rows, ${title}, ${rounds} rounds`;
      await reportComparison(bench, heading, { ...scenario, data: generate(rows), contenders });
    }
  },
} satisfies Suite;
