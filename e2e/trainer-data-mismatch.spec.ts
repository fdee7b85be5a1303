import { expect } from '@playwright/test';
import { createCsvFile, generateRows, TARGETS, type TableRow } from './support/tables.ts';
import { test } from './support/trainer.ts';

const rows = generateRows(400, TARGETS.binary);
const MARKUP = '<b>crimson</b>';
const replaceColors = (colour: string, cellCount: number): TableRow[] =>
  rows.map((row, index) => (index < cellCount ? { ...row, colour } : row));

test('batch prediction on a file with many unknown categories requires confirmation', async ({
  page,
  trainer,
}) => {
  await page.goto('./');
  await trainer.openFile(createCsvFile('sales.csv', rows), 'sold');
  await trainer.train();
  const card = trainer.getCard('Predict a whole file');

  await trainer.predictFile(createCsvFile('few.csv', replaceColors(MARKUP, 3)));
  await expect(card.getByRole('listitem')).toContainText('"colour": 3 of 400');
  const expected = await trainer.predictFile(createCsvFile('blank.csv', replaceColors('', 200)));
  await expect(card.getByRole('listitem')).toHaveCount(0);

  await trainer
    .getField('Choose a file to predict')
    .setInputFiles(createCsvFile('later.csv', replaceColors(MARKUP, 200)));
  await expect(card.getByRole('alert')).toContainText(/later.csv does not match.*"colour": 200 of 400/s);
  await expect(card.getByRole('alert')).toContainText(MARKUP);
  await expect(trainer.getButton('Download predictions')).toHaveCount(0);
  await trainer.expectAccessible();
  await trainer.getButton('Predict anyway').click();
  const actual = await trainer.downloadFile('Download predictions');
  expect(actual.toString().replaceAll(MARKUP, '')).toBe(expected.toString());

  await trainer.getField('size').fill('large');
  await expect(trainer.getCard('What if').getByRole('listitem')).toContainText(/"size".*"large"/);
});

test('Evaluate and Explain warn about mismatched test data and still render', async ({ page, trainer }) => {
  await page.goto('./');
  await trainer.openFile(createCsvFile('sales.csv', rows), 'sold');
  await trainer
    .getField('Use a separate test file')
    .setInputFiles(createCsvFile('later.csv', replaceColors(MARKUP, 200)));
  await expect(trainer.getField('Hold out').locator(':checked')).toContainText('later.csv');
  await trainer.train();

  await trainer.selectTab('Evaluate');
  await expect(page.locator('evaluate-view .notice')).toContainText(['"colour": 200 of 400']);
  await expect(page.getByText('This cannot be shown')).toHaveCount(0);
  await trainer.selectTab('Explain');
  await trainer.getField('Measure').selectOption('permutation');
  await trainer.expectAccessible();
  await expect(page.locator('explain-view .notice')).toContainText([MARKUP]);
  await expect(page.getByText('This cannot be shown')).toHaveCount(0);
});
