import { train } from 'tabboost';
import { expect, test } from 'vitest';
import { loadClutteredDigits, loadMnist } from '../../bench/data/mnist.ts';
import { loadMatrix } from '../../bench/trials/load.ts';
import { mean } from '../support/tables.ts';

async function computeAccuracy({ splits: [split] }, seed) {
  const [rows, validation, testSet] = await Promise.all(
    [split.train, split.validation, split.test].map((part) => loadMatrix(part)),
  );
  const model = await train(rows, { validation, rounds: 100, earlyStopping: 10, seed });
  return mean((await model.predict(testSet)).map((label, row) => Number(label === testSet.y[row])));
}

test('the reference experiment reaches 0.98 on MNIST', async () => {
  expect(await computeAccuracy(loadMnist(), 0)).toBeGreaterThanOrEqual(0.98);
});

// LightGBM 4.7.0's defaults reach 0.9332 on the same rows: `npm run bench -- mnist:cluttered`.
test.each([0, 1, 2, 3])(
  "dense, hard images are within 0.002 of LightGBM's accuracy with seed %i",
  async (seed) => {
    expect(await computeAccuracy(loadClutteredDigits(), seed)).toBeGreaterThanOrEqual(0.9332 - 0.002);
  },
);
