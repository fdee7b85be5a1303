// Records the fixtures of trainer-saved-runs.spec.ts from the built site of a release:
//   SITE_DIRECTORY=<that release's dist/site> npx playwright test -c e2e/tools
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import sirv from 'sirv';
import { isolationHeaders, startServer } from '../../scripts/browser.ts';
import { captureRunSnapshot, openTextFile, type SavedRunFixture } from '../support/saved-runs.ts';
import { createCsvFile, generateRows, TARGETS, type TableRow } from '../support/tables.ts';
import { type TrainerPage, test } from '../support/trainer.ts';

interface Scenario {
  settings: string;
  rows: TableRow[];
  train(trainer: TrainerPage): Promise<void>;
}

async function trainWithHoldOut(trainer: TrainerPage, holdOut: string) {
  await trainer.getField('Hold out').selectOption(holdOut);
  await trainer.train();
}

const SCENARIOS: Record<string, Scenario> = {
  // Duplicate rows, which the default split now keeps together, and a saved decision threshold.
  'binary-duplicates-threshold': {
    settings: 'rounds=4',
    rows: [...generateRows(80, TARGETS.binary), ...generateRows(80, TARGETS.binary)],
    async train(trainer) {
      await trainer.train();
      await trainer.selectTab('Evaluate');
      await trainer.page.getByRole('slider', { name: 'Threshold' }).fill('0.6');
      await expect.poll(() => trainer.readSavedRuns()).toContain('positiveClass');
    },
  },
  // An integer target with few values, whose inferred task differs between releases.
  'integer-target': {
    settings: 'rounds=3&preset=lightgbm',
    rows: generateRows(160, (score) => ({ rating: Math.max(1, Math.min(7, Math.round(score / 15))) })),
    train: (trainer) => trainer.train(),
  },
  'regression-by-time-continued': {
    settings: 'rounds=4',
    rows: generateRows(160, TARGETS.regression).map((row, index) => ({
      day: new Date(Date.UTC(2020, 0, 1 + index)).toJSON().slice(0, 10),
      ...row,
    })),
    async train(trainer) {
      await trainWithHoldOut(trainer, 'The latest 20% by day');
      await trainer.getField('Further rounds').fill('3');
      await trainer.getButton('Continue').click();
      await trainer.page.getByRole('heading', { name: 'Run 2: Continued' }).waitFor();
      await trainer.waitForTraining();
    },
  },
  'multiclass-by-group': {
    settings: 'rounds=3',
    rows: generateRows(160, TARGETS.multiclass).map((row, index) => ({ customer_id: index % 40, ...row })),
    train: (trainer) => trainWithHoldOut(trainer, '20% in whole groups of customer_id'),
  },
};

for (const [name, { settings, rows, train }] of Object.entries(SCENARIOS)) {
  test(`record ${name}`, async ({ page, trainer }) => {
    const { SITE_DIRECTORY } = process.env;
    if (!SITE_DIRECTORY) throw new Error('Set SITE_DIRECTORY to the dist/site directory of a release.');
    const site = await startServer(sirv(SITE_DIRECTORY, { dev: true }), isolationHeaders);
    const dataFile = { name: 'data.csv', text: String(createCsvFile('', rows).buffer), lastModified: 1e12 };
    const inputText = String(createCsvFile('', rows.slice(0, 25)).buffer);

    await page.goto(`${site.origin}/#${settings}`);
    await openTextFile(page, dataFile);
    await train(trainer);
    const expected = await captureRunSnapshot(trainer, inputText);
    const records = JSON.parse(await trainer.readSavedRuns());
    site.close();

    const directory = new URL(`../fixtures/saved-runs/version-${records[0].formatVersion}/`, import.meta.url);
    mkdirSync(directory, { recursive: true });
    const fixture: SavedRunFixture = { dataFile, inputText, records, expected };
    writeFileSync(new URL(`${name}.json`, directory), `${JSON.stringify(fixture)}\n`);
  });
}
