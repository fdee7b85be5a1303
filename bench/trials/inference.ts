import { loadModel } from 'tabboost';
import { loadModel as loadSmall } from 'tabboost/predict';
import { measureTime, readBytes, type Timings } from '../harness/measure.ts';

export interface InferenceTrial {
  file: string;
  rows: { x: string; columns: number };
  explainedRows: number;
  threads: number;
  repeats: number;
}

export interface InferenceResult {
  timings: Timings;
  /** The positive class's mean probability, to show that all contenders agree. */
  mean: number;
}

export default async function runTrial({
  file,
  rows,
  explainedRows,
  threads,
  repeats,
}: InferenceTrial): Promise<InferenceResult> {
  const x = new Float32Array((await readBytes(rows.x)).buffer);
  const { columns } = rows;
  const getFirstRows = (count: number) => ({ x: x.subarray(0, count * columns), columns });
  const timings: Timings = {};

  const imported = await loadModel(await readBytes(file));
  const saved = await measureTime(timings, 'save', repeats, () => imported.export());
  const model = await measureTime(timings, 'load', repeats, () => loadModel(saved));
  const probabilities = await measureTime(timings, 'predict', repeats, () =>
    model.predictProba({ x, columns }, { threads }),
  );
  await measureTime(timings, 'SHAP', 1, () => model.explain(getFirstRows(explainedRows), { threads }));
  const predictor = await loadSmall(saved);
  await measureTime(timings, 'one row', 300, () => predictor.predictProba(getFirstRows(1)));

  const sum = probabilities.reduce((total, probability, index) => total + (index % 2) * probability, 0);
  return { timings, mean: sum / (probabilities.length / 2) };
}
