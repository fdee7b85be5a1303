import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { loadModel } from 'tabboost';
import { createCsvFile, createFile, type FilePayload, generateRows, TARGETS } from './support/tables.ts';
import { parseNumber, test } from './support/trainer.ts';

const rows = generateRows(400, TARGETS.binary);

test.beforeEach(({ page }) => page.goto('./'));

test('a dropped file trains with no further configuration', async ({ page, trainer }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'dropped.csv'));
    return transfer;
  }, createCsvFile('', rows).buffer.toString());
  await page.getByText('Drop a table here').dispatchEvent('drop', { dataTransfer });
  await trainer.train();
  expect(await trainer.readStatistic('Test accuracy')).toBeGreaterThan(80);
});

test('the preview scrolls to the last of a million rows and renders only the visible ones @full', async ({
  page,
  trainer,
}) => {
  await trainer.openFile(
    createFile('tall.csv', `n,half\n${Array.from({ length: 1e6 }, (_, n) => `${n},${n % 2}`).join('\n')}`),
  );
  const preview = trainer.getField('Rows of the table');
  await preview.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect
    .poll(async () => parseNumber(await preview.locator('tbody th').first().textContent()) / 1e6)
    .toBeCloseTo(0.5, 2);
  await preview.focus();
  await page.keyboard.press('End');
  await expect(preview.getByRole('cell', { name: '999999' })).toBeInViewport();
  expect(await preview.getByRole('row').count()).toBeLessThan(20);
});

test('the preview adapts to a viewport resize and scrolls to the last of 300 columns', async ({
  page,
  trainer,
}) => {
  await page.setViewportSize({ width: 390, height: 900 });
  await trainer.openFile(
    createCsvFile(
      'wide.csv',
      [0, 1].map((row) => Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`c${i}`, i + row / 2]))),
    ),
  );
  const preview = trainer.getField('Rows of the table');
  await expect(preview.getByRole('cell', { name: '1.5', exact: true })).toBeVisible();
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect(preview.getByRole('cell', { name: '9.5', exact: true })).toBeInViewport();
  await preview.evaluate((element) => element.scrollTo(element.scrollWidth, 0));
  await expect(preview.getByRole('cell', { name: '299.5' })).toBeInViewport();
  expect(await preview.getByRole('columnheader').count()).toBeLessThan(30);
});

test('auto-detected read settings are displayed and can be overridden', async ({ page, trainer }) => {
  const lines = rows.map(
    ({ size, sold }, i) =>
      `0${1 + (i % 9)}/0${1 + (i % 7)}/2024;${String(size).replace('.', ',')};${i % 4 || -9};${sold}`,
  );
  await trainer.openFile(createFile('export.csv', `day;size;shop;sold\n${lines.join('\n')}`));
  await expect(trainer.getCard('How the file was read')).toContainText('semicolon');
  await trainer.getButton('Month first').click();
  await expect(trainer.getColumnRow('day')).toContainText('2024-01-01 to 2024-09-07');

  await page.getByText('Read it another way').click();
  await trainer.getField('Also means missing').fill('-9');
  await page.keyboard.press('Enter');
  await expect(trainer.getColumnRow('shop')).toContainText('25.0%');
  await trainer.getColumnRow('shop').getByLabel('Kind').selectOption('Category');
  await expect(trainer.getColumnRow('shop')).not.toContainText('1 to 3');
  await trainer.train();
  const { columns } = await loadModel(await trainer.downloadFile('Download model'));
  expect(columns.find(({ name }) => name === 'shop')).toMatchObject({
    kind: 'category',
    categories: ['1', '2', '3'],
  });
});

test('a leaking column is flagged, and ignored and weight columns are not features', async ({ trainer }) => {
  await trainer.openFile(
    createCsvFile(
      'leaky.csv',
      rows.map((row, i) => ({ id: i + 1, receipt: row.sold === 'yes' ? 5 + (i % 7) : '', ...row })),
    ),
  );
  await expect(trainer.getColumnRow('receipt')).toContainText('Gives the answer away');
  await expect(trainer.getColumnRow('size')).not.toContainText('Gives the answer away');
  await expect(trainer.getColumnRow('id')).toContainText('Left out');
  await trainer.getButton('Ignore it').click();
  await trainer.getColumnRow('noise').getByLabel('Use').selectOption('Ignored');
  await trainer.getColumnRow('size').getByLabel('Use').selectOption('Weight');
  await trainer.train();
  expect((await loadModel(await trainer.downloadFile('Download model'))).features).toEqual(['colour']);
});

test('date and repeated id columns enable time-based and group-based test splits', async ({ trainer }) => {
  await trainer.openFile(createCsvFile('plain.csv', rows));
  await expect(trainer.getField('Hold out').locator('option')).toHaveText([/random/, /Nothing/]);

  const formatDay = (i: number) => new Date(Date.UTC(2020, 0, 1 + i)).toJSON().slice(0, 10);
  await trainer.openFile(
    createCsvFile(
      'visits.csv',
      rows.map((row, i) => ({ day: formatDay(i), customer_id: i % 40, ...row })),
    ),
  );
  const trainAndGetTestRows = async (holdOut: string) => {
    await trainer.selectTab('Data');
    await trainer.getField('Hold out').selectOption(holdOut);
    await trainer.train();
    await trainer.selectTab('Explain');
    return (await trainer.getField('Row').locator('option').allTextContents()).map(Number);
  };
  expect(await trainAndGetTestRows('The latest 20% by day')).toEqual(
    Array.from({ length: 80 }, (_, i) => 321 + i),
  );
  const groupedTestRows = await trainAndGetTestRows('20% in whole groups of customer_id');
  expect(new Set(groupedTestRows.map((row) => row % 40)).size * 10).toBe(groupedTestRows.length);
});

test('a separate test file is accepted, and the training file is rejected as one', async ({
  page,
  trainer,
}, info) => {
  const path = info.outputPath('train.csv');
  writeFileSync(path, createCsvFile('', rows).buffer);
  await trainer.openFile(path);
  await trainer.getField('Use a separate test file').setInputFiles(path);
  await expect(page.getByRole('alert')).toContainText('is the training file');
  await trainer
    .getField('Use a separate test file')
    .setInputFiles(createCsvFile('later.csv', generateRows(77, TARGETS.binary, 5)));
  await expect(trainer.getField('Hold out').locator(':checked')).toHaveText('later.csv (77 rows)');
  await trainer.train();
  await expect(page.getByRole('status')).toContainText('from 400 rows, and was tested on 77 others');

  await trainer.selectTab('Data');
  await trainer.getField('Hold out').selectOption('Nothing: learn from every row');
  await trainer.train();
  await trainer.selectTab('Evaluate');
  await expect(page.getByText('There are no rows to test on')).toBeVisible();
});

test('the dataset and the runs are retained after read, training, prediction and model errors', async ({
  page,
  trainer,
}) => {
  const alert = page.getByRole('alert');
  const selectFile = (file: FilePayload) => page.locator('input[type=file]').first().setInputFiles(file);
  await selectFile(createFile('empty.csv', ''));
  await expect(alert).toContainText(/Could not read empty.csv.*empty/s);

  await trainer.openFile(
    createCsvFile(
      'items.csv',
      rows.map((row) => ({ same: 'x', ...row })),
    ),
  );
  await trainer.train();
  await selectFile(createFile('broken.csv', `a,b\n${'1,2\n'.repeat(30)}1,2,3,4\n1,2\n`));
  await expect(alert).toContainText(/line 32/i);

  await trainer.getField('Target').selectOption('same');
  await trainer.getButton('Train').click();
  await expect(alert).toContainText(/Could not train.*"same"/s);
  await trainer.getField('Target').selectOption('sold');

  await trainer.selectTab('Settings');
  await trainer.getField('Learning rate').fill('-1');
  await trainer.getButton('Train').click();
  await expect(alert).toContainText('learningRate');

  await trainer.selectTab('Predict');
  await trainer
    .getField('Choose a file to predict')
    .setInputFiles(createCsvFile('other.csv', [{ size: 1, noise: 2 }]));
  await expect(alert).toContainText('colour');
  await trainer.getField('Open a model').setInputFiles(createFile('model.json', '{"cut":'));
  await expect(alert).toContainText('Could not open model.json');

  await trainer.selectTab('Settings');
  await trainer.getButton('Reset 1 setting').click();
  await trainer.train();
  await trainer.selectTab('Compare');
  await expect(trainer.getField('Scores').getByRole('rowheader')).toHaveCount(2);
});
