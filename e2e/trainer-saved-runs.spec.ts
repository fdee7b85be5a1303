// The fixtures were written by the pages of earlier releases (version 1: commit 227d61f), with
// tools/record-saved-runs.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import {
  captureRunSnapshot,
  openTextFile,
  type SavedRunFixture,
  writeRunRecords,
} from './support/saved-runs.ts';
import { type TrainerPage, test } from './support/trainer.ts';

const FIXTURE_DIRECTORY = new URL('./fixtures/saved-runs/', import.meta.url);
const fixturePaths = readdirSync(FIXTURE_DIRECTORY, { recursive: true, encoding: 'utf8' }).filter((path) =>
  path.endsWith('.json'),
);

const readFixture = (path: string): SavedRunFixture =>
  JSON.parse(readFileSync(new URL(path, FIXTURE_DIRECTORY), 'utf8'));

async function restoreLastRun(
  trainer: TrainerPage,
  { dataFile, records }: Pick<SavedRunFixture, 'dataFile' | 'records'>,
) {
  const { page } = trainer;
  await page.goto('./');
  await writeRunRecords(page, records);
  await page.reload();
  await page.getByRole('button', { name: `See your ${records.length} saved run` }).waitFor();
  await openTextFile(page, dataFile);
  await trainer.selectTab('Compare');
  const row = page.getByRole('row').filter({ hasText: records[records.length - 1].run.name });
  await row.getByRole('button', { name: 'Use' }).click();
  await expect(row).toContainText('In use');
}

for (const path of fixturePaths) {
  test(`saved run ${path} opens with its scores, test set and predictions`, async ({ page, trainer }) => {
    const { dataFile, inputText, records, expected } = readFixture(path);
    await restoreLastRun(trainer, { dataFile, records });

    expect(await captureRunSnapshot(trainer, inputText)).toEqual(expected);
    await expect(page.getByRole('alert')).toHaveCount(0);
    expect(JSON.parse(await trainer.readSavedRuns())).toEqual(records);
  });
}

test('a version 1 run that is saved again keeps every stored field', async ({ trainer }) => {
  const { dataFile, records } = readFixture('version-1/binary-duplicates-threshold.json');
  await restoreLastRun(trainer, { dataFile, records });
  await trainer.selectTab('Evaluate');
  await trainer.getButton('Reset').click();

  const { model, ...storedFields } = records[0].run;
  await expect
    .poll(async () => JSON.parse(await trainer.readSavedRuns()))
    .toMatchObject([{ formatVersion: 2, run: storedFields }]);
});
