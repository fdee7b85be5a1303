// Trains several contenders on the same data, and scores them all in the same way.
import { readFileSync } from 'node:fs';
import type { BenchData } from '../data/store.ts';
import { TARGET } from '../data/target.ts';
import { loadTargets } from '../trials/load.ts';
import type { TrainingResult, TrainingTrial } from '../trials/types.ts';
import type { Baseline } from './baseline.ts';
import type { Bench, Host, ReportRow } from './bench.ts';
import { computeMedian, measureTime, type Timings } from './measure.ts';
import { runCommandLine, runInChromium, runInNode, runInPython } from './runners.ts';

export interface Contender {
  label: string;
  /** Undefined for tabboost. */
  library?: TrainingTrial['library'] | 'ml-xgboost';
  /** In the library's own names, plus `rounds` and `early_stopping_rounds` for every native peer. */
  options?: Record<string, unknown>;
  /** The tabboost build to run, if not the working tree's. */
  packageDirectory?: string;
}

export interface Comparison {
  data: BenchData;
  contenders: Contender[];
  /** Where tabboost runs: Node and Chromium by default. The command line needs CSV data. */
  hosts?: Host[];
  timesStages?: boolean;
  repeats?: number;
}

interface TestScore {
  /** Log loss, or RMSE. */
  loss: number;
  accuracy?: number;
  testRowCount: number;
  /** The standard deviation of a row's log loss or squared error. */
  rowLossDeviation: number;
  targetDeviation: number;
}

export interface ContenderResult extends Omit<TrainingResult, 'predictions'>, TestScore {
  contender: Contender;
  host: Host;
  /** The median time to train. */
  seconds: number;
}

function computeMean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function computeStandardDeviation(values: number[]): number {
  const mean = computeMean(values);
  return Math.sqrt(computeMean(values.map((value) => (value - mean) ** 2)));
}

async function computeTestScore(data: BenchData, predictions: number[]): Promise<TestScore> {
  const folds = await Promise.all(data.splits.map((split) => loadTargets(split.test)));
  const targets = folds.flatMap((fold) => Array.from(fold));
  const isRegression = data.task === 'regression';
  const getProbabilities = (row: number): number[] =>
    predictions.slice(row * data.classes, (row + 1) * data.classes);
  const rowLosses = targets.map((target, row) =>
    isRegression
      ? (predictions[row] - target) ** 2
      : -Math.log(Math.max(getProbabilities(row)[target], 1e-15)),
  );
  const isCorrect = (target: number, row: number): number =>
    Number(getProbabilities(row).indexOf(Math.max(...getProbabilities(row))) === target);
  return {
    loss: isRegression ? Math.sqrt(computeMean(rowLosses)) : computeMean(rowLosses),
    accuracy: isRegression ? undefined : computeMean(targets.map(isCorrect)),
    testRowCount: targets.length,
    rowLossDeviation: computeStandardDeviation(rowLosses),
    targetDeviation: computeStandardDeviation(targets),
  };
}

/** The time includes starting Node, reading the file and writing the model. */
async function runInCommandLine(
  { data, options, threads, repeats }: TrainingTrial,
  packageDirectory?: string,
): Promise<TrainingResult> {
  const [{ train, test }] = data.splits;
  if (train.form !== 'csv' || test.form !== 'csv') throw new Error('The command line needs CSV data.');
  const modelPath = 'build/bench/model.json';
  const flags = Object.entries({
    target: TARGET,
    task: data.task,
    threads,
    out: modelPath,
    ...options,
  }).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    String(value),
  ]);
  const timings: Timings = {};
  await measureTime(timings, 'train', repeats, () =>
    runCommandLine(['train', train.file, ...flags], packageDirectory),
  );
  const model = await (await import('tabboost')).loadModel(readFileSync(modelPath));
  const predicted = await (data.task === 'regression'
    ? model.predict(test.file)
    : model.predictProba(test.file));
  return { timings, predictions: Array.from(predicted as ArrayLike<number>) };
}

function runTrial(
  trial: TrainingTrial,
  { library, packageDirectory }: Contender,
  host: Host,
): Promise<TrainingResult> {
  if (library === 'ml-xgboost') return runInNode(library, trial);
  if (library) return runInPython('training', { ...trial, library });
  if (host === 'cli') return runInCommandLine(trial, packageDirectory);
  return (host === 'node' ? runInNode : runInChromium)<TrainingResult>('training', trial, packageDirectory);
}

/** Inserts the baseline commit's build after each tabboost contender. */
function addBaselines(contenders: Contender[], baseline: Baseline | undefined): Contender[] {
  return contenders.flatMap((contender) =>
    baseline && !contender.library
      ? [
          contender,
          {
            ...contender,
            label: `${contender.label} at ${baseline.commit}`,
            packageDirectory: baseline.directory,
          },
        ]
      : [contender],
  );
}

export async function runComparison(bench: Bench, comparison: Comparison): Promise<ContenderResult[]> {
  const { settings } = bench;
  const {
    data,
    hosts = ['node', 'chromium'],
    timesStages: stages = false,
    repeats = settings.repeats,
  } = comparison;
  const results: ContenderResult[] = [];
  const contenders = addBaselines(comparison.contenders, settings.baseline);
  for (const contender of contenders.filter(({ label }) => settings.only.test(label))) {
    const options = { ...contender.options, ...(!contender.library && settings.extraOptions) };
    const trial = { data, options, threads: settings.threads, repeats, stages };
    const contenderHosts: Host[] = contender.library ? ['peers'] : hosts;
    for (const host of contenderHosts.filter((candidate) => bench.isHostEnabled(candidate))) {
      const trialResult = await runTrial(trial, contender, host).catch((error) => {
        console.error(
          `\n${contender.label} failed in ${host}:\n${(error.stderr ?? error.message).slice(-1000)}`,
        );
        process.exitCode = 1;
      });
      if (!trialResult) continue;
      const { predictions, ...result } = trialResult;
      results.push({
        ...result,
        ...(await computeTestScore(data, predictions)),
        contender,
        host,
        seconds: computeMedian(result.timings.train),
      });
    }
  }
  return results;
}

export const formatRatio = (ratio: number): string => `${ratio.toFixed(2)}x`;
const toMegabytes = (bytes?: number): number | undefined => (bytes ? Math.round(bytes / 2 ** 20) : undefined);
const hostNames = { node: 'Node', chromium: 'Chromium', cli: 'command line', peers: '' };

/** Runs a comparison and prints it. Each tabboost row gives its speedup over each peer. */
export async function reportComparison(
  bench: Bench,
  title: string,
  comparison: Comparison,
): Promise<ContenderResult[]> {
  const results = await runComparison(bench, comparison);
  const peers = results.filter(({ host }) => host === 'peers');
  const rows = results.map(({ contender, host, seconds, timings, ...rest }): ReportRow => {
    const { train, ...stages } = timings;
    const ratios = peers.map((peer) => [`vs ${peer.contender.label}`, formatRatio(peer.seconds / seconds)]);
    return {
      '': contender.label,
      in: hostNames[host],
      seconds,
      'first run': train.length > 1 ? train[0] : undefined,
      accuracy: rest.accuracy?.toFixed(4),
      [comparison.data.task === 'regression' ? 'RMSE' : 'log loss']: rest.loss,
      'model kB': rest.modelBytes && Math.round(rest.modelBytes / 1000),
      'peak MB': toMegabytes(rest.peakBytes),
      'Wasm MB': toMegabytes(rest.wasmBytes),
      ...Object.fromEntries(host === 'peers' ? [] : ratios),
      ...Object.fromEntries(Object.entries(stages).map(([stage, runs]) => [stage, computeMedian(runs)])),
    };
  });
  bench.printTable(title, rows);
  return results;
}
