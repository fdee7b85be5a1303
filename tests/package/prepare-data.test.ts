import { loadModel, readData, splitRows, train } from 'tabboost';
import { expect, test } from 'vitest';

const rows = Array.from({ length: 3000 }, (_, row) => ({
  length: `${(row % 97) + 0.5} mm`,
  day: row,
  exposure: 1,
  grade: 1 + (row % 6),
}));

test('an invalid cell is reported with its row in the table, not in the task inference sample', async () => {
  const data = rows.map((values, row) => (row < 2500 ? values : { ...values, exposure: null }));
  await expect(train(data, { target: 'grade', offset: 'exposure', rounds: 1 })).rejects.toMatchObject({
    code: 'INVALID_DATA',
    message: expect.stringContaining('in row 2501'),
  });
});

test('a split without autoGroup equals a split of rows that have no duplicates', async () => {
  const options = { target: 'grade', seed: 7 };
  expect(await splitRows(rows, { ...options, autoGroup: false })).toEqual(await splitRows(rows, options));
});

test('a column format is saved under its stored keys, and rejected if a value has another type', async () => {
  const dataset = await readData(rows, { missing: ['-999'] });
  const model = await train(dataset, { target: 'grade', task: 'regression', rounds: 1 });
  const file = JSON.parse(await new Blob([await model.export('json')]).text());
  expect(JSON.parse(file.columns[0].reading)).toEqual({ missing: ['-999'], unit: 'mm', size: 'small' });

  file.columns[0].reading = JSON.stringify({ missing: -999 });
  await expect(loadModel(JSON.stringify(file))).rejects.toMatchObject({ code: 'INVALID_MODEL' });
});
