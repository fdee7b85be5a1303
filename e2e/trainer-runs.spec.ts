import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { loadModel, optionTable, readData, train } from 'tabboost';
import { createCsvFile, createFile, generateRows, TARGETS } from './support/tables.ts';
import { test } from './support/trainer.ts';

test('learning curves update during a run, which can be stopped and continued', async ({ page, trainer }) => {
  await page.goto('./#rounds=1000000&earlyStopping=false&learningRate=0.001&validation=0.2');
  await trainer.openFile(createCsvFile('items.csv', generateRows(20_000, TARGETS.binary)));
  await trainer.getButton('Train').click();
  const initialPointCount = await trainer.countPoints('Validation');
  await expect.poll(() => trainer.countPoints('Validation')).toBeGreaterThan(initialPointCount);
  await expect(trainer.getButton('Download model')).toBeDisabled();
  await expect(trainer.getStatistic('Time left').first()).toHaveText(/\d/);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  expect(await trainer.readStatistic('Threads')).toBe(
    await page.evaluate(() => navigator.hardwareConcurrency),
  );

  await trainer.getButton('Stop').click();
  await trainer.waitForTraining();
  await expect(page.getByRole('status')).toContainText('Stopped');
  const { rounds } = await loadModel(await trainer.downloadFile('Download model'));
  expect(rounds).toBeGreaterThan(initialPointCount);

  await trainer.getField('Further rounds').fill('25');
  await trainer.getButton('Continue').click();
  await expect(page.getByRole('status')).toContainText('Finished');
  expect((await loadModel(await trainer.downloadFile('Download model'))).rounds).toBe(rounds + 25);
  await expect.poll(() => trainer.countPoints('Training')).toBe(rounds + 25);
  await expect(page.getByText(`Best: round ${rounds + 25}`)).toBeVisible();
});

test('a run with default settings can be continued', async ({ page, trainer }) => {
  await page.goto('./#rounds=5');
  await trainer.getButton('Penguins').click();
  await trainer.train();
  await trainer.getButton('Continue').click();
  await expect(page.getByRole('heading', { name: 'Run 2: Continued' })).toBeVisible();
  await trainer.waitForTraining();
  expect(await trainer.readStatistic('Rounds kept')).toBeGreaterThan(5);
});

test('effort "best" lists its trials, and its model can be explained @full', async ({ page, trainer }) => {
  await page.goto('./#timeLimit=2');
  await trainer.getButton('Iris').click();
  await trainer.getField('Effort').selectOption('Best');
  await trainer.train();
  expect(await trainer.getCard('Settings tried').getByRole('rowheader').count()).toBeGreaterThan(0);
  await trainer.selectTab('Explain');
  await expect(trainer.getCard('Importance').getByRole('rowheader').first()).toHaveText(/^petal/);
});

test('settings are generated from the option table and stored in the URL without column names', async ({
  page,
  trainer,
}) => {
  const file = createCsvFile('items.csv', generateRows(300, TARGETS.binary));
  await page.goto('./');
  await trainer.openFile(file);
  await trainer.getField('Preset').selectOption('LightGBM');
  await trainer.selectTab('Settings');
  for (const { name, group, type, help } of optionTable) {
    if (['Data', 'General'].includes(group) || type === 'host') continue;
    await expect(page.locator(`#option-${name}-help`)).toHaveText(help);
  }
  await trainer.getField('Rounds').fill('7');
  await trainer.getField('Learning rate').fill('.25');
  await trainer.getField('Monotone').fill('{"size": 1}');
  await trainer.train();
  expect(new URL(page.url()).hash).toBe('#preset=lightgbm&rounds=7&learningRate=0.25');
  const model = await loadModel(await trainer.downloadFile('Download model'));
  expect(model.params).toMatchObject({ rounds: 7, learningRate: 0.25, monotone: { size: 1 } });

  await page.reload();
  await trainer.openFile(file);
  await expect(trainer.getField('Preset')).toHaveValue('lightgbm');
  await trainer.getButton('2 other settings changed').click();
  await expect(trainer.getField('Rounds')).toHaveValue('7');
});

test('runs persist across a reload, and "Clear everything" deletes them', async ({ page, trainer }) => {
  await page.goto('./#seed=3');
  await trainer.getButton('Penguins').click();
  await trainer.train();
  const accuracy = await trainer.readStatistic('Test accuracy');
  const model = await trainer.downloadFile('Download model');
  expect(JSON.parse(await trainer.readSavedRuns())).toMatchObject([{ formatVersion: 2 }]);

  await page.reload();
  await trainer.getButton('See your 1 saved run').click();
  await expect(trainer.getField('Scores')).toContainText(`${accuracy.toFixed(2)}%`);
  expect((await trainer.downloadFile('Download model')).equals(model)).toBe(true);
  await trainer.selectTab('Evaluate');
  await expect(page.getByText('Open penguins.csv again')).toBeVisible();

  await trainer.getButton('Open').click();
  await trainer.getButton('Penguins').click();
  await trainer.selectTab('Compare');
  await trainer.getButton('Use').click();
  await expect(page.getByText('In use')).toBeVisible();
  await trainer.selectTab('Evaluate');
  expect(await trainer.readStatistic('Accuracy')).toBe(accuracy);

  await trainer.getButton('Switch between light and dark').click();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await trainer.getButton('Clear everything').click();
  await expect(page.getByText('Drop a table here')).toBeVisible();
  expect(JSON.parse(await trainer.readSavedRuns())).toEqual([]);
  expect(await page.evaluate(() => [localStorage.length, location.hash])).toEqual([0, '']);
});

for (const format of ['json', 'lightgbm', 'xgboost'] as const) {
  test(`a model in the ${format} format opens, predicts and is evaluated`, async ({ page, trainer }) => {
    const generateNumericRows = (seed: number) =>
      generateRows(200, TARGETS.regression, seed).map(({ size, price }) => ({ size, price }));
    const bytes = await (await train(generateNumericRows(1), { target: 'price', rounds: 20 })).export(format);
    await page.goto('./');
    await page.locator('input[type=file]').first().setInputFiles(createFile('saved', bytes));
    const file = createCsvFile('new.csv', generateNumericRows(2));
    const predictionFile = await readData(await trainer.predictFile(file));
    expect(predictionFile.values('prediction')).toEqual(
      await (await loadModel(bytes)).predict(generateNumericRows(2)),
    );

    await trainer.selectTab('Evaluate');
    await trainer.getField('Choose a file of rows').setInputFiles(file);
    await expect(trainer.getField('True answers').or(trainer.getCard('Residuals'))).toBeVisible();
    if (await trainer.getField('True answers').isVisible())
      await trainer.getField('True answers').selectOption('price');
    expect(await trainer.readStatistic('R²')).toBeGreaterThan(0.3);
  });
}

test('third-party model files are detected as models, not as tables', async ({ page }) => {
  await page.goto('./');
  for (const name of ['lightgbm.txt', 'xgboost.json', 'xgboost.ubj', 'catboost.json']) {
    const path = fileURLToPath(new URL(`../tests/fixtures/models/${name}`, import.meta.url));
    await page.locator('input[type=file]').first().setInputFiles(path);
    await expect(page.getByText(`${name}. Change any value`)).toBeVisible();
    await expect(page.locator('output')).not.toBeEmpty();
  }
});
