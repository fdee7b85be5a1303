import { evaluate, loadModel, readData, splitRows, TabboostError, train } from 'tabboost';
import { describe, expect, test } from 'vitest';
import {
  computeError,
  computeMaxAbsoluteError,
  createRandom,
  exportAsText,
  generateMixedRows,
  generateRows,
  mean,
  SINGLE_MODEL_OPTIONS,
  toBinaryLabel,
  toClassLabel,
} from '../support/tables.ts';

const numbers = generateMixedRows(600);
const binary = generateMixedRows(600, toBinaryLabel);
const ENDLESS = { target: 'y', rounds: 50_000, earlyStopping: false, validation: false };

describe('progress', () => {
  test('onRound sees every round in order, and the model keeps them', async () => {
    const events = [];
    const model = await train(binary, {
      target: 'y',
      rounds: 40,
      earlyStopping: false,
      validation: 0.25,
      metrics: ['AUC', 'accuracy'],
      onRound: (event) => events.push(event),
    });
    expect(events.map(({ round }) => round)).toEqual(Array.from({ length: 40 }, (_, index) => index + 1));
    expect(Object.keys(events[0].validation)).toEqual(['logloss', 'auc', 'accuracy']);
    expect(events.at(-1)).toMatchObject({ progress: 1, rounds: 40 });
    expect(events.at(-1).seconds).toBeGreaterThan(events[0].seconds);
    expect(model.history).toEqual(
      events.map(({ round, train, validation }) => ({ round, train, validation })),
    );
    const best = Object.entries(events[model.bestRound - 1].validation);
    const metrics = Object.fromEntries(best.map(([name, value]) => [name, expect.closeTo(value, 6)]));
    expect(model.score).toEqual({ kind: 'validation', metrics });
    expect(model.params).toMatchObject({ task: 'binary', loss: 'logistic', rounds: 40, target: 'y' });
  });

  test('stop returns the model so far, within a few rounds', async () => {
    const stop = new AbortController();
    const model = await train(numbers, {
      ...ENDLESS,
      stop: stop.signal,
      onRound: ({ round }) => round === 20 && stop.abort(),
    });
    expect(model.history.length).toBeGreaterThanOrEqual(20);
    expect(model.history.length).toBeLessThan(26);
    expect(model.rounds).toBe(model.history.length);
    expect(await computeError(model, numbers)).toBeCloseTo(model.history.at(-1).train.rmse, 5);
  });

  test('stop works without onRound, and before the first round', async () => {
    expect((await train(numbers, { ...ENDLESS, stop: AbortSignal.timeout(100) })).rounds).toBeLessThan(
      50_000,
    );
    const model = await train(numbers, { ...ENDLESS, stop: AbortSignal.abort() });
    expect((await model.predict(numbers))[0]).toBeCloseTo(mean(numbers.map(({ y }) => y)), 9);
  });

  test('signal rejects, and no callback follows it', async () => {
    const signal = new AbortController();
    const rounds = [];
    const onRound = ({ round }) => rounds.push(round) === 3 && signal.abort();
    await expect(train(numbers, { ...ENDLESS, signal: signal.signal, onRound })).rejects.toMatchObject({
      code: 'ABORTED',
    });
    await train(numbers, { ...SINGLE_MODEL_OPTIONS, rounds: 1 });
    expect(rounds).toEqual([1, 2, 3]);
  });

  const thrown = new RangeError('mine');
  const throwError = () => {
    throw thrown;
  };
  test.each([
    { onRound: throwError },
    { onRound: async () => throwError() },
    { loss: throwError },
    { metrics: [throwError] },
  ])('a callback that throws rejects that call only: %o', async (options) => {
    const [failed, other] = await Promise.allSettled([
      train(numbers, { ...ENDLESS, ...options }),
      train(numbers, { ...SINGLE_MODEL_OPTIONS, rounds: 3 }),
    ]);
    expect(failed.reason).toBe(thrown);
    expect(other.value.rounds).toBe(3);
  });
});

describe('validation', () => {
  test('separate data is scored as evaluate scores it', async () => {
    const validation = generateMixedRows(300, toClassLabel, 2);
    const model = await train(generateMixedRows(600, toClassLabel), {
      target: 'y',
      validation,
      metrics: 'accuracy',
    });
    const { metrics, baseline } = await evaluate(model, validation);
    expect(model.score.metrics.logloss).toBeCloseTo(metrics.logloss, 5);
    expect(model.score.metrics.accuracy).toBeCloseTo(1 - (await computeError(model, validation)), 9);
    expect(metrics.logloss).toBeLessThan(baseline.logloss / 2);
  });

  test('false holds nothing out', async () => {
    const model = await train(numbers, { target: 'y', validation: false, rounds: 5 });
    expect(model.history[0].validation).toEqual({});
    expect(model.score).toBeUndefined();
  });

  // In both tables a shuffled validation split is optimistically biased.
  test('by time, it evaluates on the latest rows', async () => {
    const rows = generateRows(600, (random) => {
      const day = random.uniform() * 100;
      return { day, y: day };
    });
    expect((await train(rows, { target: 'y', validation: 0.2 })).score.metrics.rmse).toBeLessThan(2);
    expect(
      (await train(rows, { target: 'y', validation: { time: 'day' } })).score.metrics.rmse,
    ).toBeGreaterThan(4);
  });

  test('by group, it evaluates on unseen groups', async () => {
    const people = generateRows(40, (random) => ({ height: random.normal(), y: random.normal() }));
    const rows = generateRows(800, (_, row) => ({ person: `p${row % 40}`, ...people[row % 40] }));
    expect(
      (await train(rows, { target: 'y', validation: 0.2, autoGroup: false })).score.metrics.rmse,
    ).toBeLessThan(0.3);
    const grouped = await train(rows, { target: 'y', validation: { group: 'person', share: 0.3 } });
    expect(grouped.score.metrics.rmse).toBeGreaterThan(0.5);
    expect(grouped.features).toEqual(['height']);
  });

  test('splitRows gives a stratified test set', async () => {
    const dataset = await readData(
      generateRows(200, (_, row) => ({ x: row, y: row < 50 ? 'rare' : 'usual' })),
    );
    const split = await splitRows(dataset, { target: 'y' });
    expect(split).toMatchObject({ task: 'binary', classes: ['rare', 'usual'] });
    expect([split.train.length, split.test.length, split.test.filter((row) => row < 50).length]).toEqual([
      160, 40, 10,
    ]);
    expect((await splitRows(dataset, { target: 'y', time: 'x' })).test[0]).toBe(160);
  });

  test.each([
    [toBinaryLabel, 'no'],
    [toBinaryLabel, 'yes'],
    [toClassLabel, 'mid'],
  ])('evaluate follows a saved positive class and threshold (%#)', async (label, positiveClass) => {
    const rows = generateMixedRows(400, label);
    const model = (await train(rows, { ...SINGLE_MODEL_OPTIONS, rounds: 10 })).withDecision({
      positiveClass,
      threshold: 0.7,
    });
    const { metrics } = await evaluate(model, rows);
    expect(metrics.accuracy).toBeCloseTo(1 - (await computeError(model, rows)), 12);
    if (model.task !== 'binary') return;
    const predictedPositive = (await model.predict(rows)).map((value) => Number(value === positiveClass));
    const actual = rows.map(({ y }) => Number(y === positiveClass));
    const truePositiveRate = mean(predictedPositive.map((value, row) => value * actual[row]));
    expect(metrics.f1).toBeCloseTo((2 * truePositiveRate) / (mean(predictedPositive) + mean(actual)), 12);
  });

  test('evaluate agrees with predictProba, and skips rows with no target', async () => {
    const model = await train(binary, { ...SINGLE_MODEL_OPTIONS, rounds: 10 });
    const rows = [{ ...binary[0], y: null }, ...generateMixedRows(100, toBinaryLabel, 3)];
    const result = await evaluate(model, rows, { metrics: ['log_loss'] });
    const probabilities = await model.predictProba(rows);
    expect(result.predictions).toEqual(probabilities);
    expect([result.rows, result.actual[0]]).toEqual([100, Number.NaN]);
    const losses = rows.map(({ y }, row) => -Math.log(probabilities[2 * row + Number(y === 'yes')]));
    expect(result.metrics.logloss).toBeCloseTo(mean(losses.slice(1)), 9);
  });
});

describe('continuing', () => {
  test.each([
    ['squared', numbers],
    ['softmax', generateMixedRows(600, toClassLabel)],
    ['poisson', generateMixedRows(600, (value) => Math.round(Math.exp(value / 2)))],
  ])('10 rounds and 10 more are 20 rounds: %s', async (loss, rows) => {
    const uninterrupted = await train(rows, { ...SINGLE_MODEL_OPTIONS, loss, rounds: 20, minLeafRows: 20 });
    const init = await loadModel(
      await (await train(rows, { ...SINGLE_MODEL_OPTIONS, loss, rounds: 10, minLeafRows: 20 })).export(),
    );
    const continued = await train(rows, { preset: 'lightgbm', init, rounds: 10 });
    expect(
      computeMaxAbsoluteError(await continued.predictRaw(rows), await uninterrupted.predictRaw(rows)),
    ).toBeLessThan(1e-5);
    expect(continued.history.map(({ round }) => round)).toEqual(
      uninterrupted.history.map(({ round }) => round),
    );
    expect([continued.bestRound, continued.rounds, init.rounds]).toEqual([20, 20, 10]);
  });
});

describe('custom losses and metrics', () => {
  const sigmoid = (score) => 1 / (1 + Math.exp(-score));

  test('a custom loss grows the trees of the built-in one', async () => {
    // With equal classes the built-in loss also starts from zero.
    const rows = ['yes', 'no'].flatMap((label) => binary.filter(({ y }) => y === label).slice(0, 200));
    const loss = ({ scores, targets }) => ({
      gradients: scores.map((score, row) => sigmoid(score) - targets[row]),
      hessians: scores.map((score) => sigmoid(score) * (1 - sigmoid(score))),
    });
    const options = { ...SINGLE_MODEL_OPTIONS, rounds: 8, minLeafRows: 20 };
    const [custom, builtIn] = await Promise.all([train(rows, { ...options, loss }), train(rows, options)]);
    expect(
      computeMaxAbsoluteError(await custom.predictProba(rows), await builtIn.predictProba(rows)),
    ).toBeLessThan(1e-4);
  });

  test('a custom loss works with every default', async () => {
    const loss = ({ scores, targets }) => ({ gradients: scores.map((score, row) => score - targets[row]) });
    expect(
      await computeError(await train(numbers, { target: 'y', loss }), generateMixedRows(300, undefined, 2)),
    ).toBeLessThan(0.6);
  });

  test('a custom metric is reported, and may decide when to stop', async () => {
    const computeMae = ({ predictions, targets }) =>
      mean(predictions.map((value, row) => Math.abs(value - targets[row])));
    const model = await train(numbers, {
      target: 'y',
      rounds: 9,
      validation: 0.3,
      metrics: ['mae', computeMae],
    });
    expect(model.history[8].validation.computeMae).toBeCloseTo(model.history[8].validation.mae, 9);
    expect(model.history[8].train.computeMae).toBeCloseTo(model.history[8].train.mae, 9);

    const metrics = [
      {
        name: 'near',
        compute: (rows) => -Math.abs(computeMae(rows) - 1),
        higherIsBetter: true,
        decides: true,
      },
    ];
    const stopped = await train(numbers, { target: 'y', validation: 0.3, earlyStopping: 5, metrics });
    const values = stopped.history.map(({ validation }) => validation.near);
    expect(stopped.rounds).toBe(values.indexOf(Math.max(...values)) + 1);
    expect(values.length).toBe(stopped.rounds + 5);
  });
});

describe('invalid options', () => {
  test.each([
    [{ target: undefined, targt: 'y' }, 'UNKNOWN_OPTION', /target/],
    [{ num_leaves: 8 }, 'UNKNOWN_OPTION', /maxLeaves/],
    [{ onround: () => {} }, 'UNKNOWN_OPTION', /onRound/],
    [{ learningRate: Number.NaN }, 'INVALID_OPTION', /learningRate/],
    [{ threads: 0 }, 'INVALID_OPTION', /threads/],
    [{ validation: 1.5 }, 'INVALID_OPTION', /validation/],
    [{ validation: { time: 'a', shar: 0.1 } }, 'INVALID_OPTION', /shar/],
    [{ validation: [{ a: 1, y: 2 }] }, 'MISSING_COLUMN', /validation data/],
    [{ stop: new AbortController() }, 'INVALID_OPTION', /stop/],
    [{ init: {} }, 'INVALID_OPTION', /init/],
    [{ metrics: ['sharpe'] }, 'INVALID_OPTION', /sharpe/],
    [{ metrics: ['auc'] }, 'INCOMPATIBLE_OPTIONS', /auc/],
    [{ loss: 'poisson' }, 'INVALID_TARGET', /row \d/],
    [{ loss: () => ({ gradients: [1] }) }, 'INVALID_OPTION', /one for each score/],
    [{ loss: ({ scores }) => ({ gradients: scores.map(() => Number.NaN) }) }, 'INVALID_OPTION', /finite/],
    [{ timeLimit: 5 }, 'INCOMPATIBLE_OPTIONS', /effort/],
  ])('%o', async (options, code, message) => {
    const error = await train(numbers, { target: 'y', ...options }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TabboostError);
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test('null and undefined are not given, and the options stay as they were', async () => {
    const options = Object.freeze({
      target: 'y',
      rounds: 3,
      maxDepth: undefined,
      weight: null,
      validation: null,
    });
    expect(await exportAsText(await train(numbers, options))).toBe(
      await exportAsText(await train(numbers, { target: 'y', rounds: 3 })),
    );
  });
});

test('with few rounds for its rows, a default model fits better than with the usual trees', async () => {
  const random = createRandom(3);
  const generateMatrix = (rows) => {
    const x = Float32Array.from({ length: rows * 4 }, () => random.normal());
    const y = Float64Array.from({ length: rows }, (_, row) => {
      const [a, b, c, d] = x.subarray(row * 4, row * 4 + 4);
      return Math.sin(a * b) + Math.tanh(c * d) + 0.1 * random.normal();
    });
    return { x, columns: 4, y };
  };
  const [trainSet, testSet] = [generateMatrix(110_000), generateMatrix(10_000)];
  const getRmse = async (options) =>
    (await evaluate(await train(trainSet, { rounds: 20, ...options }), testSet)).metrics.rmse;
  expect(await getRmse({})).toBeLessThan(0.9 * (await getRmse({ maxLeaves: 31 })));
});
