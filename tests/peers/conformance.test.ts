// The package and every export compute the same features from edge-case cells.
import { join } from 'node:path';
import { exportFormats, type Model } from 'tabboost';
import { loadModel as loadPredictOnlyModel } from 'tabboost/predict';
import { beforeAll, expect, test } from 'vitest';
import {
  type ConformanceCase,
  conformanceCases,
  decodeFeatureValues,
  loadConformanceModel,
} from './conformance-model.ts';
import { getRunnerResult, writeExportJob } from './export-runners.ts';
import { createTemporaryDirectory, runPython } from './python.ts';

const FORMATS = exportFormats.map(({ format }) => format).filter((format) => format !== 'json');
const PREDICT_OPTIONS = { allowMismatch: true };

const rootDirectory = createTemporaryDirectory();
const selectCases = (format: string) =>
  conformanceCases.filter(({ unsupportedBy }) => !unsupportedBy.includes(format));
let model: Model;

function expectFeatureValues(outputs: ArrayLike<number>, cases: ConformanceCase[]): void {
  const rows = decodeFeatureValues(outputs);
  expect(rows).toHaveLength(cases.length);
  for (const [index, { description, expected }] of cases.entries())
    expect.soft(rows[index], description).toEqual(expected);
}

beforeAll(async () => {
  model = await loadConformanceModel();
  for (const format of FORMATS) {
    const rows = selectCases(format).map(({ row }) => row);
    await writeExportJob(join(rootDirectory, format), model, rows, [format]);
  }
  await runPython('run-exports.py', rootDirectory);
});

test('the package computes the expected features for a batch of rows', async () => {
  const rows = conformanceCases.map(({ row }) => row);
  expectFeatureValues(await model.predictRaw(rows, PREDICT_OPTIONS), conformanceCases);
});

test('tabboost/predict computes the expected features for single rows', async () => {
  const predictOnlyModel = await loadPredictOnlyModel(await model.export());
  const outputs = conformanceCases.flatMap(({ row }) => [
    ...predictOnlyModel.predictRaw([row], PREDICT_OPTIONS),
  ]);
  expectFeatureValues(outputs, conformanceCases);
});

test.each(FORMATS)('the %s export computes the expected features', (format) => {
  const { values, error } = getRunnerResult(join(rootDirectory, format), format);
  expect(error).toBeUndefined();
  expectFeatureValues(values, selectCases(format));
});
