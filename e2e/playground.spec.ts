import { expect, type Page } from '@playwright/test';
import { expectAccessible } from './support/axe.ts';
import { test } from './support/lessons.ts';

const captureHeatmap = (page: Page) =>
  page.locator('.model-column .figure canvas').evaluate((canvas) => canvas.toDataURL());

test('the playground retrains as a slider is dragged, and scrubs through its rounds', async ({
  lessons,
  page,
}) => {
  await lessons.open('playground');
  const readValidationLoss = () => lessons.readNumber('Log loss, validation');
  expect(await readValidationLoss()).toBeLessThan(0.2);
  const initialImage = await captureHeatmap(page);

  const slider = await page.getByRole('slider', { name: 'Learning rate' }).boundingBox();
  await page.mouse.move(slider.x + slider.width / 5, slider.y + slider.height / 2);
  await page.mouse.down();
  await page.mouse.move(slider.x, slider.y + slider.height / 2, { steps: 5 });
  await expect.poll(readValidationLoss).toBeGreaterThan(0.3);
  expect(await captureHeatmap(page)).not.toBe(initialImage);
  await page.mouse.up();

  await lessons.setSlider('Round', '2 of 100');
  await expect(page.getByRole('button', { name: 'Tree 2', exact: true })).toHaveAttribute(
    'aria-current',
    'true',
  );
  expect(await readValidationLoss()).toBeGreaterThan(0.65);
  await expect(page).toHaveURL(/#playground\?learningRate=0.01&round=2$/);
  await page.reload();
  await lessons.clickButton('Play');
  await expect.poll(readValidationLoss).toBeLessThan(0.65);
});

test('the playground fits every synthetic dataset', async ({ lessons, page }) => {
  await lessons.open('playground?rounds=30');
  for (const [data, metric, maxLoss] of [
    ['Circles', 'Log loss', 0.1],
    ['Wave', 'RMSE', 0.3],
    ['XOR', 'Log loss', 0.2],
    ['Steps', 'RMSE', 0.3],
    ['Moons', 'Log loss', 0.1],
  ] as const) {
    const trained = await page.evaluateHandle(() => ({
      next: new Promise((resolve) =>
        addEventListener('tabboost-trained', () => resolve(true), { once: true }),
      ),
    }));
    await lessons.clickButton(data);
    await trained.evaluate(({ next }) => next);
    expect(await lessons.readNumber(`${metric}, validation`), data).toBeLessThan(maxLoss);
  }
});

test('drawn points are trained on and restored from the URL', async ({ lessons, page }) => {
  await lessons.open('playground');
  await lessons.clickButton('Draw classes');
  const pad = page.getByRole('application');
  const box = await pad.boundingBox();
  await page.mouse.move(box.x + 40, box.y + 40);
  await page.mouse.down();
  await page.mouse.move(box.x + 40, box.y + 400, { steps: 12 });
  await page.mouse.up();
  await expect(page.locator('.thumbnails')).toBeHidden();
  await lessons.clickButton('Square');
  for (let step = 0; step < 8; step++) {
    await pad.press('ArrowRight');
    await pad.press('Enter');
  }
  await expect(page).toHaveURL(/drawn=\w{105}$/);
  await expect(page.getByRole('img', { name: /^16 points, and/ })).toBeVisible();
  expect(await lessons.readNumber('Log loss, training')).toBeLessThan(0.1);
  await expectAccessible(page);
  const imageBeforeReload = await captureHeatmap(page);
  await page.reload();
  await expect.poll(() => captureHeatmap(page)).toBe(imageBeforeReload);
});
