// The tabboost side of a training comparison. training.py is the peers' side.
import { crossValidate, engineInfo, loadModel, train } from 'tabboost';
import { measureTime, type Timings } from '../harness/measure.ts';
import { getTrainOptions, loadRows } from './rows.ts';
import type { TrainingResult, TrainingTrial } from './types.ts';

const EXPLAINED_ROWS = 500;
const FORWARD_FRACTION = 0.2;

export default async function runTrial({
  data,
  options,
  threads,
  repeats,
  stages,
}: TrainingTrial): Promise<TrainingResult> {
  const timings: Timings = {};
  const measureStage = <Result>(name: string, task: () => Promise<Result> | Result) =>
    measureTime(timings, name, repeats, task);
  const predictions: number[][] = [];
  let wasmBytes = 0;
  let modelSummary: Pick<TrainingResult, 'modelBytes' | 'reportedLoss' | 'scoredFraction'> = {};
  for (const split of data.splits) {
    const isCsv = split.train.form === 'csv';
    const rows = await (stages && isCsv
      ? measureStage('read', () => loadRows(split.train))
      : loadRows(split.train));
    const settings = { ...getTrainOptions(data, split.train), threads, ...options };
    const validation = split.validation && { validation: await loadRows(split.validation) };
    const model = await measureStage('train', () => train(rows, { ...settings, ...validation }));
    wasmBytes = Math.max(wasmBytes, engineInfo().heapBytes);
    const { logloss, rmse } = model.score?.metrics ?? {};
    const scoredFraction =
      model.score?.kind === 'forward' ? FORWARD_FRACTION : Number(model.params.validation) || 1;
    modelSummary = {
      modelBytes: (await model.export()).length,
      reportedLoss: logloss ?? rmse,
      scoredFraction,
    };

    const test = await loadRows(split.test);
    const predict = async () =>
      data.task === 'regression' ? model.predict(test, { threads }) : model.predictProba(test, { threads });
    predictions.push(
      Array.from((await (stages ? measureStage('predict', predict) : predict())) as ArrayLike<number>),
    );
    if (!stages) continue;
    await measureStage('bin', () => train(rows, { ...settings, rounds: 1 }));
    await measureStage('3-fold CV', () => crossValidate(rows, { ...settings, folds: 3 }));
    const sample = await loadRows(split.test, EXPLAINED_ROWS);
    await measureStage('SHAP', () => model.explain(sample, { threads }));
    const saved = await measureStage('save', () => model.export('json'));
    await measureStage('load', () => loadModel(saved));
  }
  return { timings, predictions: predictions.flat(), wasmBytes, ...modelSummary };
}
