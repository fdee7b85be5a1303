// The score that a model reports, against its score on a test set.
import { existsSync } from 'node:fs';
import { crossValidate, evaluate, findLeaks, loadModel, readData, splitRows, train, tune } from 'tabboost';
import { describe, expect, test } from 'vitest';
import { makePatientVisits } from '../support/patients.ts';
import {
  computeMaxAbsoluteError,
  generateMixedRows,
  generateRows,
  toBinaryLabel,
} from '../support/tables.ts';

const target = 'y';
const makeCoinFlips = (count, seed = 1) =>
  generateRows(
    count,
    (random) => ({ a: random.normal(), b: random.normal(), c: random.normal(), y: random.below(2) }),
    seed,
  );
const formatDay = (day) => new Date(Date.UTC(2021, 0, 1 + day)).toISOString().slice(0, 10);

describe.each([
  ['e-mail addresses', 1000, (patient) => ({ key: patient, email: `p${patient}@clinic.example` }), undefined],
  ['patient ids', 150, (patient) => ({ key: patient, patient_id: `P${patient}` }), 6],
])('rows that share %s', (_, patientCount, describePatient, visits) => {
  const rows = makePatientVisits(patientCount, describePatient, { visits });
  const testRows = makePatientVisits(3000, describePatient, { seed: 2, visits: 1 });
  const options = { target, ignore: ['key'] };

  test.each([
    ['the defaults', {}],
    ['a hold-out', { validation: 0.4 }],
    ['a bootstrap bag', { preset: 'forest' }],
    ['a stack', { stack: [{ rounds: 20 }, { preset: 'forest', rounds: 20 }] }],
  ])('do not bias the score of %s', async (_, overrides) => {
    const model = await train(rows, { ...options, ...overrides, metrics: ['auc'] });
    expect(model.score.metrics.auc).toBeLessThan((await evaluate(model, testRows)).metrics.auc + 0.12);
  });

  test('do not bias the score of a search', async () => {
    const model = await tune(rows, { ...options, metrics: ['auc'], trials: 2 });
    expect(model.score.metrics.auc).toBeLessThan(0.83);
  });

  test('stay in one fold of crossValidate, and on one side of splitRows', async () => {
    const { foldOfRow, metrics } = await crossValidate(rows, { ...options, rounds: 50 });
    expect(metrics.auc).toBeLessThan(0.83);
    expect(new Set(rows.map(({ key }, row) => `${key} ${foldOfRow[row]}`)).size).toBe(patientCount);
    const split = await splitRows(rows, options);
    const testKeys = new Set(Array.from(split.test, (row) => rows[row].key));
    expect(Math.abs(split.test.length / rows.length - 0.2)).toBeLessThan(0.005);
    expect(split.train.filter((row) => testKeys.has(rows[row].key))).toHaveLength(0);
  });
});

describe('duplicate rows', () => {
  const flips = makeCoinFlips(400);
  const doubled = [...flips, ...flips];

  test('do not make noise predictable', async () => {
    const model = await train(doubled, { target });
    expect(model.score.metrics.auc).toBeLessThan(0.6);
    expect((await crossValidate(doubled, { target })).metrics.auc).toBeLessThan(0.6);
    expect((await train(doubled, { target, autoGroup: false })).score.metrics.auc).toBeGreaterThan(0.9);
  });

  test('are split as release 0.1.0 split them with autoGroup: false, which its saved runs rely on', async () => {
    const rows = generateRows(60, (_, row) => ({
      a: (row % 30) / 7 + 0.01,
      b: (row % 30) / 3 + 0.02,
      y: row % 2,
    }));
    const { test: testRows } = await splitRows(rows, { target, autoGroup: false });
    expect([...testRows]).toEqual([0, 3, 9, 19, 20, 22, 24, 29, 30, 45, 50, 51]);
  });

  test('are found in a sparse matrix', async () => {
    const sparse = generateRows(300, (random) => ({
      indices: [0, 1, 2, 3].map((part) => 25 * part + random.below(25)),
      y: random.below(2),
    }));
    const all = [...sparse, ...sparse];
    const indices = all.flatMap((row) => row.indices);
    const x = {
      rowStarts: Array.from({ length: 601 }, (_, row) => 4 * row),
      indices,
      values: indices.map(() => 1),
    };
    const { test: testRows } = await splitRows({ x, columns: 100, y: all.map(({ y }) => y) });
    expect(new Set(testRows.map((row) => row % 300)).size).toBe(testRows.length / 2);
  });

  test('do not leak through target encoding', async () => {
    const rows = generateRows(600, (random, row) => ({
      item: `i${row % 100}`,
      a: random.normal(),
      y: random.below(2),
    }));
    const testRows = generateRows(
      2000,
      (random, row) => ({ item: `i${row % 100}`, a: random.normal(), y: random.below(2) }),
      2,
    );
    const options = { target, validation: false, rounds: 20, maxLeaves: 2, categories: 'statistics' };
    const model = await train([...rows, ...rows, ...rows, ...rows], options);
    expect((await evaluate(model, testRows)).metrics.logloss).toBeLessThan(0.71);
  });

  test('of an oversampled class do not bias the score', async () => {
    const makeRows = (count, rate, seed) =>
      generateRows(
        count,
        (random) => {
          const y = Number(random.uniform() < rate);
          return { a: random.normal() + 0.7 * y, b: random.normal(), c: random.normal(), y };
        },
        seed,
      );
    const model = await train(
      makeRows(1500, 0.1, 1).flatMap((row) => Array(row.y ? 9 : 1).fill(row)),
      { target },
    );
    const { metrics } = await evaluate(model, makeRows(4000, 0.5, 2));
    expect(Math.abs(model.score.metrics.auc - metrics.auc)).toBeLessThan(0.07);
    expect(metrics.logloss).toBeLessThan(Math.LN2);
  });

  test('are not rows that coincide by chance', async () => {
    const rows = generateRows(600, (random) => {
      const [first, second] = [random.below(6), random.below(6)];
      return { first: `f${first}`, second: `s${second}`, y: Math.sin(first * 6 + second) };
    });
    expect((await train(rows, { target })).score.metrics.rmse).toBeLessThan(0.05);
  });
});

describe('a date column', () => {
  const makeDays = (first, count, slope) =>
    generateRows(
      count,
      (random, row) => {
        const a = random.normal();
        return { date: formatDay(first + row), a, y: slope * (first + row) + a + 0.3 * random.normal() };
      },
      first + 1,
    );

  test.each([
    {},
    { validation: 0.2 },
    { stack: [{ rounds: 100 }, { preset: 'forest', rounds: 20 }] },
    { stack: { layers: [[{ rounds: 100 }]], combiner: 'tree' } },
    { bags: 3 },
  ])('with a trend gives the forward score, with options %j', async (options) => {
    const model = await train(makeDays(0, 1000, 0.02), { target, ...options });
    const { metrics } = await evaluate(model, makeDays(1000, 200, 0.02));
    expect(model.score.kind).toBe('forward');
    expect(model.score.metrics.rmse / metrics.rmse).toBeGreaterThan(0.8);
    expect(model.score.metrics.rmse / metrics.rmse).toBeLessThan(1.25);
    expect(model.notes.join()).toMatch(/latest rows by "date".*forward score/);
  });

  test('with a trend gets a note from crossValidate', async () => {
    const { notes } = await crossValidate(makeDays(0, 500, 0.02), { target, rounds: 100 });
    expect(notes.join()).toMatch(/latest rows by "date".*validation: \{ time \}/);
  });

  test('with no trend, or of birth, keeps the shuffled score', async () => {
    expect((await train(makeDays(0, 1000, 0), { target })).score.kind).toBe('validation');
    const people = makeDays(0, 500, 0.02).map(({ date, ...cells }) => ({ birthDate: date, ...cells }));
    expect((await train(people, { target })).score.kind).toBe('validation');
  });

  test.each([
    ['the defaults', train, {}],
    ['a preset', train, { preset: 'lightgbm' }],
    ['folds', train, { folds: 3 }],
    ['a search', tune, { trials: 2 }],
    ['a custom metric', train, { metrics: [{ name: 'zero', compute: () => 0 }] }],
  ])('is learned to its end after a hold-out by time, with %s', async (_, trainModel, options) => {
    const model = await trainModel(makeDays(0, 1000, 0.02), {
      target,
      validation: { time: 'date' },
      ...options,
    });
    const [prediction] = await model.predict([{ date: formatDay(1000), a: 0 }]);
    expect(Math.abs(prediction - 20)).toBeLessThan(0.8);
    expect(model.score.metrics.rmse).toBeGreaterThan(2);
  });
});

describe('a continued model', () => {
  const noise = makeCoinFlips(600);

  test.each([{ preset: 'xgboost' }, { validation: false }, { rounds: 100, earlyStopping: false }])(
    'has no score on rows that the first learned from, with options %j',
    async (options) => {
      const init = await train(noise, { target, ...options });
      for (const overrides of [{}, { validation: 0.3 }]) {
        const model = await train(noise.toReversed(), { init, ...overrides });
        expect(model.score).toBeUndefined();
        expect(model.notes.join()).toMatch(/init may have learned from these rows/);
      }
    },
  );

  test.each([
    ['numbers', generateMixedRows(800, toBinaryLabel)],
    [
      'target statistics',
      generateMixedRows(800, toBinaryLabel).map((row, index) => ({ ...row, item: `i${index % 80}` })),
    ],
    [
      'three classes',
      generateMixedRows(800, (value) => ['low', 'mid', 'top'][Math.sign(Math.round(value)) + 1]),
    ],
  ])('resumes the folds of a bag on %s', async (_, rows) => {
    const init = await train(rows, { target });
    const model = await train(rows, { init, rounds: 10 });
    const [before, after] = [init.rounds - 1, init.rounds].map(
      (index) => model.history[index].validation.logloss,
    );
    expect(Math.abs(after - before)).toBeLessThan(0.003);
    expect(model.params.learningRate).toBe(init.params.learningRate);
    expect(model.score.metrics.logloss).toBeCloseTo(init.score.metrics.logloss, 2);
  });

  test('has no score on the rows of a search that ranked by AUC', async () => {
    const space = { maxLeaves: [3, 4] };
    const init = await tune(noise, { target, space, metrics: ['auc'], rounds: 25, earlyStopping: false });
    expect(Object.keys(init.score.metrics)).toEqual(['auc']);
    expect((await train(noise.toReversed(), { init })).score).toBeUndefined();
  });

  test('has a score on new rows', async () => {
    const init = await train(generateMixedRows(800), { target });
    const model = await train(generateMixedRows(800, undefined, 2), { init });
    const { metrics } = await evaluate(model, generateMixedRows(3000, undefined, 3));
    expect(Math.abs(model.score.metrics.rmse / metrics.rmse - 1)).toBeLessThan(0.12);
  });
});

describe('a decision', () => {
  const rows = generateMixedRows(3000, (value, random) => toBinaryLabel(value + 2 * random.normal()));

  test.each([
    { positiveClass: 'yes', threshold: 0.2 },
    { positiveClass: 'yes', threshold: 0.735 },
    { positiveClass: 'no', threshold: 0.3 },
    { positiveClass: 'yes', threshold: 0 },
  ])('sets the accuracy and F1 of the score: %j', async (decision) => {
    const validation = generateMixedRows(
      3000,
      (value, random) => toBinaryLabel(value + 2 * random.normal()),
      2,
    );
    const original = await train(rows, { target, validation, metrics: ['accuracy', 'f1'] });
    const model = await loadModel(await original.withDecision(decision).export());
    const { metrics } = await evaluate(model, validation);
    const { accuracy, f1, logloss } = model.score.metrics;
    expect(
      computeMaxAbsoluteError([accuracy, f1, logloss], [metrics.accuracy, metrics.f1, metrics.logloss]),
    ).toBeLessThan(0.004);
    expect(model.withDecision(undefined).score).toEqual(original.score);
  });

  test('sets them from the out-of-fold rows of a default model', async () => {
    const model = (await train(rows, { target })).withDecision({ positiveClass: 'yes', threshold: 0 });
    const rate = rows.filter(({ y }) => y === 'yes').length / rows.length;
    expect(model.score.metrics.accuracy).toBeCloseTo(rate, 10);
    expect(model.score.metrics.f1).toBeCloseTo((2 * rate) / (1 + rate), 10);
  });
});

describe('leaks', () => {
  const listColumns = async (rows, name = target) =>
    (await findLeaks(rows, { target: name })).map(({ column }) => column);

  test('are in the notes of train and crossValidate', async () => {
    const rows = generateMixedRows(300).map((row) => ({ ...row, invoice: Math.exp(row.y) }));
    expect((await train(rows, { target, rounds: 5 })).notes.join()).toMatch(
      /"invoice" alone nearly determines/,
    );
    expect((await crossValidate(rows, { target, rounds: 5 })).notes.join()).toMatch(/"invoice" alone/);
    expect((await train(rows, { target, rounds: 5, ignore: ['invoice'] })).notes).toEqual([]);
  });

  test('include a missing value that reveals a rare class', async () => {
    const rows = generateRows(3000, (random, row) => ({
      a: random.normal(),
      refund: row % 97 === 0 ? random.normal() : null,
      y: row % 97 === 0,
    }));
    expect(await listColumns(rows)).toEqual(['refund']);
  });

  test('include the follow-up time of an event', async () => {
    const rows = generateRows(300, (random) => {
      const [age, eventTime, endTime] = [random.normal(), random.uniform(), random.uniform()];
      return {
        age,
        days: Math.min(eventTime, endTime),
        died: eventTime < endTime,
        smokes: age > 0.3 * random.normal() + 2 * random.normal(),
      };
    });
    expect(await findLeaks(rows, { target: 'died' })).toEqual([
      { column: 'days', message: expect.stringMatching(/"days" and "died" look like a time and an event/) },
    ]);
    expect(await listColumns(rows, 'smokes')).toEqual([]);
  });
});

describe.skipIf(!existsSync('../shared'))('public files', () => {
  test('flchain has a time and an event', async () => {
    const model = await train('../shared/data/survival/flchain.csv', { target: 'death', rounds: 5 });
    expect(model.notes.join()).toMatch(/"futime" and "death" look like a time and an event/);
  });

  test('continued noise stays noise', async () => {
    const data = await readData('../shared/cases/files/continue-noise.csv');
    const options = { target: data.columns.at(-1).name };
    const model = await train(data, { init: await train(data, options) });
    expect(model.score.metrics.auc).toBeLessThan(0.6);
    const init = await train(data, { ...options, preset: 'lightgbm' });
    expect((await train(data, { init })).score).toBeUndefined();
  });
});
