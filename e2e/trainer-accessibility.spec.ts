import { expect, type Locator } from '@playwright/test';
import { createCsvFile, createFile, generateRows, TARGETS } from './support/tables.ts';
import { TABS, test } from './support/trainer.ts';

const CASES = [
  { task: 'binary', width: 1440, tag: '' },
  { task: 'multiclass', width: 390, tag: ' @full' },
  { task: 'regression', width: 390, tag: ' @full' },
] as const;

for (const { task, width, tag } of CASES) {
  test(`every view of a ${task} model is accessible and has no horizontal overflow at ${width} pixels${tag}`, async ({
    page,
    trainer,
  }) => {
    await page.setViewportSize({ width, height: 844 });
    await page.goto('./#rounds=20');
    await expect(trainer.getButton('MNIST')).toBeVisible();
    await trainer.expectAccessible();
    await trainer.openFile(createCsvFile('items.csv', generateRows(200, TARGETS[task])));
    await trainer.train();
    for (const tab of TABS) {
      await trainer.selectTab(tab);
      await trainer.expectAccessible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBeLessThanOrEqual(width);
    }
  });
}

test('the empty, error, warning and running states are accessible @full', async ({ page, trainer }) => {
  await page.goto('./#rounds=1000000&earlyStopping=false');
  await page.locator('input[type=file]').first().setInputFiles(createFile('broken.csv', 'a,b\n1,"2\n'));
  await page.getByText('Read it another way').click();
  await trainer.expectAccessible();
  await trainer.openFile(
    createCsvFile(
      'items.csv',
      generateRows(20_000, TARGETS.binary).map((row) => ({ copy: row.sold, ...row })),
    ),
  );
  await expect(trainer.getButton('Ignore it')).toBeVisible();
  for (const tab of TABS) {
    await trainer.selectTab(tab);
    await trainer.expectAccessible();
  }
  await trainer.getButton('Ignore it').click();
  await trainer.getButton('Train').click();
  await expect(page.locator('[data-series=Validation]')).toBeVisible();
  await trainer.expectAccessible();
});

test('a model is trained and downloaded by keyboard alone', async ({ page, trainer }) => {
  const tabToControl = async (control: Locator) => {
    await control.waitFor();
    for (
      let pressCount = 0;
      pressCount < 60 && !(await control.evaluate((element) => element.matches(':focus')));
      pressCount++
    ) {
      await page.keyboard.press('Tab');
    }
    await expect(control).toBeFocused();
  };
  await page.goto('./');
  await tabToControl(trainer.getButton('Iris'));
  await page.keyboard.press('Enter');
  await expect(trainer.getField('Target')).toBeFocused();
  await tabToControl(trainer.getButton('Train'));
  await page.keyboard.press('Enter');
  await trainer.waitForTraining();
  await expect(trainer.getButton('Train')).toBeFocused();
  await page.keyboard.press('Tab');
  await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('tab', { name: 'Evaluate' })).toBeFocused();
  await tabToControl(page.getByRole('slider', { name: 'Threshold' }));
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByText('Saved in the model')).toContainText('0.49');
  await expect(page.getByRole('slider', { name: 'Threshold' })).toBeFocused();
});
