import { expect } from '@playwright/test';
import { expectAccessible } from './support/axe.ts';
import { test } from './support/lessons.ts';
import { parseNumber } from './support/trainer.ts';

const [SOLVED, UNSOLVED] = [/Solved/, /Not solved/];

test('lesson 1: a higher learning rate converges faster until it diverges', async ({ lessons }) => {
  await lessons.open('gradient-descent');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  const [initialStepCount, minError] = [
    await lessons.readNumber('Steps taken'),
    await lessons.readNumber('Error at the end'),
  ];
  await lessons.setSlider('Learning rate', '1.4');
  expect(await lessons.readNumber('Steps taken')).toBeLessThan(initialStepCount / 3);
  await expect(lessons.challenge).toHaveText(SOLVED);
  await lessons.setSlider('Learning rate', '1.8');
  await expect(lessons.getReadout('How it ended')).toHaveText('Flew off');
  await lessons.clickButton('Adam');
  expect(await lessons.readNumber('Error at the end')).toBeCloseTo(minError, 1);
  await lessons.setSlider('Stop at a tilt of', '0.3');
  expect(await lessons.readNumber('Error at the end')).toBeGreaterThan(minError + 0.02);
});

test('lesson 2: each split reduces the squared error by the best gain', async ({ lessons, page }) => {
  await lessons.open('decision-tree?splits=0');
  for (const splits of ['1', '2', '3']) {
    const expected = (await lessons.readNumber('Squared error')) - (await lessons.readNumber('Best gain'));
    await lessons.setSlider('Splits', splits);
    expect(await lessons.readNumber('Squared error')).toBeCloseTo(expected, 1);
  }
  await expect(page.locator('tabboost-tree .leaf')).toHaveCount(4);
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  const bestGainLabel = await page.getByRole('img', { name: /highest gain/ }).getAttribute('aria-label');
  await lessons.setSlider('Your next cut', String(parseNumber(bestGainLabel)));
  await expect(lessons.challenge).toHaveText(SOLVED);
});

test('lesson 3: depth trades bias for variance, and an intermediate depth minimizes test error', async ({
  lessons,
}) => {
  await lessons.open('bias-variance');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  const readErrorTerms = () =>
    Promise.all(['Bias²', 'Variance', 'Error on new rows'].map((name) => lessons.readNumber(name)));
  const shallow = await readErrorTerms();
  await lessons.setSlider('Depth', '9');
  const deep = await readErrorTerms();
  expect(deep[0]).toBeLessThan(shallow[0] / 3);
  expect(deep[1]).toBeGreaterThan(shallow[1] * 3);
  await lessons.setSlider('Depth', '3');
  expect((await readErrorTerms())[2]).toBeLessThan(Math.min(shallow[2], deep[2]));
  await expect(lessons.challenge).toHaveText(SOLVED);
});

test('lesson 4: majority voting improves accuracy only with independent, better-than-random voters', async ({
  lessons,
}) => {
  await lessons.open('voting');
  await lessons.setSlider('Voters', '31');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  const readAccuracyGain = async () =>
    (await lessons.readNumber('The vote is right')) - (await lessons.readNumber('One voter is right'));
  await lessons.setSlider('Shared noise', '100%');
  expect(Math.abs(await readAccuracyGain())).toBeLessThan(1);
  await lessons.setSlider('Shared noise', '0%');
  expect(await readAccuracyGain()).toBeGreaterThan(25);
  await expect(lessons.challenge).toHaveText(SOLVED);
  await lessons.setSlider('Strength of a clue', '0');
  expect(Math.abs(await readAccuracyGain())).toBeLessThan(3);
});

test('lesson 5: bagging reduces variance and leaves bias unchanged', async ({ lessons }) => {
  await lessons.open('bagging');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  const bias = await lessons.readNumber('Bias²');
  for (const trees of ['3', '10']) {
    const previousVariance = await lessons.readNumber('Variance');
    await lessons.setSlider('Trees in a bag', trees);
    expect(await lessons.readNumber('Variance')).toBeLessThan(0.9 * previousVariance);
    expect(await lessons.readNumber('Bias²')).toBeCloseTo(bias, 1);
  }
  await expect(lessons.challenge).toHaveText(SOLVED);
  expect(Math.abs((await lessons.readNumber('Rows left out')) - 37)).toBeLessThan(10);
});

test('lesson 6: boosting converges, robust losses bound outlier gradients, and feature scaling has no effect', async ({
  lessons,
  page,
}) => {
  await lessons.open('boosting');
  const initialError = await lessons.readNumber('Distance from the truth');
  for (const expectedText of ['which way', 'Fit a small tree', 'least at 1.00 times', 'Add the tree']) {
    await lessons.clickButton('Next step');
    await expect(page.locator('.narration')).toContainText(expectedText);
  }
  expect(await lessons.readNumber('Distance from the truth')).toBeLessThan(0.7 * initialError);
  await lessons.setSlider('Round', '20');
  await lessons.setSlider('Outliers', '6');
  const squaredLossError = await lessons.readNumber('Distance from the truth');
  expect(await lessons.readNumber('Strongest pull of a row')).toBeGreaterThan(2);
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  for (const [loss, maxGradient] of [
    ['Absolute', 1],
    ['Huber', 0.3],
  ] as const) {
    await lessons.clickButton(loss);
    expect(await lessons.readNumber('Distance from the truth')).toBeLessThan(squaredLossError / 2);
    expect(await lessons.readNumber('Strongest pull of a row')).toBe(maxGradient);
  }
  await lessons.clickButton('exp(10 x)');
  expect(await lessons.readNumber('Change from rescaling x')).toBe(0);
  await expect(lessons.challenge).toHaveText(SOLVED);
});

test('lesson 7: a stacking combiner overfits on in-sample predictions but not on out-of-fold predictions', async ({
  lessons,
}) => {
  await lessons.open('stacking');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  const inSampleError = await lessons.readNumber('Error on new rows');
  expect(await lessons.readNumber('Weight on the tree')).toBe(100);
  expect(await lessons.readNumber('Error that it expects')).toBeLessThan(inSampleError / 10);
  await lessons.clickButton('Out-of-fold predictions');
  const outOfFoldError = await lessons.readNumber('Error on new rows');
  expect(outOfFoldError).toBeLessThan(0.8 * inSampleError);
  expect(await lessons.readNumber('Error that it expects')).toBeCloseTo(outOfFoldError, 1);
  expect(await lessons.readNumber('With the stack option')).toBeCloseTo(outOfFoldError, 1);
  await expect(lessons.challenge).toHaveText(SOLVED);
});

test('lesson 8: leaf-wise growth is deepest and most accurate, and an oblivious tree has one split per level', async ({
  lessons,
  page,
}) => {
  await lessons.open('growth');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  await lessons.setSlider('Budget of leaves', '11');
  const names = ['Level-wise', 'Leaf-wise', 'Oblivious'];
  const [level, leaf, oblivious] = await Promise.all(
    names.map((name) => lessons.readNumber(`${name}: training rows right`)),
  );
  expect(leaf).toBeGreaterThan(Math.max(level, oblivious) + 5);
  const shapes = (await page.locator('.policy .hint').allInnerTexts()).map((text) =>
    text.match(/\d+/g).map(Number),
  );
  expect(shapes[1][1]).toBeGreaterThan(shapes[0][1]);
  expect(shapes[2]).toEqual([8, 3, 3]);
  await expect(lessons.challenge).toHaveText(SOLVED);
});

test('lesson 9: the weighted sketch finds more gain than a histogram, and the default direction follows the labels', async ({
  lessons,
}) => {
  await lessons.open('xgboost');
  await lessons.setSlider('Bins', '5');
  const histogramGainFraction = await lessons.readNumber('Share of the best gain');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  await lessons.clickButton('Weighted sketch');
  expect(await lessons.readNumber('Share of the best gain')).toBeGreaterThan(2 * histogramGainFraction);
  await expect(lessons.challenge).toHaveText(SOLVED);
  await lessons.clickButton('Pre-sorted');
  expect([
    await lessons.readNumber('Thresholds tried'),
    await lessons.readNumber('Share of the best gain'),
  ]).toEqual([599, 100]);
  await expect(lessons.getReadout('Missing values go')).toHaveText('right');
  await lessons.setSlider('Yes, if x is missing', '50%');
  await expect(lessons.getReadout('Missing values go')).toHaveText('left');
});

test('lesson 10: GOSS estimates gain better than uniform sampling only with reweighting', async ({
  lessons,
}) => {
  await lessons.open('goss');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  await lessons.setSlider('Top rows kept', '10%');
  const weightedError = await lessons.readNumber('Error of GOSS');
  expect([await lessons.readNumber('Rows read'), await lessons.readNumber('They stand for')]).toEqual([
    200, 1000,
  ]);
  expect(weightedError).toBeLessThan(0.6 * (await lessons.readNumber('Error of a plain sample')));
  await expect(lessons.challenge).toHaveText(SOLVED);
  await lessons.clickButton('Off');
  expect(await lessons.readNumber('They stand for')).toBe(200);
  expect(await lessons.readNumber('Error of GOSS')).toBeGreaterThan(2 * weightedError);
});

test('lesson 11: feature bundling is lossless unless conflicts are allowed', async ({ lessons, page }) => {
  await lessons.open('bundling');
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  expect([await lessons.readNumber('Columns after'), await lessons.readNumber('Cells lost')]).toEqual([4, 0]);
  await lessons.setSlider('Clashes allowed', '2');
  expect([await lessons.readNumber('Columns after'), await lessons.readNumber('Cells lost')]).toEqual([2, 3]);
  await expect(page.locator('td.conflict')).toHaveCount(3);
  await expect(lessons.challenge).toHaveText(SOLVED);
});

test('lesson 12: mean target encoding leaks the label, and ordered target encoding does not', async ({
  lessons,
}) => {
  await lessons.open('catboost');
  await lessons.setSlider('Rows for each shop', '1');
  expect(await lessons.readNumber('Training rows right')).toBe(100);
  expect(await lessons.readNumber('New rows right')).toBeLessThan(55);
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  await lessons.clickButton('Ordered');
  await expect(lessons.challenge).toHaveText(SOLVED);
  await lessons.setSlider('Rows for each shop', '3');
  expect(
    (await lessons.readNumber('Training rows right')) - (await lessons.readNumber('New rows right')),
  ).toBeLessThan(5);
});

test('lesson 13: every method completes the benchmark, and ensembles outperform a single tree', async ({
  lessons,
  page,
}) => {
  await lessons.open('race');
  await lessons.setSlider('Training images', '500');
  await lessons.setSlider('Time for each', '1 s');
  await lessons.clickButton('Start the race');
  await expect(page.locator('.narration')).toContainText('Finished', { timeout: 120_000 });
  const accuracies = (await page.locator('.result-table tbody td:nth-of-type(1)').allInnerTexts()).map(
    parseNumber,
  );
  const [oneTree, forest, ...boosted] = accuracies;
  expect(boosted).toHaveLength(6);
  expect(Math.min(...accuracies)).toBeGreaterThan(30);
  expect(Math.min(forest, Math.max(...boosted))).toBeGreaterThan(oneTree + 10);
  await expect(lessons.challenge).toHaveText(UNSOLVED);
  await expectAccessible(page);
});

test('lesson 13: 20,000 training images reach 95% accuracy @full', async ({ lessons, page }) => {
  await lessons.open('race?images=20000&seconds=5');
  await lessons.clickButton('Start the race');
  await expect(page.locator('.narration')).toContainText('Finished', { timeout: 400_000 });
  await expect(lessons.challenge).toHaveText(SOLVED);
});

test('the URL stores the lesson state, and invalid parameters are clamped or reset', async ({
  lessons,
  page,
}) => {
  await lessons.open('goss');
  await lessons.setSlider('Others drawn', '3%');
  await lessons.clickButton('Off');
  const error = await lessons.readNumber('Error of GOSS');
  await expect(page).toHaveURL(/#goss\?rest=0.03&weight=off$/);
  await page.getByRole('link', { name: /bundling →/ }).click();
  await expect(page.getByRole('heading', { level: 1 })).toBeFocused();
  await page.goBack();
  await page.reload();
  expect(await lessons.readNumber('Error of GOSS')).toBe(error);

  await lessons.open('goss?top=9&rest=<b>&weight=constructor');
  await expect(lessons.getReadout('Rows read')).toHaveText('500');
  await expect(lessons.getReadout('They stand for')).toHaveText('1000');
});

test('every lesson is accessible and has no horizontal overflow at 360 pixels', async ({ lessons, page }) => {
  await lessons.open('playground');
  const fragments = await page
    .locator('.contents a')
    .evaluateAll((links) => links.map((link) => link.hash.slice(1)));
  expect(fragments).toHaveLength(14);
  await expectAccessible(page);
  await page.setViewportSize({ width: 360, height: 800 });
  for (const fragment of fragments) {
    await lessons.open(fragment);
    await page.locator('summary').click();
    await expectAccessible(page);
    const overflowingElements = await page
      .locator('html, math, main details')
      .evaluateAll((elements) =>
        elements
          .filter((element) => element.scrollWidth > element.clientWidth + 1)
          .map((element) => element.textContent),
      );
    expect(overflowingElements, fragment).toEqual([]);
  }
});
