import { engineInfo, evaluate, releaseEngine, train } from 'tabboost';
import { describe, expect, test, vi } from 'vitest';
import {
  computeError,
  computeMaxAbsoluteError,
  exportAsText,
  generateMixedRows,
  generateRows,
  LABEL_FUNCTIONS,
  mean,
  SINGLE_MODEL_OPTIONS,
  toBinaryLabel,
} from '../support/tables.ts';

const PRESETS = ['lightgbm', 'xgboost', 'catboost', 'friedman', 'forest', 'tree'].map((preset) => ({
  preset,
}));
const VARIANTS = [
  { growth: 'levelwise' },
  { growth: 'oblivious' },
  { splits: 'exact' },
  { splits: 'sketch' },
  { sampling: 'uniform' },
  { sampling: 'goss' },
  { sampling: 'importance' },
  { columnsPerTree: 0.7 },
  { columnsPerLevel: 0.7 },
  { columnsPerNode: 0.7 },
  { categories: 'statistics' },
  { boosting: 'dart' },
  { boosting: 'ordered' },
  { lineSearch: 'tree' },
  { splitNoise: 2 },
  { l1: 1 },
  { l2: 20 },
  { maxBins: 16 },
  { maxLeaves: 6 },
  { maxDepth: 3 },
  { minLeafRows: 5 },
  { minLeafWeight: 25 },
  { minSplitGain: 3 },
  { bags: 3 },
  { folds: 3 },
];
const METHODS = [{}, ...PRESETS, ...VARIANTS.map((variant) => ({ preset: 'lightgbm', ...variant }))];

describe.each([
  ['regression', 0.75],
  ['binary', 0.16],
  ['multiclass', 0.27],
])('%s', (task, maxError) => {
  const rows = generateMixedRows(1000, LABEL_FUNCTIONS[task]);
  const unseen = generateMixedRows(500, LABEL_FUNCTIONS[task], 2);
  const common = { target: 'y', rounds: 50, learningRate: 0.2 };

  const trainMethod = (options) =>
    train(rows, { ...(['tree', 'forest'].includes(options.preset) ? { target: 'y' } : common), ...options });
  // Two methods with equal predictions would mean that an option or a preset has no effect.
  const methodsByPredictions = new Map();

  test.each(METHODS)('%o learns, and differs from every other method', async (options) => {
    const model = await trainMethod(options);
    expect(await computeError(model, unseen)).toBeLessThan(
      options.preset === 'tree' ? 1.3 * maxError : maxError,
    );
    expect(model.params).toMatchObject(options);
    const predictions = (await model.predictRaw(unseen)).join();
    expect(methodsByPredictions.get(predictions)).toBeUndefined();
    methodsByPredictions.set(predictions, options);
  });
});

test('the same seed gives the same bytes on 1, 2 and 5 threads, and without threads', async () => {
  const large = Object.fromEntries(
    Object.entries(LABEL_FUNCTIONS).map(([task, label]) => [task, generateMixedRows(12_000, label)]),
  );
  const tasks = Object.keys(LABEL_FUNCTIONS);
  const jobs = [
    ...[...METHODS, {}, {}].map((options, index) => [
      large[tasks[index % 3]],
      options.preset === 'forest' ? { ...options, bags: 6 } : options,
    ]),
    [large.regression, { loss: 'huber' }],
    [large.regression, { loss: 'quantile', quantiles: [0.1, 0.9] }],
    [generateMixedRows(400, toBinaryLabel), { stack: [{ preset: 'lightgbm' }, { growth: 'oblivious' }] }],
    [generateMixedRows(150, toBinaryLabel), { effort: 'best', timeLimit: 600 }],
  ];
  const trainModelFiles = async (threads, seed = 7) => {
    const files = [];
    for (const [rows, options] of jobs) {
      const rounds = ['tree', 'forest'].includes(options.preset) ? undefined : 4;
      files.push(await exportAsText(await train(rows, { target: 'y', rounds, seed, threads, ...options })));
    }
    return files;
  };
  const expected = await trainModelFiles(1);
  const listDifferentJobs = (files) =>
    jobs.filter((_, index) => files[index] !== expected[index]).map(([, options]) => options);
  expect(listDifferentJobs(await trainModelFiles(2))).toEqual([]);
  expect(listDifferentJobs(await trainModelFiles(5))).toEqual([]);

  await releaseEngine();
  vi.stubGlobal('crossOriginIsolated', false);
  try {
    expect(engineInfo().threaded).toBe(false);
    expect(listDifferentJobs(await trainModelFiles(undefined))).toEqual([]);
    const stopped = await train(large.binary, {
      ...SINGLE_MODEL_OPTIONS,
      rounds: 50_000,
      stop: AbortSignal.timeout(200),
    });
    expect(stopped.rounds).toBeLessThan(50_000);
  } finally {
    await releaseEngine();
    vi.unstubAllGlobals();
  }
}, 120_000);

test('another seed gives another model', async () => {
  const rows = generateMixedRows(300);
  const [first, second] = await Promise.all(
    [1, 2].map((seed) => train(rows, { target: 'y', rounds: 5, seed })),
  );
  expect(await first.predict(rows)).not.toEqual(await second.predict(rows));
});

describe('losses', () => {
  test.each(['absolute', 'huber'])('the %s loss is robust to outliers', async (loss) => {
    const rows = generateMixedRows(1500, (value, random) => (random.uniform() < 0.04 ? value + 300 : value));
    expect(
      await computeError(await train(rows, { target: 'y', loss }), generateMixedRows(500, undefined, 2)),
    ).toBeLessThan(loss === 'huber' ? 0.8 : 0.6);
  });

  test('quantiles have their nominal coverage on test rows, and never cross', async () => {
    const quantiles = [0.1, 0.5, 0.52, 0.9];
    const addNoise = (value, random) => value + 2 * random.normal();
    const model = await train(generateMixedRows(3000, addNoise), {
      target: 'y',
      loss: 'quantile',
      quantiles,
    });
    const unseen = generateMixedRows(3000, addNoise, 2);
    const predicted = await model.predict(unseen);
    expect(predicted).toEqual(predicted.map((row) => row.toSorted((p, q) => p - q)));
    expect(
      computeMaxAbsoluteError(
        quantiles,
        quantiles.map((_, index) => mean(unseen.map(({ y }, row) => Number(y <= predicted[row][index])))),
      ),
    ).toBeLessThan(0.05);
  });

  test.each(['poisson', 'gamma', 'tweedie'])('%s finds rates, given an offset', async (loss) => {
    const rows = generateRows(4000, (random) => {
      const [x, exposure] = [random.below(2), 0.2 + 3 * random.uniform()];
      return { x, logExposure: Math.log(exposure), y: -Math.log(random.uniform()) * exposure * (x ? 6 : 2) };
    });
    const model = await train(rows, { target: 'y', loss, offset: 'logExposure' });
    const rates = await model.predict([
      { x: 0, logExposure: 0 },
      { x: 1, logExposure: 0 },
      { x: 1, logExposure: Math.log(10) },
    ]);
    expect(computeMaxAbsoluteError([rates[0] / 2, rates[1] / 6, rates[2] / 60], [1, 1, 1])).toBeLessThan(0.1);
    const { metrics, baseline } = await evaluate(model, rows);
    expect(metrics[loss]).toBeLessThan(0.9 * baseline[loss]);
  });

  test('several targets are learned at once', async () => {
    const rows = generateMixedRows(800).map((row) => ({
      ...row,
      z: 10 - row.b,
      high: Number(row.a > 0),
      west: Number(row.side === 'west'),
    }));
    const numbers = await train(rows, { target: ['y', 'z'], ignore: ['high', 'west'] });
    expect(
      mean(
        (await numbers.predict(rows)).map(
          ([y, z], row) => Math.abs(y - rows[row].y) + Math.abs(z - rows[row].z),
        ),
      ),
    ).toBeLessThan(0.5);
    const labels = await train(rows, { target: ['high', 'west'] });
    expect(labels.task).toBe('multilabel');
    expect(
      mean(
        (await labels.predict(rows)).map(([high, west], row) =>
          Number(high === rows[row].high && west === rows[row].west),
        ),
      ),
    ).toBeGreaterThan(0.98);
  });

  test("LambdaRank ranks each query's rows, even if they are not contiguous", async () => {
    const generateQueries = (seed) =>
      generateMixedRows(1500, (value) => Math.max(0, Math.min(4, Math.round(value + 1))), seed).map(
        (row, index) => ({
          ...row,
          query: `q${index % 100}`,
        }),
      );
    const model = await train(generateQueries(1), { target: 'y', task: 'ranking', group: 'query' });
    const { metrics, baseline } = await evaluate(model, generateQueries(2));
    expect(metrics['ndcg@5']).toBeGreaterThan(0.95);
    expect(baseline['ndcg@5']).toBeLessThan(0.5);
  });
});

describe('controls', () => {
  test('class weights move the probabilities as row weights would', async () => {
    const rows = generateRows(1000, (_, row) => ({ x: row % 2, y: row % 10 < 2 ? 'rare' : 'usual' }));
    for (const [classWeights, expectedProbability] of [
      ['balanced', 0.5],
      [{ rare: 12 }, 0.75],
    ]) {
      for (const options of [
        { preset: 'lightgbm' },
        { rounds: 10, stack: [{}, { preset: 'lightgbm' }] },
        { rounds: 10, effort: 'best' },
      ]) {
        const model = await train(rows, { target: 'y', classWeights, ...options });
        expect((await model.predictProba([{ x: 0 }]))[0]).toBeCloseTo(expectedProbability, 1);
      }
    }
  });

  test('interaction constraints make the model additive', async () => {
    const rows = generateRows(600, (random) => {
      const [p, q] = [random.normal(), random.normal()];
      return { p, q, y: p + q + 2 * p * q };
    });
    const corners = [
      [1, 1],
      [-1, -1],
      [1, -1],
      [-1, 1],
    ].map(([p, q]) => ({ p, q }));
    const measureInteraction = async (options) => {
      const [first, second, third, fourth] = await (await train(rows, { target: 'y', ...options })).predict(
        corners,
      );
      return Math.abs(first + second - third - fourth);
    };
    expect(await measureInteraction({})).toBeGreaterThan(5);
    for (const growth of ['leafwise', 'oblivious'])
      expect(await measureInteraction({ growth, interactions: [['p'], ['q']] })).toBeLessThan(1e-9);
  });

  test('sparse rows, dense storage and bundles give the same predictions', async () => {
    const [rowCount, columns] = [2000, 60];
    const indices = Uint32Array.from(
      generateRows(rowCount, (random) => [random.below(30), 30 + random.below(30)]).flat(),
    );
    const x = new Float32Array(rowCount * columns);
    for (const [index, column] of indices.entries()) x[(index >> 1) * columns + column] = 1;
    const y = generateRows(
      rowCount,
      (random, row) => Math.sin(indices[2 * row]) + (indices[2 * row + 1] % 3) + random.normal(),
    );
    const sparse = {
      rowStarts: Uint32Array.from({ length: rowCount + 1 }, (_, row) => 2 * row),
      indices,
      values: new Float32Array(indices.length).fill(1),
    };
    const trainAndPredict = async (data, options) =>
      (await train({ x: data, columns, y }, { preset: 'lightgbm', rounds: 20, ...options })).predict({
        x,
        columns,
      });
    const expected = await trainAndPredict(x, { storage: 'dense', bundling: false });
    expect(await trainAndPredict(x, { bundling: true, conflictRate: 0 })).toEqual(expected);
    expect(await trainAndPredict(sparse, {})).toEqual(expected);
    expect(await trainAndPredict(sparse, { storage: 'sparse', bundling: false })).toEqual(expected);
  });

  // Sparse storage builds a round's root histograms in one pass, and releases the histograms of small leaves.
  test.each([
    [4, { preset: 'lightgbm' }],
    [5, { preset: 'lightgbm', leafRows: 'counted', threads: 3 }],
    [7, { preset: 'xgboost', secondOrder: false }],
    [5, { preset: 'xgboost', growth: 'oblivious', threads: 1 }],
  ])('sparse and dense storage agree on %i classes with %o', async (classes, options) => {
    const [rowCount, columns] = [6000, 160];
    const drawCell = (random, column) => {
      if (column < 4) return random.normal();
      if (random.uniform() < 0.6) return column % 7 === 0 ? 0.5 : 0;
      return column % 5 === 0 && random.uniform() < 0.2 ? Number.NaN : random.uniform();
    };
    const rows = generateRows(rowCount, (random) =>
      Array.from({ length: columns }, (_, index) => drawCell(random, index)),
    );
    const x = Float32Array.from(rows.flat());
    const y = rows.map((row) => Math.floor(Math.abs(row[0]) + 4 * row[7] + 3 * (row[10] || 0)) % classes);
    const weight = rows.map((_, row) => 1 + (row % 3) / 2);
    const predictWithStorage = async (storage) =>
      (
        await train(
          { x, columns, y, weight },
          { ...options, task: classes > 2 ? 'multiclass' : 'binary', rounds: 3, storage },
        )
      ).predictProba({
        x,
        columns,
      });
    expect(await predictWithStorage('auto')).toEqual(await predictWithStorage('dense'));
  });

  test("a forest's out-of-bag score is labelled, and close to the score on unseen rows", async () => {
    const model = await train(generateMixedRows(2000), { target: 'y', preset: 'forest' });
    expect(model.score.kind).toBe('out-of-bag');
    expect(
      model.score.metrics.rmse / (await computeError(model, generateMixedRows(2000, undefined, 2))),
    ).toBeCloseTo(1, 0.7);
  });
});

test('dropRate alone selects DART', async () => {
  const rows = generateMixedRows(200);
  const [alone, named] = await Promise.all(
    [{}, { boosting: 'dart' }].map((overrides) =>
      train(rows, { target: 'y', rounds: 10, dropRate: 0.2, ...overrides }),
    ),
  );
  expect(await alone.predict(rows)).toEqual(await named.predict(rows));
});
