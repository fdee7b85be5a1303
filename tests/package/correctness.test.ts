// Regression tests for faults that users of other libraries have reported. Each also runs with the defaults.
import { evaluate, loadModel, train } from 'tabboost';
import { describe, expect, test } from 'vitest';
import {
  computeError,
  computeMaxAbsoluteError,
  generateMixedRows,
  generateRows,
  mean,
  SINGLE_MODEL_OPTIONS,
  toBinaryLabel,
  toClassLabel,
} from '../support/tables.ts';

const SPLIT_FINDER_OPTIONS = [
  { target: 'y' },
  SINGLE_MODEL_OPTIONS,
  { ...SINGLE_MODEL_OPTIONS, splits: 'exact' },
  { ...SINGLE_MODEL_OPTIONS, splits: 'sketch' },
  { ...SINGLE_MODEL_OPTIONS, preset: 'catboost' },
];

describe.each(SPLIT_FINDER_OPTIONS)('numbers, with %o', (options) => {
  test('a missing value is never zero, and missingness alone can be the signal', async () => {
    const rows = generateRows(400, (random, row) => {
      const x = row % 4 === 0 ? null : row % 20 === 1 ? random.normal() : 0;
      return { x, y: x === null ? 'blank' : 'present' };
    });
    expect(await computeError(await train(rows, options), rows)).toBe(0);
  });

  test('in sparse rows an absent cell is zero, and NaN is missing', async () => {
    const y = Array.from({ length: 300 }, (_, row) => Number(row % 10 === 0));
    const stored = y.flatMap((_, row) =>
      row % 10 === 0 ? [Number.NaN] : row % 10 === 1 ? [row % 20 === 1 ? 1 : -1] : [],
    );
    const rowStarts = Uint32Array.from(
      { length: 301 },
      (_, row) => Math.floor(row / 10) * 2 + Math.min(row % 10, 2),
    );
    const x = { rowStarts, indices: new Uint32Array(stored.length), values: Float64Array.from(stored) };
    const model = await train({ x, columns: 1, y }, { ...options, target: undefined });
    expect(await model.predict({ x, columns: 1 })).toEqual(y);
    expect(await model.predict({ x: Float64Array.of(0, Number.NaN), columns: 1 })).toEqual([0, 1]);
  });

  test('a missing value has a default direction even if training had none', async () => {
    const model = await train(
      generateRows(200, (_, x) => ({ x, y: x / 2 })),
      options,
    );
    const [value] = await model.predict([{ x: null }]);
    expect(value > -1 && value < 101).toBe(true);
  });

  test('values that differ only beyond float32 precision stay distinct', async () => {
    const rows = generateRows(400, (_, row) => ({
      stamp: 1.7e12 + (row % 4),
      y: row % 2 === 0 ? 'even' : 'odd',
    }));
    expect(await computeError(await train(rows, options), rows)).toBe(0);
  });

  test('infinite features work, and the model still saves', async () => {
    const values = [-Infinity, -1, 1, Infinity];
    const rows = generateRows(400, (_, row) => ({ x: values[row % 4], y: `class ${row % 4}` }));
    expect(await computeError(await loadModel(await (await train(rows, options)).export()), rows)).toBe(0);
  });

  test('adjacent doubles take the same branch in training and in prediction', async () => {
    const rows = generateRows(400, (_, row) => ({
      x: 1 + (row % 4) * Number.EPSILON,
      y: (row % 4) ** 2 + 0.5,
    }));
    const model = await train(rows, {
      ...options,
      task: 'regression',
      validation: false,
      rounds: 60,
      learningRate: 0.3,
    });
    expect(await computeError(model, rows)).toBeCloseTo(model.history.at(-1).train.rmse, 6);
    expect(await computeError(model, rows)).toBeLessThan(0.05);
  });

  test.each([
    [1e-9, 0],
    [1e9, 0],
    [1, 1e9],
  ])('a target times %d plus %d changes nothing else', async (scale, shift) => {
    const rows = generateMixedRows(300);
    const settings = { ...options, rounds: 30, maxDepth: 3, minLeafRows: 10 };
    const plain = await (await train(rows, settings)).predict(rows);
    const transformed = await (
      await train(
        rows.map((row) => ({ ...row, y: row.y * scale + shift })),
        settings,
      )
    ).predict(rows);
    expect(
      computeMaxAbsoluteError(
        plain,
        transformed.map((value) => (value - shift) / scale),
      ),
    ).toBeLessThan(1e-4);
  });
});

describe('numbers', () => {
  test('an infinite target is an error that names the row', async () => {
    const rows = generateMixedRows(50).with(6, { a: 1, y: Infinity });
    await expect(train(rows, { target: 'y' })).rejects.toMatchObject({
      code: 'INVALID_TARGET',
      message: expect.stringMatching(/row 7\b/i),
    });
  });

  test('a rare value in a nearly constant column of a large table gets a bin', async () => {
    const x = new Float32Array(600_000).fill(5);
    const y = new Float64Array(x.length);
    for (const row of [123_457, 345_679, 599_993]) [x[row], y[row]] = [6, 100];
    const model = await train(
      { x, columns: 1, y },
      { preset: 'lightgbm', task: 'regression', minLeafRows: 1, rounds: 1, learningRate: 1 },
    );
    expect(
      computeMaxAbsoluteError(await model.predict({ x: Float32Array.of(5, 6), columns: 1 }), [0, 100]),
    ).toBeLessThan(1e-3);
  });

  test('one huge outlier does not round the other gradients to zero', async () => {
    const rows = [
      ...generateRows(2000, (_, row) => ({ odd: 0, x: row % 2, y: row % 2 })),
      { odd: 1, x: 0, y: 1e12 },
    ];
    const model = await train(rows, {
      ...SINGLE_MODEL_OPTIONS,
      task: 'regression',
      rounds: 60,
      learningRate: 0.5,
    });
    expect(computeMaxAbsoluteError(await model.predict(rows.slice(0, 2)), [0, 1])).toBeLessThan(0.01);
  });

  test.each([1e-25, 1e25])('weights of %d overflow nothing', async (w) => {
    const rows = generateMixedRows(500).map((row, index) => ({ ...row, w: w * (1 + (index % 3)) }));
    expect(await computeError(await train(rows, { target: 'y', weight: 'w' }), rows)).toBeLessThan(0.6);
  });
});

describe('training', () => {
  test('after early stopping, prediction and explanation use the best round', async () => {
    const validation = generateMixedRows(200, undefined, 2);
    const model = await train(generateMixedRows(200), {
      ...SINGLE_MODEL_OPTIONS,
      validation,
      learningRate: 0.5,
      earlyStopping: 7,
    });
    const curve = model.history.map((round) => round.validation.rmse);
    expect(model.bestRound).toBe(curve.indexOf(Math.min(...curve)) + 1);
    expect([model.treeCount, curve.length]).toEqual([model.bestRound, model.bestRound + 7]);
    expect(await computeError(await loadModel(await model.export()), validation)).toBeCloseTo(
      Math.min(...curve),
      9,
    );
  });

  test('minDelta ends training sooner', async () => {
    const options = { ...SINGLE_MODEL_OPTIONS, validation: 0.3, earlyStopping: 3 };
    const [strict, loose] = await Promise.all(
      [0.1, 0].map((minDelta) => train(generateMixedRows(500), { ...options, minDelta })),
    );
    expect(strict.history.length).toBeLessThan(loose.history.length);
  });

  test.each([undefined, 0.3])(
    'a file sorted by class trains as well, and a class of one row stays in training (%s)',
    async (validation) => {
      const rows = [
        ...generateMixedRows(600, toClassLabel).sort((p, q) => p.y.localeCompare(q.y)),
        { a: 9, b: 9, c: 0, side: 'west', y: 'lone' },
      ];
      const model = await train(rows, { target: 'y', validation });
      expect(await computeError(model, generateMixedRows(500, toClassLabel, 2))).toBeLessThan(0.25);
      const probabilities = await model.predictProba([rows.at(-1), rows[0]]);
      expect(probabilities[0]).toBeGreaterThan(3 * probabilities[4]);
    },
  );

  test('ten rows still learn', async () => {
    const classes = generateRows(10, (_, x) => ({ x, y: x < 5 ? 'a' : 'b' }));
    expect(await computeError(await train(classes, { target: 'y' }), classes)).toBe(0);
    const line = generateRows(10, (_, x) => ({ x, y: x * 1.5 }));
    expect(await computeError(await train(line, { target: 'y' }), line)).toBeLessThan(2);
  });

  test.each([
    {},
    { preset: 'catboost' },
    { preset: 'forest', rounds: 1 },
    { sampling: 'goss' },
    { splits: 'sketch' },
  ])('rows with no weight or no target change nothing: %o', async (options) => {
    const rows = generateMixedRows(300, toBinaryLabel).map((row) => ({ ...row, w: 1 }));
    const padded = rows.flatMap((row, index) =>
      index % 3
        ? [row]
        : [
            {
              a: 50 + index,
              b: -index,
              c: 7,
              side: `far${index}`,
              ...(index % 2 ? { y: 'yes', w: 0 } : { y: null, w: 1 }),
            },
            row,
          ],
    );
    const [clean, model] = await Promise.all(
      [rows, padded].map((data) => train(data, { target: 'y', weight: 'w', rounds: 20, ...options })),
    );
    expect(await model.predictProba(rows)).toEqual(await clean.predictProba(rows));
    expect(model.notes.join(' ')).toMatch(/\b50 rows/);
  });

  test.each(['squared', 'absolute', 'huber'])('weight 2 acts like a repeated row: %s', async (loss) => {
    const rows = generateMixedRows(120).map(({ a, b, y }, index) => ({ a, b, y, w: 1 + (index % 2) }));
    const options = {
      target: 'y',
      loss,
      sampling: 'none',
      validation: false,
      minLeafRows: 1,
      rounds: loss === 'squared' ? 15 : 1,
      maxLeaves: 4,
    };
    const weighted = await train(rows, { ...options, weight: 'w' });
    const repeated = await train(
      rows.flatMap((row) => Array(row.w).fill(row)),
      { ...options, ignore: ['w'] },
    );
    expect(computeMaxAbsoluteError(await weighted.predict(rows), await repeated.predict(rows))).toBeLessThan(
      1e-4,
    );
  });

  test.each([{}, { preset: 'lightgbm' }, { preset: 'xgboost' }])(
    'rare classes with no L2 never make softmax diverge: %o',
    async (options) => {
      const rows = generateMixedRows(1500, toClassLabel).map((row, index) =>
        index % 100 === 0 ? { ...row, y: `rare${index % 700}` } : row,
      );
      const model = await train(rows, {
        target: 'y',
        l2: 0,
        minLeafWeight: 0,
        learningRate: 0.5,
        rounds: 60,
        validation: false,
        ...options,
      });
      expect((await model.predictRaw(rows)).every((score) => Math.abs(score) < 500)).toBe(true);
      expect(model.history.at(-1).train.logloss).toBeLessThan(0.2);
    },
  );

  test.each([{}, { preset: 'catboost', rounds: 200 }, { categories: 'statistics' }])(
    'target encoding never leaks the target: %o',
    async (options) => {
      const generateNoise = (seed) =>
        generateRows(
          1500,
          (random, row) => ({
            id: `${seed}-${row}`,
            pair: `p${row >> 1}`,
            same: 'k',
            x: random.below(2),
            y: random.uniform() < 0.3,
          }),
          seed,
        );
      const model = await train(generateNoise(1), {
        target: 'y',
        categorical: ['id', 'pair', 'same'],
        ...options,
      });
      const { metrics, baseline } = await evaluate(model, generateNoise(2));
      expect(metrics.logloss / baseline.logloss).toBeLessThan(options.preset ? 1.03 : 1.01);
      expect(model.history[model.bestRound - 1].train.logloss).toBeGreaterThan(0.85 * baseline.logloss);
    },
  );

  test.each(['auto', 'uniform', 'goss', 'importance'])(
    "sampling keeps a rare class's signal: %s",
    async (sampling) => {
      const rows = generateRows(20_000, (random, row) => ({
        flag: Number(row % 800 === 0),
        x: random.normal(),
        y: row % 800 === 0 ? 'rare' : 'usual',
      }));
      const model = await train(rows, { target: 'y', sampling, rounds: 100, validation: false });
      expect(await computeError(model, rows)).toBe(0);
    },
  );

  test.each([
    {},
    { growth: 'levelwise' },
    { growth: 'leafwise', splits: 'exact' },
    { loss: 'absolute' },
    { loss: 'quantile', quantiles: [0.8] },
    { leafSteps: 4 },
    { lineSearch: 'leaf' },
    { sampling: 'goss' },
    { boosting: 'dart' },
    { preset: 'forest', rounds: 1 },
    { stack: [{}, { maxLeaves: 4 }] },
  ])('monotone constraints hold everywhere, with missing values: %o', async (options) => {
    const rows = generateRows(500, (random) => {
      const [up, down, free] = [random.normal(), random.normal(), random.normal()];
      const y = up + 2 * Math.sin(3 * up) - down + Math.cos(4 * down) + free * up + random.normal();
      return { up: random.uniform() < 0.1 ? null : up, down: random.uniform() < 0.1 ? null : down, free, y };
    });
    const model = await train(rows, { target: 'y', rounds: 40, monotone: { up: 1, down: -1 }, ...options });
    for (const [column, sign] of [
      ['up', 1],
      ['down', -1],
    ]) {
      const sweeps = rows
        .slice(0, 40)
        .flatMap((row) => Array.from({ length: 80 }, (_, step) => ({ ...row, [column]: step / 10 - 4 })));
      const values = await model.predict(sweeps);
      const increments = values.flatMap((value, index) =>
        index % 80 === 0 ? [] : [sign * (value - values[index - 1])],
      );
      expect(Math.min(...increments)).toBeGreaterThanOrEqual(-1e-12);
      expect(mean(increments)).toBeGreaterThan(0.002);
    }
  });

  test.each([
    ['one class', generateRows(30, (_, x) => ({ x, y: 'same' })), 'INVALID_TARGET', /one (class|value)/],
    [
      'no usable feature',
      generateRows(30, (_, y) => ({ x: 1, z: null, y })),
      'NO_FEATURES',
      /column|feature/,
    ],
    ['an empty table', [], 'EMPTY_DATA', /empty/],
  ])('%s is an error that says so', async (_, rows, code, message) => {
    await expect(train(rows, { target: 'y' })).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });
});
