// A file of its own, because it needs the first start of tabboost/predict in the process.
import { train } from 'tabboost';
import { loadModel } from 'tabboost/predict';
import { expect, test, vi } from 'vitest';
import { generateMixedRows, matchError } from '../support/tables.ts';

test('tabboost/predict retries after a failed start', async () => {
  const rows = generateMixedRows(50);
  const model = await train(rows, { target: 'y', rounds: 3 });
  const file = await model.export();
  vi.spyOn(WebAssembly, 'instantiate').mockRejectedValueOnce(new RangeError('Out of memory'));
  await expect(loadModel(file)).rejects.toMatchObject(matchError('LOAD_FAILED', /Out of memory/));
  expect((await loadModel(file)).predict(rows)).toEqual(await model.predict(rows));
});
