// Each export of a trained model predicts the same as the package.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadModel, type Model, train } from 'tabboost';
import { beforeAll, describe, expect, test } from 'vitest';
import { makeBoundaryRows, makeEdgeCaseRows } from '../support/edge-case-rows.ts';
import { generateMixedRows, generateRows, toBinaryLabel, toClassLabel } from '../support/tables.ts';
import { ALL_RUNNERS, getRunnerResult, SOURCE_RUNNERS, writeExportJob } from './export-runners.ts';
import { computeRelativeError, createTemporaryDirectory, runPython } from './python.ts';

const toLargeNumber = (signal) => 1000 + 300 * signal;
const toCount = (signal, random) => Math.floor(Math.exp(signal / 2) + random.uniform());
const createEdgeCaseTable = (createTarget) => makeEdgeCaseRows(900, createTarget);
const createTwoFeatureTable = (createTarget) =>
  generateRows(400, (random) => {
    const [a, b] = [random.normal(), random.normal()];
    return { a, b: b > 1.5 ? null : b, ...createTarget(a, b, random) };
  });

const CASES = {
  binary: { rows: createEdgeCaseTable(toBinaryLabel) },
  multiclass: { rows: createEdgeCaseTable((signal) => `${toClassLabel(signal)} '"\n*/`) },
  regression: { rows: createEdgeCaseTable(toLargeNumber) },
  'pooled categories': {
    rows: createEdgeCaseTable(toLargeNumber),
    options: { minCategoryRows: 5, rounds: 8 },
  },
  'a column with every category pooled': {
    rows: createEdgeCaseTable(toBinaryLabel),
    options: { minCategoryRows: 40, rounds: 8 },
  },
  poisson: { rows: createEdgeCaseTable(toCount), options: { loss: 'poisson' } },
  'thousands of trees with a large base score': {
    rows: generateMixedRows(100, (value) => 70_000 + value),
    options: { rounds: 4000, maxLeaves: 2, learningRate: 0.001, validation: false },
    runners: ['xgboost', 'onnx', 'sql'],
  },
  'oblivious trees and feature crosses': {
    rows: createEdgeCaseTable(toBinaryLabel),
    options: { preset: 'catboost', rounds: 20 },
  },
  'categorical splits': {
    rows: createEdgeCaseTable(toClassLabel),
    options: { categories: 'splits', rounds: 8 },
  },
  'deep forest': { rows: createEdgeCaseTable(toClassLabel), options: { preset: 'forest', bags: 4 } },
  'binary forest': { rows: createEdgeCaseTable(toBinaryLabel), options: { preset: 'forest', bags: 4 } },
  'decision threshold': {
    rows: generateMixedRows(300, toClassLabel),
    options: { rounds: 8 },
    decision: { positiveClass: 'low', threshold: 0.2 },
    runners: SOURCE_RUNNERS,
  },
  'data frame': {
    rows: generateMixedRows(300),
    options: { rounds: 8, categories: 'splits' },
    runners: ['lightgbm_frame'],
    skipsEdgeRows: true,
  },
  'numeric matrix': {
    rows: createTwoFeatureTable((a, b) => ({ y: a + b > 0 })),
    runners: ['onnx_matrix'],
    skipsEdgeRows: true,
  },
  quantiles: {
    rows: createEdgeCaseTable(toLargeNumber),
    options: { loss: 'quantile', quantiles: [0.4, 0.5, 0.6], rounds: 8 },
    runners: ['onnx', ...SOURCE_RUNNERS],
  },
  'multi-label': {
    rows: createTwoFeatureTable((a, b) => ({ y: a > 0, z: b > a })),
    options: { target: ['y', 'z'], rounds: 8 },
  },
  'multi-target': {
    rows: createTwoFeatureTable((a, b) => ({ y: a * b, z: b - a })),
    options: { target: ['y', 'z'], rounds: 8 },
  },
  offset: {
    rows: createTwoFeatureTable((a, b, random) => ({ exposure: b, y: toCount(a + b, random) })),
    options: { loss: 'poisson', offset: 'exposure', rounds: 8 },
    runners: ['onnx_offset', ...SOURCE_RUNNERS],
    skipsEdgeRows: true,
  },
};

const rootDirectory = createTemporaryDirectory();
const getCaseDirectory = (name: string) => join(rootDirectory, name);
const trainedCases: Record<string, { model: Model; rows: object[] }> = {};

/** Undefined where the format has no labels: matrix formats, and C for a multi-label model. */
function getExpectedLabels(runner: string, task: string, predictions) {
  if (!SOURCE_RUNNERS.includes(runner)) return undefined;
  if (task === 'multilabel' && runner === 'c') return undefined;
  // SQLite represents booleans as 0 and 1.
  if (task === 'multilabel' && runner === 'sql') return predictions.map((labels) => labels.map(Number));
  return predictions;
}

beforeAll(async () => {
  for (const [name, { rows, options, decision, skipsEdgeRows, runners = ALL_RUNNERS }] of Object.entries(
    CASES,
  )) {
    const categorical = 'zone' in rows[0] ? ['zone'] : undefined;
    const model = (
      await train(rows, {
        target: 'y',
        // Rare categories fill the lookup tables that the exports must reproduce.
        minCategoryRows: 1,
        categorical,
        threads: 1,
        ...options,
      })
    ).withDecision(decision);
    const testRows = [...rows.slice(0, 100), ...(skipsEdgeRows ? [] : await makeBoundaryRows(model, rows))];
    trainedCases[name] = { model, rows: testRows };
    await writeExportJob(getCaseDirectory(name), model, testRows, runners);
  }
  await runPython('run-exports.py', rootDirectory);
}, 900_000);

test.each([
  ['python', /KeyError: .*lacks the model's column 'shop'/],
  ['sql', /no such column: p.shop/],
])('%s rejects rows that lack a column', async (runner, message) => {
  const { model, rows } = trainedCases.regression;
  const directory = join(rootDirectory, 'missing-column', runner, 'job');
  const { shop: _, ...incompleteRow } = rows[0];
  await writeExportJob(directory, model, [incompleteRow], [runner]);
  await runPython('run-exports.py', dirname(directory));
  expect(getRunnerResult(directory, runner).error).toMatch(message);
});

describe.each(Object.keys(CASES))('%s', (name) => {
  const { runners = ALL_RUNNERS } = CASES[name];

  test.each(runners)('%s matches the predictions of the package', async (runner) => {
    const { model, rows } = trainedCases[name];
    const { values, labels, error } = getRunnerResult(getCaseDirectory(name), runner);
    expect(error).toBeUndefined();

    const isClassifier = model.task !== 'regression';
    const predictions = await model.predict(rows);
    let expected = isClassifier ? await model.predictProba(rows) : predictions.flat();
    // For a binary model, these libraries return only the probability of the second class.
    if (model.task === 'binary' && /lightgbm|xgboost/.test(runner))
      expected = expected.filter((_, index) => index % 2);
    expect(computeRelativeError(values, expected)).toBeLessThan(/xgboost|onnx/.test(runner) ? 1e-5 : 1e-10);
    if (isClassifier) expect(labels).toEqual(getExpectedLabels(runner, model.task, predictions));
  });

  test.each(runners.filter((runner) => ['lightgbm', 'xgboost'].includes(runner)))(
    'a round trip through %s restores the columns, classes and raw scores',
    async (format) => {
      const { model, rows } = trainedCases[name];
      const imported = await loadModel(
        readFileSync(join(getCaseDirectory(name), format === 'lightgbm' ? 'model.txt' : 'model.json')),
      );
      expect([imported.columns, imported.classes, imported.task]).toEqual([
        model.columns,
        model.classes,
        model.task,
      ]);
      expect(
        computeRelativeError(await imported.predictRaw(rows), await model.predictRaw(rows)),
      ).toBeLessThan(1e-6);
    },
  );
});
