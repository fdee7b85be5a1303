import { readFile } from 'node:fs/promises';
import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './axe.ts';
import { test as base } from './strict.ts';
import type { FilePayload } from './tables.ts';

export const TABS = ['Data', 'Settings', 'Training', 'Compare', 'Evaluate', 'Explain', 'Predict', 'Export'];

export function parseNumber(text: string | null) {
  return Number.parseFloat(
    (text ?? '')
      .replaceAll(',', '')
      .replace('−', '-')
      .replace(/^[^\d-]*/, ''),
  );
}

/** Page object for the trainer page. */
export class TrainerPage {
  constructor(readonly page: Page) {}

  getButton(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  getField(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  getCard(title: string) {
    return this.page.locator(`[data-card="${title}"]`);
  }

  getStatistic(name: string) {
    return this.page.locator(`[data-stat="${name}"] dd`);
  }

  getColumnRow(name: string) {
    return this.getCard('Columns')
      .getByRole('row')
      .filter({ has: this.page.getByText(name, { exact: true }).and(this.page.locator('th div')) });
  }

  async readStatistic(name: string) {
    return parseNumber(await this.getStatistic(name).first().textContent());
  }

  async countPoints(series: string) {
    return Number(await this.page.locator(`[data-series="${series}"]`).getAttribute('data-points'));
  }

  async openFile(file: FilePayload | string, target?: string) {
    await this.page.locator('input[type=file]').first().setInputFiles(file);
    await expect(this.page.getByRole('heading', { level: 1 })).toHaveText(
      typeof file === 'string' ? /\.\w+$/ : file.name,
    );
    if (target) await this.getField('Target').selectOption(target);
  }

  async selectTab(tab: string) {
    await this.page.getByRole('tab', { name: tab }).click();
    await this.waitUntilIdle();
  }

  async waitUntilIdle() {
    await expect(this.page.locator('[aria-busy=true]')).toHaveCount(0);
  }

  async waitForTraining() {
    await expect(this.getButton('Train')).toBeEnabled({ timeout: 150_000 });
    await expect(this.page.getByRole('alert')).toHaveText([]);
    await expect(this.getButton('Download model')).toBeEnabled();
  }

  async train() {
    await this.getButton('Train').click();
    await this.waitForTraining();
  }

  async downloadFile(buttonName: string) {
    const [download] = await Promise.all([
      this.page.waitForEvent('download'),
      this.getButton(buttonName).click(),
    ]);
    return readFile(await download.path());
  }

  /** Runs batch prediction on `file`, and returns the downloaded CSV. */
  async predictFile(file: FilePayload) {
    await this.selectTab('Predict');
    await this.getField('Choose a file to predict').setInputFiles(file);
    return this.downloadFile('Download predictions');
  }

  /** Returns the IndexedDB records as JSON, with each model decoded to text. */
  readSavedRuns() {
    return this.page.evaluate(
      () =>
        new Promise<string>((resolve) => {
          const openRequest = indexedDB.open('tabboost');
          openRequest.onsuccess = () => {
            const getRequest = openRequest.result.transaction('runs').objectStore('runs').getAll();
            const decodeBytes = (_: string, value: unknown) =>
              value instanceof Uint8Array ? new TextDecoder().decode(value) : value;
            getRequest.onsuccess = () => resolve(JSON.stringify(getRequest.result, decodeBytes));
          };
        }),
    );
  }

  async expectAccessible() {
    await this.waitUntilIdle();
    await expectAccessible(this.page);
  }
}

export const test = base.extend<{ trainer: TrainerPage }>({
  trainer: ({ page }, use) => use(new TrainerPage(page)),
});
