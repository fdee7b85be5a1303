// Exercises every view for each task. Displayed values are compared with those of the downloaded model in
// Node.js.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { exportFormats, loadModel, readData, splitRows, train } from 'tabboost';
import { createCsvFile, generateRows, TARGETS } from './support/tables.ts';
import { parseNumber, test } from './support/trainer.ts';

const CASES = [
  { task: 'binary', target: 'sold', highPrediction: 'yes', lowPrediction: 'no' },
  { task: 'multiclass', target: 'grade', highPrediction: 'high', lowPrediction: 'low' },
  { task: 'regression', target: 'price', highPrediction: /^(8|9|10)\d/, lowPrediction: /^−?1?\d(\.|$)/ },
] as const;

for (const { task, target, highPrediction, lowPrediction } of CASES) {
  test(`end-to-end ${task} workflow, from a CSV file to an exported model`, async ({
    page,
    trainer,
  }, info) => {
    const rows = generateRows(600, TARGETS[task]);
    const file = createCsvFile('items.csv', rows);
    await page.goto('./');

    await test.step('data', async () => {
      await trainer.openFile(file);
      await expect(trainer.getField('Target')).toHaveValue(target);
      await expect(trainer.getField('Target').locator('option')).toHaveText(Object.keys(rows[0]));
      await expect(trainer.getButton('Download model')).toBeDisabled();
      await expect(trainer.getColumnRow('noise')).toContainText('20.0%');
      await expect(trainer.getColumnRow('colour').getByLabel('Kind')).toHaveValue('category');
      await expect(trainer.getColumnRow('colour').locator('rect')).toHaveCount(3);
      await expect(page.getByText('the answer away')).toHaveCount(0);
    });

    await trainer.train();
    const model = await loadModel(await trainer.downloadFile('Download model'));
    const data = await readData(file.buffer);
    const testIndices = [...(await splitRows(data, { target })).test];
    const testRows = testIndices.map((rowIndex) => rows[rowIndex]);
    const predicted = await model.predict(testRows);
    const residuals = testRows.map((row, i) => Number(row[target]) - Number(predicted[i]));
    const correctCount = testRows.filter((row, i) => row[target] === predicted[i]).length;

    await test.step('training', async () => {
      expect(model.task).toBe(task);
      await expect(page.getByRole('status')).toContainText('from 480 rows, and was tested on 120 others');
      if (task === 'regression') {
        expect(await trainer.readStatistic('Test RMSE')).toBeCloseTo(
          Math.hypot(...residuals) / Math.sqrt(120),
          1,
        );
      } else expect(await trainer.readStatistic('Test accuracy')).toBeCloseTo((100 * correctCount) / 120, 1);
      await expect(page.getByText(`Best: round ${model.bestRound}`)).toBeVisible();
      expect(await trainer.countPoints('Training')).toBeGreaterThanOrEqual(model.bestRound);
    });

    await test.step('evaluate', async () => {
      await trainer.selectTab('Evaluate');
      const largestErrorRow = trainer.getCard('Worst-predicted rows').locator('tbody th').first();
      if (task === 'regression') {
        const absoluteErrors = residuals.map(Math.abs);
        await expect(largestErrorRow).toHaveText(
          String(testIndices[absoluteErrors.indexOf(Math.max(...absoluteErrors))] + 1),
        );
        await expect(trainer.getCard('Residuals').locator('[data-points="120"]')).toBeVisible();
        await expect(trainer.getStatistic('R²').last()).toHaveText('baseline 0');
        return;
      }
      const countPairs = (actual: unknown, predictedLabel: unknown) =>
        testRows.filter((row, i) => row[target] === actual && predicted[i] === predictedLabel).length;
      await expect(trainer.getCard('Confusion matrix').locator('tbody td')).toHaveText(
        model.classes.flatMap((actual) =>
          model.classes.map((predictedLabel) => String(countPairs(actual, predictedLabel))),
        ),
      );
      const majorityCount = Math.max(
        ...model.classes.map((label) => testRows.filter((row) => row[target] === label).length),
      );
      expect(parseNumber(await trainer.getStatistic('Accuracy').last().textContent())).toBeCloseTo(
        (100 * majorityCount) / 120,
        1,
      );
      for (const title of ['ROC', 'Precision and recall', 'Calibration']) {
        await expect(trainer.getCard(title).locator('[data-series=Model]')).toBeVisible();
      }
      const probabilities = await model.predictProba(testRows);
      const classProbabilities = testRows.map(
        (row, i) => probabilities[i * model.classes.length + model.classes.indexOf(row[target])],
      );
      await expect(largestErrorRow).toHaveText(
        String(testIndices[classProbabilities.indexOf(Math.min(...classProbabilities))] + 1),
      );
    });

    await test.step('explain', async () => {
      await trainer.selectTab('Explain');
      for (const measure of ['Gain', 'Shuffling']) {
        await trainer.getField('Measure').selectOption(measure);
        await expect(trainer.getCard('Importance').getByRole('rowheader').first()).toHaveText('size');
      }
      await expect(trainer.getCard('SHAP summary').locator('circle')).toHaveCount(3 * 120);
      await expect(trainer.getCard('Partial dependence').getByRole('img')).toHaveAccessibleName(/by size$/);
      await trainer.getField('Column').selectOption('colour');
      await expect(trainer.getCard('Partial dependence').getByRole('rowheader')).toHaveCount(3);

      await trainer.getField('Row').selectOption({ label: String(testIndices[7] + 1) });
      await expect(trainer.getCard('One row')).toContainText(`size = ${testRows[7].size}`);
      const raw = Math.max(...(await model.predictRaw([testRows[7]])));
      expect(parseNumber(await page.locator('[data-shap=total]').textContent()) / raw).toBeCloseTo(1, 2);

      await trainer.getField('Tree').fill('2');
      const { steps } = await model.decisionPath(testRows[7], 1);
      await expect(trainer.getCard('Trees').getByRole('listitem')).toHaveText(steps.map(({ text }) => text));
      await expect(page.locator('.node.highlighted')).toHaveCount(steps.length + 1);
      const root = page.locator('.node').first();
      const getNodeWidth = async () => (await root.boundingBox())?.width ?? 0;
      const initialWidth = await getNodeWidth();
      await trainer.getButton('Zoom in').click();
      await expect.poll(getNodeWidth).toBeGreaterThan(1.2 * initialWidth);
      await root.click();
      await expect(page.locator('.node')).toHaveCount(1);
    });

    await test.step('predict', async () => {
      const newRows = generateRows(50, () => ({}), 2);
      const predictionFile = await readData(await trainer.predictFile(createCsvFile('new.csv', newRows)));
      expect(predictionFile.values('size')).toEqual(newRows.map(({ size }) => size));
      expect(predictionFile.values('prediction')).toEqual(await model.predict(newRows));
      if (task !== 'regression') {
        const classProbabilities = (await model.predictProba(newRows)).filter(
          (_, i) => i % model.classes.length === 0,
        );
        expect(predictionFile.values(`probability_${model.classes[0]}`)).toEqual([...classProbabilities]);
      }
      await trainer.getField('colour').selectOption('green');
      await trainer.getField('size').fill('97');
      await expect(page.locator('output')).toHaveText(highPrediction);
      await trainer.getField('size').fill('4');
      await expect(page.locator('output')).toHaveText(lowPrediction);
    });

    await test.step('export', async () => {
      await trainer.selectTab('Export');
      for (const { format, title, extension, usage } of exportFormats) {
        await trainer.getButton(title).click();
        await expect(trainer.getField('How to use it')).toHaveText(usage);
        const saved = await trainer.downloadFile(`Save model.${extension}`);
        expect(saved.equals(await model.export(format)), format).toBe(true);
      }
      for (const name of ['size', 'colour', 'noise', 'red', 'green', 'blue', target]) {
        await expect(trainer.getField('Names in the model')).toContainText(name);
      }
      // Run inside the repository, where the package name resolves.
      const cwd = info.outputPath('script');
      mkdirSync(cwd, { recursive: true });
      writeFileSync(`${cwd}/items.csv`, file.buffer);
      const saveStatement = `(await import('node:fs')).writeFileSync('model.json', await model.export());`;
      writeFileSync(`${cwd}/run.mjs`, `${await trainer.getField('Script').textContent()}\n${saveStatement}`);
      execFileSync(process.execPath, ['run.mjs'], { cwd });
      expect(await (await loadModel(`${cwd}/model.json`)).predictRaw(testRows)).toEqual(
        await model.predictRaw(testRows),
      );
    });

    await test.step('compare', async () => {
      await trainer.selectTab('Compare');
      await trainer.getButton('Race the presets').click();
      const names = ['Defaults', 'Defaults', 'XGBoost preset', 'LightGBM preset', 'CatBoost preset'];
      await expect(trainer.getField('Scores').getByRole('rowheader')).toHaveText(
        names.map((name, i) => `Run ${i + 1}: ${name}`),
        { timeout: 90_000 },
      );
      await trainer.waitForTraining();
      await expect(page.getByText('They are not those libraries')).toBeVisible();
      expect(await trainer.countPoints('Run 3: XGBoost preset')).toBe(100);
      await trainer.getField('By').selectOption('Seconds');
      await expect(page.getByRole('img', { name: /by Seconds$/ })).toBeVisible();
    });
  });
}

test('the positive class and the threshold are saved in the model', async ({ page, trainer }) => {
  const rows = generateRows(600, TARGETS.binary);
  const file = createCsvFile('items.csv', rows);
  await page.goto('./');
  await trainer.openFile(file);
  await trainer.train();
  await trainer.selectTab('Evaluate');
  await trainer.getField('Positive class').selectOption('no');
  await page.getByRole('slider', { name: 'Threshold' }).fill('0.9');
  await expect(page.getByText('Saved in the model')).toContainText('no at a probability of 0.9');

  const model = await loadModel(await trainer.downloadFile('Download model'));
  expect(model.decision).toEqual({ positiveClass: 'no', threshold: 0.9 });
  const testRows = [...(await splitRows(await readData(file.buffer), { target: 'sold' })).test].map(
    (row) => rows[row],
  );
  const predicted = await model.predict(testRows);
  const truePositives = testRows.filter((row, i) => row.sold === 'no' && predicted[i] === 'no').length;
  expect(await trainer.readStatistic('Recall')).toBeCloseTo(
    (100 * truePositives) / testRows.filter(({ sold }) => sold === 'no').length,
    0,
  );
  await expect(trainer.getCard('Confusion matrix').locator('tbody td').first()).toHaveText(
    String(truePositives),
  );
  const correctCount = testRows.filter((row, i) => row.sold === predicted[i]).length;
  await expect
    .poll(() => trainer.readStatistic('Accuracy'))
    .toBeCloseTo((100 * correctCount) / testRows.length, 1);
});

test('monitoring the test set does not change the trees of a preset', async ({ page, trainer }) => {
  const file = createCsvFile('items.csv', generateRows(600, TARGETS.binary));
  await page.goto('./#preset=xgboost');
  await trainer.openFile(file);
  await trainer.train();
  const data = await readData(file.buffer);
  const expectedModel = await train(await data.subset((await splitRows(data, { target: 'sold' })).train), {
    target: 'sold',
    preset: 'xgboost',
  });
  const model = await loadModel(await trainer.downloadFile('Download model'));
  expect(await model.predictRaw(data)).toEqual(await expectedModel.predictRaw(data));
  const [best] = model.history.toSorted((a, b) => a.validation.logloss - b.validation.logloss);
  expect(best.round).toBeLessThan(model.rounds);
  await expect(page.getByText(`Best: round ${best.round}`, { exact: true })).toBeVisible();
});
