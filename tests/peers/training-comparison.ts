// Runs reference libraries through training.py, and compares random forests with scikit-learn's.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { train } from 'tabboost';
import { expect, test } from 'vitest';
import { manifest } from '../../bench/data/tables.ts';
import { ensurePeerPython } from '../../scripts/toolchain.ts';
import { mean } from '../support/tables.ts';

/** Returns one result for each job. `functionName` is a function of training.py. */
export async function runReferenceLibrary(functionName: string, jobs: object[]) {
  const script = fileURLToPath(new URL('training.py', import.meta.url));
  const execution = promisify(execFile)(await ensurePeerPython(), [script], { maxBuffer: 2 ** 28 });
  execution.child.stdin.end(JSON.stringify([functionName, jobs]));
  const results = JSON.parse((await execution).stdout);
  expect(results).toHaveLength(jobs.length);
  return results;
}

export const toMatrix = (rows, y) => ({ x: Float64Array.from(rows.flat()), columns: rows[0].length, y });

/** Defines a test for each public table whose row count matches, or one skipped test if there is none. */
export function testPublicTables(
  title: string,
  isRowCountIncluded: (rowCount: number) => boolean,
  runTest: (name: string) => Promise<void>,
): void {
  const names = Object.keys(manifest).filter((name) => isRowCountIncluded(manifest[name].rows));
  if (names.length === 0) test.skip(`${title}: no public table of this size in TABBOOST_TABLES`, () => {});
  else test.each(names)(`${title}: %s`, runTest);
}

/** The first `foldCount` of a public table's five folds. Categories are ordinal-encoded for scikit-learn. */
export function createFolds(name, foldCount = 5) {
  const { task, target, drop, categorical, directory } = manifest[name];
  const lines = readFileSync(`${directory}/${name}.csv`, 'utf8').trimEnd().split(/\r?\n/);
  const [header, ...records] = lines.map((line) => line.split(','));
  const columns = header.map((column, index) => {
    const cells = records.map((record) => record[index]);
    if (!categorical.includes(column) && (column !== target || task === 'regression'))
      return cells.map(Number.parseFloat);
    const codes = new Map([...new Set(cells)].sort().map((value, code) => [value, code]));
    return cells.map((cell) => codes.get(cell));
  });
  const features = columns.filter((_, index) => ![target, ...drop].includes(header[index]));
  const x = records.map((_, row) => features.map((column) => column[row]));
  const y = columns[header.indexOf(target)];
  return Array.from({ length: foldCount }, (_, fold) => {
    const isTrainRow = (_, row) => row % 5 !== fold;
    const isTestRow = (_, row) => row % 5 === fold;
    return {
      task,
      x: x.filter(isTrainRow),
      y: y.filter(isTrainRow),
      testX: x.filter(isTestRow),
      testY: y.filter(isTestRow),
    };
  });
}

/** Our random forest's increase in RMSE, or decrease in accuracy, as a fraction of scikit-learn's. */
export async function computeForestScoreDeficit(folds) {
  const referencePredictions = await runReferenceLibrary('train_random_forest', folds);
  const predictions = [];
  for (const { task, x, y, testX } of folds) {
    predictions.push(
      await (await train(toMatrix(x, y), { preset: 'forest', task })).predict(toMatrix(testX)),
    );
  }
  const targets = folds.flatMap(({ testY }) => testY);
  const computeRmse = (values) =>
    Math.sqrt(mean(values.flat().map((value, row) => (value - targets[row]) ** 2)));
  const computeAccuracy = (values) => mean(values.flat().map((value, row) => Number(value === targets[row])));
  return folds[0].task === 'regression'
    ? computeRmse(predictions) / computeRmse(referencePredictions) - 1
    : 1 - computeAccuracy(predictions) / computeAccuracy(referencePredictions);
}
