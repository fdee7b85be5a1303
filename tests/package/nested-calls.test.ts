// Engine calls made from a custom loss, a custom metric or onRound.
import { setTimeout as sleep } from 'node:timers/promises';
import * as tabboost from 'tabboost';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { trainWithNestedCalls } from '../apps/nested-calls.js';
import { exportAsText, generateMixedRows, matchError } from '../support/tables.ts';

const { crossValidate, engineInfo, evaluate, releaseEngine, train } = tabboost;
const rows = generateMixedRows(200);
const options = { target: 'y', rounds: 2, validation: false, threads: 1 } as const;

function trainWithMetric(callback: () => unknown, overrides: object = {}): Promise<tabboost.Model> {
  const compute = async (): Promise<number> => {
    await callback();
    return 0;
  };
  return train(rows, { ...options, metrics: [{ name: 'custom', compute }], ...overrides });
}

function countWorkers(): () => number {
  let workerCount = 0;
  const increment = (): number => workerCount++;
  process.on('worker', increment);
  onTestFinished(() => void process.off('worker', increment));
  return () => workerCount;
}

afterEach(async () => {
  await releaseEngine();
  expect(engineInfo().heapBytes).toBe(0);
});

test('a loss and a metric get the results of the training that they await', async () => {
  expect(await trainWithNestedCalls(tabboost)).toEqual({ outer: 30, metric: 7, unrelated: 5 });
});

test.for<[string, (model: tabboost.Model) => Promise<unknown>]>([
  ['train', () => train(rows, options).then(exportAsText)],
  [
    'crossValidate',
    () => crossValidate(rows, { target: 'y', rounds: 2 }).then(({ predictions }) => predictions),
  ],
  ['predict', (model) => model.predict(rows)],
  ['evaluate', (model) => evaluate(model, rows).then(({ metrics }) => metrics)],
  ['explain', (model) => model.explain(rows)],
  ['importance', (model) => model.importance('permutation', { data: rows })],
  ['partialDependence', (model) => model.partialDependence(rows, 'a')],
  ['releaseEngine', () => releaseEngine()],
])('%s gives the same result inside a metric as outside', async ([, call]) => {
  const model = await train(rows, options);
  const expected = await call(model);
  const results: unknown[] = [];
  await trainWithMetric(async () => results.push(await call(model)), { rounds: 1 });
  expect(results).toEqual([expected]);
});

test('a metric can await a call that was queued before the metric began', async () => {
  const outer = trainWithMetric(() => queued);
  const queued = train(rows, options);
  expect((await outer).rounds).toBe(2);
});

test('onRound can await training', async () => {
  const nested: Promise<string>[] = [];
  const onRound = async (): Promise<void> => {
    nested.push(train(rows, options).then(exportAsText));
    await nested.at(-1);
  };
  const expected = await exportAsText(await train(rows, { ...options, onRound }));
  expect(await Promise.all(nested)).toEqual([expected, expected]);
});

test('concurrent calls with synchronous callbacks share one worker', async () => {
  const getWorkerCount = countWorkers();
  const model = await train(rows, options);
  await Promise.all([1, 2, 3, 4].map(() => trainWithMetric(() => model.dispose(), { onRound: () => {} })));
  expect(getWorkerCount()).toBe(1);
});

test('concurrent calls that each nest a call share two workers', async () => {
  const getWorkerCount = countWorkers();
  await Promise.all(Array.from({ length: 12 }, () => trainWithMetric(() => train(rows, options))));
  expect(getWorkerCount()).toBe(2);
});

test('an aborted nested call leaves the outer call running', async () => {
  const codes: string[] = [];
  const outer = await trainWithMetric(async () => {
    const controller = new AbortController();
    const onRound = (): void => controller.abort();
    await train(rows, { ...options, rounds: 100_000, onRound, signal: controller.signal }).catch(({ code }) =>
      codes.push(code),
    );
  });
  expect([outer.rounds, codes]).toEqual([2, ['ABORTED', 'ABORTED']]);
});

test('a call that is blocked in its metric can be aborted', async () => {
  const controller = new AbortController();
  const blockForever = async (): Promise<void> => {
    await sleep(0);
    controller.abort();
    await new Promise(() => {});
  };
  await expect(trainWithMetric(blockForever, { signal: controller.signal })).rejects.toMatchObject({
    code: 'ABORTED',
  });
  expect((await train(rows, options)).rounds).toBe(2);
});

test('unbounded recursion is a coded error after 8 levels', async () => {
  let depth = 0;
  const recurse = (): Promise<unknown> =>
    trainWithMetric(() => {
      depth++;
      return recurse();
    });
  await expect(recurse()).rejects.toMatchObject(matchError('LIMIT_EXCEEDED', /8 calls/));
  expect(depth).toBe(8);
});
