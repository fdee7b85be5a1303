// Runs exports in the real library, runtime, compiler or database, with the snippets that users are shown.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportFormats, type Model } from 'tabboost';
import { readJson } from './python.ts';

// A runner is `js` or a key of RUNNERS in run-exports.py. Its format is the part before any underscore.
export const SOURCE_RUNNERS = ['js', 'python', 'c', 'sql'];
export const ALL_RUNNERS = ['lightgbm', 'xgboost', 'onnx', ...SOURCE_RUNNERS];

interface RunnerResult {
  /** [row][output]: the probabilities, or the predictions of a regression model. */
  values: number[];
  labels?: unknown[];
  error?: string;
}

const JAVASCRIPT_RUNNER = `
import { readFileSync } from 'node:fs';
import { predict, predictProba } from './model.mjs';
const { rows, hasProbabilities } = JSON.parse(readFileSync('job.json', 'utf8'));
console.log(JSON.stringify({ labels: rows.map(predict), values: rows.flatMap(hasProbabilities ? predictProba : predict) }));`;

/** Writes the exports and rows of one job. run-exports.py runs every job in a parent directory. */
export async function writeExportJob(
  directory: string,
  model: Model,
  rows: object[],
  runners: string[],
): Promise<void> {
  mkdirSync(directory, { recursive: true });
  const job = {
    rows,
    hasProbabilities: model.task !== 'regression',
    runners: runners.filter((runner) => runner !== 'js'),
  };
  writeFileSync(join(directory, 'job.json'), JSON.stringify(job));
  for (const { format, extension, usage } of exportFormats) {
    if (!runners.some((runner) => runner.split('_')[0] === format)) continue;
    writeFileSync(join(directory, `model.${extension}`), await model.export(format));
    writeFileSync(join(directory, `${format}.usage`), usage);
  }
}

/** Runs the JavaScript export, or reads the result that run-exports.py saved for another runner. */
export function getRunnerResult(directory: string, runner: string): RunnerResult {
  if (runner !== 'js') return readJson(directory, 'results.json')[runner];
  const args = ['--input-type=module', '-e', JAVASCRIPT_RUNNER];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: directory, encoding: 'utf8' }));
}
