import fc from 'fast-check';
import { loadModel, TabboostError, train } from 'tabboost';
import { expect, test } from 'vitest';
import { generateRows } from '../support/tables.ts';

const CELL_GENERATORS = {
  normal: (random) => random.normal(),
  counts: (random) => random.below(4),
  constant: () => 3,
  blank: () => null,
  mostlyZero: (random) => (random.uniform() < 0.9 ? 0 : random.normal()),
  extreme: (random) => [1e308, -1e308, 5e-324, 0, -0, Infinity, -Infinity, 1][random.below(8)],
  few: (random) => 'abc'[random.below(3)],
  many: (random) => `k${random.below(40)}`,
  flag: (random) => random.uniform() < 0.5,
  date: (random) => new Date(1.6e12 + random.below(1000) * 3.6e7),
};

// Each kind of target, with the options that suit it.
const TARGETS = [
  [
    (random) => random.normal(),
    [{}, { loss: 'absolute' }, { loss: 'huber' }, { loss: 'quantile', quantiles: [0.2, 0.8] }],
  ],
  [(random) => random.normal() * 10 ** (random.below(40) - 20), [{}, { loss: 'huber', huberDelta: 1 }]],
  [
    (random) => Math.floor(Math.exp(2 * random.normal())),
    [{ loss: 'poisson' }, { loss: 'tweedie' }, { loss: 'poisson', offset: 'o' }],
  ],
  [(random) => Math.exp(5 * random.normal()), [{ loss: 'gamma' }]],
  [
    (random) => random.uniform() < 0.2,
    [{}, { classWeights: 'balanced' }, { offset: 'o' }, { metrics: ['auc', 'f1'] }, { target: ['y', 'z'] }],
  ],
  [
    (random) => `c${Math.floor(6 * random.uniform() ** 3)}`,
    [{}, { classWeights: 'balanced' }, { metrics: ['accuracy'] }],
  ],
  [(random) => random.below(4), [{ task: 'ranking', group: 'g' }]],
];

const CHOICES = {
  preset: ['lightgbm', 'xgboost', 'catboost', 'friedman', 'forest', 'tree'],
  growth: ['leafwise', 'levelwise', 'oblivious'],
  splits: ['histogram', 'exact', 'sketch'],
  sampling: ['none', 'uniform', 'goss', 'importance'],
  boosting: ['plain', 'ordered', 'dart'],
  categories: ['splits', 'statistics'],
  lineSearch: ['none', 'tree', 'leaf'],
  storage: ['dense', 'sparse'],
  bundling: [true, false],
  conflictRate: [0, 0.2],
  validation: [false, 0.01, 0.5, 0.9, { time: 'o' }, { group: 'g' }],
  earlyStopping: [false, 1],
  learningRate: [1e-4, 1],
  maxLeaves: [2, 300],
  maxDepth: [1, 10],
  minLeafRows: [1, 1000],
  minLeafWeight: [0, 5],
  maxBins: [2, 16, 256],
  l1: [0, 10],
  l2: [0, 1e6],
  columnsPerTree: [0.01, 0.5],
  columnsPerLevel: [0.5],
  columnsPerNode: [0.01, 0.5],
  leafSteps: [3],
  splitNoise: [0, 5],
  monotone: [{ x0: 1 }, { x0: -1 }],
  interactions: [[['x0']]],
  bags: [2],
  folds: [2, 7],
  weight: ['w'],
  threads: [1, 3],
  effort: ['best'],
  stack: [
    [{}, { maxLeaves: 3 }],
    { layers: [[{}], [{}]], combiner: 'tree', folds: 2 },
    { layers: [[{}]], combiner: 'average' },
  ],
};

const option = fc
  .constantFrom(...Object.keys(CHOICES))
  .chain((name) => fc.tuple(fc.constant(name), fc.constantFrom(...CHOICES[name])));
const job = fc.record({
  seed: fc.nat(1000),
  rowCount: fc.constantFrom(2, 3, 7, 16, 33, 100, 257, 700),
  kinds: fc.array(fc.constantFrom(...Object.keys(CELL_GENERATORS)), { minLength: 1, maxLength: 7 }),
  blanks: fc.constantFrom(0, 0.3),
  target: fc.nat(TARGETS.length - 1),
  variant: fc.nat(11),
  options: fc.array(option, { maxLength: 6 }).map(Object.fromEntries),
});

const EXPECTED_ERROR_CODES = [
  'INVALID_OPTION',
  'INCOMPATIBLE_OPTIONS',
  'INVALID_TARGET',
  'INVALID_DATA',
  'NO_FEATURES',
  'UNKNOWN_COLUMN',
];

test('a random job is rejected with a code, or gives a finite model that survives saving', async () => {
  const numRuns = Number(process.env.RANDOM_JOBS ?? 600);
  let trainedCount = 0;
  const property = fc.asyncProperty(
    job,
    async ({ seed, rowCount, kinds, blanks: missingRate, target, variant, options }) => {
      const [label, variants] = TARGETS[target];
      const makeRow = (random) => ({
        ...Object.fromEntries(
          kinds.map((kind, columnIndex) => [
            `x${columnIndex}`,
            random.uniform() < missingRate ? null : CELL_GENERATORS[kind](random),
          ]),
        ),
        w: [0, 1e-3, 1, 1, 50][random.below(5)],
        o: random.normal(),
        g: random.below(9),
        z: random.uniform() < 0.5,
        y: random.uniform() < missingRate / 3 ? null : label(random),
      });
      const rows = generateRows(rowCount, makeRow, seed);
      const rounds = ['tree', 'forest'].includes(options.preset) ? undefined : 6;
      const model = await train(rows, {
        target: 'y',
        rounds,
        seed,
        ...variants[variant % variants.length],
        ...options,
      }).catch((error) => {
        if (!(error instanceof TabboostError && EXPECTED_ERROR_CODES.includes(error.code))) throw error;
      });
      if (!model) return;
      trainedCount++;
      const unseen = [...rows, ...generateRows(20, makeRow, seed + 1)];
      const scores = await model.predictRaw(unseen);
      expect(scores.every(Number.isFinite)).toBe(true);
      expect(
        (await model.predict(unseen))
          .flat()
          .every((value) => typeof value !== 'number' || Number.isFinite(value)),
      ).toBe(true);
      const file = await model.export();
      const loaded = await loadModel(file);
      expect(Buffer.from((await loaded.predictRaw(unseen)).buffer).equals(Buffer.from(scores.buffer))).toBe(
        true,
      );
      expect(Buffer.from(await loaded.export()).equals(file)).toBe(true);
    },
  );
  await fc.assert(property, { seed: Number(process.env.RANDOM_SEED ?? 1), numRuns });
  expect(trainedCount).toBeGreaterThan(numRuns / 2);
}, 600_000);
