import { join } from 'node:path';
import { loadModel, train } from 'tabboost';
import { describe, expect, test } from 'vitest';
import { computeRelativeError, createTemporaryDirectory, readJson, runPython } from './python.ts';

const directory = createTemporaryDirectory();
await runPython('train-third-party.py', directory);
const cases = readJson(directory, 'cases.json');

const toDataset = ({ rows, matrix }) =>
  rows ?? { x: Float64Array.from(matrix.flat(), (cell) => cell ?? Number.NaN), columns: matrix[0].length };

/** For a binary model, the libraries return only the probability of the second class. */
async function predictLikeLibrary(model, data, expectedLength) {
  if (['regression', 'ranking'].includes(model.task)) return (await model.predict(data)).flat();
  const probabilities = await model.predictProba(data);
  return probabilities.length === expectedLength
    ? probabilities
    : probabilities.filter((_, index) => index % 2);
}

test('every library has cases', () => {
  const libraries = new Set(Object.keys(cases).map((name) => name.split(' ')[0]));
  expect([...libraries]).toEqual(['lightgbm', 'xgboost', 'catboost']);
});

describe.each(Object.keys(cases))('%s', (name) => {
  const { file, predictions, shap, leaves, classes } = cases[name];
  const data = toDataset(cases[name]);
  const [library] = name.split(' ');

  test('matches the predictions and SHAP values of the library', async () => {
    const model = await loadModel(join(directory, file));
    expect(
      computeRelativeError(await predictLikeLibrary(model, data, predictions.length), predictions),
    ).toBeLessThan(library === 'xgboost' ? 1e-5 : 1e-9);
    if (library === 'catboost' && model.task !== 'regression') expect(model.classes).toEqual(classes);
    if (library === 'lightgbm') expect([...(await model.predictLeaves(data))]).toEqual(leaves);

    const { values, baseValues, features, outputCount } = await model.explain(data);
    const contributionRows = Array.from({ length: values.length / features.length }, (_, index) => [
      ...values.subarray(index * features.length, (index + 1) * features.length),
      baseValues[index % outputCount],
    ]);
    const sums = contributionRows.map((contributions) => contributions.reduce((sum, value) => sum + value));
    expect(computeRelativeError(sums, await model.predictRaw(data))).toBeLessThan(1e-10);
    // LightGBM's SHAP values omit the sigmoid parameter and a random forest's averaging.
    if (library === 'lightgbm' && !/sigmoid|forest/.test(name))
      expect(computeRelativeError(contributionRows.flat(), shap)).toBeLessThan(1e-9);
  });

  test.skipIf(/ubj|quantiles/.test(name))('survives a round trip through another format', async () => {
    const model = await loadModel(join(directory, file));
    const reimported = await loadModel(await model.export(library === 'lightgbm' ? 'xgboost' : 'lightgbm'));
    expect(reimported.task).toBe(model.task);
    expect(
      computeRelativeError(await reimported.predictRaw(data), await model.predictRaw(data)),
    ).toBeLessThan(1e-6);
  });
});

test.each(['lightgbm data frame', 'xgboost data frame json'])('%s continues training', async (name) => {
  const init = await loadModel(join(directory, cases[name].file));
  const initialPredictions = await init.predict(cases[name].rows);
  const rows = cases[name].rows.map((row, index) => ({
    ...row,
    y: initialPredictions[index] + Math.sign(row.d),
  }));
  const model = await train(rows, { target: 'y', init, rounds: 40, learningRate: 0.3, validation: false });
  expect(
    computeRelativeError(await model.predict(rows, { rounds: init.rounds }), initialPredictions),
  ).toBeLessThan(1e-12);
  expect(
    computeRelativeError(
      await model.predict(rows),
      rows.map(({ y }) => y),
    ),
  ).toBeLessThan(0.2);
});

test.each([
  ['linear.txt', /linear_tree/],
  ['gblinear.json', /gblinear/],
  ['catboost-categorical.json', /"size"/],
])('%s is rejected with the name of the unsupported feature', async (file, message) => {
  await expect(loadModel(join(directory, file))).rejects.toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringMatching(message),
  });
});
