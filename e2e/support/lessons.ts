import { expect, type Page } from '@playwright/test';
import { test as base } from './strict.ts';
import { parseNumber } from './trainer.ts';

/** Page object for the lessons page. */
class LessonsPage {
  constructor(readonly page: Page) {}

  get challenge() {
    return this.page.getByRole('region', { name: 'Challenge' }).getByRole('status');
  }

  async open(fragment: string) {
    await this.page.goto(`lessons/#${fragment}`);
    await expect(this.page.locator('.lab, .thumbnails')).toBeVisible();
    await this.waitUntilIdle();
  }

  async waitUntilIdle() {
    await expect(this.page.locator('lesson-lab[aria-busy="true"]')).toHaveCount(0);
  }

  /** Moves the slider `name` to the position whose `aria-valuetext` is `text`. */
  async setSlider(name: string, text: string) {
    const slider = this.page.getByRole('slider', { name, exact: true });
    await slider.evaluate(async (input: HTMLInputElement, expectedText) => {
      for (let index = 0; index <= Number(input.max) && input.ariaValueText !== expectedText; index++) {
        input.valueAsNumber = index;
        input.dispatchEvent(new Event('input'));
        await (input.closest('lesson-lab, mnist-race') ?? input.getRootNode().host).updateComplete;
      }
    }, text);
    await expect(slider).toHaveAttribute('aria-valuetext', text);
    await this.waitUntilIdle();
  }

  async clickButton(name: string) {
    await this.page.getByRole('button', { name, exact: true }).click();
    await this.waitUntilIdle();
  }

  getReadout(name: string) {
    return this.page
      .locator('.readouts div')
      .filter({ has: this.page.getByText(name, { exact: true }) })
      .locator('dd');
  }

  async readNumber(name: string) {
    return parseNumber(await this.getReadout(name).textContent());
  }
}

export const test = base.extend<{ lessons: LessonsPage }>({
  lessons: ({ page }, use) => use(new LessonsPage(page)),
});
