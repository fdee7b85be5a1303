// Reads and writes the trainer page's IndexedDB records, and defines the format of the saved-run fixtures.
import type { Page } from '@playwright/test';
import type { TrainerPage } from './trainer.ts';

/** A file with a fixed modification time, which is part of the key that links a run to its data. */
export interface TextFile {
  name: string;
  text: string;
  lastModified: number;
}

/** An IndexedDB record, with `run.model` decoded from bytes to text. */
export interface RunRecord {
  formatVersion: number;
  run: { id: string; name: string; model: string };
}

/** What the page displays and computes for the active run. */
export interface RunSnapshot {
  /** The cells of the score table in the Compare tab. */
  scoreCells: string[];
  /** The text of each statistic in the Training and Evaluate tabs. */
  trainingStatistics: string[];
  evaluationStatistics: string[];
  learningCurvePointCount: number;
  /** The one-based source row numbers of the test set. */
  testRowNumbers: string[];
  /** The batch prediction for `SavedRunFixture.inputText`. */
  predictionsCsv: string;
}

export interface SavedRunFixture {
  dataFile: TextFile;
  inputText: string;
  records: RunRecord[];
  /** For the last of `records`, as recorded from the page that wrote them. */
  expected: RunSnapshot;
}

export async function openTextFile(page: Page, file: TextFile) {
  await page
    .locator('input[type=file]')
    .first()
    .evaluate((input: HTMLInputElement, { name, text, lastModified }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name, { lastModified }));
      input.files = transfer.files;
      input.dispatchEvent(new Event('change'));
    }, file);
  await page.getByRole('heading', { level: 1, name: file.name }).waitFor();
}

export function writeRunRecords(page: Page, records: RunRecord[]) {
  return page.evaluate(
    (records) =>
      new Promise((resolve, reject) => {
        const openRequest = indexedDB.open('tabboost');
        openRequest.onupgradeneeded = () => openRequest.result.createObjectStore('runs');
        openRequest.onerror = () => reject(openRequest.error);
        openRequest.onsuccess = () => {
          const transaction = openRequest.result.transaction('runs', 'readwrite');
          for (const record of records) {
            const run = { ...record.run, model: new TextEncoder().encode(record.run.model) };
            transaction.objectStore('runs').put({ ...record, run }, run.id);
          }
          transaction.oncomplete = () => resolve(undefined);
          transaction.onabort = () => reject(transaction.error);
        };
      }),
    records,
  );
}

export async function captureRunSnapshot(trainer: TrainerPage, inputText: string): Promise<RunSnapshot> {
  const { page } = trainer;
  const readStatistics = async (tab: string) => {
    await trainer.selectTab(tab);
    await page.locator('[data-stat]').first().waitFor();
    await trainer.waitUntilIdle();
    return page.locator('[data-stat]').allInnerTexts();
  };
  await trainer.selectTab('Compare');
  await trainer.getField('Scores').waitFor();
  const scoreCells = await trainer.getField('Scores').locator('tbody :is(th, td.clipped)').allInnerTexts();
  const trainingStatistics = await readStatistics('Training');
  const learningCurvePointCount = await trainer.countPoints('Training');
  const evaluationStatistics = await readStatistics('Evaluate');
  await trainer.selectTab('Explain');
  await trainer.getField('Row').waitFor();
  const testRowNumbers = await trainer.getField('Row').locator('option').allTextContents();
  const input = { name: 'input.csv', mimeType: 'text/csv', buffer: Buffer.from(inputText) };
  const predictionsCsv = String(await trainer.predictFile(input));
  return {
    scoreCells,
    trainingStatistics,
    evaluationStatistics,
    learningCurvePointCount,
    testRowNumbers,
    predictionsCsv,
  };
}
