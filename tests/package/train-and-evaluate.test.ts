import { evaluate, findGroupColumns, splitRows, train, trainAndEvaluate, trainTestSplit } from 'tabboost';
import { describe, expect, test } from 'vitest';

const createRows = (rowCount: number) =>
  Array.from({ length: rowCount }, (_, row) => ({
    x: row,
    z: (row * 37) % 101,
    w: 1 + (row % 3),
    y: row / 10 + ((row * 37) % 101) / 7,
  }));
const rows = createRows(200);
const selectRows = (indices: Uint32Array) => Array.from(indices, (index) => rows[index]);

test('trainTestSplit returns the rows that splitRows selects', async () => {
  const options = { target: 'y', share: 0.3, seed: 4 };
  const expected = await splitRows(rows, options);
  const split = await trainTestSplit(rows, options);
  expect(split.testIndices).toEqual(expected.test);
  expect(split.train.values('x')).toEqual([...expected.train]);
  expect(split.test.values('x')).toEqual([...expected.test]);
});

describe('trainAndEvaluate', () => {
  const options = { target: 'y', weight: 'w', seed: 3, rounds: 5 };

  test.each([undefined, 0.4])('equals splitRows, train and evaluate for test = %s', async (share) => {
    const split = await splitRows(rows, { target: 'y', weight: 'w', seed: 3, share });
    const expectedModel = await train(selectRows(split.train), options);
    const { model, evaluation, seconds, stopped } = await trainAndEvaluate(rows, { ...options, test: share });
    expect(await model.predictRaw(rows)).toEqual(await expectedModel.predictRaw(rows));
    expect(evaluation).toEqual(await evaluate(expectedModel, selectRows(split.test), { weight: 'w' }));
    expect(evaluation.rows).toBe(200 * (share ?? 0.2));
    expect(seconds).toBeGreaterThan(0);
    expect(stopped).toBe(false);
  });

  test('splits a matrix together with its targets', async () => {
    const matrix = { x: rows.map(({ x }) => x), columns: 1, y: rows.map(({ y }) => y) };
    const { evaluation } = await trainAndEvaluate(matrix, { rounds: 5 });
    const split = await splitRows(matrix);
    expect([...evaluation.actual]).toEqual(selectRows(split.test).map(({ y }) => y));
  });

  test('trains on every row when test is separate data or false', async () => {
    const expected = await (await train(rows, options)).predictRaw(rows);
    const withTest = await trainAndEvaluate(rows, { ...options, test: createRows(30) });
    const withoutTest = await trainAndEvaluate(rows, { ...options, test: false });
    expect(await withTest.model.predictRaw(rows)).toEqual(expected);
    expect(await withoutTest.model.predictRaw(rows)).toEqual(expected);
    expect([withTest.evaluation.rows, withoutTest.evaluation]).toEqual([30, undefined]);
  });

  test('an evaluation error rejects, unless onEvaluationError handles it', async () => {
    const unweighted = { ...options, test: createRows(30).map(({ w, ...row }) => row) };
    await expect(trainAndEvaluate(rows, unweighted)).rejects.toThrow(/weight/);

    const errors: unknown[] = [];
    const result = await trainAndEvaluate(rows, {
      ...unweighted,
      onEvaluationError: (error) => errors.push(error),
    });
    expect([errors.length, result.evaluation, result.model.features]).toEqual([1, undefined, ['x', 'z']]);

    const { evaluation } = await trainAndEvaluate(rows, {
      ...unweighted,
      evaluateOptions: { weight: undefined },
    });
    expect(evaluation.rows).toBe(30);
  });

  test('a stopped run is evaluated and reported as stopped', async () => {
    const controller = new AbortController();
    const { model, evaluation, stopped } = await trainAndEvaluate(rows, {
      target: 'y',
      rounds: 1_000_000,
      earlyStopping: false,
      stop: controller.signal,
      onRound: () => controller.abort(),
    });
    expect([stopped, evaluation.rows]).toEqual([true, 40]);
    expect(model.rounds).toBeLessThan(1_000_000);
  });

  test.each([{ test: 0 }, { test: 1 }, { test: Number.NaN }, { test: true }, { onEvaluationError: 1 }])(
    'rejects %o',
    async (invalidOptions) => {
      await expect(
        trainAndEvaluate(rows, { ...options, ...(invalidOptions as object) }),
      ).rejects.toMatchObject({
        code: 'INVALID_OPTION',
        message: expect.stringContaining(`${Object.keys(invalidOptions)[0]} must be`),
      });
    },
  );
});

describe('findGroupColumns', () => {
  const data = Array.from({ length: 300 }, (_, row) => ({
    customerId: row % 10,
    store_id: row % 9,
    row_id: row,
    video: row % 40,
    city: `city ${row % 30}`,
    color: `color ${row % 29}`,
    session_date: `2024-01-${10 + (row % 20)}`,
    account: row < 100 ? row : null,
  }));

  test('selects repeated values with an id name and 10 groups, or with 30 categories', async () => {
    expect(await findGroupColumns(data)).toEqual(['customerId', 'city']);
  });

  test('rejects an unknown option, and an aborted signal', async () => {
    await expect(findGroupColumns(data, { target: 'city' } as never)).rejects.toMatchObject({
      code: 'UNKNOWN_OPTION',
    });
    await expect(findGroupColumns(data, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      code: 'ABORTED',
    });
  });
});
