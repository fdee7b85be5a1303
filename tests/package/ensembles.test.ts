import { crossValidate, evaluate, loadModel, train, tune } from 'tabboost';
import { describe, expect, test } from 'vitest';
import {
  computeError,
  computeMaxAbsoluteError,
  generateMixedRows,
  generateRows,
  LABEL_FUNCTIONS,
  mean,
  SINGLE_MODEL_OPTIONS,
  toBinaryLabel,
  toClassLabel,
} from '../support/tables.ts';

const FAST_OPTIONS = { target: 'y', preset: 'lightgbm', rounds: 30 };

describe('crossValidate', () => {
  test("each fold's predictions are those of train on the other rows", async () => {
    const rows = generateMixedRows(400, toClassLabel).map(({ side, ...row }) => row);
    const result = await crossValidate(rows, { target: 'y', rounds: 20, folds: 4 });
    for (const [fold, { metrics, trainRows, testRows }] of result.folds.entries()) {
      const model = await train(
        rows.filter((_, row) => result.foldOfRow[row] !== fold),
        { target: 'y', rounds: 20 },
      );
      const validationRows = rows.filter((_, row) => result.foldOfRow[row] === fold);
      const predictions = result.predictions.filter(
        (_, cell) => result.foldOfRow[Math.floor(cell / 3)] === fold,
      );
      expect(computeMaxAbsoluteError(predictions, await model.predictProba(validationRows))).toBeLessThan(
        1e-12,
      );
      expect(metrics.accuracy).toBeCloseTo(1 - (await computeError(model, validationRows)), 12);
      expect([trainRows, testRows]).toEqual([300, 100]);
    }
    expect(result.mean.logloss).toBeCloseTo(result.metrics.logloss, 9);
    expect(result.standardDeviation.logloss).toBeGreaterThan(0);
  });

  test('folds keep each group together, or follow time order', async () => {
    const rows = generateMixedRows(300).map((row, index) => ({
      ...row,
      shop: `s${index % 12}`,
      day: 299 - index,
    }));
    const grouped = await crossValidate(rows, { ...FAST_OPTIONS, folds: 3, validation: { group: 'shop' } });
    expect(grouped.foldOfRow.every((fold, row) => fold === grouped.foldOfRow[row % 12])).toBe(true);
    const byTime = await crossValidate(rows, { ...FAST_OPTIONS, folds: 2, validation: { time: 'day' } });
    expect([...byTime.foldOfRow]).toEqual([1, 0, -1].flatMap((fold) => Array(100).fill(fold)));
    expect(byTime.folds.map(({ trainRows }) => trainRows)).toEqual([100, 200]);
    expect([byTime.rows, byTime.predictions[299]]).toEqual([200, Number.NaN]);
  });

  test('it takes a custom loss and metric', async () => {
    const loss = ({ scores, targets }) => ({ gradients: scores.map((score, row) => score - targets[row]) });
    const computeMae = ({ predictions, targets }) =>
      mean(predictions.map((value, row) => Math.abs(value - targets[row])));
    const { metrics, folds } = await crossValidate(generateMixedRows(500), {
      ...FAST_OPTIONS,
      loss,
      metrics: ['mae', computeMae],
    });
    expect(metrics.mae).toBeLessThan(0.6);
    expect(metrics.computeMae).toBeCloseTo(metrics.mae, 9);
    expect(folds[3].metrics.computeMae).toBeCloseTo(folds[3].metrics.mae, 9);
  });

  test('stop returns the completed folds', async () => {
    const stop = new AbortController();
    const result = await crossValidate(generateMixedRows(300), {
      ...FAST_OPTIONS,
      stop: stop.signal,
      onRound: ({ round }) => round === 65 && stop.abort(),
    });
    expect([result.folds.length, result.rows]).toEqual([2, 120]);
  });

  test('too few rows, or an invalid fold count, is rejected', async () => {
    await expect(crossValidate(generateMixedRows(4), FAST_OPTIONS)).rejects.toThrow(/too few rows/);
    await expect(crossValidate(generateMixedRows(40), { ...FAST_OPTIONS, folds: 1 })).rejects.toThrow(
      /folds/,
    );
  });
});

describe('stacking', () => {
  const members = [
    { preset: 'lightgbm', rounds: 40 },
    { preset: 'forest', bags: 20 },
    { preset: 'catboost', rounds: 40, learningRate: 0.2 },
  ];

  test.each([
    ['regression', 'linear', 0.5],
    ['regression', 'tree', 0.55],
    ['regression', 'average', 0.5],
    ['binary', 'linear', 0.12],
    ['binary', 'vote', 0.12],
    ['multiclass', 'linear', 0.2],
    ['multiclass', 'tree', 0.2],
    ['multiclass', 'average', 0.2],
    ['multiclass', 'vote', 0.2],
  ])('two layers for %s with a %s combiner learn, save and load', async (task, combiner, maxError) => {
    const stack = { layers: [members, members.slice(0, 2)], combiner, folds: 3 };
    const model = await train(generateMixedRows(700, LABEL_FUNCTIONS[task]), { target: 'y', stack });
    const unseen = generateMixedRows(500, LABEL_FUNCTIONS[task], 2);
    expect(await computeError(model, unseen)).toBeLessThan(maxError);
    const loaded = await loadModel(await model.export());
    expect(await loaded.predictRaw(unseen)).toEqual(await model.predictRaw(unseen));
    await expect(model.explain(unseen)).rejects.toMatchObject({ code: 'UNSUPPORTED' });
  });

  test('an average is the mean of its members', async () => {
    const rows = generateMixedRows(300, toBinaryLabel);
    const model = await train(rows, { target: 'y', stack: { layers: [members], combiner: 'average' } });
    const memberProbabilities = await Promise.all(
      members.map(async (member) => (await train(rows, { target: 'y', ...member })).predictProba(rows)),
    );
    expect(
      computeMaxAbsoluteError(
        await model.predictProba(rows),
        memberProbabilities[0].map((_, cell) =>
          mean(memberProbabilities.map((probabilities) => probabilities[cell])),
        ),
      ),
    ).toBeLessThan(1e-12);
  });

  test.each(['linear', 'tree'])(
    'a %s combiner trains on out-of-fold predictions, so it gives no weight to a member that overfits',
    async (combiner) => {
      const generateNoise = (seed) =>
        generateRows(800, (random) => ({ p: random.normal(), q: random.normal(), y: random.normal() }), seed);
      const overfitMember = {
        preset: 'lightgbm',
        minLeafRows: 1,
        maxLeaves: 400,
        learningRate: 1,
        rounds: 5,
      };
      expect(
        await computeError(
          await train(generateNoise(1), { target: 'y', ...overfitMember }),
          generateNoise(2),
        ),
      ).toBeGreaterThan(1.25);
      const model = await train(generateNoise(1), {
        target: 'y',
        stack: { layers: [[overfitMember]], combiner },
      });
      const { metrics, baseline } = await evaluate(model, generateNoise(2));
      expect(metrics.rmse / baseline.rmse).toBeLessThan(1.02);
    },
  );

  test.each([5, 50, 200, 420, 600])('stopped at round %d, it still predicts', async (stopRound) => {
    const stop = new AbortController();
    const stack = {
      layers: [
        [{}, { maxLeaves: 4 }],
        [{}, {}],
      ],
      combiner: 'tree',
    };
    const rows = generateMixedRows(300);
    const model = await train(rows, {
      ...FAST_OPTIONS,
      stack,
      stop: stop.signal,
      onRound: ({ round }) => round === stopRound && stop.abort(),
    });
    expect(model.history.length).toBeLessThan(750);
    expect(await computeError(await loadModel(await model.export()), rows)).toBeLessThan(
      stopRound > 5 ? 0.7 : 1.6,
    );
  });

  test.each([
    [{ stack: [] }, /list/],
    [{ stack: { layer: [[{}]] } }, /layer'/],
    [{ stack: [{ num_leaves: 3 }] }, /maxLeaves/],
    [{ stack: [{ target: 'a' }] }, /whole call/],
    [{ stack: { layers: [[{}]], combiner: 'vote' } }, /needs classes/],
    [{ stack: [{}], effort: 'best' }, /stack/],
  ])('%j is rejected', async (options, message) => {
    await expect(train(generateMixedRows(50), { target: 'y', ...options })).rejects.toThrow(message);
  });
});

describe('search', () => {
  test("effort: 'best' blends its trials into one forest", async () => {
    const rows = generateMixedRows(300, toBinaryLabel);
    const leaderboards = [];
    const model = await train(rows, {
      target: 'y',
      effort: 'best',
      timeLimit: 600,
      rounds: 60,
      onRound: ({ leaderboard }) => leaderboards.push(leaderboard),
    });
    const { leaderboard } = model;
    const scores = leaderboard.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((p, q) => p - q));
    expect(leaderboard.filter(({ weight }) => weight > 0).length).toBeGreaterThan(1);
    expect(mean(leaderboard.map(({ weight }) => weight)) * leaderboard.length).toBeCloseTo(1, 9);
    expect(model.score.kind).toBe('validation');
    const defaults = leaderboard.find(({ trial }) => trial === 1);
    expect(defaults.weight).toBeGreaterThanOrEqual(0.75);
    expect(model.score.metrics.logloss).toBeLessThan(defaults.score + 1e-6);
    expect(leaderboards.at(-1).length).toBeGreaterThan(0);
    expect(await computeError(model, generateMixedRows(500, toBinaryLabel, 2))).toBeLessThan(0.13);
    expect(model.stacked).toBe(false);
  });

  test('a blend predicts the weighted mean of its trials, each trained separately', async () => {
    const [rows, validation] = [generateMixedRows(400), generateMixedRows(3000, undefined, 2)];
    const options = { ...FAST_OPTIONS, validation, rounds: 40, learningRate: 0.2, earlyStopping: 40 };
    const space = { growth: ['leafwise', 'oblivious'], maxDepth: [3, 4] };
    const blend = await tune(rows, { ...options, space, ensemble: true });
    const members = blend.leaderboard.filter(({ weight }) => weight > 0);
    expect(members.length).toBeGreaterThan(1);
    let expected = new Float64Array(rows.length);
    for (const member of members) {
      const scores = await (await train(rows, { ...options, ...member.options })).predictRaw(rows);
      expected = expected.map((total, row) => total + member.weight * scores[row]);
    }
    expect(computeMaxAbsoluteError(await blend.predictRaw(rows), expected)).toBeLessThan(1e-6);
  });

  test('stop returns the best model so far', async () => {
    const stop = new AbortController();
    const onRound = ({ leaderboard }) => leaderboard?.length >= 2 && stop.abort();
    const model = await train(generateMixedRows(500), {
      target: 'y',
      effort: 'best',
      timeLimit: 600,
      stop: stop.signal,
      onRound,
    });
    expect(model.leaderboard.length).toBeLessThan(20);
    expect(await computeError(model, generateMixedRows(300, undefined, 2))).toBeLessThan(0.5);
  });

  test('timeLimit interrupts a long trial', async () => {
    const model = await train(generateMixedRows(3000), {
      target: 'y',
      effort: 'best',
      timeLimit: 0.5,
      rounds: 50_000,
      earlyStopping: false,
    });
    expect(model.leaderboard.map(({ status }) => status)).toContain('cut');
  });

  test('tune tries each point of a small grid once, and keeps the best', async () => {
    const rows = generateRows(600, (random) => {
      const [p, q] = [random.normal(), random.normal()];
      return { p, q, y: p * q };
    });
    const model = await tune(rows, {
      ...FAST_OPTIONS,
      rounds: 300,
      space: { maxLeaves: [2, 16], l2: [0, 1, 5] },
    });
    expect(new Set(model.leaderboard.map(({ options }) => JSON.stringify(options))).size).toBe(6);
    expect(model.leaderboard[0]).toMatchObject({ options: { maxLeaves: 16 }, weight: 1, metric: 'rmse' });
    expect(model.params).toMatchObject(model.leaderboard[0].options);
    const smallTreeTrials = model.leaderboard
      .filter(({ options }) => options.maxLeaves === 2)
      .sort((p, q) => q.trial - p.trial);
    expect(smallTreeTrials[0].status).toBe('dropped');
  });

  test('tune draws from ranges, and ranks by the first metric on given validation data', async () => {
    const validation = generateMixedRows(300, toBinaryLabel, 2);
    const space = { learningRate: { min: 0.01, max: 0.5, log: true }, maxLeaves: { min: 2, max: 20 } };
    const model = await tune(generateMixedRows(300, toBinaryLabel), {
      ...FAST_OPTIONS,
      space,
      trials: 9,
      metrics: ['auc'],
      validation,
    });
    expect(model.leaderboard).toHaveLength(9);
    for (const { options, score } of model.leaderboard) {
      expect(
        Number.isInteger(options.maxLeaves) && options.learningRate >= 0.01 && options.learningRate <= 0.5,
      ).toBe(true);
      expect(score).toBeLessThanOrEqual(model.leaderboard[0].score);
    }
    expect((await evaluate(model, validation)).metrics.auc).toBeCloseTo(model.leaderboard[0].score, 12);
  });

  test.each([
    [{ space: { eta: [0.1] } }, /learningRate/],
    [{ space: { l2: [] } }, /space.l2/],
    [{ space: { l2: { min: 0, max: 1, log: true } } }, /above zero/],
    [{ space: { maxLeaves: [4, -1] } }, /maxLeaves/],
    [{ validation: false }, /held-out/],
  ])('%j is rejected', async (options, message) => {
    await expect(tune(generateMixedRows(50), { ...SINGLE_MODEL_OPTIONS, ...options })).rejects.toThrow(
      message,
    );
  });
});
