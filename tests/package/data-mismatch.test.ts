import {
  crossValidate,
  evaluate,
  formatCsv,
  inspectRounds,
  loadModel,
  type Model,
  readData,
  train,
} from 'tabboost';
import { loadModel as loadSmallModel } from 'tabboost/predict';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { exportAsText, generateRows, matchError } from '../support/tables.ts';

type Row = Record<string, unknown>;

const PLANS = ['basic', 'plus', 'team'];
const OPTIONS = { target: 'y', rounds: 20 };
const rows: Row[] = generateRows(400, (random, index) => {
  const [age, length, day] = [18 + random.below(60), 1 + random.below(90), random.below(700)];
  return {
    plan: PLANS[index % 3],
    age,
    length: `${length} mm`,
    joined: new Date(Date.UTC(2022, 0, 1 + day)).toISOString().slice(0, 10),
    y: 40 * (index % 3) + age + length + day / 10 > 170 ? 'yes' : 'no',
  };
});

const replaceCells = (column: string, value: unknown, cellCount: number, source = rows): Row[] =>
  source.map((row, index) => (index < cellCount ? { ...row, [column]: value } : row));
const toFile = (table: Row[]): Blob =>
  new Blob([formatCsv([Object.keys(table[0]), ...table.map(Object.values)])]);
const matchMismatchError = (pattern: RegExp) => matchError('DATA_MISMATCH', pattern);

/** A copy whose column records this rate, or none. */
async function withUnmatchedRate(source: Model, name: string, unmatchedRate?: number): Promise<Model> {
  const file = JSON.parse(await exportAsText(source));
  const column = file.columns.find((candidate) => candidate.name === name);
  column.reading = JSON.stringify({ ...JSON.parse(column.reading || '{}'), unmatchedRate });
  return loadModel(JSON.stringify(file));
}

let model: Model;
beforeAll(async () => {
  model = await train(rows, OPTIONS);
});

describe.each([
  ['a renamed category', 'plan', 'starter'],
  ['a number among categories', 'plan', 7],
  ['a word among numbers', 'age', 'forty'],
  ['a unit on some numbers', 'age', '40 years'],
  ['a second unit', 'length', '4 cm'],
  ['an unreadable date', 'joined', 'last spring'],
  ['an impossible date', 'joined', '2023-13-45'],
  ['a boolean among dates', 'joined', true],
])('%s', (_, column, value) => {
  test.each([
    ['rows', (table: Row[]) => table],
    ['a file', toFile],
  ])('in %s is a note in 3 cells and an error in 160', async (_, convert) => {
    for (const cellCount of [3, 160]) {
      const data = convert(replaceCells(column, value, cellCount));
      const predictions = await model.predictProba(data, { allowMismatch: cellCount > 3 });
      expect(predictions).toStrictEqual(await model.predictProba(replaceCells(column, null, cellCount)));
      expect(predictions.notes).toEqual([
        expect.stringMatching(`^"${column}": ${cellCount} of 400 .*"${value}"`),
      ]);
    }
    await expect(model.predict(convert(replaceCells(column, value, 160)))).rejects.toMatchObject(
      matchMismatchError(new RegExp(`"${column}": 160 of 400 filled cells \\(40%\\).*"${value}"`)),
    );
  });
});

test.each([
  ['age', 'forty'],
  ['age', new Date(0)],
  ['length', '4 cm'],
  ['joined', 'soon'],
])('%s with %s in every cell is an error', async (column, value) => {
  const table = replaceCells(column, value, 400);
  for (const data of [table, await readData(table)])
    await expect(model.predict(data)).rejects.toMatchObject(
      matchMismatchError(/400 of 400 filled cells \(100%\)/),
    );
});

test('a unit that the training data did not have is ignored, with a note', async () => {
  const predictions = await model.predictProba(rows.map((row) => ({ ...row, age: `${row.age} years` })));
  expect(predictions).toEqual(await model.predictProba(rows));
  expect(predictions.notes).toEqual([expect.stringMatching(/"age" is in "year".*without a unit/)]);
});

test.each([null, '', ' ', 'NA', 'N/A', 'null', '?', '-', 'NaN'])(
  '%j is missing, not unmatched',
  async (marker) => {
    for (const column of model.features) {
      const table = replaceCells(column, marker, 300);
      for (const data of [table, toFile(table)]) expect((await model.predict(data)).notes).toEqual([]);
    }
  },
);

test("the model's own missing markers are not unmatched", async () => {
  const table = replaceCells('age', 'withheld', 150, replaceCells('plan', '-999.0', 150));
  const marked = await train(await readData(toFile(table), { missing: ['withheld', '-999'] }), OPTIONS);
  for (const data of [table, toFile(table)]) expect((await marked.predict(data)).notes).toEqual([]);
});

test.each([
  [1, 1, false],
  [4, 4, false],
  [5, 5, true],
  [3, 10, false],
  [19, 100, false],
  [20, 100, true],
  [380, 4000, false],
  [420, 4000, true],
])('%i new categories in %i rows: fails = %s', async (cellCount, rowCount, fails) => {
  const batch = Array.from({ length: rowCount }, (_, index) => rows[index % rows.length]);
  const strict = await withUnmatchedRate(model, 'plan', 0);
  const code = await strict.predict(replaceCells('plan', 'new', cellCount, batch)).then(
    () => undefined,
    (error) => error.code,
  );
  expect(code).toBe(fails ? 'DATA_MISMATCH' : undefined);
});

test('a few cells in an otherwise empty column are only a note', async () => {
  const batch = replaceCells('plan', null, 800, [...rows, ...rows]);
  expect((await model.predict(replaceCells('plan', 'new', 6, batch))).notes).toHaveLength(1);
});

test('the recorded rate raises the limit', async () => {
  for (const column of ['plan', 'age']) {
    const lenient = await withUnmatchedRate(model, column, 0.3);
    expect(await lenient.predict(replaceCells(column, 'other', 220))).toHaveLength(400);
    await expect(lenient.predict(replaceCells(column, 'other', 240))).rejects.toMatchObject(
      matchMismatchError(/60%/),
    );
    const unlimited = await withUnmatchedRate(model, column, 1);
    expect(await unlimited.predict(replaceCells(column, 'other', 400))).toHaveLength(400);
  }
});

test('without a recorded rate, many categories and words in training raise the limit', async () => {
  const shops = generateRows(1800, (_, index) => ({
    shop: `shop ${index % 300}`,
    dose: index % 5 < 2 ? 'trace' : index % 97,
    y: (index % 300) + (index % 97),
  }));
  const trained = await train(shops, OPTIONS);
  const withoutRates = await withUnmatchedRate(await withUnmatchedRate(trained, 'shop'), 'dose');
  const { notes } = await withoutRates.predict(replaceCells('shop', 'new', 1000, shops));
  expect(notes).toEqual([expect.stringMatching(/"shop": 1,000 of/), expect.stringMatching(/"dose": 720 of/)]);
  expect(await trained.predict(shops)).toHaveLength(1800);
  for (const column of ['shop', 'dose'])
    await expect(withoutRates.predict(replaceCells(column, 'new', 1800, shops))).rejects.toMatchObject(
      matchMismatchError(/100%/),
    );
});

describe('in a matrix', () => {
  const toDense = (values: number[][]) => ({
    x: Float64Array.from(values.flat()),
    columns: values[0].length,
  });
  function toSparse(values: number[][]) {
    const x = { rowStarts: [0], indices: [] as number[], values: [] as number[] };
    for (const row of values) {
      for (const [index, value] of row.entries()) {
        if (value === 0) continue;
        x.indices.push(index);
        x.values.push(value);
      }
      x.rowStarts.push(x.values.length);
    }
    return { x, columns: values[0].length };
  }
  const makeValues = (getCode: (index: number) => number): number[][] =>
    rows.map(({ age }, index) => [getCode(index), Number(age), 1.7e12]);

  describe.each([
    ['dense', toDense],
    ['sparse', toSparse],
  ])('that is %s', (_, convert) => {
    test.each([[['length']], [['length', 'joined']]])(
      'an invalid category index is unmatched (%j ignored)',
      async (ignore) => {
        const indexed = await train(rows, { ...OPTIONS, ignore });
        const predict = (code: number) =>
          indexed.predict(
            convert(
              makeValues((index) => (index < 100 ? code : index % 3)).map((row) =>
                row.slice(0, indexed.features.length),
              ),
            ),
          );
        for (const code of [0, 2, -1, Number.NaN]) expect((await predict(code)).notes).toEqual([]);
        for (const code of [3, 0.5])
          await expect(predict(code)).rejects.toMatchObject(
            matchMismatchError(new RegExp(`"plan": 100 of 400 .*"${code}"`)),
          );
      },
    );

    test('an unknown numeric category is unmatched, except where an import lists only some codes', async () => {
      const table = rows.map(({ age, y }, index) => ({ zone: 10 + (index % 3), age, y }));
      const zoned = await train(table, { ...OPTIONS, categorical: ['zone'] });
      const [strict, imported] = [
        await withUnmatchedRate(zoned, 'zone', 0),
        await withUnmatchedRate(zoned, 'zone'),
      ];
      for (const code of [0, 13]) {
        const data = convert(makeValues((index) => (index < 100 ? code : 11)).map((row) => row.slice(0, 2)));
        await expect(strict.predict(data)).rejects.toMatchObject(
          matchMismatchError(new RegExp(`"zone": 100 of 400 .*"${code}"`)),
        );
        expect((await imported.predict(data)).notes).toEqual([]);
      }
    });
  });
});

describe('with a renamed category', () => {
  const renamed = replaceCells('plan', 'starter', 200);
  const blank = replaceCells('plan', null, 200);
  const note = expect.stringMatching(/"plan": 200 of 400 filled cells \(50%\).*"starter"/);

  test.each([
    ['predict', (data, options) => model.predict(data, options)],
    ['predictRaw', (data, options) => model.predictRaw(data, options)],
    ['predictLeaves', (data, options) => model.predictLeaves(data, options)],
    ['explain', (data, options) => model.explain(data, options)],
    ['partialDependence', (data, options) => model.partialDependence(data, 'age', options)],
    ['permutation importance', (data, options) => model.importance('permutation', { data, ...options })],
    ['inspectRounds', (data, options) => inspectRounds(model, data, options)],
    ...['predict', 'predictProba', 'predictRaw'].map((method) => [
      `${method} of tabboost/predict`,
      async (data, options) => (await loadSmallModel(await model.export()))[method](data, options),
    ]),
  ])('%s fails unless allowMismatch is set', async (_, call) => {
    await expect(call(renamed)).rejects.toMatchObject(matchMismatchError(/"plan".*allowMismatch/));
    const onNote = vi.fn();
    expect(await call(renamed, { allowMismatch: true, onNote })).toStrictEqual(await call(blank));
    expect(onNote.mock.calls).toEqual([[note]]);
    await expect(call(rows, { allowMismatch: 'yes' })).rejects.toMatchObject(
      matchError('INVALID_OPTION', /allowMismatch/),
    );
  });

  test('one row predicts in tabboost/predict, with a note', async () => {
    const small = await loadSmallModel(await model.export());
    const onNote = vi.fn();
    expect(small.predict(renamed[0], { onNote })).toBe((await model.predict(blank))[0]);
    expect(onNote.mock.calls).toEqual([[expect.stringMatching(/"plan": "starter" is an unknown category/)]]);
  });

  test('evaluate reports it and continues', async () => {
    const expected = await evaluate(model, blank);
    expect(expected.notes).toEqual([]);
    expect(await evaluate(model, renamed)).toEqual({ ...expected, notes: [note] });
  });

  test('training continues with a note, but not with another unit', async () => {
    const { notes } = await train(rows, { ...OPTIONS, validation: renamed });
    expect(notes.join()).toMatch(/In the validation data: .* an unknown category\./);
    expect((await train(renamed, { ...OPTIONS, init: model })).notes.join()).toMatch(/an unknown category\./);
    const later = replaceCells('length', '4 cm', 400, renamed);
    await expect(train(rows, { ...OPTIONS, validation: later })).rejects.toMatchObject(
      matchMismatchError(/"cm"/),
    );
    await expect(train(later, { ...OPTIONS, init: model })).rejects.toMatchObject(matchMismatchError(/"cm"/));
    expect((await crossValidate(renamed, { ...OPTIONS, folds: 2 })).rows).toBe(400);
  });
});

test('the JavaScript export throws for an absent column, and reads null as missing', async () => {
  const reducedModel = await train(rows, { ...OPTIONS, ignore: ['length'] });
  const source = Buffer.from(await reducedModel.export('js')).toString('base64');
  const exported = await import(/* @vite-ignore */ `data:text/javascript;base64,${source}`);
  for (const column of reducedModel.features) {
    const { [column]: _, ...partial } = rows[0];
    await expect(reducedModel.predict([partial])).rejects.toMatchObject({ code: 'MISSING_COLUMN' });
    expect(() => exported.predict(partial)).toThrow(
      expect.objectContaining(matchError('MISSING_COLUMN', new RegExp(column))),
    );
    const row = { ...partial, [column]: null };
    expect(exported.predictRaw(row)[0]).toBeCloseTo((await reducedModel.predictRaw([row]))[0], 12);
  }
});
