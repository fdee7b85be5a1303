import { expect } from '@playwright/test';
import { loadModel } from 'tabboost';
import { makePatientVisits } from '../tests/support/patients.ts';
import { createCsvFile, createRandom, generateRows, TARGETS } from './support/tables.ts';
import { test } from './support/trainer.ts';

const visits = createCsvFile(
  'visits.csv',
  makePatientVisits(600, (patient) => ({ email: `p${patient}@clinic.example` })),
);

test('an identifier column groups the test split and is excluded from the model by default', async ({
  page,
  trainer,
}) => {
  await page.goto('./');
  await trainer.openFile(visits, 'y');
  await expect(trainer.getColumnRow('email')).toContainText('Left out');
  await trainer.train();
  expect(String(await trainer.downloadFile('Download model'))).not.toContain('clinic.example');
  await trainer.selectTab('Evaluate');
  expect(await trainer.readStatistic('AUC')).toBeLessThan(0.85);

  await trainer.selectTab('Data');
  await trainer.getColumnRow('email').getByRole('button', { name: 'Use' }).click();
  await expect(trainer.getColumnRow('email')).toContainText('Stored in model');
  await trainer.train();
  expect((await loadModel(await trainer.downloadFile('Download model'))).features).toContain('email');
});

test('a target with a temporal trend gets a forward validation score', async ({ page, trainer }) => {
  const random = createRandom(1);
  const days = Array.from({ length: 600 }, (_, day) => ({
    date: new Date(Date.UTC(2022, 0, 1 + day)).toISOString().slice(0, 10),
    y: day / 30 + 4 * random(),
  }));
  await page.goto('./');
  await trainer.openFile(createCsvFile('days.csv', days), 'y');
  await trainer.train();
  await expect(page.locator('[data-stat^="Forward"]')).toBeVisible();
  await expect(trainer.getCard('Notes')).toContainText('The score is the forward score');
});

test('a continued run resumes at the same validation loss and learning rate', async ({ page, trainer }) => {
  await page.goto('./');
  await trainer.openFile(createCsvFile('items.csv', generateRows(1000, TARGETS.binary)));
  await trainer.train();
  const initialModel = await loadModel(await trainer.downloadFile('Download model'));
  await trainer.getButton('Continue').click();
  await expect(page.getByRole('heading', { name: 'Run 2: Continued' })).toBeVisible();
  await trainer.waitForTraining();
  const { history, params } = await loadModel(await trainer.downloadFile('Download model'));
  expect(params.learningRate).toBe(initialModel.params.learningRate);
  expect(history[initialModel.rounds].validation.logloss).toBeCloseTo(
    history[initialModel.rounds - 1].validation.logloss,
    2,
  );
});
