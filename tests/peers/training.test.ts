import { existsSync, readFileSync } from 'node:fs';
import { evaluate, train } from 'tabboost';
import { describe, expect, test } from 'vitest';
import { computeMaxAbsoluteError, generateRows, mean } from '../support/tables.ts';
import {
  computeForestScoreDeficit,
  createFolds,
  runReferenceLibrary,
  testPublicTables,
  toMatrix,
} from './training-comparison.ts';

/** The reference libraries convert to float32, so every value is representable in float32. */
function generateNumericTable(rowCount, seed, { missingRate = 0, label = (value) => value } = {}) {
  const rows = generateRows(
    rowCount,
    (random) => {
      const x = Array.from({ length: 5 }, () => Math.fround(random.normal()));
      const y = label(Math.fround(x[0] + Math.sin(2 * x[1]) + x[2] * x[3] + 0.5 * random.normal()));
      return { x: x.map((value) => (random.uniform() < missingRate ? Number.NaN : value)), y };
    },
    seed,
  );
  return { x: rows.map(({ x }) => x), y: rows.map(({ y }) => y) };
}

/** Renumbers each tree's leaves in order of first occurrence, so that equal partitions compare equal. */
function canonicalizeLeafIndices(leaves, treeCount) {
  const indexMaps = Array.from({ length: treeCount }, () => new Map());
  return Array.from(leaves, (leaf, offset) => {
    const indexMap = indexMaps[offset % treeCount];
    return indexMap.set(leaf, indexMap.get(leaf) ?? indexMap.size).get(leaf);
  });
}

test("splits: 'exact' grows the trees of XGBoost's exact method", async () => {
  const cases = [
    [{}, { maxDepth: 4, minLeafWeight: 8 }, { max_depth: 4, min_child_weight: 8 }],
    [{}, { maxDepth: 3, l1: 2, l2: 5, learningRate: 0.1 }, { max_depth: 3, alpha: 2, lambda: 5, eta: 0.1 }],
    [{}, { maxDepth: 4, minLeafWeight: 8, minSplitGain: 6 }, { max_depth: 4, min_child_weight: 8, gamma: 6 }],
    [{ missingRate: 0.2 }, { maxDepth: 3, minLeafWeight: 20 }, { max_depth: 3, min_child_weight: 20 }],
    [
      { label: (value) => Number(value > 0) },
      { maxDepth: 2, minLeafWeight: 5 },
      { max_depth: 2, min_child_weight: 5, objective: 'binary:logistic' },
    ],
  ];
  const rounds = 10;
  const jobs = cases.map(([tableOptions, , params], seed) => ({
    ...generateNumericTable(500, seed, tableOptions),
    testX: generateNumericTable(200, 99, tableOptions).x,
    params,
    rounds,
  }));
  for (const [index, { raw, leaves }] of (await runReferenceLibrary('train_xgboost_exact', jobs)).entries()) {
    const { x, y, testX, params } = jobs[index];
    const model = await train(toMatrix(x, y), {
      preset: 'xgboost',
      splits: 'exact',
      rounds,
      ...cases[index][1],
    });
    const name = `case ${index}: ${JSON.stringify(params)}`;
    expect
      .soft(
        computeMaxAbsoluteError(
          canonicalizeLeafIndices(await model.predictLeaves(toMatrix(x)), rounds),
          canonicalizeLeafIndices(leaves, rounds),
        ),
        name,
      )
      .toBe(0);
    expect
      .soft(computeMaxAbsoluteError(await model.predictRaw(toMatrix(testX)), raw), name)
      .toBeLessThan(1e-5);
  }
});

test("preset: 'friedman' matches GradientBoostingRegressor", async () => {
  const cases = [
    [{}, {}],
    [
      { maxDepth: 5, minLeafRows: 7, learningRate: 0.3, rounds: 30 },
      { max_depth: 5, min_samples_leaf: 7, learning_rate: 0.3, n_estimators: 30 },
    ],
    [
      { maxDepth: 1, learningRate: 1 },
      { max_depth: 1, learning_rate: 1 },
    ],
  ];
  const jobs = cases.map(([, params], seed) => ({ ...generateNumericTable(400, seed), params }));
  for (const [index, predictions] of (await runReferenceLibrary('train_gradient_boosting', jobs)).entries()) {
    const data = toMatrix(jobs[index].x, jobs[index].y);
    const model = await train(data, { preset: 'friedman', ...cases[index][0] });
    expect
      .soft(computeMaxAbsoluteError(await model.predict(data), predictions), `case ${index}`)
      .toBeLessThan(1e-5);
  }
});

const METRICS = ['accuracy', 'f1', 'auc', 'averagePrecision'];

test("classification metrics match scikit-learn's", async () => {
  const jobs = [];
  for (const label of [(value) => Number(value > 1), (value) => Number(value > 0) + Number(value > 1)]) {
    const { x, y } = generateNumericTable(300, 1, { label });
    const weights = y.map((_, row) => 1 + (row % 3));
    const model = await train(toMatrix(x, y), {
      preset: 'lightgbm',
      rounds: 6,
      maxLeaves: 4,
      learningRate: 0.5,
      task: Math.max(...y) > 1 ? 'multiclass' : 'binary',
    });
    const { metrics, predictions } = await evaluate(
      model,
      { ...toMatrix(x, y), weight: weights },
      { metrics: METRICS },
    );
    jobs.push({ y, weights, probabilities: [...predictions], metrics });
  }
  for (const [index, expected] of (await runReferenceLibrary('compute_metrics', jobs)).entries()) {
    for (const name of ['logloss', ...METRICS])
      expect(jobs[index].metrics[name], name).toBeCloseTo(expected[name], 9);
  }
});

test.each(['regression', 'multiclass'])(
  "preset: 'forest' is within 2% of scikit-learn's: %s",
  async (task) => {
    const label = task === 'regression' ? undefined : (value) => Number(value > -0.5) + Number(value > 0.5);
    const testSet = generateNumericTable(4000, 2, { label });
    expect(
      await computeForestScoreDeficit([
        { task, ...generateNumericTable(1500, 1, { label }), testX: testSet.x, testY: testSet.y },
      ]),
    ).toBeLessThan(0.02);
  },
);

testPublicTables(
  "preset: 'forest' is within 2% of scikit-learn's",
  (rowCount) => rowCount <= 1100,
  async (name) => {
    expect(await computeForestScoreDeficit(createFolds(name))).toBeLessThan(0.02);
  },
);

/** LightGBM's mean NDCG@5 minus ours. A trial is [training queries, test queries], and a query is { x, y }[]. */
async function computeNdcgDeficit(trials, preset) {
  const flattenQueries = (queries) => ({
    x: queries.flat().map(({ x }) => x),
    y: queries.flat().map(({ y }) => y),
    groupSizes: queries.map((query) => query.length),
  });
  const jobs = trials.map((trial) => trial.map(flattenQueries));
  const referenceScores = await runReferenceLibrary('train_lambdarank', jobs);
  const toDataset = ({ x, y, groupSizes }) => ({
    ...toMatrix(x, y),
    group: groupSizes.flatMap((size, query) => Array(size).fill(query)),
  });
  const scores = [];
  for (const [trainSet, testSet] of jobs) {
    const model = await train(toDataset(trainSet), { task: 'ranking', preset });
    scores.push((await evaluate(model, toDataset(testSet))).metrics['ndcg@5']);
  }
  return mean(referenceScores) - mean(scores);
}

test.each(['lightgbm', undefined])("NDCG@5 is within 0.015 of LightGBM's, with preset %s", async (preset) => {
  const generateQueries = (seed) => {
    const { x, y } = generateNumericTable(6000, seed, {
      label: (value) => Math.max(0, Math.min(4, Math.round(value))),
    });
    return generateRows(300, (_, query) =>
      generateRows(20, (_, index) => ({ x: x[20 * query + index], y: y[20 * query + index] })),
    );
  };
  expect(await computeNdcgDeficit([[generateQueries(1), generateQueries(2)]], preset)).toBeLessThan(0.015);
});

const RANKING_DIRECTORY = '../shared/data/ranking';

describe.skipIf(!existsSync(RANKING_DIRECTORY))(
  "on LightGBM's own example, NDCG@5 is within 0.015 of LightGBM's",
  () => {
    const readLines = (file) => readFileSync(`${RANKING_DIRECTORY}/${file}`, 'utf8').trim().split('\n');
    const readQueries = (file) => {
      const rows = readLines(file).map((line) => {
        const [label, ...pairs] = line.trim().split(' ');
        return {
          y: Number(label),
          x: Object.assign(
            Array(301).fill(0),
            Object.fromEntries(pairs.map((pair) => pair.split(':').map(Number))),
          ),
        };
      });
      return readLines(`${file}.query`).map((size) => rows.splice(0, Number(size)));
    };

    test('with the defaults', async () => {
      expect(await computeNdcgDeficit([[readQueries('rank.train'), readQueries('rank.test')]])).toBeLessThan(
        0.015,
      );
    });

    // On the 50 test queries, the order of the rows alone changes such a model's NDCG by 0.04, in LightGBM too.
    test("with LightGBM's settings, over five folds of all the queries", async () => {
      const allQueries = [...readQueries('rank.train'), ...readQueries('rank.test')];
      const folds = generateRows(5, (_, fold) => [
        allQueries.filter((_, index) => index % 5 !== fold),
        allQueries.filter((_, index) => index % 5 === fold),
      ]);
      expect(await computeNdcgDeficit(folds, 'lightgbm')).toBeLessThan(0.015);
    });
  },
);
