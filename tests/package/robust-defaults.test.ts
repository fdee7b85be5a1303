// Tables on which the call with no options must not fail. Bounds are LightGBM's defaults on such tables, or the noise.
import { engineInfo, train, tune } from 'tabboost';
import { describe, expect, test } from 'vitest';
import {
  computeError,
  createRandom,
  generateMixedRows,
  generateRows,
  matchError,
  mean,
  toBinaryLabel,
} from '../support/tables.ts';

const target = 'y';

/** `computeTarget` may overwrite the row's standard normal values. */
function makeMatrix(rowCount, columns, computeTarget, seed = 1) {
  const random = createRandom(seed);
  const x = new Float32Array(rowCount * columns).map(random.normal);
  const y = Float64Array.from({ length: rowCount }, (_, row) =>
    Number(computeTarget(x.subarray(row * columns, (row + 1) * columns), random)),
  );
  return { x, columns, y };
}

async function trainAndPredict(rowCount, columns, computeTarget) {
  const testSet = makeMatrix(4000, columns, computeTarget, 2);
  const model = await train(makeMatrix(rowCount, columns, computeTarget));
  return { fresh: testSet, predictions: await model.predict(testSet) };
}

const computeRmse = ({ fresh: testSet, predictions }) =>
  Math.sqrt(mean(predictions.map((value, row) => (value - testSet.y[row]) ** 2)));

describe('bins', () => {
  test.each([
    [3000, 100],
    [12_000, 300],
  ])('keep a rule in the tail of one column of %i × %i', async (rowCount, columns) => {
    const { fresh: testSet, predictions } = await trainAndPredict(rowCount, columns, (x) => x[0] > 2.33);
    expect(mean(predictions.filter((_, row) => testSet.y[row]))).toBeGreaterThan(23 / 28);
    expect(mean(predictions.filter((_, row) => !testSet.y[row]))).toBeLessThan(0.002);
  });

  test('keep the tail of a log-normal column', async () => {
    const { fresh: testSet, predictions } = await trainAndPredict(3000, 100, (x, random) => {
      x[0] = Math.min(Math.exp(x[0]), 25);
      return x[0] + 0.1 * random.normal();
    });
    expect(computeRmse({ fresh: testSet, predictions })).toBeLessThan(0.39);
  });

  test('keep a tail when there are only 16', async () => {
    const data = makeMatrix(3000, 1, (x) => 10 * (x[0] > 2.33));
    const predictTail = async (tailBins) =>
      (await train(data, { task: 'regression', maxBins: 16, tailBins })).predict({ x: [3, 1.6], columns: 1 });
    const [[tail, shoulder], [blurredTail]] = [await predictTail(undefined), await predictTail(false)];
    expect(tail - shoulder).toBeGreaterThan(4);
    expect(blurredTail).toBeLessThan(2.5);
  });
});

describe('many categories', () => {
  const effects = generateRows(500, (random) => random.normal(), 9);

  test.each([
    [3000, 60, 1.07],
    [3000, 70, 1.06],
    [10_000, 500, 1.33],
  ])('%i rows learn the effects of %i stores', async (rowCount, storeCount, peerRmse) => {
    const makeRow = (random) => {
      const [store, x] = [random.below(storeCount), random.normal()];
      return { store: `s${store}`, x, y: 10 * effects[store] + x + random.normal() };
    };
    const model = await train(generateRows(rowCount, makeRow), { target });
    const rmse = await computeError(model, generateRows(5000, makeRow, 2));
    expect(rmse).toBeLessThan(1.04 * peerRmse);
    expect(model.score.metrics.rmse).toBeGreaterThan(0.95 * rmse);
  });

  test('an exact lookup is learned', async () => {
    const rows = generateRows(2000, (_, row) => ({ key: `k${row % 100}`, y: effects[row % 100] }));
    expect(await computeError(await train(rows, { target }), rows)).toBeLessThan(0.008);
  });

  test('more than 255 categories can each have a slope', async () => {
    const makeRow = (random) => {
      const [region, x] = [random.below(300), random.normal()];
      return { region: `r${region}`, x, y: Math.sign(effects[region]) * x + 0.1 * random.normal() };
    };
    const model = await train(generateRows(15_000, makeRow), { target, rounds: 200 });
    expect(await computeError(model, generateRows(3000, makeRow, 2))).toBeLessThan(0.3);
  });
});

describe('outliers', () => {
  const makeRow = (random) => {
    const [a, b] = [random.normal(), random.normal()];
    return { a, b, y: 2 * a + b + 0.4 * random.normal() };
  };
  const clean = generateRows(1500, makeRow);
  const testSet = generateRows(2000, makeRow, 2);

  test.each([1000, -1000, 40])('one target of %i does not end training, and is named', async (y) => {
    const model = await train(clean.with(699, { ...clean[699], y }), { target });
    expect(await computeError(model, testSet)).toBeLessThan(
      1.1 * (await computeError(await train(clean, { target }), testSet)),
    );
    expect(model.notes.join()).toMatch(/target in row 700 lies far beyond/);
  });

  test('clipOutliers: false keeps it', async () => {
    const model = await train(clean.with(699, { ...clean[699], y: 1000 }), { target, clipOutliers: false });
    expect(await computeError(model, testSet)).toBeGreaterThan(1);
    expect(model.notes).toEqual([]);
  });
});

describe('few informative columns', () => {
  test('the XOR of two signs among 20 columns', async () => {
    const { fresh: testSet, predictions } = await trainAndPredict(500, 20, (x) => x[0] > 0 !== x[1] > 0);
    expect(mean(predictions.map((label, row) => Number(label === testSet.y[row])))).toBeGreaterThan(0.98);
  });

  test('a rare flag in a wide table', async () => {
    const result = await trainAndPredict(3000, 70, (x, random) => {
      x[2] = Number(x[2] > 2.2);
      return x[0] + 10 * x[2] + 0.5 * random.normal();
    });
    expect(computeRmse(result)).toBeLessThan(0.58);
  });
});

test('a confidently wrong row cannot give a leaf of a wide multiclass model a huge step', async () => {
  const computeClass = (x, random) =>
    random.uniform() < 0.1 ? random.below(4) : 2 * Number(x[0] + x[1] > 0) + Number(x[2] + x[3] > 0);
  const data = makeMatrix(2000, 80, computeClass);
  const getLargestStep = async (options) => {
    const model = await train(data, {
      task: 'multiclass',
      validation: false,
      rounds: 10,
      learningRate: 0.3,
      ...options,
    });
    const listSteps = (node) =>
      node.kind === 'leaf' ? node.values : [node.left, node.right].flatMap(listSteps);
    const trees = await Promise.all(Array.from({ length: model.treeCount }, (_, index) => model.tree(index)));
    return Math.max(...trees.flatMap(({ root }) => listSteps(root)).map(Math.abs));
  };
  expect(await getLargestStep({})).toBeLessThanOrEqual(0.3);
  expect(await getLargestStep({ softmaxHessian: 'exact' })).toBeGreaterThan(0.6);
});

describe('a stopping metric', () => {
  const rows = generateMixedRows(600, toBinaryLabel);

  test('that is NaN in the first rounds is skipped there', async () => {
    let calls = 0;
    const compute = ({ predictions, targets }) =>
      calls++ < 30 ? Number.NaN : mean(targets.map((label, row) => (label - predictions[row]) ** 2));
    const model = await train(rows, {
      target,
      earlyStopping: 10,
      metrics: [{ name: 'late', compute, decides: true }],
    });
    expect(model.rounds).toBeGreaterThan(20);
    expect(model.score.metrics.late).toBeLessThan(0.1);
  });

  test('that is never finite is an error', async () => {
    const validation = rows.filter(({ y }) => y === 'yes');
    await expect(train(rows, { target, validation, stopOn: 'auc', rounds: 20 })).rejects.toMatchObject(
      matchError('INVALID_DATA', /'auc'.*not finite/),
    );
  });
});

test('tune ranks losses by one metric, and skips those that do not suit the target', async () => {
  const rows = generateMixedRows(400, (value, random) => value + (random.uniform() < 0.2 ? 8 : 0));
  for (const seed of [0, 1, 2, 3]) {
    const space = { loss: ['absolute', 'poisson', 'squared'] };
    const { leaderboard, params } = await tune(rows, { target, space, seed, rounds: 100 });
    expect(leaderboard.map(({ metric, options }) => [metric, options.loss])).toEqual([
      ['rmse', 'squared'],
      ['rmse', 'absolute'],
    ]);
    expect(params.loss).toBe('squared');
  }
});

describe('a target of a few integers', () => {
  const getTask = async (rows, options = {}) => (await train(rows, { target, rounds: 2, ...options })).task;
  const ratings = generateMixedRows(1000, (value, random) =>
    Math.min(10, Math.max(1, Math.round(5 + value + random.normal()))),
  );

  test.each([5, 10, 40])('is classes if it holds %i class ids of 10 to 50 rows', async (classCount) => {
    const rows = generateRows(classCount, (random, y) => {
      const center = [0, 1, 2, 3].map(() => 2 * random.normal());
      return Array.from({ length: 10 + random.below(41) }, () => ({
        ...center.map((value) => value + random.normal()),
        y,
      }));
    }).flat();
    expect(await getTask(rows)).toBe('multiclass');
  });

  test('is a quantity if it is a rating or a count', async () => {
    const counts = generateMixedRows(
      1000,
      (value, random) =>
        [0, 1, 2, 3, 4].filter(() => random.uniform() < 1 / (1 + Math.exp(2 - value))).length,
    );
    const ages = generateMixedRows(1000, (value) => Math.min(30, Math.max(1, Math.round(15 + 5 * value))));
    for (const rows of [ratings, counts, ages]) expect(await getTask(rows)).toBe('regression');
    expect((await train(ratings, { target, rounds: 2 })).notes.join()).toMatch(/taken as a quantity/);
  });

  test.each([{ task: 'multiclass' }, { metrics: ['accuracy'] }, { classWeights: 'balanced' }])(
    'is classes with the options %j',
    async (options) => expect(await getTask(ratings, options)).toBe('multiclass'),
  );

  test('with 1,001 classes is past the limit', async () => {
    const rows = generateRows(20_020, (random, row) => ({ a: random.normal(), y: `class ${row % 1001}` }));
    await expect(train(rows, { target })).rejects.toMatchObject(matchError('LIMIT_EXCEEDED', /more classes/));
  });
});

test('a LibSVM file with one huge index costs only its stored values', async () => {
  const file = new Blob(['1 1:1 4999990:2\n0 2:1\n1 1:1 7:3\n0 2:2\n']);
  const heapBytes = engineInfo().heapBytes;
  const model = await train(file);
  expect(model.features).toEqual(['column_2', 'column_3', 'column_8', 'column_4999991']);
  expect((await model.export()).length).toBeLessThan(50_000);
  expect(engineInfo().heapBytes - heapBytes).toBeLessThan(2 ** 26);
  expect(await model.predict(file)).toEqual([1, 0, 1, 0]);
  expect(await model.predict(new Blob(['0 1:1\n0 2:1 9:4\n']))).toEqual([1, 0]);
});
