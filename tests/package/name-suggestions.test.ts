import { readData, train } from 'tabboost';
import { expect, test } from 'vitest';

const COLUMNS = ['label', 'body mass', 'min_price', 'sales_2023', 'age', 'weight', 'height'];
const rows = [1, 2, 3].map((value) => Object.fromEntries(COLUMNS.map((name) => [name, value])));

async function getSuggestion(call: Promise<unknown>, code: string): Promise<string | undefined> {
  const error = await call.catch((cause) => cause);
  expect(error).toMatchObject({ code, message: expect.stringMatching(/Did you mean|The choices are/) });
  return /Did you mean "(.*)"/.exec(error.message)?.[1];
}

test.for([
  ['lable', 'label'],
  ['labels', 'label'],
  ['BodyMass', 'body mass'],
  ['sale_2023', 'sales_2023'],
  ['max_price', undefined],
  ['sales_2024', undefined],
  ['wage', undefined],
  ['eight', undefined],
])('the unknown column %s suggests %s', async ([target, expected]) => {
  expect(await getSuggestion(train(rows, { target }), 'UNKNOWN_COLUMN')).toBe(expected);
});

test.for([
  ['skip_rows', 'skipRows'],
  ['headers', 'header'],
  ['encodnig', 'encoding'],
  ['maxRows', undefined],
  ['headerRows', undefined],
  ['seed', undefined],
])('the unknown reading option %s suggests %s', async ([name, expected]) => {
  expect(await getSuggestion(readData(rows, { [name]: 1 }), 'UNKNOWN_OPTION')).toBe(expected);
});
